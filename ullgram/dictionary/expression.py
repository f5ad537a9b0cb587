"""Link Grammar expressions, and the disjuncts that they stand for."""

import heapq
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import inf
from operator import attrgetter
from typing import Literal, NamedTuple

COUNTLESS = 10**18  # counts of disjuncts stop here
MAX_DISJUNCTS = 5_000_000  # the most that are ever listed
MAX_CONNECTORS = 253  # a disjunct with more could never link
COST_TOLERANCE = 1e-5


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


def cheapest_disjuncts(expression: Expression, most: int, cutoff: float = inf) -> list[Disjunct]:
    """Up to `most` distinct disjuncts, cheapest first, without listing the rest.

    As in Link Grammar 5.12.0, the cutoff tests the dearest path of nested costs, and not the total.
    """
    known: dict[tuple[Expression, float], list[Disjunct]] = {}

    def expand(part: Expression, allowance: float) -> list[Disjunct]:
        allowance = round(allowance - part.cost, 4)
        if (part, allowance) in known:
            return known[part, allowance]
        if part.operator == "and" and allowance < -COST_TOLERANCE and len(part.operands) != 1:
            return []
        if part.operator == "and" and part.depth == 1:
            found = [_plain(part.operands)] if allowance > -COST_TOLERANCE else []
        else:
            options = [
                expand(Expression("and", (each,)) if isinstance(each, str) else each, allowance)
                for each in part.operands
            ]
            if part.operator == "or":
                merged = (disjunct for option in options for disjunct in option)
                found = _distinct(sorted(merged, key=attrgetter("cost")), most)
            else:
                found = options[0]
                for option in options[1:]:
                    found = _distinct(_products(found, option), most)
        if part.cost:
            found = [Disjunct(cost + part.cost, left, right) for cost, left, right in found]
        if part.depth > 1:
            known[part, allowance] = found
        return found

    return expand(expression, cutoff)


def _plain(connectors: Iterable[Expression | str]) -> Disjunct:
    names = list(map(str, connectors))
    left = tuple([name for name in names if name[-1] == "-"])
    return Disjunct(0.0, left, tuple([name for name in names if name[-1] == "+"]))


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
