"""A coarse dictionary with a cost on each of its parts, and how sample sentences use them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ullgram.compiler.fitting.halves import Halves
from ullgram.compiler.fitting.roles import Numbers
from ullgram.compiler.fitting.usage import Floats, Usage, Wanted, usage_in
from ullgram.corpus.arrays import concatenated_ranges, offsets_of
from ullgram.parallel import map_shards
from ullgram.parser.automata import FORBIDDEN, LONGEST, NONE, Automata, cost_units
from ullgram.parser.chart import Words
from ullgram.parser.search import Sentences, with_edges

BANDS = np.searchsorted([1, 2, 3, 4, 5, 7, 9, 12, 16, 22, 30], np.arange(LONGEST), "right")
LONGEST_SAMPLE = 45
WRONG_LINK = 0.05  # what a linkage is worth for each link that the built-in parser did not make
SHARDS = 2


class Options(NamedTuple):
    """The roles that each entry may take, each through one closing; in order of entry."""

    entries: Numbers
    roles: Numbers
    closings: Numbers
    costs: Floats  # of the sense


@dataclass
class Costs:
    """Infinite for what is dropped."""

    halves: Floats
    lengths: Floats  # [link type, band of lengths]
    closings: Floats

    @property
    def limits(self) -> Numbers:
        """The longest link of each type; 0 if it is dropped."""
        return np.isfinite(self.lengths[:, BANDS]).sum(axis=1) - 1


@dataclass
class Trial:
    halves: Halves
    options: Options
    starts: Numbers  # of the sample sentences, walls included
    entries: Numbers  # by position
    offsets: NDArray[np.int32]  # to the head that is wanted
    random: np.random.Generator

    def usage(
        self,
        costs: Costs,
        tokens: int,
        longest: int = LONGEST_SAMPLE,
        harmless: float = 0,
        by_closing: bool = False,
    ) -> Usage:
        """On about so many tokens: by half, band and closing, where the kernel has finer units.

        Without `harmless`, the senses have their costs too.
        """
        sizes = np.diff(self.starts)
        numbers = self.random.permutation(np.flatnonzero(sizes <= max(longest, sizes.min())))
        numbers = numbers[: 1 + np.searchsorted(sizes[numbers].cumsum(), tokens)]
        is_open = np.isfinite(by_length := costs.lengths[:, BANDS])
        curves = np.where(is_open, cost_units(np.where(is_open, by_length, 0)), FORBIDDEN)
        automata, half_of = self.halves.automata(costs.halves, curves)
        table = self._senses(costs)

        shards, taken = [], []
        for part in np.array_split(numbers, SHARDS):
            positions = concatenated_ranges(self.starts[part], sizes[part])
            sentences = Sentences.of(table, self.entries[positions], offsets_of(sizes[part]))
            options = sentences.words.costs
            taken.append(closings := self.options.closings[options])
            paid = costs.closings[closings] + (0 if harmless else self.options.costs[options])
            groups = (
                (closings * by_closing).astype(np.int32),
                len(costs.closings) if by_closing else 1,
            )
            wanted = Wanted(self.offsets[positions], *groups, WRONG_LINK, float(harmless))
            shards.append((sentences.with_costs(cost_units(paid)), wanted))
        moves, lengths, senses, by_group = zip(*map_shards(_usage, shards, automata), strict=True)

        def by_half(by_move: Floats) -> Floats:
            counts = np.zeros((len(by_move), len(costs.halves)))
            counts[:, half_of[half_of != NONE]] = by_move[:, half_of != NONE]
            return counts

        closings = np.concatenate(taken)
        return Usage(
            by_half(np.sum(moves, 0)),
            np.add.reduceat(np.sum(lengths, 0), np.unique(BANDS, return_index=True)[1], axis=2),
            np.array(
                [np.bincount(closings, way, len(costs.closings)) for way in np.hstack(senses)]
            ),
            by_half(np.sum(by_group, 0)),
        )

    def _senses(self, costs: Costs) -> Words:
        """Each entry's roles, with the number of the first option for each in place of a cost."""
        entries, roles, closings, _ = self.options
        kept = np.flatnonzero(np.isfinite(costs.closings[closings]))
        kept = kept[
            np.unique(entries[kept] * len(costs.lengths) + roles[kept], return_index=True)[1]
        ]
        edges = offsets_of(np.bincount(entries[kept], minlength=self.entries.max() + 1))
        return Words(edges, roles[kept].astype(np.int32), kept)


def _usage(shard: tuple[Sentences, Wanted], automata: Automata) -> Usage:
    return with_edges(lambda chart: usage_in(chart, automata, *shard))[0]
