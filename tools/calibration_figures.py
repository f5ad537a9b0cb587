"""Print the tables of docs/calibration.md and docs/fidelity.md.

    python tools/calibration_figures.py DATA [TABLE ...]

DATA is the folder of public corpora, which the tables on languages do not need.
"""

import argparse
import tempfile
from pathlib import Path
from statistics import median

from ullgram.calibrate import RANDOM_PRESETS, calibrate
from ullgram.calibrate.report import medians
from ullgram.corpus.formats import read_parses
from ullgram.evaluate import EvaluationCorpus, evaluate_dictionary
from ullgram.experiment import learn_dictionary
from ullgram.learn import Settings

TARGET = 0.98
SHOWN = ["Lowest P", "Lowest R", "Unseen P", "Unseen R", "Link F1", "Adjacent", "Classes"]
LANGUAGES = [  # grammar, preset, number of seeds, sentences of each length
    *((name, "exact", 10, 2000) for name in ("tiny", "verb-final", "fragment", "unambiguous")),
    ("senses", "exact", 1, 2000),
    ("overlapping", "default", 1, 2000),
    *((name, "exact", 1, 200) for name in ("overlapping", "original", "mixed")),
]
PARSES = "parses/children-books-lg-english.ull"
TESTS = {
    "dev": "dev.txt",
    "gold": "ull-golden.txt",
    "silver": "ull-silver-short.txt",
    "basic": "corpus-basic.batch",
}


def row(*cells):
    spelled = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(spelled), "|", flush=True)


def heading(first, *others):
    row(first, *others)
    print("|---|" + "--:|" * len(others))


def languages(cases):
    heading("Grammar", "Preset", "Seeds", "Size", f"At {TARGET}", "Readings", *SHOWN)
    for name, preset, seeds, size in cases:
        grammar = RANDOM_PRESETS.get(name, name)
        trials = calibrate(grammar, Settings(preset), range(seeds), [size]).trials
        scores = [medians([trial.comparison]) for trial in trials]
        met = sum(
            all(each[key] is None or each[key] >= TARGET for key in SHOWN[:4]) for each in scores
        )
        readings = f"{median(trial.ambiguity.readings for trial in trials):,.2f}"
        middle = medians([trial.comparison for trial in trials])
        row(f"`{name}`", f"`{preset}`", seeds, size, met, readings, *(middle[key] for key in SHOWN))


def scores(name, dictionary, corpus):
    [found] = evaluate_dictionary(dictionary, corpus).corpora
    adjacent = found.baselines["adjacent"].f1
    row(name, found.precision, found.recall, found.f1, adjacent, f"{found.f1 - adjacent:+.3f}")


def scores_heading(first):
    heading(first, "Precision", "Recall", "F1", "Adjacent", "Gain")


def english(data, folder):
    learn_dictionary(data / PARSES, folder)
    scores_heading("Corpus")
    for name, file in TESTS.items():
        scores(name, folder, data / "test" / file)


def verbatim(data, folder):
    learn_dictionary(data / PARSES, folder, Settings("verbatim"))
    sentences = list(read_parses(data / PARSES))[::30]
    scores_heading("Preset")
    scores("`verbatim`", folder, EvaluationCorpus("training", sentences, has_parses=True))


TABLES = {
    "languages": lambda *_: languages(LANGUAGES),
    "english": english,
    "verbatim": verbatim,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path)
parser.add_argument("tables", nargs="*", metavar="TABLE", help=", ".join(TABLES))
arguments = parser.parse_args()
for table in arguments.tables or TABLES:
    print(f"\n## {table}\n")
    with tempfile.TemporaryDirectory() as scratch:
        TABLES[table](arguments.data, Path(scratch, "learned"))
