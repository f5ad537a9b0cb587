"""Belief propagation over a parse: exact on trees, and a close guess where links form cycles."""

from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from ullgram.learn.builders.senses.graph import LEFT, MOST_LINKS, RIGHT, Graph

NEGLIGIBLE = 0.002  # a sense less likely than this, once all its links are known, is not counted
TINY = np.float32(1e-30)

Table = NDArray[np.float32]


class Model(NamedTuple):
    """A unit is a frequent word, or the rare words of one class."""

    units: NDArray[np.int32]  # by word
    sense_starts: NDArray[np.int64]  # by unit, into the next two
    senses: NDArray[np.int32]
    sense_shares: Table
    valence: Table  # [sense, side, number of links]
    types: Table  # [sense, slot, link type]
    links: Table  # [length group, link type]: P(length | type) / P(type)
    type_starts: NDArray[np.int64]  # by label


class Counts(NamedTuple):
    words: Table  # [unit, sense]
    valence: Table
    types: Table
    lengths: Table


@numba.njit(cache=True, nogil=True, fastmath=True, inline="always")
def _dot(first: Table, second: Table) -> np.float32:
    total = np.float32(0.0)
    for place in range(len(first)):
        total += first[place] * second[place]
    return total


@numba.njit(cache=True, nogil=True)
def _spread_order(graph: Graph, first: int, last: int) -> NDArray[np.int64]:
    """The nodes of a sentence, breadth first from the wall and then from each island."""
    order, queued = np.empty(last - first, np.int64), np.zeros(last - first, np.bool_)
    size = visited = 0
    for origin in range(first, last):
        if not queued[origin - first]:
            order[size], queued[origin - first] = origin, True
            size += 1
        while visited < size:
            node = order[visited]
            visited += 1
            for end in range(graph.end_starts[node], graph.end_starts[node + 1]):
                other = graph.nodes[graph.mates[end]]
                if not queued[other - first]:
                    order[size], queued[other - first] = other, True
                    size += 1
    return order


@numba.njit(cache=True, nogil=True, fastmath=True)
def propagate(
    sentences: NDArray[np.int64],
    graph: Graph,
    model: Model,
    counts: Counts,
    best_senses: NDArray[np.int32],
    best_types: NDArray[np.int32],
) -> None:
    """Add the sentences' expected counts, or, given room for them, their likeliest values."""
    widest = np.diff(model.type_starts).max()
    most_senses = np.diff(model.sense_starts).max()
    belief, outgoing = np.empty(most_senses, np.float32), np.empty(widest, np.float32)
    for sentence in sentences:
        first, last = graph.node_starts[sentence], graph.node_starts[sentence + 1]
        base, size = graph.end_starts[first], graph.end_starts[last] - graph.end_starts[first]
        # By end: what the other word says of the link's type, and of each sense of this word.
        heard = np.empty((size, widest), np.float32)
        support = np.ones((size, most_senses), np.float32)
        sent = np.zeros(size, np.bool_)
        order = _spread_order(graph, first, last)
        done = np.zeros(last - first, np.bool_)
        for step in range(2 * len(order)):
            inwards = step < len(order)
            if step == len(order):
                done[:] = False
            node = order[len(order) - 1 - step if inwards else step - len(order)]
            done[node - first] = True
            ends = range(graph.end_starts[node], graph.end_starts[node + 1])
            if not len(ends):
                continue
            unit = model.units[graph.words[node]]
            own = slice(model.sense_starts[unit], model.sense_starts[unit + 1])
            senses, shares = model.senses[own], model.sense_shares[own]
            left, right = graph.valence[node]
            left, right = min(left, MOST_LINKS), min(right, MOST_LINKS)
            for place, sense in enumerate(senses):
                shape = model.valence[sense, LEFT, left] * model.valence[sense, RIGHT, right]
                belief[place] = shares[place] * shape
            for end in ends:
                if sent[graph.mates[end] - base]:
                    low, high = model.type_starts[graph.labels[end] : graph.labels[end] + 2]
                    total = TINY
                    for place, sense in enumerate(senses):
                        row = model.types[sense, graph.slots[end], low:high]
                        support[end - base, place] = _dot(row, heard[end - base]) + TINY
                        belief[place] *= support[end - base, place]
                        total += belief[place]
                    for place in range(len(senses)):
                        belief[place] /= total
            belief[: len(senses)] /= belief[: len(senses)].sum() + TINY

            for end in ends:
                mate = graph.mates[end]
                if done[graph.nodes[mate] - first]:
                    continue
                low, high = model.type_starts[graph.labels[end] : graph.labels[end] + 2]
                message = heard[mate - base, : high - low]
                message[:] = TINY
                for place, sense in enumerate(senses):
                    if belief[place] > NEGLIGIBLE**2:
                        weight = belief[place] / support[end - base, place]
                        row = model.types[sense, graph.slots[end], low:high]
                        for kind in range(len(row)):
                            message[kind] += weight * row[kind]
                scale, prior = 1 / message.sum(), model.links[graph.length_groups[end], low:high]
                for kind in range(len(message)):
                    message[kind] *= np.float32(scale) * prior[kind]
                sent[end - base] = True
            if inwards:
                continue

            if len(best_senses):
                best_senses[node] = senses[belief[: len(senses)].argmax()]
            for end in ends:
                low, high = model.type_starts[graph.labels[end] : graph.labels[end] + 2]
                slot, message, posterior = (
                    graph.slots[end],
                    heard[end - base],
                    outgoing[: high - low],
                )
                posterior[:] = 0.0
                for place, sense in enumerate(senses):
                    if belief[place] > NEGLIGIBLE:
                        weight = belief[place] / support[end - base, place]
                        row, tally = (
                            model.types[sense, slot, low:high],
                            counts.types[sense, slot, low:high],
                        )
                        for kind in range(len(row)):
                            share = weight * row[kind] * message[kind]
                            tally[kind] += share
                            posterior[kind] += share
                counts.lengths[graph.length_groups[end], low:high] += posterior
                if len(best_types):
                    best_types[end] = best_types[graph.mates[end]] = low + posterior.argmax()
            for place, sense in enumerate(senses):
                if belief[place] > NEGLIGIBLE:
                    counts.words[unit, sense] += belief[place]
                    counts.valence[sense, LEFT, left] += belief[place]
                    counts.valence[sense, RIGHT, right] += belief[place]
