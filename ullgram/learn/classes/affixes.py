"""The endings and beginnings of words, as evidence of their classes (after Clark, 2003)."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import Corpus

LONGEST_ENDING = 4
SHORTEST_STEM = 1
LEAST_POOL = 12  # rare words that share an ending, for them to be pooled by it
SMOOTHING = 10.0  # words, spelled like the whole vocabulary, that are added to each class
COUNT_POWER = 0.5  # neighbours weigh as a word's count does; its spelling as this power of it
PARTS = (slice(-1, None), slice(-2, None), slice(-3, None), slice(2))  # of a word

Numbers = NDArray[np.int32]


class Affixes(NamedTuple):
    numbers: Numbers  # [unit, part of the word]; no number serves two parts
    weights: NDArray[np.float64]  # [unit]

    def fits(self, classes: Numbers, size: int) -> tuple[NDArray[np.float32], NDArray[np.float64]]:
        """log P(affix | class), and each unit's sum of them in its own class, were it not there."""
        totals = np.bincount(self.numbers.ravel())
        cells = self.numbers.astype(np.int64) * size + classes[:, None]
        counts = np.bincount(cells.ravel(), minlength=len(totals) * size).reshape(-1, size)
        smoothed = counts + SMOOTHING * totals[:, None] / len(classes)
        sizes = np.bincount(classes, minlength=size) + SMOOTHING
        own = np.log((smoothed.ravel()[cells] - 1) / (sizes[classes, None] - 1)).sum(axis=1)
        return np.log(smoothed / sizes).astype(np.float32), own


def numbered(keys: Iterable[object]) -> Numbers:
    """Equal keys get equal numbers, without gaps."""
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int32)


def kinds_of(corpus: Corpus) -> Numbers:
    """For each word: 0 if plain, 1 with a capital, 2 with a digit, 3 if it is punctuation."""
    kinds = [
        int(word[0].isupper()) if word.isalpha() or not any(map(str.isdigit, word)) else 2
        for word in corpus.words
    ]
    return np.where(corpus.marks, 3, kinds).astype(np.int32)


def rare_below(corpus: Corpus) -> int:
    """A word seen fewer times than this says too little about itself."""
    return int(np.clip(np.log10(len(corpus.tokens)) - 2, 2, 5))


def pooled_units(corpus: Corpus) -> Numbers:
    """A number for each word, without gaps. Rare words of one kind are pooled by their longest
    ending that enough of them have.
    """
    units, kinds = np.arange(len(corpus.words)), kinds_of(corpus)
    waiting = np.flatnonzero(corpus.counts < rare_below(corpus))
    for length in range(LONGEST_ENDING, 0, -1):
        words = (corpus.words[word] for word in waiting.tolist())
        pools = 4 * numbered(word[SHORTEST_STEM:][-length:] for word in words) + kinds[waiting]
        full = np.bincount(pools)[pools] >= LEAST_POOL
        units[waiting[full]] = units.max() + 1 + pools[full]
        waiting = waiting[~full]
    units[waiting] = units.max() + 1 + kinds[waiting]
    return np.unique(units, return_inverse=True)[1].astype(np.int32)


def affixes_of(corpus: Corpus, units: Numbers, weight: float) -> Affixes:
    """A pool is spelled as its commonest word is."""
    firsts = np.unique(units, return_index=True)[1]
    words = [corpus.words[word].lower() for word in firsts.tolist()]
    columns = [kinds_of(corpus)[firsts]]
    for part in PARTS:
        numbers = numbered(word[part] if len(word) > len(word[part]) else "" for word in words)
        columns.append(columns[-1].max() + 1 + numbers)
    numbers = np.unique(np.stack(columns, axis=1), return_inverse=True)[1].astype(np.int32)
    return Affixes(numbers, weight * corpus.counts[firsts] ** COUNT_POWER)
