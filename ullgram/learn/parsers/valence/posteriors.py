"""The valence model applied to runs of words of one length: posteriors, and best trees.

Token 0 of each run is the wall, which takes exactly one dependent.
"""

from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from ullgram.learn.parsers.valence.chart import (
    CHART_TABLES,
    FIRST,
    LATER,
    LEFT,
    STOP,
    best_trees,
    heads_reaching,
    inside_outside,
)

LANES = 16
REVERSED_WORTH = 0.8  # of a link that is right but for its direction

Tags = NDArray[np.uint16]
Heads = NDArray[np.int16]
Table = NDArray[np.float32]


class Model(NamedTuple):
    """Weights by tag, or expected counts."""

    attach: Table  # [side, head's tag, dependent's tag, FIRST or LATER]
    stop: Table  # [side, head's tag, after none or after some]

    @classmethod
    def filled(cls, tags: int, value: float) -> "Model":
        attach = np.full((2, tags, tags, 2), value, np.float32)
        return cls(attach, np.full((2, tags, 2), value, np.float32))


class Choices(NamedTuple):
    """Weights by token, or posterior probabilities."""

    links: Table  # [run, head, dependent]
    childless: Table  # [run, token, side]


@numba.njit(cache=True, nogil=True, fastmath=True)
def posteriors(tags: Tags, guide: Choices, model: Model, counts: Model) -> Choices:
    """A tree weighs the product of `guide` and `model`. Its expected counts are added to `counts`.

    tags[run, token]
    """
    runs, length = tags.shape
    lanes = min(LANES, runs)
    weights = np.zeros((3, 2, length, length, lanes))
    chart = np.empty((CHART_TABLES, 2, length, length, lanes))
    links, childless = np.zeros_like(guide.links), np.zeros_like(guide.childless)
    for first in range(0, runs, lanes):
        for side in range(2):
            for head in heads_reaching(side, 0, length):
                for lane in range(lanes):
                    run = min(first + lane, runs - 1)
                    tag = tags[run, head]
                    alone = model.stop[side, tag, 0] * guide.childless[run, head, side]
                    weights[STOP, side, head, 0, lane] = alone
                    weights[STOP, side, head, 1, lane] = model.stop[side, tag, 1]
                    for width in range(1, head if side == LEFT else length - head):
                        far = head + (2 * side - 1) * width
                        weight, other = np.float64(guide.links[run, head, far]), tags[run, far]
                        as_first = weight * model.attach[side, tag, other, FIRST]
                        as_later = weight * model.attach[side, tag, other, LATER]
                        weights[FIRST, side, head, width, lane] = as_first
                        weights[LATER, side, head, width, lane] = as_later if head else 0
        inside_outside(weights, chart)
        for side in range(2):
            for head in heads_reaching(side, 0, length):
                for lane in range(min(lanes, runs - first)):
                    run = first + lane
                    tag, alone = tags[run, head], weights[STOP, side, head, 0, lane]
                    childless[run, head, side] = alone
                    counts.stop[side, tag, 0] += alone
                    counts.stop[side, tag, 1] += 1 - alone
                    for width in range(1, head if side == LEFT else length - head):
                        far = head + (2 * side - 1) * width
                        as_first = weights[FIRST, side, head, width, lane]
                        as_later = weights[LATER, side, head, width, lane]
                        links[run, head, far] = as_first + as_later
                        counts.attach[side, tag, tags[run, far], FIRST] += as_first
                        counts.attach[side, tag, tags[run, far], LATER] += as_later
    return Choices(links, childless)


@numba.njit(cache=True, nogil=True, fastmath=True)
def safest_trees(links: Table) -> Heads:
    """heads[run, word] of the trees with the most expected links, given their posteriors."""
    runs, length = links.shape[:2]
    lanes = min(LANES, runs)
    scores, chart = np.zeros((2, length, length, lanes)), np.zeros((2, 2, length, length, lanes))
    found, heads = np.zeros((length, lanes), np.int16), np.empty((runs, length - 1), np.int16)
    for first in range(0, runs, lanes):
        for side in range(2):
            for width in range(1, length):
                for head in heads_reaching(side, width, length):
                    far = head + (2 * side - 1) * width
                    for lane in range(lanes):
                        run = min(first + lane, runs - 1)
                        worth = links[run, head, far] + REVERSED_WORTH * links[run, far, head]
                        # A link between words outweighs any second link to the wall.
                        scores[side, head, width, lane] = worth + (length if head else 0)
        best_trees(scores, chart, found)
        for lane in range(min(lanes, runs - first)):
            for word in range(1, length):
                heads[first + lane, word - 1] = found[word, lane]
    return heads
