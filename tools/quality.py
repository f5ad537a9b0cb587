"""The tables of docs/method.md: python tools/quality.py DATA [TABLE ...]

DATA is the folder of public corpora.
"""

import argparse
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from ullgram import Settings, compile_grammar, evaluate_dictionary, learn_dictionary, score_parses
from ullgram.corpus.arrays import Corpus
from ullgram.corpus.sentence import Link, Sentence
from ullgram.corpus.text import read_corpus
from ullgram.corpus.tokeniser import CAPITAL_AFTER, fold_quotes
from ullgram.experiment.dictionary import finish
from ullgram.learn import Run, Source
from ullgram.learn.builders.factored import factored_grammar

PARTS = {
    "word senses": {"context.senses": 1},
    "the fitted prior": {"parser": "valence"},
    "the text's correction of the prior": {"prior.rounds": 0},
    "endings and beginnings in the classes": {"exchange.spelling": 0},
    "pruning of halves": {"factored.least_worth": 0},
    "length limits": {"factored.length_share": 1},
    "guessing unknown words": {"compile.unknown": "none"},
}
WORDS = (3_000, 30_000, 100_000, 300_000, 1_000_000, 3_000_000)


@cache
def books():
    return read_corpus([DATA / "books"])


def scores(corpus, settings=None, report=False):
    corpora = [DATA / "test" / "dev.txt", "report" if report else "silver"]
    with tempfile.TemporaryDirectory() as scratch:
        finish(Run(Source(corpus), settings or Settings()), Path(scratch, "dictionary"))
        return evaluate_dictionary(Path(scratch, "dictionary"), corpora).corpora


def row(name, values, form=".3f"):
    cells = (value if isinstance(value, str) else format(value, form) for value in values)
    print(f"| {name} | {' | '.join(cell.removeprefix('0') for cell in cells)} |", flush=True)


def headline():
    found = scores(books(), report=True)
    row("", [score.name for score in found])
    for measure in ("precision", "recall", "f1"):
        row(measure, [getattr(score, measure) for score in found])
    row("adjacent", [score.baselines["adjacent"].f1 for score in found])
    for outcome in ("null-linked", "sampled"):
        row(outcome, [f" {score.outcomes[outcome] / score.sentences:.1%}" for score in found])
    row("fast", [score.f1 for score in scores(books(), Settings("fast"), report=True)])


def model():
    """A model's own parses beside its dictionary's.

    The model parses only the text that it learns from, so the sentences join the books. The
    dictionary is made from the books' parses alone.
    """
    found = evaluate_dictionary("english", [DATA / "test" / "dev.txt", "report"]).corpora
    references = [[scored.reference for scored in score.scored] for score in found]
    corpus, every = books(), [sentence for group in references for sentence in group]
    counts = dict(zip(corpus.words, corpus.counts, strict=True))

    def true_cased(tokens):
        for before, token in zip([".", *tokens], tokens, strict=False):
            lower = token[0].lower() + token[1:]
            is_lowered = before in CAPITAL_AFTER and counts.get(lower, 0) > counts.get(token, 0)
            yield lower if is_lowered else token

    split = [corpus.tokeniser.split(sentence.text) for sentence in every]
    sentences = [*map(corpus.sentence, range(len(corpus))), *map(true_cased, split)]
    joined = replace(Corpus.from_sentences(map(list, sentences)), tokeniser=corpus.tokeniser)
    run, parsed = Run(Source(joined), Settings()), {}
    parses = run.get("parses")
    for number, (sentence, tokens) in enumerate(zip(every, split, strict=True), len(corpus)):
        text, spans = fold_quotes(sentence.text), [(0, 0)]
        for token in tokens:
            spans.append((start := text.index(token, spans[-1][1]), start + len(token)))
        at = slice(*parses.link_starts[number : number + 2])
        links = tuple(map(Link, parses.left[at].tolist(), parses.right[at].tolist()))
        parsed[sentence.text] = Sentence(sentence.text, tuple(spans[1:]), links)
    own = (score_parses([parsed[s.text] for s in group], group) for group in references)
    row("model", [evaluation.corpora[0].f1 for evaluation in own])
    of_books = parses.select(np.arange(len(corpus))), run.get("tags")[: len(corpus.tokens)]
    with tempfile.TemporaryDirectory() as scratch:
        compile_grammar(factored_grammar(*of_books), scratch)
        found = evaluate_dictionary(scratch, [DATA / "test" / "dev.txt", "report"]).corpora
    row("dictionary", [score.f1 for score in found])


def seeds():
    for seed in range(5):
        row(f"seed {seed}", [score.f1 for score in scores(books(), Settings(seed=seed))])


def parts():
    for name, changes in PARTS.items():
        dev, silver = scores(books(), Settings(changes=changes))
        faults = [f" {dev.outcomes[k] / dev.sentences:.1%}" for k in ("null-linked", "sampled")]
        row(name, [dev.f1, silver.f1, *faults])


def curve():
    """Sentences evenly spaced through the books."""
    corpus = books()
    words = corpus.counts[~corpus.marks].sum()
    for size in WORDS:
        chosen = np.linspace(0, len(corpus) - 1, int(len(corpus) * size / words)).astype(int)
        sample = replace(corpus.select(chosen), skipped=0).by_frequency()
        row(f"{size:,} words", [score.f1 for score in scores(sample, report=True)])
    more = read_corpus([DATA / "books", DATA / "modern"])
    row("with modern", [score.f1 for score in scores(more, report=True)])


def languages():
    """From the words alone of each treebank's dev file."""
    for file in sorted((DATA / "ud").glob("*-dev.conllu")):
        with tempfile.TemporaryDirectory() as scratch:
            learned = learn_dictionary(file, scratch, Settings(changes={"parser": "prior"}))
            test = file.with_name(file.name.replace("-dev", "-test"))
            [score] = evaluate_dictionary(scratch, [test]).corpora
        row(file.name, [f"{learned.tokens:,}", score.f1, score.baselines["adjacent"].f1])


TABLES = {table.__name__: table for table in (headline, model, seeds, parts, curve, languages)}
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path)
parser.add_argument("tables", nargs="*", metavar="TABLE", help=", ".join(TABLES))
arguments = parser.parse_args()
DATA = arguments.data
for table in arguments.tables or TABLES:
    print(f"\n{table}")
    TABLES[table]()
