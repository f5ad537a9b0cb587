"""Inside and outside weights while any state may still take any word and any link."""

import numba
import numpy as np
from numpy.typing import NDArray

from ullgram.learn.builders.exact.model import SLOTS, Extent, Floats
from ullgram.learn.builders.exact.strings import Strings

WORD_SCALE = 4  # keeps the weights of long strings within the range of 32 bits
NEGLIGIBLE = np.float32(1e-28)  # smaller weights become 0, since subnormal numbers are slow

Table = NDArray[np.float32]


class Chart:
    """By string: its weight with its head in each state, as the far end of each type of link,
    as the dependent in each slot, and as the left and the right half of each state.
    """

    def __init__(self, strings: Strings, extent: Extent) -> None:
        self.strings, self.extent = strings, extent

    def totals(self, weights: Floats) -> Floats:
        """Of all linkages, by sentence. The class after the last stands for any word."""
        strings, size = self.strings, len(self.strings.words)
        words, self.heads, slots, self.roots = self.extent.tables(weights.astype(np.float32))
        self.words = np.vstack([words, words.sum(axis=0)]) * WORD_SCALE
        self.dependents = slots[:-1]
        self.headed = np.zeros((size, self.extent.states), np.float32)
        self.linked = np.zeros((size, self.extent.types), np.float32)
        self.filled = np.empty((size, slots.shape[1]), np.float32)
        self.halves = np.zeros((size, 2, self.extent.states), np.float32)
        self.filled[0] = slots[-1]
        for width in range(len(strings.starts) - 1):
            own = slice(*strings.starts[width : width + 2])
            if width:
                _head(strings, width, self.words, self.halves, self.headed)
                np.matmul(self.headed[own], self.heads.T, out=self.linked[own])
                np.matmul(self.linked[own], self.dependents, out=self.filled[own])
            _pair(strings, width, self.filled, self.halves)
        totals = self.linked[strings.sentences] @ self.roots
        return np.where(totals > NEGLIGIBLE, totals, 0).astype(float)

    def gradient(self, seeds: Floats) -> Floats:
        """Of the sum of the last totals, each times its seed. The sentences must be distinct."""
        strings = self.strings
        to_words, to_linked = np.zeros_like(self.words), np.zeros_like(self.linked)
        to_filled, to_halves = np.zeros_like(self.filled), np.zeros_like(self.halves)
        to_linked[strings.sentences] = np.outer(seeds, self.roots)
        for width in reversed(range(len(strings.starts) - 1)):
            own = slice(*strings.starts[width : width + 2])
            _unpair(strings, width, self.filled, to_halves, to_filled)
            if width:
                to_linked[own] += to_filled[own] @ self.dependents.T
                to_headed = to_linked[own] @ self.heads
                _unhead(strings, width, self.words, self.halves, to_headed, to_halves, to_words)
        tables = (
            (to_words[:-1] + to_words[-1]) * WORD_SCALE,
            to_linked.T @ self.headed,
            self.linked.T @ to_filled,
            to_filled[0],
            seeds @ self.linked[strings.sentences],
        )
        return np.concatenate(tables, axis=None)


@numba.njit(cache=True, nogil=True, fastmath=True)
def _head(strings: Strings, width: int, words: Table, halves: Table, headed: Table) -> None:
    for string in range(strings.starts[width], strings.starts[width + 1]):
        whole = headed[string]
        for head in range(width):
            left = halves[strings.prefixes[string, head], 0]
            right = halves[strings.suffixes[string, head + 1], 1]
            word = words[strings.words[string, head]]
            for state in range(len(whole)):
                whole[state] += left[state] * word[state] * right[state]
        for state in range(len(whole)):
            whole[state] *= whole[state] > NEGLIGIBLE


@numba.njit(cache=True, nogil=True, fastmath=True)
def _unhead(
    strings: Strings,
    width: int,
    words: Table,
    halves: Table,
    to_headed: Table,
    to_halves: Table,
    to_words: Table,
) -> None:
    for string in range(strings.starts[width], strings.starts[width + 1]):
        pull = to_headed[string - strings.starts[width]]
        for head in range(width):
            before, after = strings.prefixes[string, head], strings.suffixes[string, head + 1]
            left, right = halves[before, 0], halves[after, 1]
            to_left, to_right = to_halves[before, 0], to_halves[after, 1]
            word, to_word = (
                words[strings.words[string, head]],
                to_words[strings.words[string, head]],
            )
            for state in range(len(pull)):
                to_left[state] += pull[state] * word[state] * right[state]
            for state in range(len(pull)):
                to_right[state] += pull[state] * word[state] * left[state]
            for state in range(len(pull)):
                to_word[state] += pull[state] * left[state] * right[state]


@numba.njit(cache=True, nogil=True, fastmath=True)
def _pair(strings: Strings, width: int, filled: Table, halves: Table) -> None:
    slots, states = filled.reshape(len(filled), SLOTS, -1), halves.shape[2]
    for string in range(strings.starts[width], strings.starts[width + 1]):
        for cut in range(width + 1):
            before, after = strings.prefixes[string, cut], strings.suffixes[string, cut]
            for side in range(2):
                half, first, second = (
                    halves[string, side],
                    slots[before, 2 * side],
                    slots[after, 2 * side + 1],
                )
                for state in range(states):
                    half[state] += first[state] * second[state]


@numba.njit(cache=True, nogil=True, fastmath=True)
def _unpair(
    strings: Strings, width: int, filled: Table, to_halves: Table, to_filled: Table
) -> None:
    slots, states = filled.reshape(len(filled), SLOTS, -1), to_halves.shape[2]
    to_slots = to_filled.reshape(slots.shape)
    for string in range(strings.starts[width], strings.starts[width + 1]):
        for cut in range(width + 1):
            before, after = strings.prefixes[string, cut], strings.suffixes[string, cut]
            for side in range(2):
                pull, first, second = (
                    to_halves[string, side],
                    slots[before, 2 * side],
                    slots[after, 2 * side + 1],
                )
                to_first, to_second = to_slots[before, 2 * side], to_slots[after, 2 * side + 1]
                for state in range(states):
                    to_first[state] += pull[state] * second[state]
                for state in range(states):
                    to_second[state] += pull[state] * first[state]
