"""The distinct spans of some sentences. What a span weighs depends only on its words."""

from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray


class Strings(NamedTuple):
    """Shortest first. String 0 is the empty one."""

    starts: NDArray[np.int64]  # by length
    words: NDArray[np.int32]  # [string, position]
    prefixes: NDArray[np.int32]  # [string, cut]: the string before the cut
    suffixes: NDArray[np.int32]  # and the one after it
    sentences: NDArray[np.int32]  # the string of each


@numba.njit(cache=True, nogil=True)
def strings_of(rows: NDArray[np.int32], lengths: NDArray[np.int64]) -> Strings:
    """Each row holds a sentence's word classes, and then padding."""
    longest, alphabet = lengths.max(), rows.max() + 1
    most = 1 + (lengths * (lengths + 1) // 2).sum()
    starts = np.ones(longest + 2, np.int64)
    starts[0] = 0
    words = np.zeros((most, longest), np.int32)
    prefixes = np.zeros((most, longest + 1), np.int32)
    suffixes = np.zeros((most, longest + 1), np.int32)
    spans = np.zeros((len(rows), longest + 1), np.int32)  # of the present width, by beginning
    size = 1
    for width in range(1, longest + 1):
        shorter = starts[width - 1]
        extended = np.zeros((size - shorter, alphabet), np.int32)
        for number in range(len(rows)):
            for begin in range(lengths[number] - width + 1):
                before, word = spans[number, begin], rows[number, begin + width - 1]
                if not extended[before - shorter, word]:
                    extended[before - shorter, word] = size
                    for cut in range(width):
                        words[size, cut] = rows[number, begin + cut]
                        prefixes[size, cut] = prefixes[before, cut]
                        suffixes[size, cut + 1] = suffixes[spans[number, begin + 1], cut]
                    prefixes[size, width] = suffixes[size, 0] = size
                    size += 1
                spans[number, begin] = extended[before - shorter, word]
        starts[width + 1] = size
    return Strings(starts, words[:size], prefixes[:size], suffixes[:size], spans[:, 0].copy())
