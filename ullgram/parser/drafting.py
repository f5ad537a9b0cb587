"""From rules to deterministic automata, by the subset construction with weights (Mohri, 1997).

Where a class gives one disjunct in several ways, the cheapest stands, as in link-parser.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product
from math import prod
from typing import TypeVar

import numpy as np

from ullgram.errors import UllgramError
from ullgram.lexicon.model import (
    LINK_SHIFT,
    MULTI,
    Category,
    Connectors,
    Factor,
    Lexicon,
    is_part,
    part_number,
)
from ullgram.parser.automata import LEFT, NAT, NONE, RIGHT, TICK, Draft, length_curve

MOST_BLOCKS = 1_000_000  # of one rule
MOST_STATES = 5_000_000
# Loops that match the same links at different costs would split states for ever.
MOST_LOOP_GROWTH = 1000  # states, for each alternative of a class that has parts

Key = TypeVar("Key")
Choices = tuple[tuple[Connectors, int], ...]  # alternatives on one side, with their costs
Block = tuple[list[Choices], list[Choices]]  # the factors of each side
# A place in a block's side: the connectors left of an alternative, the block, and the next factor.
Item = tuple[Connectors, int, int]
Subset = tuple[tuple[Item, int], ...]  # each with its cost over the cheapest
Ends = dict[int, int]  # the blocks in which a state may end, with the cost


def drafted(lexicon: Lexicon) -> Draft:
    writer = _Writer()
    for number, category in enumerate(lexicon.categories):
        for rules in _overlapping(category):
            writer.add(number, category, rules)
    shapes = [(link.max_length, tuple(link.length_costs.items())) for link in lexicon.links]
    curves = {shape: number for number, shape in enumerate(dict.fromkeys(shapes))}
    sources, links, targets, costs = np.array(writer.moves, np.int64).reshape(-1, 4).T
    owners, sides = np.array(writer.states, np.int64).reshape(-1, 2).T
    heads = [NONE if link.head_side is None else link.head_side for link in lexicon.links]
    return Draft(
        sources.astype(np.int32),
        links.astype(np.int32),
        targets.astype(np.int32),
        costs,
        owners.astype(np.int32),
        sides.astype(np.int8),
        np.array(writer.starts, np.int32),
        np.array(heads, np.int8),
        np.array([curves[shape] for shape in shapes], np.int32),
        np.array([length_curve(longest, dict(costs)) for longest, costs in curves]),
        len(lexicon.categories),
        lexicon.is_rooted(),
    )


def _units(cost: float | None) -> int:
    return round((cost or 0) * (NAT // TICK)) * TICK


def _choices(factor: Factor) -> Choices:
    return tuple((key, _units(cost)) for key, (_, cost) in factor.alternatives.items())


def _overlapping(category: Category) -> Iterator[list[list[Factor]]]:
    """Groups of rules, such that no two groups have a disjunct in common.

    A rule is alone if it is under links that no other rule of the class is under.
    """
    heads = Counter(
        key for rule in category.rules if rule[-1].is_under for key in rule[-1].alternatives
    )
    all_headed = all(rule[-1].is_under for rule in category.rules)
    others = []
    for rule in category.rules:
        if all_headed and all(heads[key] == 1 for key in rule[-1].alternatives):
            yield [rule]
        else:
            others.append(rule)
    if others:
        yield others


def _blocks(category: Category, rule: list[Factor]) -> Iterator[Block]:
    ways = [_rectangles(_choices(factor)) for factor in rule]
    if prod(map(len, ways)) > MOST_BLOCKS:
        raise UllgramError(
            f"a rule of class {category.name!r} pairs its left and right connectors in over "
            f"{MOST_BLOCKS:,} ways; keep the two sides in different factors"
        )
    for chosen in product(*ways):
        yield [left for left, _ in chosen], [right for _, right in chosen]


def _rectangles(choices: Choices) -> list[tuple[Choices, Choices]]:
    """A factor as lists of left and right halves, where each left one goes with each right one."""
    nothing: Choices = (((), 0),)
    if all(code & RIGHT for connectors, _ in choices for code in connectors[:1]):
        return [(nothing, choices)]
    only_left, by_left = [], defaultdict(list)
    for connectors, cost in choices:
        cut = sum(not code & RIGHT for code in connectors)
        if cut == len(connectors):
            only_left.append((connectors, cost))
        else:
            by_left[connectors[:cut]].append((connectors[cut:], cost))
    paired = [(((left, 0),), tuple(rights)) for left, rights in by_left.items()]
    return [(tuple(only_left), nothing)] * bool(only_left) + paired


class _Writer:
    def __init__(self) -> None:
        self.moves: list[tuple[int, int, int, int]] = []  # source, link, target, cost
        self.states: list[tuple[int, int]] = []  # owner, side
        self.starts: list[int] = []
        self.block_count = 0

    def add(self, owner: int, category: Category, rules: list[list[Factor]]) -> None:
        blocks = [block for rule in rules for block in _blocks(category, rule)]
        left, right = (
            self._side(category, [block[side] for block in blocks], (owner, side))
            for side in (LEFT, RIGHT)
        )
        # Left states that end alike become one block, which each of the written ones feeds.
        left_start, right_start = self.starts[-2:]
        has_empty = not left.get(left_start, {}).keys().isdisjoint(right.get(right_start, ()))
        numbers: dict[tuple[object, ...], int] = {}
        feeds, bare = defaultdict(list), NONE
        for state, ends in left.items():
            least, ends_over = _over_cheapest(ends)
            key = (*ends_over, has_empty and state == left_start)
            if key not in numbers:
                numbers[key] = self.block_count + len(numbers)
                for block, cost in ends_over:
                    feeds[block].append((numbers[key], cost))
            self.moves.append((state, NONE, numbers[key], least))
            bare = numbers[key] if state == left_start else bare
        self.block_count += len(numbers)
        for state, ends in right.items():
            fed = _cheapest((n, cost + more) for b, cost in ends.items() for n, more in feeds[b])
            if state == right_start:
                fed.pop(bare, None)  # a word with no link is a null link, whatever its rules say
            self.moves += ((state, NONE, block, cost) for block, cost in fed.items())

    def _side(
        self, category: Category, factors: list[list[Choices]], traits: tuple[int, int]
    ) -> dict[int, Ends]:
        """Write the moves of one side's automaton, and return how its states may end."""
        parts = [_choices(part) for part in category.parts]

        @cache
        def steps(item: Item) -> tuple[list[tuple[int, Item, int]], int | None]:
            """The links that can come next, each with what it leads to; and the cost to end."""
            connectors, block, place = item
            if connectors and not is_part(connectors[0]):
                rests = [connectors[1:], connectors][: 1 + bool(connectors[0] & MULTI)]
                return [(connectors[0] >> LINK_SHIFT, (r, block, place), 0) for r in rests], None
            if connectors:
                choices = parts[part_number(connectors[0])]
            elif place < len(factors[block]):
                choices, place = factors[block][place], place + 1
            else:
                return [], 0
            found, stops = [], []
            for chosen, cost in choices:
                further, stop = steps((chosen, block, place))
                found += [(link, then, cost + more) for link, then, more in further]
                stops += [] if stop is None else [cost + stop]
            return found, min(stops, default=None)

        first = len(self.states)
        size = sum(len(factor.alternatives) for factor in category.factors())
        most = min(MOST_STATES - first, MOST_LOOP_GROWTH * size if parts else MOST_STATES)
        # The start is left out of `numbers`, so that no move leads back to it.
        subsets: list[Subset] = [tuple((((), block, 0), 0) for block in range(len(factors)))]
        numbers: dict[Subset, int] = {}
        ends: dict[int, Ends] = {}
        for state, subset in enumerate(subsets, first):
            by_link, stops = defaultdict(list), []
            for item, cost in subset:
                found, stop = steps(item)
                for link, then, more in found:
                    by_link[link].append((then, cost + more))
                if stop is not None:
                    stops.append((item[1], cost + stop))
            if stops:
                ends[state] = _cheapest(stops)
            for link, reached in by_link.items():
                least, target = _over_cheapest(_cheapest(reached))
                if target not in numbers:
                    numbers[target] = first + len(subsets)
                    subsets.append(target)
                self.moves.append((state, link, numbers[target], least))
            if len(subsets) > most:
                raise UllgramError(
                    f"the rules of class {category.name!r} match the same links in too many ways "
                    "for the built-in parser; simplify them, or use --engine link-parser"
                )
        self.starts.append(first)
        self.states += [traits] * len(subsets)
        return ends


def _cheapest(costs: Iterable[tuple[Key, int]]) -> dict[Key, int]:
    least: dict[Key, int] = {}
    for key, cost in costs:
        if key not in least or cost < least[key]:
            least[key] = cost
    return least


def _over_cheapest(costs: dict[Key, int]) -> tuple[int, tuple[tuple[Key, int], ...]]:
    least = min(costs.values())
    return least, tuple(sorted((key, cost - least) for key, cost in costs.items()))
