"""What a chart's edges give: the linkages in order of cost, their total weight, and probabilities.

A linkage weighs e to the minus its cost. Only those with the fewest null links take part.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import offsets_of
from ullgram.parser.automata import NAT, NONE, NULL_COST, TICK, Automata, nats
from ullgram.parser.chart import Chart


@numba.njit(cache=True, nogil=True)
def edge_weights(chart: Chart, sharpness: float) -> NDArray[np.float64]:
    """Each relative to its node's cheapest edge, so that no sum underflows.

    Costs are multiplied by `sharpness`: with 0, all linkages weigh the same.
    """
    weights = np.zeros(chart.cursor[0].edges)
    for number in range(len(weights)):
        edge = chart.edges[number]
        excess = edge.cost // TICK - chart.nodes[edge.node].cost // TICK
        if excess < NULL_COST // TICK // 2:
            weights[number] = np.exp(-sharpness * excess / (NAT // TICK)) if sharpness else 1.0
    return weights


@numba.njit(cache=True, nogil=True)
def inside_outside(chart: Chart, root: int, weights: NDArray[np.float64]) -> float:
    """The total weight of the root. Each edge's weight is replaced by its probability."""
    inside = np.zeros(root + 2)
    inside[NONE] = 1
    for number in range(len(weights)):
        edge = chart.edges[number]
        weights[number] *= inside[edge.first] * inside[edge.second]
        inside[edge.node] += weights[number]
    used = np.zeros(root + 2)
    used[root] = 1
    for number in range(len(weights) - 1, -1, -1):
        edge = chart.edges[number]
        if weights[number]:
            weights[number] *= used[edge.node] / inside[edge.node]
            used[edge.first] += weights[number]
            used[edge.second] += weights[number]
    return inside[root]


def link_probabilities(
    chart: Chart, automata: Automata, root: int
) -> tuple[float, dict[tuple[int, int, int], float]]:
    """The log of the total weight; and by left word, right word and type, each link's share."""
    shares = edge_weights(chart, 1.0)
    total = np.log(inside_outside(chart, root, shares)) - nats(int(chart.nodes[root]["cost"]))
    edges = chart.edges[: len(shares)]
    linking = np.flatnonzero((chart.nodes["link"][edges["node"]] != NONE) & (shares > 0))
    nodes, types = edges["node"][linking], automata.moves["link"][edges["move"][linking]]
    ends = chart.nodes["start"][nodes], chart.nodes["end"][nodes]
    probabilities = defaultdict[tuple[int, int, int], float](float)
    keys = zip(ends[0].tolist(), ends[1].tolist(), types.tolist(), strict=True)
    for key, share in zip(keys, shares[linking].tolist(), strict=True):
        probabilities[key] += share
    return float(total), dict(probabilities)


def in_order_of_cost(chart: Chart, root: int) -> Iterator[int]:
    """Yield each linkage's cost, cheapest first, while the nodes point to that linkage.

    This is a best-first search from the root. A node's cost tells exactly what is still to pay.
    """
    edges = chart.edges[: chart.cursor[0]["edges"]]
    excess = edges["cost"] - chart.nodes["cost"][edges["node"]]
    usable = np.flatnonzero(excess < NULL_COST // 2)
    order = usable[np.lexsort((excess[usable], edges["node"][usable]))]
    starts = offsets_of(np.bincount(edges["node"][usable], minlength=root + 1))
    newest_first = count(0, -1)  # among equals, so that one linkage is finished before the next
    # An entry: the cost, the edge to take next (by its place in `order`), and as linked lists the
    # nodes that then remain to expand and the edges taken so far.
    heap: list[Any] = [(int(chart.nodes[root]["cost"]), 0, starts[root], None, None)]
    while heap:
        cost, _, place, remaining, taken = heapq.heappop(heap)
        edge = order[place]
        _, node, first, second, _ = edges[edge].tolist()
        if place + 1 < starts[node + 1]:
            dearer = cost + int(excess[order[place + 1]] - excess[edge])
            heapq.heappush(heap, (dearer, next(newest_first), place + 1, remaining, taken))
        for child in first, second:
            remaining = remaining if child == NONE else (child, remaining)
        taken = (edge, taken)
        if remaining:
            heapq.heappush(
                heap, (cost, next(newest_first), starts[remaining[0]], remaining[1], taken)
            )
            continue
        while taken:
            edge, taken = taken
            for field in "first", "second", "move":
                chart.nodes[field][edges["node"][edge]] = edges[field][edge]
        yield cost
