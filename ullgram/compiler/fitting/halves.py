"""A grammar without loops: the halves of disjuncts that some trees use, as a trie.

link-parser has no costs by length. So each role has two link types: a *far* one for a dependent
that has dependents of its own on the way to its head, and a near one.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ullgram.compiler.fitting.roles import Numbers
from ullgram.parser.automata import LEFT, NONE, RIGHT, Automata, Draft, cost_units, packed

MOST_LINKS = 6  # in a half


@dataclass(frozen=True)
class Halves:
    """States are numbered parents first. A link type is twice a role, and one more if far."""

    parents: Numbers  # by state; NONE for the start of a side
    links: Numbers  # the link type that leads to it
    roles: Numbers
    sides: Numbers
    counts: NDArray[np.float64]  # of the halves that end there
    head_sides: Numbers  # by link type
    cut: int  # the role of marks that cut the sentence, of which the wall takes any number

    @classmethod
    def of(cls, roles: Numbers, offsets: NDArray[np.integer], cut: int) -> Self:
        """From each position's role, and its offset to its head."""
        words = np.flatnonzero(offsets)
        heads, hangs = words + offsets[words], np.where(offsets[words] < 0, RIGHT, LEFT)
        # A half is numbered 2 * position + side. Its links: dependents outward, then any head.
        inner = 2 * words + 1 - hangs
        owners = np.append(2 * heads + hangs, inner)
        is_far = np.bincount(owners, minlength=2 * len(roles))[inner] > 1
        types, type_count = 2 * roles[words] + is_far, 2 * roles.max() + 2
        order = np.lexsort((np.tile(np.abs(offsets[words]), 2), owners))
        paths, owners = np.tile(types, 2)[order], owners[order]
        is_repeat = (paths == 2 * cut) & np.append(
            False, (np.diff(paths) == 0) & (np.diff(owners) == 0)
        )
        paths, sizes = paths[~is_repeat], np.bincount(owners[~is_repeat], minlength=2 * len(roles))
        firsts = sizes.cumsum() - sizes

        states = 2 * np.repeat(roles, 2) + np.tile([LEFT, RIGHT], len(roles))
        origins = np.arange(type_count)
        parents, links = [np.full_like(origins, NONE)], [np.full_like(origins, NONE)]
        for depth in range(MOST_LINKS):
            going = np.flatnonzero(sizes > depth)
            keys = states[going] * type_count + paths[firsts[going] + depth]
            keys, steps = np.unique(keys, return_inverse=True)
            states[going] = len(origins) + steps
            parents.append(keys // type_count)
            links.append(keys % type_count)
            origins = np.append(origins, origins[parents[-1]])
        head_sides = np.zeros(type_count, np.int64)
        head_sides[types], head_sides[types ^ 1] = 1 - hangs, 1 - hangs
        counts = np.bincount(states[sizes <= MOST_LINKS], minlength=len(origins)).astype(float)
        return cls(
            np.concatenate(parents),
            np.concatenate(links),
            *divmod(origins, 2),
            counts,
            head_sides,
            cut,
        )

    def path(self, state: int) -> list[int]:
        """The link types of a half, nearest first."""
        parent = int(self.parents[state])
        return [] if parent == NONE else [*self.path(parent), int(self.links[state])]

    def automata(self, costs: NDArray[np.float64], curves: Numbers) -> tuple[Automata, Numbers]:
        """Of the halves whose cost is finite; and for each move, the half that it ends, or NONE."""
        ends = np.flatnonzero(np.isfinite(costs))
        is_live, reached = np.zeros(len(costs), bool), ends
        while len(reached := reached[self.parents[reached] != NONE]):
            is_live[reached], reached = True, np.unique(self.parents[reached])
        steps = np.flatnonzero(is_live)
        loops = steps[(self.links[steps] == 2 * self.cut) & (self.sides[steps] == RIGHT)]
        sources, steps = np.append(self.parents[steps], loops), np.append(steps, loops)
        draft = Draft(
            np.append(ends, sources).astype(np.int32),
            np.append(np.full_like(ends, NONE), self.links[steps]).astype(np.int32),
            np.append(self.roles[ends], steps).astype(np.int32),
            np.append(cost_units(costs[ends]), np.zeros_like(steps)),
            self.roles.astype(np.int32),
            self.sides.astype(np.int8),
            np.flatnonzero(self.parents == NONE).astype(np.int32),
            self.head_sides.astype(np.int8),
            np.arange(len(curves), dtype=np.int32),
            curves,
            len(curves) // 2,
            is_rooted=True,
        )
        automata, places = packed(draft)
        halves = np.full(len(automata.moves), NONE)
        halves[places[: len(ends)]] = ends
        return automata, halves
