"""The tables of docs/method.md: python tools/quality.py DATA [TABLE ...] [--priors DIR]

DATA is the folder of public corpora. DIR holds priors from tools/prior, named like
`without-de-id-ja.npz`; a language that such a name lists is learned with that prior.
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from ullgram import (
    ParseSettings,
    ScoreSettings,
    Settings,
    evaluate_dictionary,
    format_grammar,
    learn_dictionary,
    learn_grammar,
)
from ullgram.learn import Source

LANGUAGES = ["cs", "de", "en", "fr", "hu", "id", "ja", "ko", "ru"]
ON_TREES = ScoreSettings(ignore="punctuation", gold_tokens=True)
WORDS = 10_000, 100_000, None
SOURCES = {
    "Text alone": {"parser": "valence"},
    "Prior alone": {"prior.rounds": 0},
    "Both": {},
}
CURVE_LANGUAGES = ["cs", "en", "hu"]  # the shipped prior saw none of them


def scores(text, changes, corpora, settings):
    with tempfile.TemporaryDirectory() as scratch:
        learn_dictionary(text, scratch, Settings(changes=changes))
        return evaluate_dictionary(scratch, corpora, settings=settings).corpora


def row(name, values, mean=False):
    values = [*values, np.mean(values)] if mean else values
    print(f"| {name} | {' | '.join(f'{v:.3f}'.removeprefix('0') for v in values)} |", flush=True)


def three_rows(found, mean=False):
    row("Built-in parser", [score.builtin.f1 for score in found], mean)
    row("link-parser", [score.f1 for score in found], mean)
    row("Adjacent words", [score.baselines["adjacent"].f1 for score in found], mean)


def language(code, changes, treebank):
    folder = ARGUMENTS.data / "languages" / code
    for path in ARGUMENTS.priors.glob("without-*.npz") if ARGUMENTS.priors else ():
        if code in path.stem.split("-"):
            changes = changes | {"prior.path": path}
    return scores(folder / "text.txt.gz", changes, [folder / treebank], ON_TREES)[0]


def languages():
    three_rows([language(code, {}, "test-surface.conllu") for code in LANGUAGES], mean=True)


def content():
    changes = {"prior.heads": "content"}
    three_rows([language(code, changes, "test.conllu") for code in LANGUAGES], mean=True)


def english():
    corpora = [ARGUMENTS.data / "test" / "dev.txt", "report"]
    for heads in "link-grammar", "function":
        three_rows(
            scores(ARGUMENTS.data / "books", {"prior.heads": heads}, corpora, ScoreSettings())
        )


def curve():
    """The built-in parser on the train files, from sentences evenly spaced through the text."""
    texts = {
        code: Source(ARGUMENTS.data / "languages" / code / "text.txt.gz").corpus
        for code in CURVE_LANGUAGES
    }

    def mean_f1(changes, words):
        found = []
        for code, corpus in texts.items():
            share = (words or 0) / corpus.counts[~corpus.marks].sum()
            chosen = np.linspace(0, len(corpus) - 1, int(len(corpus) * share)).astype(int)
            text = replace(corpus.select(chosen), skipped=0).by_frequency() if words else corpus
            grammar = format_grammar(learn_grammar(text, Settings(changes=changes)))
            with tempfile.TemporaryDirectory() as scratch:
                (path := Path(scratch, "grammar.ulg")).write_text(grammar, "utf-8")
                trees = ARGUMENTS.data / "languages" / code / "train-surface.conllu"
                built_in = ParseSettings(engine="builtin")
                found += (
                    s.f1 for s in evaluate_dictionary(path, trees, None, ON_TREES, built_in).corpora
                )
        return np.mean(found)

    for name, changes in SOURCES.items():
        row(name, [mean_f1(changes, words) for words in WORDS])


TABLES = {table.__name__: table for table in (languages, content, english, curve)}
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path)
parser.add_argument("tables", nargs="*", metavar="TABLE", help=", ".join(TABLES))
parser.add_argument("--priors", type=Path, metavar="DIR")
ARGUMENTS = parser.parse_args()
for table in ARGUMENTS.tables or TABLES:
    print(f"\n{table}")
    TABLES[table]()
