"""Parses as one graph: a node for each wall and token, and two ends for each link."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import Parses, offsets_of
from ullgram.errors import UllgramError
from ullgram.learn.builders.senses.uncrossing import uncrossed

LEFT, RIGHT = 0, 1
ROLES = 6  # on one side: the only link; nearer or farther of two; nearest, middle or farthest
MOST_LINKS = 4  # on one side; more count as this many
LENGTH_BOUNDS = (1, 2, 3, 4, 6, 9, 14)


class Graph(NamedTuple):
    """Node `n` has the ends `end_starts[n] : end_starts[n + 1]`: left ones, then right ones, each
    nearest first. The wall's word is one past the vocabulary.
    """

    node_starts: NDArray[np.int64]  # by sentence
    words: NDArray[np.int32]
    valence: NDArray[np.int32]  # [node, side]: how many links
    end_starts: NDArray[np.int64]
    nodes: NDArray[np.int32]  # this and the rest: by end
    mates: NDArray[np.int32]
    slots: NDArray[np.int8]  # side and role
    length_groups: NDArray[np.int8]
    labels: NDArray[np.int32]  # a number for each pair of label and head that the input has


def graph_of(parses: Parses) -> tuple[Graph, list[str]]:
    """The graph, and the name of each of its labels."""
    if not len(parses.left):
        raise UllgramError("the parses have no links to learn from")
    parses = uncrossed(parses)
    corpus, link_count = parses.corpus, len(parses.left)
    node_starts = corpus.starts + np.arange(len(corpus) + 1)
    words = np.insert(corpus.tokens, corpus.starts[:-1], len(corpus.words))
    walls = np.repeat(node_starts[:-1], np.diff(parses.link_starts))
    nodes = np.concatenate([walls + parses.right, walls + parses.left])
    sides = np.repeat([LEFT, RIGHT], link_count)
    lengths = np.tile(parses.right - parses.left, 2)
    order = np.lexsort((lengths, sides, nodes))
    mates = np.argsort(order)[(order + link_count) % (2 * link_count)]
    nodes, sides, lengths = nodes[order], sides[order], lengths[order]

    halves = 2 * nodes + sides
    valence = np.bincount(halves, minlength=2 * len(words))
    half_starts = offsets_of(valence)
    place, among = np.arange(len(nodes)) - half_starts[halves], valence[halves]
    roles = np.where(among < 3, among - 1 + place, 3 + (place > 0) + (place == among - 1))

    named = np.zeros(link_count, np.int64) if parses.labels is None else parses.labels
    pairs, labels = np.unique(
        3 * named + 1 + (0 if parses.heads is None else parses.heads), return_inverse=True
    )
    names = [parses.label_names[pair // 3] if parses.label_names else "" for pair in pairs]
    graph = Graph(
        node_starts,
        words,
        valence.reshape(-1, 2).astype(np.int32),
        half_starts[::2].copy(),
        nodes.astype(np.int32),
        mates.astype(np.int32),
        (sides * ROLES + roles).astype(np.int8),
        np.searchsorted(LENGTH_BOUNDS, lengths).astype(np.int8),
        np.tile(labels, 2)[order].astype(np.int32),
    )
    return graph, names
