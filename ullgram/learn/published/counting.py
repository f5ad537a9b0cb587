"""From parses to the word-by-disjunct matrix, and from its sections to cross-sections."""

from dataclasses import dataclass

import numba
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from ullgram.corpus.arrays import Parses, concatenated_ranges, offsets_of
from ullgram.corpus.tokeniser import is_stop
from ullgram.corpus.ull import WALL_WORD
from ullgram.learn.core.sections import Sections
from ullgram.learn.core.sequences import distinct_runs
from ullgram.learn.options import Checked


@dataclass(frozen=True)
class SectionSettings(Checked):
    wall: bool = True  # whether its links count
    stop: bool = True  # whether those of a sentence's final stop do


def count_sections(parses: Parses, settings: SectionSettings) -> Sections:
    """Count each word with its disjunct: the words that it is linked to, in order."""
    corpus = parses.corpus
    dropped_last = np.array([not settings.stop and is_stop(word) for word in corpus.words], bool)
    links = (parses.link_starts, parses.left, parses.right)
    rows, connectors, starts = _sections(
        corpus.tokens, corpus.starts, *links, settings.wall, dropped_last
    )
    words = [*corpus.words, WALL_WORD]
    columns, connectors, starts = distinct_runs(connectors, starts)
    counts = csr_array((np.ones(len(rows)), (rows, columns)), (len(words), len(starts) - 1))
    return Sections(words, counts, connectors, starts, corpus.tokeniser)


def section_slots(sections: Sections) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    """Each entry of the matrix as a run: twice its word's row, then its connectors."""
    columns = sections.counts.indices
    sizes = np.diff(sections.starts)[columns]
    connectors = sections.connectors[concatenated_ranges(sections.starts[columns], sizes)]
    slots = np.insert(connectors, offsets_of(sizes)[:-1], 2 * sections.section_words)
    return slots, offsets_of(sizes + 1)


def cross_sections(sections: Sections) -> csr_array:
    """Words by frames (the diary's "shapes"): sections with one connector's word left open."""
    rows, owners, frames, starts = _frames(*section_slots(sections))
    columns, _, starts = distinct_runs(frames, starts)
    shape = (len(sections.words), len(starts) - 1)
    return csr_array((sections.counts.data[owners], (rows, columns)), shape)


def word_vectors(sections: Sections, crossed: bool = False) -> csr_array:
    """A row for each word: its sections and, if `crossed`, its cross-sections."""
    if not crossed:
        return sections.counts
    return hstack([sections.counts, cross_sections(sections)], format="csr")


@numba.njit(cache=True, nogil=True)
def _sections(
    tokens: NDArray[np.int32],
    starts: NDArray[np.int64],
    link_starts: NDArray[np.int64],
    left: NDArray[np.int16],
    right: NDArray[np.int16],
    keep_wall: bool,
    dropped_last: NDArray[np.bool_],
) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.int64]]:
    """For each linked token and wall: its row, and its run of connectors."""
    wall, longest = len(dropped_last), np.diff(starts).max() + 1
    rows = np.empty(len(tokens) + len(starts), np.int32)
    connectors, run_starts = np.empty(2 * len(left), np.int32), np.zeros(len(rows) + 1, np.int64)
    neighbours, degrees = np.empty((longest, longest), np.int16), np.zeros(longest, np.int64)
    runs = filled = 0
    for sentence in range(len(starts) - 1):
        before, length = starts[sentence] - 1, starts[sentence + 1] - starts[sentence]
        last = length - (length > 0 and dropped_last[tokens[before + length]])
        degrees[: length + 1] = 0
        for link in range(link_starts[sentence], link_starts[sentence + 1]):
            if not (1 - keep_wall <= left[link] < right[link] <= last):
                continue
            for point, other in ((left[link], right[link]), (right[link], left[link])):
                place = 0
                while place < degrees[point] and neighbours[point, place] < other:
                    place += 1
                if place == degrees[point] or neighbours[point, place] != other:
                    for later in range(degrees[point], place, -1):
                        neighbours[point, later] = neighbours[point, later - 1]
                    neighbours[point, place] = other
                    degrees[point] += 1
        for point in range(length + 1):
            for place in range(degrees[point]):
                other = neighbours[point, place]
                word = tokens[before + other] if other else wall
                connectors[filled] = 2 * word + (other > point)
                filled += 1
            if degrees[point]:
                rows[runs], run_starts[runs + 1] = tokens[before + point] if point else wall, filled
                runs += 1
    return rows[:runs], connectors[:filled], run_starts[: runs + 1]


@numba.njit(cache=True, nogil=True)
def _frames(
    slots: NDArray[np.int32], starts: NDArray[np.int64]
) -> tuple[NDArray[np.int32], NDArray[np.int64], NDArray[np.int32], NDArray[np.int64]]:
    """For each connector: the row that it names, its section, and its frame as a run."""
    sizes = np.diff(starts)
    owners = np.repeat(np.arange(len(sizes)), sizes - 1)
    rows, frame_starts = np.empty(len(owners), np.int32), np.zeros(len(owners) + 1, np.int64)
    frames = np.empty((sizes * (sizes - 1)).sum(), np.int32)
    number = 0
    for section, size in enumerate(sizes):
        for place in range(1, size):
            start, connector = frame_starts[number], slots[starts[section] + place]
            for offset in range(size):
                frames[start + offset] = slots[starts[section] + offset]
            frames[start + place] = -1 - (connector & 1)
            rows[number], frame_starts[number + 1] = connector >> 1, start + size
            number += 1
    return rows, owners, frames, frame_starts
