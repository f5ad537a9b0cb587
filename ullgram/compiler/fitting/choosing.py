"""Chooses the halves, link lengths and roles of classes that a dictionary keeps.

Each has a *gate* that scales the weight of the linkages that use it. The aim is much weight near
the built-in parser's trees and little in all. So a gate closes while its thing is used much less in
the one than in the other, and is dropped when nearly shut. What sentences need is never dropped,
since it is used as much in both.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ullgram.compiler.fitting.halves import Halves
from ullgram.compiler.fitting.roles import Numbers
from ullgram.compiler.fitting.usage import ANY, WANTED, Floats, Usage, Wanted, usage_in
from ullgram.corpus.arrays import concatenated_ranges, offsets_of
from ullgram.parallel import map_shards
from ullgram.parser.automata import FORBIDDEN, LONGEST, NONE, Automata, cost_units
from ullgram.parser.chart import Words
from ullgram.parser.search import Sentences, with_edges
from ullgram.progress import track

STEPS = 24
STEP_TOKENS = 4000
COUNTED_TOKENS = 100_000  # for the costs, once the choice is made
# Until the gates close, long sentences have too many linkages, so the first steps take short ones.
FIRST_LENGTH, LENGTH_GROWTH, LONGEST_SAMPLE = 8, 2, 45
RATE = 2.0
DOUBT = 2.0  # added to both counts, so that what is rare moves its gate slowly
SHUT, SHUT_AT_LAST = 2.5, 1.0
LEAST_COUNT = 2  # of a half, in samples of at least this many tokens:
MANY_TOKENS = 50_000
WRONG_LINK = 0.1  # what a linkage is worth for each link that the built-in parser did not make
HARMLESS = 100.0  # linkages in a sentence, well under link-parser's limit
SHARDS = 2
BANDS = np.searchsorted([1, 2, 3, 4, 5, 7, 9, 12, 16, 22, 30], np.arange(LONGEST), "right")


class Sample(NamedTuple):
    starts: Numbers  # of sentences, walls included
    entries: Numbers  # by position
    offsets: NDArray[np.int32]  # to the head that the built-in parser finds


class Options(NamedTuple):
    """The roles that each entry may take, each through one ending; in order of entry."""

    entries: Numbers
    roles: Numbers
    endings: Numbers


@dataclass
class Gates:
    """Each is a cost: 0 if it is open, and infinite once its thing is dropped."""

    halves: Floats
    lengths: Floats  # [link type, band of lengths]
    endings: Floats

    @property
    def limits(self) -> Numbers:
        """The longest link of each type; 0 if it is dropped."""
        return np.isfinite(self.lengths[:, BANDS]).sum(axis=1) - 1


def choose(
    halves: Halves, options: Options, sample: Sample, ending_count: int, worth: float
) -> tuple[Gates, Floats]:
    """The gates, each open or dropped; and by ending, how often each half is then wanted.

    A gate stays open if the wanted linkages use its thing `worth` times as much as all do.
    """
    is_free = np.zeros(len(halves.head_sides), bool)  # links to the wall may be of any length
    is_free[halves.links[(halves.roles == 0) & (halves.links != NONE)]] = True
    gates = Gates(
        np.where(
            halves.counts >= (LEAST_COUNT if len(sample.entries) >= MANY_TOKENS else 1), 0, np.inf
        ),
        np.zeros((len(is_free), BANDS.max() + 1)),
        np.zeros(ending_count),
    )
    random, sizes = np.random.default_rng(0), np.diff(sample.starts)

    def drawn(tokens: int, longest: int) -> Numbers:
        numbers = random.permutation(np.flatnonzero(sizes <= max(longest, sizes.min())))
        return numbers[: 1 + np.searchsorted(sizes[numbers].cumsum(), tokens)]

    for step in track(range(STEPS), "Fitting the dictionary"):
        # Short sentences come first: until the gates close, long ones have too many linkages.
        numbers = drawn(STEP_TOKENS, min(FIRST_LENGTH + LENGTH_GROWTH * step, LONGEST_SAMPLE))
        usage = _usage(halves, options, sample, numbers, gates)
        banded = np.add.reduceat(usage.lengths, np.unique(BANDS, return_index=True)[1], axis=2)
        for costs, counts in (
            (gates.halves, usage.moves),
            (gates.lengths, banded),
            (gates.endings, usage.senses),
        ):
            excess = np.log((worth * counts[ANY] + DOUBT) / (counts[WANTED] + DOUBT))
            costs[:] = np.maximum(0, costs + RATE * excess)
        gates.lengths[is_free] = 0
        gates.lengths[:] = np.maximum.accumulate(gates.lengths, axis=1)
        _drop(gates, SHUT)
    _drop(gates, SHUT_AT_LAST)
    for costs in gates.halves, gates.lengths, gates.endings:
        costs[np.isfinite(costs)] = 0
    return gates, _usage(
        halves, options, sample, drawn(COUNTED_TOKENS, LONGEST_SAMPLE), gates, True
    ).by_group


def _drop(gates: Gates, least: float) -> None:
    for costs in gates.halves, gates.lengths, gates.endings:
        costs[costs > least] = np.inf


def _usage(
    halves: Halves,
    options: Options,
    sample: Sample,
    numbers: Numbers,
    gates: Gates,
    by_ending: bool = False,
) -> Usage:
    """By half and by ending, where the kernel counts by move and by sense."""
    is_open = np.isfinite(gates.lengths[:, BANDS])
    curves = np.where(is_open, cost_units(np.where(is_open, gates.lengths[:, BANDS], 0)), FORBIDDEN)
    automata, half_of = halves.automata(gates.halves, curves)
    kept = np.flatnonzero(np.isfinite(gates.endings[options.endings]))
    kept = kept[
        np.unique(options.entries[kept] * len(curves) + options.roles[kept], return_index=True)[1]
    ]
    edges = offsets_of(np.bincount(options.entries[kept], minlength=sample.entries.max() + 1))
    table = Words(edges, options.roles[kept].astype(np.int32), options.endings[kept])

    shards, endings = [], []
    for part in np.array_split(numbers, SHARDS):
        sizes = np.diff(sample.starts)[part]
        positions = concatenated_ranges(sample.starts[part], sizes)
        sentences = Sentences.of(table, sample.entries[positions], offsets_of(sizes))
        endings.append(sentences.words.costs)
        groups = (endings[-1] * by_ending).astype(np.int32), len(gates.endings) if by_ending else 1
        wanted = Wanted(sample.offsets[positions], *groups, WRONG_LINK, HARMLESS)
        shards.append((sentences.with_costs(cost_units(gates.endings[endings[-1]])), wanted))
    moves, lengths, senses, by_group = zip(
        *map_shards(_usage_in_shard, shards, automata), strict=True
    )

    def by_half(by_move: Floats) -> Floats:
        counts = np.zeros((len(by_move), len(gates.halves)))
        counts[:, half_of[half_of != NONE]] = by_move[:, half_of != NONE]
        return counts

    of_endings = [
        np.bincount(np.concatenate(endings), way, len(gates.endings)) for way in np.hstack(senses)
    ]
    return Usage(
        by_half(np.sum(moves, 0)),
        np.sum(lengths, 0),
        np.array(of_endings),
        by_half(np.sum(by_group, 0)),
    )


def _usage_in_shard(shard: tuple[Sentences, Wanted], automata: Automata) -> Usage:
    return with_edges(lambda chart: usage_in(chart, automata, *shard))[0]
