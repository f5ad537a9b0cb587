"""Figures that are either exact or come from a weighted sample, with 95% intervals."""

from math import exp, hypot, log, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

QUANTILE = 1.96


class Estimate(NamedTuple):
    value: float
    interval: tuple[float, float] | None = None  # None if the value is exact


def exact_share(part: int, whole: int) -> Estimate | None:
    return Estimate(part / whole) if whole else None


def sampled_share(weights: NDArray[np.float64], hits: NDArray[np.bool_]) -> Estimate | None:
    """Wilson's interval, at the size of the unweighted sample that would be as precise."""
    if not weights.any():
        return None
    weights = weights / weights.sum()
    share, spread = min(1.0, float(weights @ hits)), QUANTILE**2 * float(weights @ weights)
    middle = (share + spread / 2) / (1 + spread)
    margin = sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return Estimate(share, (max(0.0, middle - margin), min(1.0, middle + margin)))


def sampled_size(weights: NDArray[np.float64], kept: NDArray[np.bool_]) -> Estimate:
    """The mean weight, where a sentence that is not kept weighs nothing."""
    mean = float((weights * kept).mean())
    if not mean:
        return Estimate(0.0, (0.0, 3 * float(weights.mean()) / len(weights)))
    margin = QUANTILE * float((weights * kept / mean).std()) / sqrt(len(weights))
    return Estimate(mean, (mean * exp(-margin), mean * exp(margin)))


def quotient(above: Estimate, below: Estimate) -> Estimate | None:
    if not below.value:
        return None
    value = above.value / below.value
    if not (above.interval or below.interval):
        return Estimate(value)
    if not value:
        return Estimate(value, (0.0, (above.interval or (0, 0))[1] / below.value))
    margin = hypot(
        *(log(each.interval[1] / each.value) for each in (above, below) if each.interval)
    )
    return Estimate(value, (value * exp(-margin), value * exp(margin)))
