"""A lexicon's linkages as the derivations of a binary phrase grammar, one for one.

The recurrence is that of Sleator and Temperley's parser, with the words left open, and with the
stretch between two linked words cut in two wherever no cycle runs through it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from graphlib import TopologicalSorter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ullgram.calibrate.lexicon import LEFT, RIGHT, Half, Lexicon, too_large

MAX_RULES = 3_000_000
EMPTY = 0  # the symbol for no words; block `b` of the lexicon is symbol `b + 1`

Expansions = Iterator[tuple[float, list[int]]]  # a cost, and the symbols from left to right


class Rules(NamedTuple):
    """Symbol `s` has the rules `starts[s] : starts[s + 1]`.

    In `order`, a symbol comes after every symbol that can span the same words inside it.
    """

    order: NDArray[np.int32]
    starts: NDArray[np.int64]
    first: NDArray[np.int32]
    second: NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class Phrases:
    rules: Rules
    costs: NDArray[np.float64]
    sentence: int  # the start symbol


def phrases_of(lexicon: Lexicon) -> Phrases:
    return _Builder(lexicon).build()


class _Builder:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.has_cycles = lexicon.may_have_cycles()
        self.rules: list[list[tuple[float, int, int]]] = [
            [] for _ in range(len(lexicon.blocks) + 1)
        ]
        self.symbols: dict[tuple[Any, ...], int] = {}
        self.pending: list[tuple[int, Callable[..., Expansions], tuple[Any, ...]]] = []
        # By side and outermost connector, the halves of each block.
        self.halves: defaultdict[tuple[int, int], defaultdict[int, list[tuple[Half, float]]]]
        self.halves = defaultdict(lambda: defaultdict(list))
        for number, block in enumerate(lexicon.blocks):
            for side in LEFT, RIGHT:
                for half, cost in block.halves[side].items():
                    if half:
                        self.halves[side, half[0]][number].append((half, cost))

    def build(self) -> Phrases:
        sentence, made = self.symbol(self.sentence), 0
        while self.pending:
            symbol, expand, arguments = self.pending.pop()
            for cost, parts in expand(*arguments):
                parts = [part for part in parts if part != EMPTY] or [EMPTY]
                self.rules[symbol].append((cost, parts[0], self.sequence(parts[1:])))
            made += len(self.rules[symbol])
            if made + len(self.rules) > MAX_RULES:
                raise too_large(f"its linkages need over {MAX_RULES:,} phrase rules")
        table = np.array([rule for rules in self.rules for rule in rules]).reshape(-1, 3)
        starts = np.cumsum([0, *map(len, self.rules)])
        first, second = table[:, 1].astype(np.int32), table[:, 2].astype(np.int32)
        return Phrases(Rules(self.order(), starts, first, second), table[:, 0].copy(), sentence)

    def symbol(self, expand: Callable[..., Expansions], *arguments: Any) -> int:
        key = (expand.__name__, *arguments)
        if key not in self.symbols:
            self.symbols[key] = len(self.rules)
            self.pending.append((len(self.rules), expand, arguments))
            self.rules.append([])
        return self.symbols[key]

    def sequence(self, parts: list[int]) -> int:
        if len(parts) < 2:
            return parts[0] if parts else EMPTY
        return self.symbol(self.joined, *parts)

    def order(self) -> NDArray[np.int32]:
        optional, known = {EMPTY}, 0
        while known < len(optional):
            known = len(optional)
            for symbol, rules in enumerate(self.rules):
                if any(first in optional and second in optional for _, first, second in rules):
                    optional.add(symbol)
        inside = {
            symbol: [first for _, first, second in rules if second in optional]
            + [second for _, first, second in rules if first in optional]
            for symbol, rules in enumerate(self.rules)
        }
        return np.fromiter(TopologicalSorter(inside).static_order(), np.int32)

    def facing(self, side: int, connector: int) -> Iterator[tuple[int, list[tuple[Half, float]]]]:
        """The blocks, with their halves, whose outermost connector mates one pointing to `side`."""
        for mate in self.lexicon.mates[connector]:
            yield from self.halves.get((1 - side, mate), {}).items()

    def hung(self, side: int, half: Half) -> int:
        """The words that hang from one half of a disjunct, and link to nothing further out."""
        return self.symbol(self.hanging, side, half) if half else EMPTY

    def sentence(self) -> Expansions:
        left_wall, right_wall = self.lexicon.walls
        if left_wall is not None and right_wall is not None:
            for right, right_cost in left_wall.items():
                for left, left_cost in right_wall.items():
                    if right and left:
                        yield right_cost + left_cost, [self.symbol(self.connected, right, left)]
        elif left_wall is not None or right_wall is not None:
            side = LEFT if left_wall is None else RIGHT
            for half, cost in (left_wall or right_wall or {}).items():
                yield cost, [self.hung(side, half)]
        else:
            for number, block in enumerate(self.lexicon.blocks):
                yield 0.0, [number + 1]  # without walls, link-parser takes any known word alone
                if () in block.halves[LEFT]:
                    for half, cost in block.halves[RIGHT].items():
                        if half:
                            yield (
                                block.halves[LEFT][()] + cost,
                                [number + 1, self.hung(RIGHT, half)],
                            )

    def joined(self, *parts: int) -> Expansions:
        yield 0.0, list(parts)

    def hanging(self, side: int, half: Half) -> Expansions:
        for rest in self.lexicon.rests(half):
            yield (
                0.0,
                _outwards(side, [self.hung(side, rest), self.symbol(self.tied, side, half[0])]),
            )
            if not (rest and self.has_cycles):
                continue
            for number, halves in self.facing(side, half[0]):
                beyond = self.symbol(self.either, side, number)
                for other, cost in halves:
                    for other_rest in filter(None, self.lexicon.rests(other)):
                        bridge = self.symbol(self.bridge, *_outwards(side, [rest, other_rest]))
                        yield cost, _outwards(side, [bridge, number + 1, beyond])

    def tied(self, side: int, connector: int) -> Expansions:
        """A word and all that hangs from it, tied to the rest by this one link."""
        for mate in self.lexicon.mates[connector]:
            for number in self.halves.get((1 - side, mate), ()):
                between = self.symbol(self.under, 1 - side, mate, number)
                beyond = self.symbol(self.either, side, number)
                yield 0.0, _outwards(side, [between, number + 1, beyond])

    def under(self, side: int, connector: int, number: int) -> Expansions:
        """What hangs from a block's word under the link of its outermost connector."""
        for half, cost in self.halves[side, connector][number]:
            for rest in self.lexicon.rests(half):
                yield cost, [self.hung(side, rest)]

    def either(self, side: int, number: int) -> Expansions:
        for half, cost in self.lexicon.blocks[number].halves[side].items():
            yield cost, [self.hung(side, half)]

    def linked(self, right: Half, left: Half) -> Expansions:
        """What lies between two words whose outermost connectors link them."""
        for right_rest in self.lexicon.rests(right):
            for left_rest in self.lexicon.rests(left):
                yield 0.0, [self.hung(RIGHT, right_rest), self.hung(LEFT, left_rest)]
                if right_rest and left_rest:
                    yield 0.0, [self.symbol(self.bridge, right_rest, left_rest)]

    def bridge(self, right: Half, left: Half) -> Expansions:
        """Words that connect the two words around them."""
        for number, halves in self.facing(RIGHT, right[0]):
            onwards = self.symbol(self.onwards, number, left)
            for half, cost in halves:
                yield cost, [self.symbol(self.linked, right, half), number + 1, onwards]

    def onwards(self, number: int, left: Half) -> Expansions:
        for half, cost in self.lexicon.blocks[number].halves[RIGHT].items():
            if half:
                yield cost, [self.symbol(self.connected, half, left)]

    def connected(self, right: Half, left: Half) -> Expansions:
        yield 0.0, [self.symbol(self.bridge, right, left)]
        if left[0] in self.lexicon.mates[right[0]]:
            yield 0.0, [self.symbol(self.linked, right, left)]


def _outwards(side: int, parts: list[Any]) -> list[Any]:
    """From left to right, parts that were listed away from a word towards its `side`."""
    return parts if side == RIGHT else parts[::-1]
