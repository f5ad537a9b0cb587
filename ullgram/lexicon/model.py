"""A grammar on its way through the compiler, once every connector has a link type."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from math import prod

from ullgram.grammar.model import WALL_CLASS

# A connector is an integer: its link type, shifted over these two flags.
# A negative one makes no link: it goes on with a part of its class, on the side of its flag.
RIGHT, MULTI, LINK_SHIFT = 1, 2, 2

Connectors = tuple[int, ...]  # the left ones, then the right ones; each side nearest first
Weight = tuple[float | None, float | None]  # count and cost


def part_code(number: int, side: int) -> int:
    return ~number << LINK_SHIFT | side


def part_number(code: int) -> int:
    return ~(code >> LINK_SHIFT)


def is_part(code: int) -> bool:
    return code < 0


@dataclass
class Link:
    name: str
    max_length: int | None = None
    derived: bool = False  # from connectors that name words or word classes
    length_costs: dict[int, float] = field(default_factory=dict)
    relation: str = ""
    head_side: int | None = None  # the RIGHT flag of the dependent's connector, if it has a head


@dataclass
class Factor:
    alternatives: dict[Connectors, Weight]
    total: float  # the count that probabilities are shares of; pruning leaves it alone
    is_under: bool = False  # its connectors link to heads, and their costs are settled


@dataclass
class Category:
    """A word class."""

    name: str
    words: dict[str, float | None]
    rules: list[list[Factor]]
    parts: list[Factor] = field(default_factory=list)
    tag: str = ""

    @property
    def is_wall(self) -> bool:
        return self.name == WALL_CLASS

    def factors(self) -> Iterator[Factor]:
        return (factor for rule in (*self.rules, self.parts) for factor in rule)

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
        return {code for code in used if not is_part(code)}

    def is_rooted(self) -> bool:
        """Whether every linkage is a tree on the wall: each word has one link to a head."""
        others = [category for category in self.categories if not category.is_wall]
        if len(others) == len(self.categories):
            return False
        if not all(rule[-1].is_under for category in others for rule in category.rules):
            return False
        downward = set[int]().union(
            *(
                key
                for factor in self.factors()
                if not factor.is_under
                for key in factor.alternatives
            )
        )
        return all(
            self.links[code >> LINK_SHIFT].head_side == (code & RIGHT) ^ RIGHT
            for code in downward
            if not is_part(code)
        )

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
