"""A grammar's dataset MI: the mutual information between its word classes and its disjuncts."""

import math
from collections import defaultdict
from contextlib import suppress
from itertools import count

import numpy as np
from scipy.sparse import csr_array

from ullgram.dictionary.finding import locate
from ullgram.errors import UllgramError
from ullgram.files import StrPath
from ullgram.grammar import read_grammar
from ullgram.grammar.model import WALL_CLASS, Alternative, Grammar, Rule

SAMPLES, SAMPLES_AT_ONCE = 20_000, 1000


def dataset_information(dictionary: StrPath) -> float | None:
    """In bits; None unless the dictionary has a grammar, which records it or has counts."""
    place = locate(dictionary)
    with suppress(OSError, UllgramError, ValueError):
        grammar = read_grammar(place / "grammar.ulg" if place.is_dir() else place)
        if "mi" in grammar.about:
            return float(grammar.about["mi"])
        # The estimate knows only factors that are listed whole.
        if not any(c.parts or any(rule.under for rule in c.rules) for c in grammar.word_classes):
            return sampled_information(grammar)
    return None


def sampled_information(grammar: Grammar) -> float | None:
    """Factored rules stand for too many disjuncts to list, so this averages over a fixed sample."""
    classes = [each for each in grammar.word_classes if each.name != WALL_CLASS]
    owned = [(n, rule) for n, each in enumerate(classes) for rule in each.rules if _counted(rule)]
    if not owned:
        return None
    owners, rules = np.array([n for n, _ in owned]), [rule for _, rule in owned]
    weights = np.array([sum(each.count or 0 for each in rule.factors[0]) for rule in rules], float)
    weights /= weights.sum()
    factors = [_shares(rules, place) for place in range(max(len(r.factors) for r in rules))]
    random, total = np.random.default_rng(0), 0.0
    for _ in range(SAMPLES // SAMPLES_AT_ONCE):
        drawn = random.choice(len(rules), SAMPLES_AT_ONCE, p=weights)
        joint = np.repeat(weights[:, None], SAMPLES_AT_ONCE, axis=1)  # P(rule, drawn disjunct)
        for shares in factors:  # each row sums to 1, so row n ends where the running sum is n + 1
            places = np.searchsorted(shares.data.cumsum(), drawn + random.random(SAMPLES_AT_ONCE))
            places = places.clip(shares.indptr[drawn], shares.indptr[drawn + 1] - 1)
            joint *= shares[:, shares.indices[places]].toarray()
        posterior = (joint * (owners[:, None] == owners[drawn])).sum(axis=0) / joint.sum(axis=0)
        total += np.log2(posterior / np.bincount(owners, weights)[owners[drawn]]).sum()
    return total / SAMPLES


def _counted(rule: Rule) -> bool:
    weighed = all(any(map(_weight, factor)) for factor in rule.factors)
    return weighed and any(each.count for factor in rule.factors[:1] for each in factor)


def _weight(alternative: Alternative) -> float:
    if alternative.count is not None:
        return alternative.count
    return math.exp(-max(alternative.cost or 0, 0))


def _shares(rules: list[Rule], place: int) -> csr_array:
    """For each rule, the share of each alternative in one of its factors."""
    numbers: defaultdict[object, int] = defaultdict(count().__next__)
    rows, columns, shares = [], [], []
    for row, rule in enumerate(rules):
        factor = rule.factors[place] if place < len(rule.factors) else [Alternative((), 1)]
        total = sum(map(_weight, factor))
        for each in factor:
            if weight := _weight(each):
                rows.append(row)
                columns.append(numbers[each.connectors])
                shares.append(weight / total)
    return csr_array((shares, (rows, columns)))
