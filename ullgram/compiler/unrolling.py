"""Writes out a grammar's parts, since a dictionary has no loops."""

import heapq
from collections.abc import Iterator
from itertools import islice

from ullgram.lexicon.model import Connectors, Factor, Lexicon, is_part, part_number
from ullgram.lexicon.summary import Summary

MOST_CONNECTORS = 8  # in an alternative that a loop makes longer
MOST_ALTERNATIVES = 1000  # that a factor may gain


def unroll(lexicon: Lexicon, summary: Summary) -> None:
    """Put the cheapest ways through its parts in place of each factor. Length costs are lost."""
    for category in lexicon.categories:
        for factor in (f for rule in category.rules for f in rule if category.parts):
            ways = _cheapest_ways(factor, category.parts)
            kept = list(islice(ways, len(factor.alternatives) + MOST_ALTERNATIVES))
            factor.alternatives = {way: (None, cost) for way, cost in reversed(kept)}
        if category.parts:
            summary.change(f"classes whose loops stop at {MOST_CONNECTORS} links", [category.name])
            category.rules = [r for r in category.rules if all(f.alternatives for f in r)]
            category.parts = []
    lexicon.categories = [category for category in lexicon.categories if category.rules]
    costed = [link.name for link in lexicon.links if link.length_costs]
    summary.drop("costs by length, which link-parser lacks, of link types", costed)


def _cheapest_ways(factor: Factor, parts: list[Factor]) -> Iterator[tuple[Connectors, float]]:
    heap = [(cost or 0.0, len(way), way) for way, (_, cost) in factor.alternatives.items()]
    heapq.heapify(heap)
    while heap:
        cost, _, way = heapq.heappop(heap)
        code = next(filter(is_part, way), None)
        if code is None:
            yield way, cost
            continue
        place = way.index(code)
        for chosen, (_, more) in parts[part_number(code)].alternatives.items():
            longer = (*way[:place], *chosen, *way[place + 1 :])
            if not chosen or sum(not is_part(each) for each in longer) <= MOST_CONNECTORS:
                heapq.heappush(heap, (cost + (more or 0), len(longer), longer))
