"""The disjuncts of a graph whose links have types, and their costs."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import offsets_of
from ullgram.grammar.model import Alternative, Connector, Direction, Rule
from ullgram.learn.builders.senses.graph import Graph
from ullgram.learn.core.sequences import distinct_runs

CYCLE_COST = 1.0  # for each link; among trees it changes nothing, since they have as many links
DECIMALS = 2


class Disjuncts:
    """A half is a sequence of link types, nearest first; a disjunct is a left and a right half.

    Both words of a link predict its type. So each connector gives back half of the type's own
    cost, which makes the total cost of a tree its negative log-probability.
    """

    def __init__(self, graph: Graph, types: NDArray[np.int32], names: Sequence[str]) -> None:
        numbers, values, starts = distinct_runs(types, offsets_of(graph.valence.ravel()))
        self.of_nodes = numbers.reshape(-1, 2).astype(np.int64)  # [node, side]: a half
        self.half_count = len(starts) - 1
        refunds = (np.log(np.bincount(types) / (2 * len(graph.words))) + CYCLE_COST) / 2
        self.refunds = np.diff(np.append(0.0, refunds[values].cumsum())[starts])
        self.is_empty = np.diff(starts) == 0
        self.usual_refund = refunds[types].sum() / np.count_nonzero(graph.valence.any(axis=1))

        @cache
        def connectors(half: int, direction: Direction) -> tuple[Connector, ...]:
            own = values[starts[half] : starts[half + 1]]
            return tuple(Connector(names[number], direction) for number in own.tolist())

        self._connectors = connectors

    def rule(
        self, lefts: NDArray[np.int64], rights: NDArray[np.int64], shares: NDArray[np.float64]
    ) -> Rule:
        """Likeliest first."""
        costs = (self.refunds[lefts] + self.refunds[rights] - np.log(shares)).round(DECIMALS)
        order = np.argsort(-shares, kind="stable")
        rows = zip(*(column[order].tolist() for column in (lefts, rights, costs)), strict=True)
        return Rule(
            [
                [
                    Alternative(
                        self._connectors(left, "-") + self._connectors(right, "+"), None, cost
                    )
                    for left, right, cost in rows
                ]
            ]
        )
