"""What a class's rules come to: its likeliest disjuncts, and how much it uses each connector."""

import heapq
from collections import defaultdict
from functools import cache
from math import exp

from ullgram.lexicon.model import (
    MULTI,
    Category,
    Connectors,
    Factor,
    Weight,
    is_part,
    part_number,
)

MOST_STEPS = 5000  # of the search, which a part that hardly ever ends could prolong


def weight_of(weight: Weight) -> float:
    """Counts come first: trained costs rank linkages, but do not say how often a thing is seen."""
    count, cost = weight
    return exp(-(cost or 0)) if count is None else count


def total_of(factor: Factor) -> float:
    return sum(map(weight_of, factor.alternatives.values()))


def rule_weight(rule: list[Factor]) -> float:
    return total_of(rule[-1] if rule[-1].is_under else rule[0])


def likeliest_disjuncts(category: Category, most: int) -> list[tuple[Connectors, float]]:
    """With their shares of the class. Each choice lowers a share, so the best are found first."""
    factors = list(category.factors())
    first_part = len(factors) - len(category.parts)

    @cache
    def best_of(number: int) -> list[tuple[float, Connectors]]:
        total, alternatives = total_of(factors[number]) or 1, factors[number].alternatives
        return heapq.nlargest(most, ((weight_of(w) / total, c) for c, w in alternatives.items()))

    # Each entry: minus its share, its connectors so far, and the factors still to choose from.
    waiting: list[tuple[float, Connectors, tuple[int, ...]]] = []
    whole, first = sum(map(rule_weight, category.rules)) or 1, 0
    for rule in category.rules:
        numbers = tuple(range(first, first := first + len(rule)))
        heapq.heappush(waiting, (-rule_weight(rule) / whole, (), numbers))
    found: dict[Connectors, float] = {}
    for _ in range(MOST_STEPS):
        if not waiting or len(found) == most:
            break
        share, connectors, rest = heapq.heappop(waiting)
        if not rest:
            found[connectors] = found.get(connectors, 0) - share
            continue
        for its_share, chosen in best_of(rest[0]):
            parts = tuple(first_part + part_number(code) for code in chosen if is_part(code))
            links = tuple(code for code in chosen if not is_part(code))
            heapq.heappush(waiting, (share * its_share, connectors + links, parts + rest[1:]))
    return sorted(found.items(), key=lambda each: -each[1])


def connector_weights(category: Category) -> dict[int, float]:
    weights: dict[int, float] = defaultdict(float)
    for factor in category.factors():
        for connectors, weight in factor.alternatives.items():
            for code in connectors:
                if not is_part(code):
                    weights[code & ~MULTI] += weight_of(weight)
    return weights
