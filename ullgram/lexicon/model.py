"""A grammar on its way through the compiler, once every connector has a link type."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import prod

from ullgram.grammar.model import WALL_CLASS

# A connector is an integer: its link type, shifted over these two flags.
RIGHT, MULTI, LINK_SHIFT = 1, 2, 2

Connectors = tuple[int, ...]  # the left ones, then the right ones; each side nearest first
Weight = tuple[float | None, float | None]  # count and cost


@dataclass
class Link:
    name: str
    max_length: int | None = None
    derived: bool = False  # from connectors that name words or word classes


@dataclass
class Factor:
    alternatives: dict[Connectors, Weight]
    total: float  # the count that probabilities are shares of; pruning leaves it alone


@dataclass
class Category:
    """A word class."""

    name: str
    words: dict[str, float | None]
    rules: list[list[Factor]]

    @property
    def is_wall(self) -> bool:
        return self.name == WALL_CLASS

    def factors(self) -> Iterator[Factor]:
        return (factor for rule in self.rules for factor in rule)

    def disjunct_count(self) -> int:
        return sum(prod(len(factor.alternatives) for factor in rule) for rule in self.rules)


@dataclass
class Lexicon:
    categories: list[Category]
    links: list[Link]

    def factors(self) -> Iterator[Factor]:
        return (factor for category in self.categories for factor in category.factors())

    def connectors(self) -> set[int]:
        used: set[int] = set()
        for factor in self.factors():
            used.update(*factor.alternatives)
        return used

    def used_links(self) -> list[int]:
        return sorted({connector >> LINK_SHIFT for connector in self.connectors()})


def gathered(alternatives: Iterable[tuple[Connectors, Weight]]) -> dict[Connectors, Weight]:
    """Join repeated alternatives: their counts add up, and the lowest cost stands."""
    result: dict[Connectors, Weight] = {}
    for connectors, weight in alternatives:
        if earlier := result.get(connectors):
            counts = [count for count in (earlier[0], weight[0]) if count is not None]
            costs = [cost for cost in (earlier[1], weight[1]) if cost is not None]
            weight = (sum(counts) if counts else None, min(costs, default=None))
        result[connectors] = weight
    return result
