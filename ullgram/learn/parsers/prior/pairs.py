"""The traits of two words of a sentence, taken together."""

import numba
import numpy as np

from ullgram.learn.parsers.prior.measures import CLOSING, OPENING, QUOTE
from ullgram.learn.parsers.prior.traits import Pairing
from ullgram.learn.parsers.valence.posteriors import Table
from ullgram.learn.parsers.valence.words import Places

PAIR_TRAITS = 34


@numba.njit(cache=True, nogil=True, fastmath=True)
def pair_traits(words: Places, pairing: Pairing) -> Table:
    """[run, pair, trait] for words[run, position]. Pairs are in the order of `np.triu_indices`."""
    units, information, likeness, affixes, gaps, common, cohesion = pairing
    runs, length = words.shape
    traits = np.empty((runs, length * (length - 1) // 2, PAIR_TRAITS), np.float32)
    for run in range(runs):
        pair, end = 0, words[run, -1] + 1
        for left in words[run]:
            marks = depth = quotes = commons = alike = 0
            weakest, likest = np.float32(3), np.float32(-3)
            for right in range(left + 1, end):
                gap, distance, row = gaps[right, 0], right - left, traits[run, pair]
                marks += gap > 0
                depth += int(gap & OPENING > 0) - int(gap & CLOSING > 0)
                quotes += gap & QUOTE > 0
                weakest = min(weakest, cohesion[right - 1])
                for view in range(3):
                    table, first, second = information[view], units[left, view], units[right, view]
                    before = -1 if gaps[left, 0] else units[left - 1, view]
                    after = -1 if gaps[right, 1] else units[right + 1, view]
                    for band in range(3):
                        row[6 * view + band] = table[first, second, band]
                    row[6 * view + 3] = table[second, first, 0]
                    # Whether one of the two could stand for the stretch that they span.
                    row[6 * view + 4] = table[before, second, 0]
                    row[6 * view + 5] = table[first, after, 0]
                for part in range(3):
                    row[18 + part] = affixes[left, part] == affixes[right, part]
                row[21], row[22], row[23] = marks > 0, min(marks, 4) / 2, quotes % 2
                row[24], row[25] = depth != 0, weakest
                row[26], row[27] = min(commons, 6) / 3, min(alike, 2)
                row[28], row[29] = distance == 1, 2 / distance
                same_class = units[left, 1] == units[right, 1]
                row[30], row[31] = np.log(np.float32(distance)) - 1, same_class
                row[32] = likeness[units[left, 0], units[right, 0]]
                row[33] = likest - row[32] if distance > 1 else 0
                likest = max(likest, row[32])
                commons += common[right]
                alike += same_class
                pair += 1
    return traits
