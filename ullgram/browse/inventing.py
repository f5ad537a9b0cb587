"""Sentences made up from a grammar's counts, for a grammar that has no samples.

They grow as trees from the wall. This is quick on a grammar of any size, but unlike `generate` it
is not exact, and finds no linkage with a cycle. The parser has the last word on each.
"""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from itertools import accumulate
from random import Random
from typing import Generic, TypeVar

from ullgram.browse.rules import rule_weight, weight_of
from ullgram.lexicon.model import (
    MULTI,
    RIGHT,
    Category,
    Connectors,
    Factor,
    Lexicon,
    is_part,
    part_number,
)

MOST_CHOICES = 80  # for one sentence; about four a word
Item = TypeVar("Item")
# A class and a rule, with the factor and alternative that meet any link from above.
Start = tuple[Category, list[Factor], Factor | None, Connectors]


class DeadEnd(Exception):
    pass


class Urn(Generic[Item]):
    def __init__(self, weighed: Iterable[tuple[Item, float]]) -> None:
        pairs = [pair for pair in weighed if pair[1] > 0]
        self.items, self.sums = [p[0] for p in pairs], list(accumulate(p[1] for p in pairs))

    def draw(self, random: Random) -> Item:
        if not self.items:
            raise DeadEnd
        return random.choices(self.items, cum_weights=self.sums)[0]


class Inventor:
    def __init__(self, lexicon: Lexicon) -> None:
        self.random, self.choices_left = Random(0), 0
        self.words = {
            each.name: Urn((word, count or 1) for word, count in each.words.items())
            for each in lexicon.categories
        }
        self.alternatives = {
            id(factor): Urn((c, weight_of(w)) for c, w in factor.alternatives.items())
            for factor in lexicon.factors()
        }
        walls = [each for each in lexicon.categories if each.is_wall]
        self.roots = Urn[Start](
            ((each, rule, None, ()), rule_weight(rule))
            for each in walls or lexicon.categories
            for rule in each.rules
        )
        starts: defaultdict[int, list[tuple[Start, float]]] = defaultdict(list)
        for category in lexicon.categories:
            for rule in () if category.is_wall else category.rules:
                for factor in rule:
                    for chosen, weight in factor.alternatives.items():
                        for code in {code & RIGHT: code for code in chosen}.values():  # outermost
                            start = category, rule, factor, chosen
                            starts[code & ~MULTI].append((start, weight_of(weight)))
        self.starts = defaultdict(lambda: Urn(()), {k: Urn(v) for k, v in starts.items()})

    def sentences(self, tries: int) -> list[str]:
        found = []
        for _ in range(tries):
            self.choices_left = MOST_CHOICES
            with suppress(DeadEnd):
                found.append(" ".join(self._phrase(self._draw(self.roots), None)))
        return found

    def _phrase(self, start: Start, upward: int | None) -> list[str]:
        """A word, and all that hangs on it."""
        category, rule, met, chosen = start
        codes = [c for f in rule for c in self._expanded(category, f, chosen if f is met else None)]
        sides = [[code for code in codes if code & RIGHT == side] for side in (0, RIGHT)]
        if upward is not None and sides[upward & RIGHT].pop() & ~MULTI != upward:
            raise DeadEnd
        words = [] if category.is_wall else [self._draw(self.words[category.name])]
        for code in sides[0] + sides[RIGHT]:
            mate = (code & ~MULTI) ^ RIGHT
            below = self._phrase(self._draw(self.starts[mate]), mate)
            words = words + below if code & RIGHT else below + words
        return words

    def _expanded(self, category: Category, factor: Factor, chosen: Connectors | None) -> list[int]:
        codes = []
        for code in self._draw(self.alternatives[id(factor)]) if chosen is None else chosen:
            part = is_part(code) and category.parts[part_number(code)]
            codes += self._expanded(category, part, None) if part else [code]
        return codes

    def _draw(self, urn: Urn[Item]) -> Item:
        self.choices_left -= 1
        if self.choices_left < 0:
            raise DeadEnd
        return urn.draw(self.random)
