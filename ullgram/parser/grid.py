"""The automata of a rooted grammar as dense tables, for the tree chart.

A *slot* is a state's number among those of its class and side. A *closing* is a way to finish a
word: a link to a head, and a block. It sums *terms* over the word's inner side, which faces the
head, and over its outer side.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import concatenated_ranges, offsets_of
from ullgram.parser.automata import FORBIDDEN, LEFT, NONE, RIGHT, TICK, Automata
from ullgram.parser.semirings import NO_WAY

Numbers = NDArray[np.int64]

INNER, OUTER = 0, 1
MOST_SLOTS = 1000  # past these, the general chart is the faster
MOST_CELLS = 50_000_000


class Grid(NamedTuple):
    columns: Numbers  # [side, class]: the column of its first slot; one more for the end
    targets: NDArray[np.int16]  # [link type, column]: the slot that the link leads to
    takes: NDArray[np.bool_]  # [link type, class]: whether any slot takes it
    curve_of: NDArray[np.int32]
    closing_starts: Numbers  # by 2 * class + the side of its head that it is on
    links: Numbers  # by closing; NONE for the wall's
    blocks: Numbers
    term_starts: Numbers  # by 2 * closing + INNER or OUTER
    term_slots: Numbers
    # Where the numbers of `Weights` come from:
    is_start: NDArray[np.bool_]  # [side, column]
    moves: Numbers  # the automata's moves that link to a dependent, and their cells
    cells: Numbers
    term_moves: Numbers  # [term, 2]; the second may be NONE


class Weights(NamedTuple):
    """In one of the two semirings."""

    starts: NDArray[Any]  # [side, column]
    cells: NDArray[Any]  # [link type, column]
    terms: NDArray[Any]
    lengths: NDArray[Any]  # [curve, length]


Weighing = Callable[[Numbers], NDArray[Any]]


def as_costs(costs: Numbers) -> NDArray[np.int32]:
    return np.minimum(costs // TICK, NO_WAY).astype(np.int32)


def as_counts(costs: Numbers) -> NDArray[np.float64]:
    return (costs < FORBIDDEN).astype(np.float64)


def weights_of(automata: Automata, grid: Grid, weigh: Weighing) -> Weights:
    costs, (none, free) = np.append(automata.moves["cost"], 0), weigh(np.array([FORBIDDEN, 0]))
    cells = np.full(grid.targets.shape, none)
    cells.ravel()[grid.cells] = weigh(costs[grid.moves])
    terms = weigh(costs[grid.term_moves].sum(axis=1))
    return Weights(np.where(grid.is_start, free, none), cells, terms, weigh(automata.curves))


def grid_of(automata: Automata) -> Grid | None:
    """None if the grammar is not rooted, or too large for it."""
    states, moves, class_count = automata.states, automata.moves, len(automata.reach)
    owners, sides = states["owner"].astype(np.int64), states["side"].astype(np.int64)
    open_states = np.flatnonzero(states["has_head"] == 0)
    groups = sides[open_states] * class_count + owners[open_states]
    sizes = np.bincount(groups, minlength=2 * class_count)
    columns = np.array([offsets_of(side) for side in sizes.reshape(2, -1)])
    shape = len(automata.curve_of), int(columns.max())
    if not automata.is_rooted or sizes.max() > MOST_SLOTS or shape[0] * shape[1] > MOST_CELLS:
        return None
    slots = np.zeros(len(states), np.int64)
    by_group = open_states[np.argsort(groups, kind="stable")]
    slots[by_group] = concatenated_ranges(np.zeros_like(sizes), sizes)
    column_of = columns[sides, owners] + slots
    is_start = np.zeros((2, shape[1]), bool)
    is_start[sides[automata.starts], column_of[automata.starts]] = True

    def listed(sources: Numbers, first: str, last: str) -> tuple[Numbers, Numbers]:
        """These states' moves in one region, each with the place of its state among them."""
        counts = states[last][sources] - states[first][sources]
        found = concatenated_ranges(states[first][sources], counts)
        filled = moves["target"][found] != NONE
        return found[filled], np.repeat(np.arange(len(sources)), counts)[filled]

    downward, places = listed(open_states, "table", "offers")
    cells = moves["link"][downward].astype(np.int64) * shape[1] + column_of[open_states[places]]
    targets, takes = np.zeros(shape, np.int16), np.zeros((shape[0], class_count), bool)
    targets.ravel()[cells] = slots[moves["target"][downward]]
    takes[moves["link"][downward], owners[open_states[places]]] = True

    # Inner terms: an offer, and a final move after it. The wall ends with a final move alone.
    offers, places = listed(open_states, "offers", "finals")
    lasts, chosen = listed(moves["target"][offers], "finals", "end")
    finals, finishing = listed(open_states, "finals", "end")
    finishing, blocks = open_states[finishing], moves["target"][finals]
    is_headless = np.bincount(owners[open_states[places]], minlength=class_count) == 0
    of_wall = is_headless[owners[finishing]] & (sides[finishing] == LEFT)
    inner_states = np.append(open_states[places][chosen], finishing[of_wall])
    inner_moves = np.c_[
        np.append(lasts, finals[of_wall]), np.append(offers[chosen], np.full(of_wall.sum(), NONE))
    ]
    keys = np.c_[
        2 * owners[inner_states] + np.where(sides[inner_states] == LEFT, RIGHT, LEFT),
        moves["link"][np.append(offers[chosen], finals[of_wall])],
        moves["target"][inner_moves[:, 0]],
    ]
    closings, inner_closings = np.unique(keys, axis=0, return_inverse=True)
    # Outer terms: the final moves of the other side that end in the same block.
    final_keys = 2 * blocks.astype(np.int64) + sides[finishing]
    order, wanted = np.argsort(final_keys, kind="stable"), 2 * closings[:, 2] + closings[:, 0] % 2
    first, last = (np.searchsorted(final_keys[order], wanted, way) for way in ("left", "right"))
    outer = order[concatenated_ranges(first, last - first)]
    outer_closings = np.repeat(np.arange(len(closings)), last - first)

    lists = np.append(2 * inner_closings + INNER, 2 * outer_closings + OUTER)
    terms = np.argsort(lists, kind="stable")
    outer_moves = np.c_[finals[outer], np.full(len(outer), NONE)]
    return Grid(
        columns,
        targets,
        takes,
        automata.curve_of,
        offsets_of(np.bincount(closings[:, 0], minlength=2 * class_count)),
        closings[:, 1].copy(),
        closings[:, 2].copy(),
        offsets_of(np.bincount(lists, minlength=2 * len(closings))),
        slots[np.append(inner_states, finishing[outer])][terms],
        is_start,
        downward,
        cells,
        np.r_[inner_moves, outer_moves][terms],
    )
