"""What raw text shows about each word class."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import Corpus, Shard
from ullgram.learn.classes.exchange import likeness
from ullgram.parallel import map_shards

Floats = NDArray[np.float64]

FUNCTION_SHARE = 0.55  # the commonest words, that make up this share of the text
SIMILARITY_POWER = 6.7


class Traits(NamedTuple):
    """Each is indexed by tag. The last tag is the wall."""

    shares: Floats  # of all words; none for punctuation
    openness: Floats  # the share of its tokens that are not function words
    capitals: Floats  # the share that start with a capital
    reducibility: Floats  # the mean PMI of its two neighbours: high if it can be left out
    at_edge: Floats  # [side]: its PMI with the edge of a phrase
    neighbours: Floats  # [tag, next tag]: counts, with the wall for any edge of a phrase


def measure_traits(corpus: Corpus, tags: NDArray[np.uint16], wall: int) -> Traits:
    word_counts = corpus.counts * ~corpus.marks
    ranked = np.sort(word_counts)[::-1]
    least = ranked[np.searchsorted(np.cumsum(ranked), FUNCTION_SHARE * ranked.sum())]
    capitalised = np.array([word[0].isupper() for word in corpus.words], bool)
    kinds = np.stack([word_counts < least, capitalised]) & ~corpus.marks
    neighbours, of_kinds = np.full((wall + 1, wall + 1), 0.5), np.zeros((len(kinds), wall + 1))
    for pairs, found in map_shards(
        _count_neighbours, corpus.shards(tags), corpus.marks, wall, kinds
    ):
        neighbours += pairs
        of_kinds += found
    totals = neighbours.sum(axis=1)
    counts = np.append(totals[:-1] - 0.5 * (wall + 1), 0)
    information = np.log(neighbours * totals.sum() / np.outer(totals, totals))
    bridged = sum(map_shards(_sum_bridges, corpus.shards(tags), corpus.marks, information))
    openness, capitals = of_kinds / np.maximum(counts, 1)
    return Traits(
        counts / counts.sum(),
        openness,
        capitals,
        bridged / np.maximum(counts, 1),
        np.stack([information[wall], information[:, wall]]),
        neighbours,
    )


def similar_tags(traits: Traits) -> Floats:
    """Row `t` spreads a weight of 1 over the tags whose neighbours are like those of `t`."""
    weights = likeness(traits.neighbours) ** SIMILARITY_POWER * traits.shares
    openers = traits.shares == 0
    weights[openers] = openers
    return weights / weights.sum(axis=1, keepdims=True)


def _stream(shard: Shard, marks: NDArray[np.bool_], wall: int) -> NDArray[np.int64]:
    """The shard's tags, with one wall for each gap between phrases."""
    tokens, starts, tags = shard
    stream = np.insert(np.where(marks[tokens], wall, tags.astype(np.int64)), starts, wall)
    return stream[np.append(True, (stream[1:] != wall) | (stream[:-1] != wall))]


def _count_neighbours(
    shard: Shard, marks: NDArray[np.bool_], wall: int, kinds: NDArray[np.bool_]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Counts of [tag, next tag], and of [kind of word, tag]."""
    tokens, _, tags = shard
    stream, size = _stream(shard, marks, wall), wall + 1
    pairs = np.bincount(stream[:-1] * size + stream[1:], minlength=size * size)
    of_kinds = [np.bincount(tags[kind[tokens]], minlength=size) for kind in kinds]
    return pairs.reshape(size, size), np.array(of_kinds)


def _sum_bridges(shard: Shard, marks: NDArray[np.bool_], information: Floats) -> Floats:
    stream = _stream(shard, marks, len(information) - 1)
    bridged = np.bincount(stream[1:-1], information[stream[:-2], stream[2:]], len(information))
    return np.append(bridged[:-1], 0)
