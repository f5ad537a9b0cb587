from itertools import combinations, product

import numpy as np
import pytest

from ullgram.evaluate.baselines import link_chances
from ullgram.evaluate.information import sampled_information
from ullgram.evaluate.statistics import (
    Counts,
    bootstrap_intervals,
    class_scores,
    paired_test,
    pooled,
)
from ullgram.grammar import parse_grammar


def random_counts(random, size, skill):
    lengths = random.integers(2, 15, size)
    return [Counts(int(random.binomial(n, skill)), int(n), int(n) + 1) for n in lengths]


def is_planar_tree(links, words):
    reached = {0}
    for _ in range(words):
        reached |= {word for link in links if reached & set(link) for word in link}
    crossing = any(a < c < b < d for (a, b), (c, d) in combinations(links, 2))
    return len(reached) == words and not crossing


@pytest.mark.parametrize("words", range(2, 7))
def test_link_chances_match_a_list_of_all_trees(words):
    pairs = list(combinations(range(words), 2))
    trees = [links for links in combinations(pairs, words - 1) if is_planar_tree(links, words)]
    for left, right in pairs:
        share = sum((left, right) in tree for tree in trees) / len(trees)
        assert link_chances(words)[right - left] == pytest.approx(share)


def test_intervals_match_a_plain_bootstrap():
    random = np.random.default_rng(1)
    counts = random_counts(random, 80, 0.7)
    resamples = [pooled([counts[n] for n in random.integers(0, 80, 80)]) for _ in range(3000)]
    for name, interval in bootstrap_intervals(counts, 3000, 0).items():
        plain = np.quantile([getattr(each, name) for each in resamples], [0.025, 0.975])
        assert interval == pytest.approx(plain, abs=0.005)


def test_the_paired_test_matches_a_list_of_all_swaps():
    lengths = [3, 5, 5, 8, 4, 9, 7, 5, 6]
    first = [Counts(m, n, n) for m, n in zip([1, 2, 2, 5, 4, 3, 5, 2, 3], lengths, strict=True)]
    second = [Counts(m, n, n) for m, n in zip([2, 4, 4, 4, 4, 7, 4, 3, 3], lengths, strict=True)]
    observed = pooled(second).f1 - pooled(first).f1
    gaps = []
    for swaps in product((0, 1), repeat=len(first)):
        pairs = [pair[:: 1 - 2 * swap] for *pair, swap in zip(first, second, swaps, strict=True)]
        gaps.append(pooled([b for _, b in pairs]).f1 - pooled([a for a, _ in pairs]).f1)
    test = paired_test(first, second, 20_000, 0)
    assert test.difference == observed
    assert test.p_value == pytest.approx(np.mean(np.abs(gaps) >= observed - 1e-12), abs=0.01)
    assert paired_test(first, first, 100, 0) == (9, 0, (0, 0), 1)


def test_class_scores():
    split = class_scores({("a", "N"): 2, ("b", "V"): 1, ("c", "V"): 1})
    assert split == pytest.approx((4, 3, 2, 1, 1, 2 / 3, 0.8))
    assert class_scores({("a", "N"): 3, ("a", "V"): 1})[3:] == (0.75, 0, 1, 0)


def test_the_information_of_a_factored_grammar_is_that_of_its_matrix():
    grammar = parse_grammar(
        "ulg 1\nclass one\nwords a\nrule\nA+ count 3\nB+ count 1\nand\nC- count 1\nD- count 1\n"
        "class two\nwords b\nrule\nA+ count 1\nB+ count 1\nand\nC- count 2\n"
    )
    joint = np.array([[1.5, 1.5, 0.5, 0.5], [1, 0, 1, 0]]) / 6
    ratio = joint / joint.sum(0) / joint.sum(1, keepdims=True)
    exact = (joint[joint > 0] * np.log2(ratio[joint > 0])).sum()
    assert sampled_information(grammar) == pytest.approx(exact, abs=0.02)
