"""What raw text shows about each word class, and the prior on links that follows from it.

Likelihood alone cannot tell which of two linked words is the head, and prefers a chain of
neighbours. The prior holds what is true of languages at large; which words it applies to, and on
which side, is measured on the corpus.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from ullgram.corpus.arrays import Corpus
from ullgram.learn.valence.chart import LATER, LEFT, RIGHT
from ullgram.parallel import map_shards

Floats = NDArray[np.float64]

P = dict(
    cov=0.6,
    t1=0.85,
    p1=4,
    p2=3,
    t2=0,
    p3=2.5,
    t3=-0.7,
    p5=2,
    p6=0.5,
    p7=0.5,
    t7=0.8,
    pc=1,
    pd=2,
    pe=2,
    pw=2,
    temp=0.15,
    t4=0.7,
    t5=-1.5,
)


class Traits(NamedTuple):
    """Each is indexed by tag. The last tag is the wall."""

    shares: Floats  # of all words; none for punctuation
    openness: Floats  # the share of its tokens that are not function words
    reducibility: Floats  # the mean PMI of its two neighbours: high if it can be left out
    at_edge: Floats  # [side]: its PMI with the edge of a phrase
    neighbours: Floats  # [tag, next tag]: counts, with the wall for any edge of a phrase


def measure_traits(corpus: Corpus, tags: NDArray[np.uint16], wall: int) -> Traits:
    word_counts = corpus.counts * ~corpus.marks
    ranked = np.sort(word_counts)[::-1]
    least = ranked[np.searchsorted(np.cumsum(ranked), P["cov"] * ranked.sum())]
    neighbours, content = np.full((wall + 1, wall + 1), 0.5), np.zeros(wall + 1)
    shared = (corpus.marks, wall, word_counts < least)
    for pairs, found in map_shards(_count_neighbours, corpus.shards(tags), *shared):
        neighbours += pairs
        content += found
    totals = neighbours.sum(axis=1)
    information = np.log(neighbours * totals.sum() / np.outer(totals, totals))
    bridged = sum(map_shards(_sum_bridges, corpus.shards(tags), corpus.marks, information))
    counts = np.append(totals[:-1] - 0.5 * (wall + 1), 0)
    return Traits(
        counts / counts.sum(),
        content / np.maximum(counts, 1),
        bridged / np.maximum(counts, 1),
        np.stack([information[wall], information[:, wall]]),
        neighbours,
    )


def link_prior(traits: Traits) -> Floats:
    """A factor for each [side, head's tag, dependent's tag, FIRST or LATER]."""
    shares, content, reducibility, at_edge, neighbours = traits
    function = (1 - content) * (shares > 0)
    # Function words lean on the side where they seldom end a phrase: rightwards, in English.
    lean = RIGHT if shares * function @ (at_edge[LEFT] - at_edge[RIGHT]) > 0 else LEFT
    facing = neighbours if lean == RIGHT else neighbours.T
    on_content = facing @ content / facing.sum(axis=1)
    weights = shares * function + 1e-12
    on_content /= np.quantile(on_content, 0.92, weights=weights, method="inverted_cdf") + 1e-9
    affix_like = function * expit(25 * (on_content - P["t1"]))  # such as articles
    modifier = expit(6 * (reducibility - P["t3"])) * (shares > 0)
    modifier *= np.maximum(content, expit(25 * (on_content - P["t4"])))
    essential = content * expit(-3 * (reducibility - P["t5"]))

    by_head = P["p1"] * affix_like + P["p2"] * function * expit(5 * (at_edge - P["t2"]))
    by_head += P["p7"] * content * expit(5 * (at_edge - P["t7"]))
    by_head[1 - lean] += P["pc"] * function
    by_pair = P["p3"] * modifier[:, None] * expit(5 * np.subtract.outer(reducibility, reducibility))
    by_pair += P["p6"] * np.outer(content, content)
    by_pair += P["pe"] * np.outer(1 - essential, affix_like)
    penalty = np.repeat((by_head[:, :, None] + by_pair)[..., None], 2, axis=3)
    penalty[lean] += P["pd"] * affix_like[:, None]
    penalty[..., LATER] += (P["p5"] * function + P["pw"] * (shares == 0))[:, None]
    return np.exp(-penalty)


def similar_tags(traits: Traits) -> Floats:
    """Row `t` spreads a weight of 1 over the tags whose neighbours are like those of `t`."""
    likeness = np.ones_like(traits.neighbours)
    for counts in (traits.neighbours, traits.neighbours.T):
        roots = np.sqrt(counts / counts.sum(axis=1, keepdims=True))
        likeness *= roots @ roots.T
    weights = likeness ** (1 / P["temp"]) * traits.shares
    openers = traits.shares == 0
    weights[openers] = openers
    return weights / weights.sum(axis=1, keepdims=True)


def _stream(
    shard: tuple[NDArray[np.integer], ...], marks: NDArray[np.bool_], wall: int
) -> NDArray[np.int64]:
    """The shard's tags, with one wall for each gap between phrases."""
    tokens, starts, tags = shard
    stream = np.insert(np.where(marks[tokens], wall, tags.astype(np.int64)), starts, wall)
    return stream[np.append(True, (stream[1:] != wall) | (stream[:-1] != wall))]


def _count_neighbours(
    shard: tuple[NDArray[np.integer], ...],
    marks: NDArray[np.bool_],
    wall: int,
    is_content: NDArray[np.bool_],
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    tokens, _, tags = shard
    stream, size = _stream(shard, marks, wall), wall + 1
    pairs = np.bincount(stream[:-1] * size + stream[1:], minlength=size * size)
    return pairs.reshape(size, size), np.bincount(
        tags[(is_content & ~marks)[tokens]], minlength=size
    )


def _sum_bridges(
    shard: tuple[NDArray[np.integer], ...], marks: NDArray[np.bool_], information: Floats
) -> Floats:
    stream = _stream(shard, marks, len(information) - 1)
    bridged = np.bincount(stream[1:-1], information[stream[:-2], stream[2:]], len(information))
    return np.append(bridged[:-1], 0)
