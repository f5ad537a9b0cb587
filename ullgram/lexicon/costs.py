"""Turns counts into costs: of alternatives, and of the senses of a word."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from math import log, log2

from ullgram.lexicon.model import Connectors, Factor, Lexicon
from ullgram.lexicon.settings import Costs
from ullgram.lexicon.summary import Summary

# The library takes no cost of 100, and its cutoff tests a sense's cost plus an alternative's.
COST_CUTOFF = 99
MAX_COST = 70
MAX_SENSE_COST = 25
DECIMALS = 4

Senses = tuple[tuple[str, float], ...]  # class names with their costs, cheapest first


def set_costs(lexicon: Lexicon, costs: Costs, summary: Summary) -> None:
    """Give every alternative its cost."""
    # Mutual information compares an alternative with the others in the same place of any rule.
    overall: dict[int, Counter[Connectors]] = defaultdict(Counter)
    for category in lexicon.categories if costs == "mi" else ():
        for rule in [*category.rules, category.parts]:
            for place, factor in enumerate(rule):
                overall[place].update({key: n or 0 for key, (n, _) in factor.alternatives.items()})
    grand_totals = {place: counts.total() for place, counts in overall.items()}

    def cost_of(factor: Factor, place: int, connectors: Connectors, count: float) -> float:
        if costs == "probability":
            return log(factor.total) - log(count)
        marginal = log2(overall[place][connectors]) - log2(grand_totals[place])
        return log2(factor.total) - log2(count) + marginal

    for category in lexicon.categories:
        for rule in [*category.rules, category.parts]:
            for place, factor in enumerate(rule):
                for connectors, (count, cost) in factor.alternatives.items():
                    if costs == "none":
                        cost = 0.0
                    elif cost is None:
                        cost = cost_of(factor, place, connectors, count or 0)
                    if not -MAX_COST <= cost <= MAX_COST:
                        summary.change(f"costs held within ±{MAX_COST}", [category.name])
                        cost = -MAX_COST if cost < 0 else MAX_COST
                    factor.alternatives[connectors] = (count, cost)


class SenseCosts:
    """-ln P(word | class), less that of the word's likeliest sense.

    What is left out is the same for every linkage of a sentence, and words of one sense cost 0.
    """

    def __init__(self, lexicon: Lexicon, costs: Costs) -> None:
        self._is_free = costs == "none"
        self._totals = {
            category.name: sum(count or 0 for count in category.words.values())
            for category in lexicon.categories
        }

    def __call__(self, counts: Mapping[str, float | None]) -> Senses:
        """`counts` says how often the word was seen in each class."""
        if len(counts) == 1 or self._is_free or None in counts.values():
            return tuple((name, 0.0) for name in counts)
        costs = {
            name: log(self._totals[name] or 1) - log(count)
            for name, count in counts.items()
            if count
        }
        least = min(costs.values(), default=0)
        relative = {
            name: round(min(costs.get(name, least + MAX_COST) - least, MAX_SENSE_COST), DECIMALS)
            for name in counts
        }
        return tuple(sorted(relative.items(), key=lambda sense: sense[1]))


def format_cost(cost: float) -> str:
    return f"{cost:.{DECIMALS}f}".rstrip("0").rstrip(".")
