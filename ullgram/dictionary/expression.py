"""Link Grammar expressions, and the disjuncts that they stand for."""

import heapq
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import chain
from math import inf
from operator import attrgetter
from typing import Generic, Literal, NamedTuple, TypeVar

COUNTLESS = 10**18  # counts of disjuncts stop here
MAX_DISJUNCTS = 5_000_000  # the most that are ever listed
MAX_CONNECTORS = 253  # a disjunct with more could never link
COST_TOLERANCE = 1e-5

Disjuncts = TypeVar("Disjuncts")


class Disjunct(NamedTuple):
    """Connectors as a dictionary writes them. On each side, earlier ones reach nearer words."""

    cost: float
    left: tuple[str, ...]
    right: tuple[str, ...]

    def __str__(self) -> str:
        return " & ".join(self.left + self.right) or "()"


@dataclass(slots=True, eq=False)
class Expression:
    """Operands are connectors or expressions. Macros are shared, so this is no tree."""

    operator: Literal["and", "or"]
    operands: tuple["Expression | str", ...]
    cost: float = 0.0
    line: int = 0
    macro: str = ""  # the name by which its only operand was referred to
    count: int = 1  # of disjuncts, duplicates included
    depth: int = 1


def joined(
    operator: Literal["and", "or"],
    operands: Iterable[Expression | str],
    cost: float = 0.0,
    line: int = 0,
) -> Expression:
    result = Expression(operator, tuple(operands), cost, line, count=int(operator == "and"))
    for operand in result.operands:
        count = 1
        if not isinstance(operand, str):
            count, result.depth = operand.count, max(result.depth, operand.depth + 1)
        total = result.count * count if operator == "and" else result.count + count
        result.count = min(total, COUNTLESS)
    return result


def walk(expression: Expression, seen: set[Expression]) -> Iterator[Expression]:
    """Each expression within this one that is not in `seen`, which gains it."""
    waiting = [expression]
    while waiting:
        part = waiting.pop()
        if part not in seen:
            seen.add(part)
            yield part
            waiting += (each for each in reversed(part.operands) if not isinstance(each, str))


class Expander(ABC, Generic[Disjuncts]):
    """Turns expressions into disjuncts. A subclass says how a set of them is held."""

    def __init__(self) -> None:
        self._known: dict[tuple[Expression, float], Disjuncts] = {}

    def expand(self, part: Expression | str, allowance: float = inf) -> Disjuncts:
        """As in Link Grammar 5.12.0, `allowance` limits the dearest path of nested costs."""
        if isinstance(part, str):
            part = Expression("and", (part,))
        allowance = round(allowance - part.cost, 4)
        if (part, allowance) in self._known:
            return self._known[part, allowance]
        is_plain = part.operator == "and" and part.depth == 1
        is_conjunction = part.operator == "and" and len(part.operands) != 1
        if (is_plain or is_conjunction) and allowance < -COST_TOLERANCE:
            return self.either([])
        if is_plain:
            names = list(map(str, part.operands))
            left, right = (tuple([name for name in names if name[-1] == side]) for side in "-+")
            return self.single(Disjunct(part.cost, left, right))
        options = [self.expand(each, allowance) for each in part.operands]
        found = self.either(options) if part.operator == "or" else reduce(self.both, options)
        if part.cost:
            found = self.both(found, self.single(Disjunct(part.cost, (), ())))
        self._known[part, allowance] = found
        return found

    @abstractmethod
    def single(self, disjunct: Disjunct) -> Disjuncts: ...

    @abstractmethod
    def either(self, options: list[Disjuncts]) -> Disjuncts: ...

    @abstractmethod
    def both(self, nearer: Disjuncts, farther: Disjuncts) -> Disjuncts: ...


def cheapest_disjuncts(expression: Expression, most: int, cutoff: float = inf) -> list[Disjunct]:
    """Up to `most` distinct disjuncts, cheapest first, without listing the rest."""
    return _Cheapest(most).expand(expression, cutoff)


class _Cheapest(Expander[list[Disjunct]]):
    def __init__(self, most: int) -> None:
        super().__init__()
        self._most = most

    def single(self, disjunct: Disjunct) -> list[Disjunct]:
        return [disjunct]

    def either(self, options: list[list[Disjunct]]) -> list[Disjunct]:
        return _distinct(sorted(chain(*options), key=attrgetter("cost")), self._most)

    def both(self, nearer: list[Disjunct], farther: list[Disjunct]) -> list[Disjunct]:
        return _distinct(_products(nearer, farther), self._most)


def _products(firsts: list[Disjunct], seconds: list[Disjunct]) -> Iterator[Disjunct]:
    """Each of one sorted list joined to each of another, cheapest first."""
    if not seconds:
        return
    frontier = [(first.cost + seconds[0].cost, row, 0) for row, first in enumerate(firsts)]
    while frontier:
        cost, row, column = frontier[0]
        first, second = firsts[row], seconds[column]
        left, right = first.left + second.left, first.right + second.right
        if len(left) + len(right) <= MAX_CONNECTORS:
            yield Disjunct(cost, left, right)
        if column + 1 < len(seconds):
            heapq.heapreplace(frontier, (first.cost + seconds[column + 1].cost, row, column + 1))
        else:
            heapq.heappop(frontier)


def _distinct(disjuncts: Iterable[Disjunct], most: int) -> list[Disjunct]:
    found: dict[tuple[object, ...], Disjunct] = {}
    for disjunct in disjuncts:
        found.setdefault(disjunct[1:], disjunct)
        if len(found) >= most:
            break
    return list(found.values())


def format_count(count: int) -> str:
    return f"{count:,}" if count < COUNTLESS else f"over {COUNTLESS:.0e}"
