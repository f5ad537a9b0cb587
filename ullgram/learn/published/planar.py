"""Connected non-crossing graphs, which are the linkages of Link Grammar's `any` language.

They are counted, so that a link's expected count needs no sampling, and drawn uniformly.
"""

from functools import cache

import numba
import numpy as np
from numpy.typing import NDArray

from ullgram.limits import MAX_SENTENCE_TOKENS

MAX_POINTS = MAX_SENTENCE_TOKENS + 1  # with the wall; their 10^251 graphs still fit a float


@cache
def graph_counts(cycles: bool) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """By number of points: how many graphs there are, and how many link the first to the last."""
    graphs, arched = np.zeros((2, MAX_POINTS + 1))
    graphs[1] = 1
    for size in range(2, MAX_POINTS + 1):
        unarched = arched[2:size] @ graphs[size - 1 : 1 : -1]
        in_two_parts = graphs[1:size] @ graphs[size - 1 : 0 : -1]
        arched[size] = in_two_parts + cycles * unarched
        graphs[size] = arched[size] + unarched
    return graphs, arched


def expected_links(linkages: int, cycles: bool) -> NDArray[np.float64]:
    """`[points, distance]`: how many of `linkages` random graphs hold one given link.

    A link cuts the circle of points into two smaller ones, each of which it arches.
    """
    graphs, arched = graph_counts(cycles)
    expected = np.zeros((MAX_POINTS + 1, MAX_POINTS))
    for size in range(2, MAX_POINTS + 1):
        share = arched[2 : size + 1] * arched[size:1:-1] / graphs[size]
        expected[size, 1:size] = share * min(linkages, graphs[size])
    return expected


@numba.njit(cache=True, nogil=True)
def draw_graphs(
    lengths: NDArray[np.int64],
    graphs: NDArray[np.float64],
    arched: NDArray[np.float64],
    random: np.random.Generator,
) -> tuple[NDArray[np.int64], NDArray[np.int16]]:
    """One graph over the wall and each sentence: the number of its links, and their two ends."""
    sizes = np.zeros(len(lengths), np.int64)
    links = np.empty((2 * lengths.sum(), 2), np.int16)
    filled = 0
    for sentence, length in enumerate(lengths):
        spans = [(0, length, False)]
        while spans:
            first, last, is_arched = spans.pop()
            if is_arched:
                links[filled, 0], links[filled, 1] = first, last
                filled += 1
                sizes[sentence] += 1
            if last - first <= is_arched:
                continue
            draw = random.random() * (arched if is_arched else graphs)[last - first + 1]
            if is_arched:  # without the arch, is the graph in two parts?
                for cut in range(first, last):
                    draw -= graphs[cut - first + 1] * graphs[last - cut]
                    if draw < 0:
                        spans.append((first, cut, False))
                        spans.append((cut + 1, last, False))
                        break
                if draw < 0:
                    continue
            for farthest in range(first + 1, last + 1 - is_arched):
                draw -= arched[farthest - first + 1] * graphs[last - farthest + 1]
                if draw < 0 or farthest == last - is_arched:
                    spans.append((first, farthest, True))
                    spans.append((farthest, last, False))
                    break
    return sizes, links[:filled]
