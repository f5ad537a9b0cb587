"""The valence model applied to phrases of one length: expected counts, and best trees."""

from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from ullgram.learn.parsers.valence.chart import (
    CHART_TABLES,
    FIRST,
    LATER,
    LEFT,
    RIGHT,
    STOP,
    best_trees,
    heads_reaching,
    inside_outside,
)

LANES = 32

Tags = NDArray[np.uint16]
Heads = NDArray[np.int16]


class Model(NamedTuple):
    attach: NDArray[np.float32]  # [side, head's tag, dependent's tag, FIRST or LATER]
    stop: NDArray[np.float32]  # [side, head's tag, after none or after some]
    by_length: NDArray[np.float32]


@numba.njit(cache=True, nogil=True, fastmath=True)
def _posteriors(
    tags: Tags, model: Model, weights: NDArray[np.float64], chart: NDArray[np.float64]
) -> None:
    """Here `tags` is [token, lane]."""
    length, lanes = tags.shape
    attach, stop, by_length = model
    for side in range(2):
        for head in range(length):
            for lane in range(lanes):
                weights[STOP, side, head, 0, lane] = stop[side, tags[head, lane], 0]
                weights[STOP, side, head, 1, lane] = stop[side, tags[head, lane], 1]
        for width in range(1, length):
            for head in heads_reaching(side, width, length):
                far, factor = head + (2 * side - 1) * width, by_length[width]
                for lane in range(lanes):
                    tag, other = tags[head, lane], tags[far, lane]
                    weights[FIRST, side, head, width, lane] = attach[side, tag, other, 0] * factor
                    weights[LATER, side, head, width, lane] = attach[side, tag, other, 1] * factor
    inside_outside(weights, chart)


@numba.njit(cache=True, nogil=True)
def _load(phrases: Tags, first: int, tags: Tags) -> int:
    """Fill the lanes, the spare ones with the last phrase again; return how many are real."""
    for lane in range(tags.shape[1]):
        for token in range(len(tags)):
            tags[token, lane] = phrases[min(first + lane, len(phrases) - 1), token]
    return min(tags.shape[1], len(phrases) - first)


@numba.njit(cache=True, nogil=True, fastmath=True)
def add_expected_counts(
    phrases: Tags, model: Model, links: NDArray[np.float32], childless: NDArray[np.float32]
) -> None:
    """Add to `links`, shaped like `model.attach`, and to childless[side, tag]."""
    length, lanes = phrases.shape[1], min(LANES, len(phrases))
    tags = np.empty((length, lanes), np.uint16)
    weights = np.zeros((3, 2, length, length, lanes))
    chart = np.zeros((CHART_TABLES, 2, length, length, lanes))
    for first in range(0, len(phrases), lanes):
        real = _load(phrases, first, tags)
        _posteriors(tags, model, weights, chart)
        for side in range(2):
            for head in range(length):
                for lane in range(real):
                    childless[side, tags[head, lane]] += weights[STOP, side, head, 0, lane]
            for width in range(1, length):
                for head in heads_reaching(side, width, length):
                    far = head + (2 * side - 1) * width
                    for lane in range(real):
                        tag, other = tags[head, lane], tags[far, lane]
                        links[side, tag, other, 0] += weights[FIRST, side, head, width, lane]
                        links[side, tag, other, 1] += weights[LATER, side, head, width, lane]


@numba.njit(cache=True, nogil=True, fastmath=True)
def decode(phrases: Tags, model: Model) -> NDArray[np.int16]:
    """heads[phrase, token] of the trees with the most expected links, whichever way they point."""
    length, lanes = phrases.shape[1], min(LANES, len(phrases))
    tags, found = np.empty((length, lanes), np.uint16), np.zeros((length, lanes), np.int16)
    weights = np.zeros((3, 2, length, length, lanes))
    chart = np.zeros((CHART_TABLES, 2, length, length, lanes))
    scores = np.zeros((2, length, length, lanes))
    heads = np.empty(phrases.shape, np.int16)
    for first in range(0, len(phrases), lanes):
        real = _load(phrases, first, tags)
        _posteriors(tags, model, weights, chart)
        for width in range(1, length):
            for left in range(length - width):
                right = left + width
                for lane in range(lanes):
                    either = weights[FIRST, RIGHT, left, width, lane]
                    either += weights[LATER, RIGHT, left, width, lane]
                    either += weights[FIRST, LEFT, right, width, lane]
                    either += weights[LATER, LEFT, right, width, lane]
                    scores[RIGHT, left, width, lane] = scores[LEFT, right, width, lane] = either
        best_trees(scores, chart, found)
        for lane in range(real):
            for token in range(length):
                heads[first + lane, token] = found[token, lane]
    return heads
