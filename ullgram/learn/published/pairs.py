"""Counts of ordered word pairs, and their mutual information.

Rows are left words and columns right words. The last of each is the wall, which precedes every
sentence.
"""

from dataclasses import dataclass
from typing import Literal

import numba
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from ullgram.corpus.arrays import Corpus, Shard
from ullgram.learn.core.sequences import grouped
from ullgram.learn.core.sums import summed
from ullgram.learn.options import Checked, Positive
from ullgram.learn.published.planar import MAX_POINTS, expected_links
from ullgram.parallel import map_shards
from ullgram.progress import track


@dataclass(frozen=True)
class AnySettings(Checked):
    linkages: Positive = 24
    cycles: bool = True


@dataclass(frozen=True)
class WindowSettings(Checked):
    reach: Positive = 6
    weight: Literal["one", "inverse", "linear"] = "one"


def any_pairs(corpus: Corpus, settings: AnySettings) -> csr_array:
    """The links of random planar parses, counted exactly instead of sampled."""
    return count_pairs(corpus, expected_links(settings.linkages, settings.cycles))


def window_pairs(corpus: Corpus, settings: WindowSettings) -> csr_array:
    """Every pair at distance d within reach; it adds 1, reach/d or reach + 1 - d."""
    distances = np.arange(1, min(settings.reach + 1, MAX_POINTS))
    weights = np.zeros((MAX_POINTS + 1, len(distances) + 1))
    weights[:, 1:] = {
        "one": np.ones(len(distances)),
        "inverse": settings.reach / distances,
        "linear": settings.reach + 1.0 - distances,
    }[settings.weight]
    return count_pairs(corpus, weights)


def count_pairs(corpus: Corpus, weights: NDArray[np.float64]) -> csr_array:
    """A pair adds `weights[points, distance]`, where points are its sentence's tokens and wall."""
    shards = track(list(corpus.shards()), "Counting pairs")
    return summed(map_shards(_shard_pairs, shards, weights, len(corpus.words)))


def pair_information(pairs: csr_array, above: float = 0) -> csr_array:
    """The MI in bits of each pair whose count is over `above`; an MI of 0 is stored too."""
    information = np.log2(pairs.data * pairs.sum())
    with np.errstate(divide="ignore"):
        information -= np.repeat(np.log2(pairs.sum(axis=1)), np.diff(pairs.indptr))
        information -= np.log2(pairs.sum(axis=0))[pairs.indices]
    information[pairs.data <= above] = -np.inf
    return csr_array((information.astype(np.float32), pairs.indices, pairs.indptr), pairs.shape)


def with_walls(shard: Shard, wall: int) -> Shard:
    tokens, starts = shard
    return np.insert(tokens, starts[:-1], wall), starts + np.arange(len(starts))


def _shard_pairs(shard: Shard, weights: NDArray[np.float64], wall: int) -> csr_array:
    points, starts = with_walls(shard, wall)
    columns = _pairs_by_right_word(points, starts, *grouped(points, wall + 1), weights)
    return csc_array(columns, shape=(wall + 1, wall + 1)).tocsr()


@numba.njit(cache=True, nogil=True)
def _pairs_by_right_word(
    points: NDArray[np.int32],
    starts: NDArray[np.int64],
    places: NDArray[np.int64],
    word_starts: NDArray[np.int64],
    weights: NDArray[np.float64],
) -> tuple[NDArray[np.float64], NDArray[np.int32], NDArray[np.int32]]:
    sizes = np.diff(starts)
    sentence_of = np.repeat(np.arange(len(sizes)), sizes)
    reach = weights.shape[1] - 1
    most = (sizes * np.minimum(sizes, reach)).sum()
    counts, left_words = np.empty(most), np.empty(most + 1, np.int32)
    column_starts = np.zeros(len(word_starts), np.int32)
    totals = np.zeros(len(word_starts))
    filled = 0
    for word in range(len(word_starts) - 1):
        for place in places[word_starts[word] : word_starts[word + 1]]:
            sentence = sentence_of[place]
            for distance in range(1, min(place - starts[sentence], reach) + 1):
                left = points[place - distance]
                left_words[filled] = left
                filled += totals[left] == 0
                totals[left] += weights[sizes[sentence], distance]
        for entry in range(column_starts[word], filled):
            counts[entry], totals[left_words[entry]] = totals[left_words[entry]], 0
        column_starts[word + 1] = filled
    return counts[:filled], left_words[:filled], column_starts
