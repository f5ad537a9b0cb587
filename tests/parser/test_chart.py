"""The chart against brute force, on random grammars."""

import math
import random
from itertools import combinations, islice, product

import pytest

from ullgram.grammar import Target
from ullgram.parser.builtin import BuiltinParser
from ullgram.parser.results import ParseSettings


def disjunct_costs(word_class, most):
    """The cheapest cost of each (left types, right types) of at most `most` links a side."""

    def expanded(connectors, room):
        if not connectors:
            yield (), 0
        elif connectors[0].target is Target.PART:
            for chosen, _, cost in word_class.parts[connectors[0].name]:
                for links, more in expanded((*chosen, *connectors[1:]), room):
                    yield links, cost + more
        else:
            for repeats in range(1, (room if connectors[0].multi else min(room, 1)) + 1):
                for links, cost in expanded(connectors[1:], room - repeats):
                    yield (connectors[0][:2],) * repeats + links, cost

    costs = {}
    for rule in word_class.rules:
        for chosen in product(*rule.factors, *filter(None, [rule.under])):
            for links, more in expanded(sum((each.connectors for each in chosen), ()), most):
                key = tuple(tuple(name for name, way in links if way == side) for side in "-+")
                cost = sum(each.cost for each in chosen) + more
                costs[key] = min(cost, costs.get(key, math.inf))
    return costs


def planar_graphs(size):
    pairs = list(combinations(range(size), 2))
    for chosen in (c for count in range(1, len(pairs) + 1) for c in combinations(pairs, count)):
        if not any(a < c < b < d for a, b in chosen for c, d in chosen):
            linked = {word for pair in chosen for word in pair}
            reached = set(chosen[0])
            for _ in chosen:
                reached.update(*(pair for pair in chosen if reached & set(pair)))
            if reached == linked and 0 in linked:  # link-parser never skips the first word
                yield chosen, linked


def brute_force(grammar, tokens):
    """The fewest null links, and the cost of each linkage that has so few."""
    walls = [[each] for each in grammar.word_classes if each.name == "LEFT-WALL"]
    senses = walls + [[each for each in grammar.word_classes if t in each.words] for t in tokens]
    costs = {each.name: disjunct_costs(each, len(senses) - 1) for each in grammar.word_classes}
    types, shift, by_nulls = {link.name: link for link in grammar.connector_classes}, not walls, {}

    def length_cost(name, length):
        if length > (types[name].max_length or length):
            return math.inf
        return [0, *(c for start, c in types[name].length_costs.items() if start <= length)][-1]

    for pairs, linked in planar_graphs(len(senses)):
        for names in product(types, repeat=len(pairs)):
            links = [(a, b, name) for (a, b), name in zip(pairs, names, strict=True)]
            options = []
            for word in sorted(linked):
                left = tuple(name for _, b, name in reversed(links) if b == word)
                key = left, tuple(name for a, _, name in links if a == word)
                fitting = [each.name for each in senses[word] if key in costs[each.name]]
                options.append([(word, name, costs[name][key]) for name in fitting])
                if not fitting:
                    break
            for chosen in product(*options):
                cost = sum(c for *_, c in chosen) + sum(length_cost(n, b - a) for a, b, n in links)
                shown = tuple(name for _, name, _ in chosen if name != "LEFT-WALL")
                key = tuple((a + shift, b + shift, name) for a, b, name in links), shown
                if cost < math.inf:
                    by_nulls.setdefault(len(senses) - len(linked), {})[key] = cost
    return min(by_nulls.items(), default=(len(senses) - 1, {}))


def key_of(linkage):
    sentence = linkage.sentence
    return tuple(link[:3] for link in sentence.links), tuple(filter(None, sentence.categories))


@pytest.mark.parametrize("kind", ["free", "headed"])
@pytest.mark.parametrize("seed", range(15))
def test_linkages_costs_counts_and_probabilities_match_brute_force(kind, seed, random_grammar):
    rng = random.Random(seed)
    grammar = random_grammar(kind, rng)
    settings = ParseSettings(linkages=10_000, probabilities=True, guess=False)
    parser = BuiltinParser(grammar, settings)
    plain = BuiltinParser(grammar, ParseSettings(guess=False, counting=True))
    size = 4 - any(each.name == "LEFT-WALL" for each in grammar.word_classes)
    known = sorted({word for each in grammar.word_classes for word in each.words})
    for tokens in islice(iter(lambda: rng.choices(known, k=rng.randint(2, size)), None), 5):
        nulls, expected = brute_force(grammar, tokens)
        result, best = parser.parse(" ".join(tokens)), plain.parse(" ".join(tokens))
        assert result.nulls == best.nulls == nulls
        if not expected:
            assert not result.sentence.links
            continue
        assert result.count == best.count == len(result.linkages) == len(expected)
        assert {key_of(each): each.cost for each in result.linkages} == pytest.approx(expected)
        assert [each.cost for each in result.linkages] == pytest.approx(sorted(expected.values()))
        assert expected[key_of(best.linkages[0])] == pytest.approx(min(expected.values()))
        total = sum(math.exp(-cost) for cost in expected.values())
        assert result.log_weight == pytest.approx(math.log(total))
        shares = {}
        for (links, _), cost in expected.items():
            for link in links:
                shares[link] = shares.get(link, 0) + math.exp(-cost) / total
        assert {link[:3]: share for link, share in result.probabilities} == pytest.approx(shares)
