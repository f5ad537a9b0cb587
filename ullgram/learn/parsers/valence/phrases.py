"""Phrases: the runs of words between punctuation marks, which are parsed one by one.

Each is rooted in its opener: the mark before it or, at the start of a sentence, the wall.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import concatenated_ranges

LONGEST_PHRASE = 40  # words; a longer run goes on as a new phrase on the wall


class Phrases(NamedTuple):
    firsts: NDArray[np.int64]  # where each one's first word is among the tokens
    lengths: NDArray[np.int64]  # in words
    on_wall: NDArray[np.bool_]

    @classmethod
    def between(cls, is_mark: NDArray[np.bool_], starts: NDArray[np.int64]) -> "Phrases":
        after_mark, before_mark = np.roll(is_mark, 1), np.roll(is_mark, -1)
        after_mark[starts[:-1]] = False
        opens = after_mark.copy()
        opens[starts[:-1]] = before_mark[starts[1:] - 1] = True
        firsts = np.flatnonzero(opens & ~is_mark)
        ends = np.flatnonzero(before_mark & ~is_mark) + 1
        pieces = (ends - firsts - 1) // LONGEST_PHRASE + 1
        within = concatenated_ranges(np.zeros_like(pieces), pieces)
        firsts = np.repeat(firsts, pieces) + LONGEST_PHRASE * within
        lengths = np.minimum(np.repeat(ends, pieces) - firsts, LONGEST_PHRASE)
        return cls(firsts, lengths, ~after_mark[firsts])

    def where(self, chosen: NDArray[np.bool_]) -> "Phrases":
        return Phrases(self.firsts[chosen], self.lengths[chosen], self.on_wall[chosen])

    def by_length(
        self, tags: NDArray[np.uint16], wall: int
    ) -> Iterator[tuple["Phrases", NDArray[np.uint16]]]:
        """The phrases of each length, and their tags as rows that begin with the opener's."""
        for length in np.unique(self.lengths).tolist():
            group = self.where(self.lengths == length)
            rows = tags[group.firsts[:, None] + np.arange(-1, length)]
            rows[group.on_wall, 0] = wall
            yield group, rows
