"""Parses as trees that hang from the wall, over positions that include each sentence's wall."""

from typing import NamedTuple, Self

import numba
import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import Parses, concatenated_ranges, offsets_of
from ullgram.parser.automata import LEFT, NONE, RIGHT


class Trees(NamedTuple):
    """Sentence `s` is the positions `starts[s] : starts[s + 1]`, and the first is its wall."""

    starts: NDArray[np.int64]
    words: NDArray[np.int32]  # NONE for a wall, here and below
    classes: NDArray[np.int32]
    offsets: NDArray[np.int32]  # from a word to its head; 0 for a wall
    relations: NDArray[np.int32]  # the label of the link to the head; 0 if links have none

    @classmethod
    def of(cls, parses: Parses, tags: NDArray[np.integer]) -> Self:
        """Sentences without any link are left out."""
        linked = np.flatnonzero(np.diff(parses.link_starts))
        tokens = concatenated_ranges(parses.corpus.starts[linked], parses.corpus.lengths[linked])
        parses = parses.select(linked)
        corpus = parses.corpus
        starts = corpus.starts + np.arange(len(corpus.starts))
        offsets, links = _heads(starts, parses.link_starts, parses.left, parses.right)
        labels = np.zeros(len(parses.left), np.int32) if parses.labels is None else parses.labels
        words, classes = (
            np.insert(column.astype(np.int32), corpus.starts[:-1], NONE)
            for column in (corpus.tokens, tags[tokens])
        )
        return cls(starts, words, classes, offsets, np.append(labels, NONE).astype(np.int32)[links])

    def select(self, sentences: NDArray[np.integer]) -> Self:
        sizes = np.diff(self.starts)[sentences]
        positions = concatenated_ranges(self.starts[sentences], sizes)
        return type(self)(offsets_of(sizes), *(column[positions] for column in self[1:]))

    @property
    def heads(self) -> NDArray[np.int64]:
        return np.arange(len(self.offsets)) + self.offsets

    def siblings(self) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """For each position, the next dependent inward of it; and by side, its own outermost."""
        return _siblings(self.offsets)


@numba.njit(cache=True, nogil=True)
def _heads(
    starts: NDArray[np.int64],
    link_starts: NDArray[np.int64],
    left: NDArray[np.int16],
    right: NDArray[np.int16],
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """The offset to each position's head, and the link to it, in a tree grown from the wall.

    Links that would close a cycle are left out, and what they do not reach hangs on the wall.
    """
    offsets, links = np.zeros(starts[-1], np.int32), np.full(starts[-1], NONE, np.int32)
    for sentence in range(len(starts) - 1):
        wall = starts[sentence]
        reached = np.arange(starts[sentence + 1] - wall) == 0
        waiting = len(reached) - 1
        while waiting:
            before = waiting
            for link in range(link_starts[sentence], link_starts[sentence + 1]):
                head, word = np.int64(left[link]), np.int64(right[link])
                if reached[head] != reached[word]:
                    head, word = (word, head) if reached[word] else (head, word)
                    offsets[wall + word], links[wall + word], reached[word] = (
                        head - word,
                        link,
                        True,
                    )
                    waiting -= 1
            if waiting == before:
                word = np.argmin(reached)
                offsets[wall + word], reached[word] = -word, True
                waiting -= 1
    return offsets, links


@numba.njit(cache=True, nogil=True)
def _siblings(offsets: NDArray[np.int32]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    inner, outermost = (
        np.full(len(offsets), NONE, np.int32),
        np.full((2, len(offsets)), NONE, np.int32),
    )
    for step in range(len(offsets)):
        for side, word in (RIGHT, step), (LEFT, len(offsets) - 1 - step):
            if offsets[word] and (offsets[word] < 0) == (side == RIGHT):
                inner[word] = outermost[side, word + offsets[word]]
                outermost[side, word + offsets[word]] = word
    return inner, outermost
