"""Counts the linkages that link-parser will find under a factored grammar, without running it."""

from collections.abc import Mapping
from typing import NamedTuple, Self

import numba
import numpy as np
from numpy.typing import NDArray

from ullgram.learn.builders.factored.halves import (
    FRONT,
    FRONTED,
    KINDS,
    LEFT,
    ON_WALL,
    PLACES,
    RIGHT,
    Half,
)


class Trie(NamedTuple):
    """The halves as paths of dependents. State `(tag * PLACES + place) * 2 + side` is a root."""

    edge_starts: NDArray[np.int64]  # by state
    edge_roles: NDArray[np.int64]  # ascending within a state
    edge_targets: NDArray[np.int64]
    worth: NDArray[np.float64]  # of the half that ends at each state
    most: NDArray[np.float64]  # the largest worth at or beyond each state
    sequels: NDArray[np.int64]  # where a tail starts, if one must follow the half; else 0

    @classmethod
    def of(cls, halves: Mapping[Half, float], wall: int) -> Self:
        worth = [0.0] * ((wall + 1) * PLACES * 2)
        most = worth.copy()
        edges: dict[tuple[int, int], int] = {}
        before_tail = []
        for (tag, place, side, dependents), value in halves.items():
            state = (tag * PLACES + place) * 2 + side
            for dependent in dependents:
                state = edges.setdefault((state, dependent), len(worth))
                if state == len(worth):
                    worth.append(0)
                    most.append(0)
                most[state] = max(most[state], value)
            worth[state] = value
            if (place, side) == (FRONTED, RIGHT) and tag != wall:
                before_tail.append(state)
        sequels = np.zeros(len(worth), np.int64)
        sequels[before_tail] = (wall * PLACES + FRONTED) * 2 + RIGHT
        rows = np.array([(*edge, edges[edge]) for edge in sorted(edges)], np.int64).reshape(-1, 3)
        sources, roles, targets = rows.T.copy()
        starts = np.searchsorted(sources, np.arange(len(worth) + 1))
        return cls(starts, roles, targets, np.array(worth), np.array(most), sequels)


@numba.njit(cache=True, nogil=True)
def count_linkages(
    senses: NDArray[np.int32], trie: Trie, least_worth: float, limits: NDArray[np.int64]
) -> float:
    """The number of linkages of one sentence, using only halves of at least `least_worth`.

    senses[position, n]: each token's tags, then -1; position 0 is the wall
    limits[dependent's role, its side]: the longest link
    """
    length, most = senses.shape
    # sealed[head, sense, place, side, width]: the ways to cover just that many tokens beside it.
    sealed = np.zeros((length, most, PLACES, 2, length))
    # Unfinished halves of each (head, sense, place, side) are chained by `earlier`.
    latest = np.full((length, most, PLACES, 2), -1)
    states, widths, ways, earlier = [0], [0], [0.0], [0]
    for width in range(length):
        for head, sense, place, side in np.ndindex(length, most, PLACES, 2):
            step, tag = 2 * side - 1, senses[head, sense]
            if tag < 0 or (width and not 0 < head + step * width < length):
                continue
            older, newer = int(latest[head, sense, place, side]), len(states)
            if width == 0:
                states.append(int((tag * PLACES + place) * 2 + side))
                ways.append(1.0)
            while older >= 0:
                state, covered = states[older], widths[older]
                first, last = trie.edge_starts[state], trie.edge_starts[state + 1]
                for reach in range(covered + 1, width + 1 if first < last else 0):
                    other = head + step * reach
                    inner, outer = reach - covered - 1, width - reach
                    for option, is_fronted in np.ndindex(most, 1 + side):
                        its_place = FRONTED if is_fronted else side
                        found = sealed[other, option, its_place, side, outer]
                        found *= sealed[other, option, its_place, 1 - side, inner]
                        wanted = KINDS * senses[other, option] + (
                            FRONT if is_fronted else inner > 0
                        )
                        if found == 0 or reach > limits[wanted, side]:
                            continue
                        edge = first + np.searchsorted(trie.edge_roles[first:last], wanted)
                        if edge == last or trie.edge_roles[edge] != wanted:
                            continue
                        target, entry = int(trie.edge_targets[edge]), newer
                        if trie.most[target] < least_worth:
                            continue
                        while entry < len(states) and states[entry] != target:
                            entry += 1
                        if entry == len(states):
                            states.append(target)
                            ways.append(0.0)
                        ways[entry] += ways[older] * found
                older = earlier[older]
            added = newer
            while added < len(states):
                widths.append(width)
                earlier.append(int(latest[head, sense, place, side]))
                latest[head, sense, place, side] = added
                is_whole, sequel = (
                    trie.worth[states[added]] >= least_worth,
                    trie.sequels[states[added]],
                )
                if is_whole and sequel:
                    states.append(sequel)
                    ways.append(ways[added])
                elif is_whole:
                    sealed[head, sense, place, side, width] += ways[added]
                added += 1

    # After its words, the wall takes any number of marks.
    covering = sealed[0, 0, RIGHT, RIGHT].copy()
    for mark, sense in np.ndindex(length, most):
        reaching = 0.0
        for before in range(mark):
            reaching += covering[before] * sealed[mark, sense, ON_WALL, LEFT, mark - before - 1]
        for end in range(mark, length):
            covering[end] += reaching * sealed[mark, sense, ON_WALL, RIGHT, end - mark]
    return covering[length - 1]
