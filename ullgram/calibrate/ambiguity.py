"""How ambiguous a grammar is, measured on its sentences."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ullgram.calibrate.comparison import COMPARED_LENGTHS
from ullgram.calibrate.language import Language, checked_lengths
from ullgram.calibrate.sources import read_lexicon
from ullgram.files import StrPath
from ullgram.grammar import Grammar

SAMPLES = 200  # of each length


class Ambiguity(NamedTuple):
    """A reading is a linkage with a class for every word. Lengths weigh the same."""

    words: float  # the share that are in several classes
    sentences: float  # the share that have several readings
    readings: float  # of a sentence, as a geometric mean

    def __str__(self) -> str:
        return (
            f"{self.words:.0%} of words have several classes, {self.sentences:.0%} of sentences "
            f"have several readings, a typical sentence has {self.readings:,.2f}"
        )


def measure_ambiguity(
    grammar: Grammar | StrPath, lengths: Iterable[int] = COMPARED_LENGTHS
) -> Ambiguity:
    lengths, rng = checked_lengths(lengths), np.random.default_rng(0)
    language = Language(read_lexicon(grammar), max(lengths))
    measured = []
    for length in filter(language.linkage_count, lengths):
        sentences, weights = language.draw_weighted(length, SAMPLES, rng)
        readings = language.ambiguity(sentences)
        measured.append(np.average([readings > 1, np.log(readings)], axis=1, weights=weights))
    several, log_readings = np.mean(measured, axis=0) if measured else (0.0, 0.0)
    classes = Counter(word for words in language.lexicon.word_classes for word in words)
    shared = sum(count > 1 for count in classes.values()) / max(1, len(classes))
    return Ambiguity(shared, float(several), float(np.exp(log_readings)))
