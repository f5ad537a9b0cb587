"""The measurements behind the page: one function of no arguments for each of its rows."""

import tempfile
from dataclasses import asdict
from functools import cache, partial
from pathlib import Path

import numpy as np

from ullgram.evaluate import evaluate_dictionary
from ullgram.experiment.dictionary import compile_settings, finish
from ullgram.learn import PRESETS, Run, Settings, Source, stage_names
from ullgram.learn.published.similarity import Measure, Similarities, read_groups
from ullgram.learn.published.summary import summarise
from ullgram.learn.published.trimming import LEVELS, trimmed
from ullgram.linkparser import ParseSettings

TIMEOUT = 2
WITHOUT_WIKI = ["cds", "basic", "fixes", "gold", "silver"]
SUBSET_SENTENCES, SUBSET_LONGEST = 20_000, 20
SUBSET_CHANGES = {"trim.level": "huge", "compile.unknown": "ranked"}
SEPARATION_TRIMS = ("160-32-20", "40-8-5", "20-4-2", None)


def rows(data, checkpoints):
    @cache
    def source(name):
        return Source(data / name, checkpoints=checkpoints)

    def subset():
        corpus = source("books").corpus
        short = np.flatnonzero(corpus.lengths <= SUBSET_LONGEST)
        spread = short[np.linspace(0, len(short) - 1, SUBSET_SENTENCES).astype(int)]
        return Source(corpus.select(spread).by_frequency(), checkpoints=checkpoints)

    def untrimmed(parser):
        return Run(source("books"), Settings(changes={"parser": parser})).get("untrimmed")

    def on_subset(changes):
        return learned(subset(), Settings("mst-discrim", SUBSET_CHANGES | changes))

    return {
        **{name: lambda name=name: learned(source("books"), Settings(name)) for name in PRESETS},
        "ull-ale-parses": lambda: learned(source("parses"), Settings("ull-ale")),
        "ull-own": partial(scored, data / "ull" / "learned-ale50", ["report"]),
        "subset-mst": partial(on_subset, {"mst.wall": False}),
        "subset-masked-lm": partial(on_subset, {"parser": "masked-lm"}),
        "matrices": lambda: matrices(untrimmed("mst")),
        "separation": lambda: separations(untrimmed("mpg")),
    }


def learned(source, settings):
    run = Run(source, settings)
    slow = compile_settings(run).unknown == "every-class"
    with tempfile.TemporaryDirectory() as scratch:
        tokens = finish(run, Path(scratch, "dictionary")).tokens
        grammar = run.get("grammar")
        sizes = [len(word_class.words) for word_class in grammar.word_classes]
        figures = {"tokens": tokens, "mi": grammar.about.get("mi"), "singletons": sizes.count(1)}
        figures["classes"] = sum(size > 1 for size in sizes)
        del run, grammar
        return figures | scored(Path(scratch, "dictionary"), WITHOUT_WIKI if slow else ["report"])


def scored(dictionary, corpora):
    evaluation = evaluate_dictionary(dictionary, corpora, parsing=ParseSettings(timeout=TIMEOUT))
    return {
        "scores": {
            score.name: {
                **{key: round(getattr(score, key), 4) for key in ("precision", "recall", "f1")},
                "adjacent": round(score.baselines["adjacent"].f1, 4),
                "sentences": score.sentences,
                "failed": score.failed,
            }
            for score in evaluation.corpora
        }
    }


def matrices(sections):
    return {level: asdict(summarise(trimmed(sections, level).counts)) for level in LEVELS}


def separations(sections):
    groups, table = read_groups(Path(__file__).with_name("word-groups.txt")), {}
    for trim in SEPARATION_TRIMS:
        for shapes in (False, True) if trim else (False,):
            words = Similarities(trimmed(sections, trim), shapes)
            table[f"{trim or 'untrimmed'}{', shapes' * shapes}"] = {
                name: round(words.separation(groups, Measure(name)).separation, 3)
                for name in stage_names("measure")
            }
    return table
