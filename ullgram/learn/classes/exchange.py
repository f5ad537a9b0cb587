"""Word classes that make a class-bigram model of the text most likely."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ullgram.corpus.arrays import Corpus
from ullgram.learn.classes.affixes import Affixes, affixes_of, pooled_units
from ullgram.learn.classes.exchange_kernel import exchange_pass
from ullgram.learn.core.sums import summed
from ullgram.learn.options import Amount, Positive, Range
from ullgram.parallel import map_shards
from ullgram.progress import track

FIRST_CLASSES = 16
MOST_CLASSES = 2000
FREQUENT_SHARE = 0.02  # of an average class's tokens: above it, a word tries every class


@dataclass(frozen=True)
class ExchangeSettings:
    classes: Annotated[int, Range(2, MOST_CLASSES)] | None = None  # by default, by corpus size
    passes: Positive = 4
    spelling: Amount = 0.3  # the weight of a word's ending and beginning, beside its neighbours


def exchange_classes(
    corpus: Corpus, settings: ExchangeSettings = ExchangeSettings(), seed: int = 0
) -> NDArray[np.int32]:
    """Classes that make a class-bigram model most likely, numbered by frequency."""
    count = settings.classes or int(np.clip(0.9 * len(corpus.tokens) ** (1 / 3), 8, 128))
    units = pooled_units(corpus)
    bigrams, affixes = count_bigrams(corpus, units), affixes_of(corpus, units, settings.spelling)
    classes = cluster_bigrams(bigrams, count, settings.passes, seed, affixes)[units]
    order = np.argsort(-np.bincount(classes, corpus.counts), kind="stable")
    return np.argsort(order).astype(np.int32)[classes]


def count_bigrams(corpus: Corpus, units: NDArray[np.int32]) -> sparse.csr_array:
    """Counts of (unit, next unit). One more unit, the last, is the boundary between sentences."""
    return summed(map_shards(_shard_bigrams, corpus.shards(), units))


def _shard_bigrams(
    shard: tuple[NDArray[np.int32], NDArray[np.int64]], units: NDArray[np.int32]
) -> sparse.csr_array:
    tokens, starts = shard
    boundary = int(units.max()) + 1
    stream = np.insert(units[tokens], starts, boundary)
    ones = np.ones(len(stream) - 1)
    return sparse.csr_array((ones, (stream[:-1], stream[1:])), shape=(boundary + 1, boundary + 1))


def likeness(bigrams: NDArray[np.floating]) -> NDArray[np.float64]:
    """For each two classes, from 0 to 1: how far their neighbours overlap, on both sides."""
    overlap = np.ones(bigrams.shape)
    for counts in (bigrams, bigrams.T):
        roots = np.sqrt(counts / (counts.sum(axis=1, keepdims=True) + 1e-9))
        overlap *= roots @ roots.T
    return overlap


def cluster_bigrams(
    bigrams: sparse.csr_array, count: int, passes: int, seed: int, affixes: Affixes
) -> NDArray[np.int32]:
    """Start with few classes and split them at random in turn, which finds better optima."""
    random = np.random.default_rng(seed)
    totals = bigrams.sum(axis=1)[:-1]
    movable = np.argsort(-totals, kind="stable").astype(np.int32)
    count = min(count, len(totals))
    sides = sparse.vstack([bigrams.T.tocsr(), bigrams], format="csr")
    offsets = np.stack([sides.indptr[: len(totals) + 2], sides.indptr[len(totals) + 1 :]])
    table = (offsets.astype(np.int64), sides.indices.astype(np.int32), sides.data)

    sizes = [count]
    while sizes[0] > FIRST_CLASSES:
        sizes.insert(0, (sizes[0] + 1) // 2)
    classes = np.append(random.integers(0, sizes[0], len(totals)), 0).astype(np.int32)
    before = sizes[0]
    for size in track(sizes, "Clustering words"):
        classes += before * ((random.random(len(classes)) < 0.5) & (classes + before < size))
        classes[-1], before = size, size
        members = sparse.csr_array(
            (np.ones(len(classes)), (np.arange(len(classes)), classes)), (len(classes), size + 1)
        )
        class_bigrams = (members.T @ bigrams @ members).toarray()
        pairs = np.ascontiguousarray([class_bigrams, class_bigrams.T])
        exact_above = FREQUENT_SHARE * totals.sum() / size
        for _ in range(passes if size == count else (passes + 1) // 2):
            spelling = affixes.numbers, *affixes.fits(classes[:-1], size + 1), affixes.weights
            if not exchange_pass(*table, classes, pairs, movable, exact_above, *spelling):
                break
    return np.unique(classes[:-1], return_inverse=True)[1].astype(np.int32)
