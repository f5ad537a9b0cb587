"""A grammar as the chart reads it: for each side of a word, automata over its links, nearest first.

A word's two automata must end in the same *block*, which is a set of left halves that all go with
the same right halves. The automata are deterministic, so each disjunct is one pair of paths.
"""

from typing import Any, NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import offsets_of

LEFT, RIGHT = 0, 1
NONE = -1
LONGEST = 256  # no sentence has this many tokens

# Costs are integers, so sums are exact. They order linkages as link-parser does: by null links,
# then by cost to four decimals, then by the total length of the links.
TICK = 1 << 20  # a cost of .0001; the lengths add up below it
NAT = 10_000 * TICK
NULL_COST = 1 << 54
FORBIDDEN = 1 << 62

Records = NDArray[Any]

# Each link is *offered* by one of its ends, and looked up in the other's hash table.
STATE = np.dtype(
    [
        ("table", np.int32),  # this and the next three are places in `moves`
        ("offers", np.int32),
        ("finals", np.int32),
        ("end", np.int32),
        ("owner", np.int32),  # its word class
        ("has_head", np.int32),  # the link to the word's head has been made, in a rooted grammar
        ("side", np.int64),
    ]
)
# A final move has no link, and its target is a block.
MOVE = np.dtype([("link", np.int32), ("target", np.int32), ("cost", np.int64)])


class Draft(NamedTuple):
    """The automata as plain columns."""

    sources: NDArray[np.int32]  # by move
    links: NDArray[np.int32]  # NONE for a final move
    targets: NDArray[np.int32]
    costs: NDArray[np.int64]
    owners: NDArray[np.int32]  # by state, in rising order
    sides: NDArray[np.int8]
    starts: NDArray[np.int32]  # the states that no move leads to, in rising order
    head_sides: NDArray[np.int8]  # by link type: where its head stands, or NONE
    curve_of: NDArray[np.int32]  # by link type: its row of `curves`
    curves: NDArray[np.int64]  # [curve, length]: the cost, or FORBIDDEN
    class_count: int
    is_rooted: bool  # every word but the wall has one link to a head, beyond its others


class Automata(NamedTuple):
    states: Records
    moves: Records
    curve_of: NDArray[np.int32]
    curves: NDArray[np.int64]
    starts: NDArray[np.int32]  # start states, by class and then side
    start_edges: NDArray[np.int64]  # class c has, on side s, starts[edges[2c + s] : the next]
    reach: NDArray[np.int32]  # [class, side, is offered]: its longest link
    is_rooted: bool


def cost_units(costs: Any) -> Any:
    return np.rint(np.multiply(costs, NAT // TICK)).astype(np.int64) * TICK


def nats(cost: Any) -> Any:
    """The cost that users see, without null links and lengths."""
    return ((cost + NULL_COST // 2) % NULL_COST - NULL_COST // 2) // TICK / (NAT // TICK)


def length_curve(longest: int | None, costs: dict[int, float]) -> NDArray[np.int64]:
    curve = np.zeros(LONGEST, np.int64)
    for length, cost in sorted(costs.items()):
        curve[length:] = cost_units(cost)
    curve += np.arange(LONGEST) - 1
    curve[(longest or LONGEST) + 1 :] = FORBIDDEN
    return curve


def packed(draft: Draft) -> tuple[Automata, NDArray[np.int64]]:
    """The automata, and where each of the draft's moves is in them."""
    is_final = draft.links == NONE
    sides, links = draft.sides[draft.sources], np.where(is_final, 0, draft.links)
    is_offer = ~is_final & (sides == _offering_sides(draft)[links])
    regions = 3 * draft.sources.astype(np.int64) + is_offer + 2 * is_final
    sizes = np.bincount(regions, minlength=3 * len(draft.owners))
    sizes[::3] = 1 << np.ceil(np.log2(2 * sizes[::3] + 1)).astype(np.int64)  # under half full
    edges = offsets_of(sizes)

    states = np.zeros(len(draft.owners), STATE)
    states["table"], states["offers"] = edges[:-1:3], edges[1::3]
    states["finals"], states["end"] = edges[2::3], edges[3::3]
    states["owner"], states["side"] = draft.owners, draft.sides
    if draft.is_rooted:
        states["has_head"][draft.targets[is_offer]] = True
    places = _places(regions, draft.links, edges)
    moves = np.full(edges[-1], np.array((NONE, NONE, 0), MOVE))
    moves["link"][places], moves["target"][places] = draft.links, draft.targets
    moves["cost"][places] = draft.costs

    longest = (draft.curves < FORBIDDEN).sum(axis=1)[draft.curve_of] - 1
    reach = np.zeros((draft.class_count, 2, 2), np.int32)
    where = draft.owners[draft.sources], sides, is_offer.astype(np.int8)
    np.maximum.at(reach, where, np.where(is_final, 0, longest[links]))
    groups = 2 * draft.owners[draft.starts] + draft.sides[draft.starts]
    starts = draft.starts[np.argsort(groups, kind="stable")]
    start_edges = offsets_of(np.bincount(groups, minlength=2 * draft.class_count))
    tables = states, moves, draft.curve_of, draft.curves, starts, start_edges, reach
    return Automata(*tables, draft.is_rooted), places


def _offering_sides(draft: Draft) -> NDArray[np.int8]:
    """For each link type, the side of a word that offers it: the dependent's, or the rarer one."""
    if draft.is_rooted:
        return draft.head_sides
    linking = draft.links != NONE
    uses = np.zeros((len(draft.curve_of), 2), np.int64)
    np.add.at(uses, (draft.links[linking], draft.sides[draft.sources[linking]]), 1)
    return uses.argmin(axis=1).astype(np.int8)


@numba.njit(cache=True, nogil=True)
def _places(
    regions: NDArray[np.int64], links: NDArray[np.int32], edges: NDArray[np.int64]
) -> NDArray[np.int64]:
    """Lists fill from their start; hash tables by the link, or the first free place after it."""
    places, filled = np.empty(len(regions), np.int64), edges.copy()
    taken = np.zeros(edges[-1], np.bool_)
    for move, region in enumerate(regions):
        if region % 3:
            places[move] = filled[region]
            filled[region] += 1
        else:
            mask, probe = edges[region + 1] - edges[region] - 1, links[move]
            while taken[edges[region] + (probe & mask)]:
                probe += 1
            places[move] = edges[region] + (probe & mask)
            taken[places[move]] = True
    return places
