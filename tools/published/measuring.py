"""The measurements behind the page: one function of no arguments for each of its rows."""

import tempfile
from dataclasses import asdict, replace
from functools import cache, partial
from pathlib import Path

import numpy as np

from ullgram.evaluate import evaluate_dictionary
from ullgram.evaluate.corpora import load_corpora
from ullgram.experiment.dictionary import finish
from ullgram.learn import PRESETS, Run, Settings, Source
from ullgram.learn.engine.registry import BUILT_IN
from ullgram.learn.published.similarity import Measure, Similarities, read_groups
from ullgram.learn.published.summary import summarise
from ullgram.learn.published.trimming import LEVELS, trimmed
from ullgram.linkparser import ParseSettings

TIMEOUT = 2
SAMPLE, WIKI_SAMPLE = 500, 48
# Whole disjuncts are slow to parse, so of those only the report's two main presets get it all.
UNSAMPLED = ("mst-fuzz", "mst-discrim")
# The default method's page scores the first two; the others are for parses and formal languages.
NOT_PUBLISHED = ("default", "fast", "verbatim", "exact", "wordspace")
FROM_BOOKS = [name for name in PRESETS if name not in NOT_PUBLISHED]
MEASURES = list(BUILT_IN["measure"])
SUBSET_SENTENCES, SUBSET_LONGEST = 5_000, 20
SEPARATION_TRIMS = ("160-32-20", "40-8-5", "20-4-2", None)


def rows(data, checkpoints):
    @cache
    def source(name):
        return Source(data / name, checkpoints=checkpoints)

    def preset(name, inputs="books"):
        return learned(source(inputs), Settings(name), name not in UNSAMPLED)

    def on_subset(parser):
        corpus = source("books").corpus
        chosen = spread(np.flatnonzero(corpus.lengths <= SUBSET_LONGEST), SUBSET_SENTENCES)
        subset = Source(corpus.select(np.array(chosen)).by_frequency(), checkpoints=checkpoints)
        return learned(subset, Settings("ull-ale", {"parser": parser}), sampled=True)

    def untrimmed(parser):
        return Run(source("books"), Settings(changes={"parser": parser})).get("untrimmed")

    return {
        **{name: partial(preset, name) for name in FROM_BOOKS},
        "parses-ull-ile": partial(preset, "ull-ile", "parses"),
        "parses-ull-ale": partial(preset, "ull-ale", "parses"),
        "parses-verbatim": partial(preset, "verbatim", "parses"),
        "parses-ull-own": partial(scored, data / "ull" / "learned-ale50", sampled=True),
        "subset-mst": partial(on_subset, "mst"),
        "subset-masked-lm": partial(on_subset, "masked-lm"),
        "matrices": lambda: matrices(untrimmed("mst")),
        "separation": lambda: separations(untrimmed("mpg")),
    }


def learned(source, settings, sampled):
    run = Run(source, settings)
    with tempfile.TemporaryDirectory() as scratch:
        tokens = finish(run, Path(scratch, "dictionary")).tokens
        grammar = run.get("grammar")
        sizes = [len(word_class.words) for word_class in grammar.word_classes]
        figures = {
            "tokens": tokens,
            "words": len({word for each in grammar.word_classes for word in each.words}),
            "classes": sum(size > 1 for size in sizes),
            "singletons": sizes.count(1),
            "mi": grammar.about.get("mi"),
        }
        return figures | scored(Path(scratch, "dictionary"), sampled)


def scored(dictionary, sampled):
    corpora = load_corpora(["report"])
    for number, corpus in enumerate(corpora):
        most = WIKI_SAMPLE if corpus.name == "wiki" else SAMPLE if sampled else None
        sentences = spread(corpus.sentences, most) if most else corpus.sentences
        corpora[number] = replace(corpus, sentences=sentences, paths=[], starred=None)
    parsing = ParseSettings(timeout=TIMEOUT, engine="link-parser")
    evaluation = evaluate_dictionary(dictionary, corpora, parsing=parsing)
    return {"sampled": sampled, "scores": {s.name: figures_of(s) for s in evaluation.corpora}}


def figures_of(score):
    low, high = score.intervals["f1"]
    shares = {key: getattr(score, key) for key in ("precision", "recall", "f1")}
    shares |= {"adjacent": score.baselines["adjacent"].f1, "margin": (high - low) / 2}
    counts = {"sentences": len(score.scored), "different": score.different, "failed": score.failed}
    return counts | {key: round(share, 4) for key, share in shares.items()}


def spread(items, count):
    """At most `count`, evenly spaced."""
    return [items[at] for at in np.linspace(0, len(items) - 1, min(count, len(items))).astype(int)]


def matrices(sections):
    return {level: asdict(summarise(trimmed(sections, level).counts)) for level in LEVELS}


def separations(sections):
    groups, table = read_groups(Path(__file__).with_name("word-groups.txt")), {}
    for trim in SEPARATION_TRIMS:
        kept = trimmed(sections, trim)
        for shapes in (False, True) if trim else (False,):
            words = Similarities(kept, shapes)
            table[f"{trim or 'untrimmed'}{', shapes' * shapes}"] = {
                name: round(words.separation(groups, Measure(name)).separation, 3)
                for name in MEASURES
            }
    return table
