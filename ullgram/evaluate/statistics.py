"""Counts and their scores, confidence intervals, the paired test and clustering measures."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

CONFIDENCE = 0.95

Interval = tuple[float, float]


def share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def harmonic_mean(first: float, second: float) -> float:
    return share(2 * first * second, first + second)


class Counts(NamedTuple):
    """Links in both parses, in the test and in the reference. An empty share scores 0."""

    matched: float = 0
    produced: float = 0
    expected: float = 0

    @property
    def precision(self) -> float:
        return share(self.matched, self.produced)

    @property
    def recall(self) -> float:
        return share(self.matched, self.expected)

    @property
    def f1(self) -> float:
        return share(2 * self.matched, self.produced + self.expected)

    def as_json(self) -> dict[str, float]:
        return {"precision": self.precision, "recall": self.recall, "f1": self.f1} | self._asdict()


def pooled(counts: Sequence[Counts]) -> Counts:
    return Counts(*map(sum, zip(*counts, strict=True)))


class PairedTest(NamedTuple):
    sentences: int  # scored for both
    difference: float  # in F1, second minus first
    interval: Interval
    p_value: float


class ClassScores(NamedTuple):
    tokens: int  # with a class and a reference category
    classes: int
    categories: int
    many_to_one: float
    homogeneity: float
    completeness: float
    v_measure: float


def bootstrap_intervals(counts: Sequence[Counts], resamples: int, seed: int) -> dict[str, Interval]:
    """Percentile intervals for precision, recall and F1, from resampling sentences."""
    totals = _resampled_totals(counts, resamples, np.random.default_rng(seed))
    return {
        "precision": _interval(totals[:, 0] / np.maximum(totals[:, 1], 1)),
        "recall": _interval(totals[:, 0] / np.maximum(totals[:, 2], 1)),
        "f1": _interval(_f1(totals)),
    }


def paired_test(
    first: Sequence[Counts], second: Sequence[Counts], resamples: int, seed: int
) -> PairedTest:
    """Two-sided approximate randomisation: each sentence's two results swap at the toss of a coin.

    The interval is a paired bootstrap's.
    """
    if not first:
        return PairedTest(0, 0.0, (0.0, 0.0), 1.0)
    random = np.random.default_rng(seed)
    both = [(*a, *b) for a, b in zip(first, second, strict=True)]
    totals = _resampled_totals(both, resamples, random)
    interval = _interval(_f1(totals[:, 3:]) - _f1(totals[:, :3]))
    gaps, repeats = _distinct_rows(np.subtract(second, first).tolist())
    moved = random.binomial(repeats, 0.5, (resamples, len(repeats))) @ gaps
    first_total, second_total = pooled(first), pooled(second)
    by_chance = _f1(np.subtract(second_total, moved)) - _f1(np.add(first_total, moved))
    difference = second_total.f1 - first_total.f1
    as_large = int(np.sum(np.abs(by_chance) >= abs(difference) - 1e-12))
    return PairedTest(len(first), difference, interval, (as_large + 1) / (resamples + 1))


def class_scores(tokens: Mapping[tuple[str, str], int]) -> ClassScores:
    """From the number of tokens for each pair of word class and reference category."""
    classes, categories, commonest = Counter[str](), Counter[str](), Counter[str]()
    for (word_class, category), count in tokens.items():
        classes[word_class] += count
        categories[category] += count
        commonest[word_class] = max(commonest[word_class], count)
    of_classes, of_categories = (
        _entropy(list(classes.values())),
        _entropy(list(categories.values())),
    )
    information = max(0.0, of_classes + of_categories - _entropy(list(tokens.values())))
    homogeneity = information / of_categories if of_categories else 1.0
    completeness = information / of_classes if of_classes else 1.0
    return ClassScores(
        classes.total(),
        len(classes),
        len(categories),
        share(commonest.total(), classes.total()),
        homogeneity,
        completeness,
        harmonic_mean(homogeneity, completeness),
    )


def _resampled_totals(
    rows: Sequence[Sequence[float]], resamples: int, random: np.random.Generator
) -> NDArray[np.float64]:
    """Few rows are distinct, so one multinomial draw stands for a whole resample."""
    distinct, repeats = _distinct_rows(rows)
    return random.multinomial(len(rows), repeats / len(rows), resamples) @ distinct


def _distinct_rows(
    rows: Sequence[Sequence[float]],
) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    distinct, repeats = zip(*sorted(Counter(map(tuple, rows)).items()), strict=True)
    return np.array(distinct, np.float64), np.array(repeats, np.int64)


def _f1(totals: NDArray[np.float64]) -> NDArray[np.float64]:
    return 2 * totals[:, 0] / np.maximum(totals[:, 1] + totals[:, 2], 1)


def _interval(values: NDArray[np.float64]) -> Interval:
    low, high = np.quantile(values, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2])
    return float(low), float(high)


def _entropy(counts: list[int]) -> float:
    total = sum(counts)
    return -sum(count / total * log(count / total) for count in counts)
