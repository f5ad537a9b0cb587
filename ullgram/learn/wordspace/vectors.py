"""Word vectors: co-occurrence with content-bearing words, reduced by truncated SVD."""

from collections.abc import Collection
from dataclasses import dataclass

import numba
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ullgram.corpus.arrays import Corpus, Shard
from ullgram.corpus.tokeniser import is_punctuation
from ullgram.errors import UllgramError
from ullgram.learn.core.clustering import NO_CLASS
from ullgram.learn.core.linear import kmeans, leading_components, unit_rows
from ullgram.learn.core.sequences import grouped
from ullgram.learn.core.sums import summed
from ullgram.learn.options import Checked, Count, Positive
from ullgram.parallel import map_shards
from ullgram.progress import track

Vectors = NDArray[np.float32]


@dataclass(frozen=True)
class SpaceSettings(Checked):
    words: Positive = 20_000  # the commonest get vectors
    stop_words: Count = 100  # the commonest words bear no content; at most a tenth of them all
    content_words: Positive = 1000
    window: Positive = 15  # tokens on each side
    dimensions: Positive = 100


@dataclass(frozen=True)
class WordspaceSettings(SpaceSettings):
    classes: Positive = 200


def wordspace_classes(corpus: Corpus, settings: WordspaceSettings, seed: int) -> NDArray[np.int32]:
    """K-means over WORDSPACE vectors, with windows that stay inside a sentence."""
    vectors = word_vectors(corpus, content_bearing(corpus, settings), settings)
    placed = np.flatnonzero(vectors.any(axis=1))
    labels = np.full(len(corpus.words), NO_CLASS, np.int32)
    labels[placed] = kmeans(vectors[placed], settings.classes, seed)
    return labels


def content_bearing(
    corpus: Corpus, settings: SpaceSettings, stop_list: Collection[str] | None = None
) -> NDArray[np.bool_]:
    """Which of the words with vectors are neither punctuation nor stop words."""
    words = corpus.words[: settings.words]
    bearing = np.array([not is_punctuation(w) and w not in (stop_list or ()) for w in words], bool)
    if stop_list is None:
        bearing[np.flatnonzero(bearing)[: min(settings.stop_words, len(words) // 10)]] = False
    return bearing


def word_vectors(corpus: Corpus, bearing: NDArray[np.bool_], settings: SpaceSettings) -> Vectors:
    """Of unit length, or zero for a word that is never near a content-bearing one."""
    counts = cooccurrences(corpus, len(bearing), np.flatnonzero(bearing), settings)
    if not counts.nnz:
        raise UllgramError("no word stands near a content-bearing word; give more text")
    damped = counts.sqrt()  # so that a few common pairs do not decide the directions
    vectors, _ = leading_components(damped.toarray(), settings.dimensions)
    vectors[np.diff(counts.indptr) == 0] = 0
    return unit_rows(vectors).astype(np.float32)


def cooccurrences(
    corpus: Corpus, rows: int, content: NDArray[np.intp], settings: SpaceSettings
) -> csr_array:
    """How often each of the first `rows` words has each of the first content words nearby."""
    content = content[: settings.content_words]
    columns = np.full(len(corpus.words), -1, np.int32)
    columns[content] = np.arange(len(content))
    shards = track(list(corpus.shards()), "Counting neighbours")
    return summed(map_shards(_shard_counts, shards, rows, columns, settings.window))


def _shard_counts(shard: Shard, rows: int, columns: NDArray[np.int32], window: int) -> csr_array:
    tokens, starts = shard
    width = int(columns.max()) + 1
    places, word_starts = grouped(tokens, len(columns))
    parts = _count_near(columns[tokens], starts, places, word_starts[: rows + 1], width, window)
    return csr_array(parts, (rows, width))


@numba.njit(cache=True, nogil=True)
def _count_near(
    columns: NDArray[np.int32],
    starts: NDArray[np.int64],
    places: NDArray[np.int64],
    word_starts: NDArray[np.int64],
    width: int,
    window: int,
) -> tuple[NDArray[np.float64], NDArray[np.int32], NDArray[np.int32]]:
    run_of = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    most = np.minimum(np.diff(word_starts) * 2 * min(window, width), width).sum()
    counts, found = np.empty(most), np.empty(most, np.int32)
    row_starts, totals, filled = np.zeros(len(word_starts), np.int32), np.zeros(width + 1), 0
    for word in range(len(word_starts) - 1):
        for place in places[word_starts[word] : word_starts[word + 1]]:
            first, end = starts[run_of[place]], starts[run_of[place] + 1]
            for near in range(max(first, place - window), min(end, place + window + 1)):
                totals[columns[near] + 1] += near != place
        for column in range(width if word_starts[word + 1] > word_starts[word] else 0):
            if totals[column + 1]:
                counts[filled], found[filled], totals[column + 1] = totals[column + 1], column, 0
                filled += 1
        row_starts[word + 1] = filled
    return counts[:filled], found[:filled], row_starts
