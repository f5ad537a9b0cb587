"""How likely sentences are, given their lengths.

A corpus may hold any mix of lengths, so a sentence's probability is its weight over that of all
strings as long. The gradient is then each weight's uses in the text less its uses in the model.
"""

from collections.abc import Callable
from typing import NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from ullgram.learn.builders.exact.model import Floats, Numbers
from ullgram.learn.builders.exact.strings import Strings, strings_of

TINY = 1e-300
LEAST_SHARE = 1e-30  # the probability charged for a sentence without a linkage


class Sample(NamedTuple):
    """Distinct sentences of word classes."""

    rows: NDArray[np.int32]
    lengths: Numbers
    counts: Floats

    def part(self, chosen: Numbers | slice) -> Self:
        return type(self)(*(column[chosen] for column in self))  # type: ignore[arg-type]


class Weigher(Protocol):
    def totals(self, weights: Floats) -> Floats: ...

    def gradient(self, seeds: Floats) -> Floats: ...


class Likelihood:
    """A length that the corpus lacks is pooled with the next that it has, which empties it."""

    def __init__(
        self, sample: Sample, lengths: Numbers, wildcard: int, weigher: Callable[[Strings], Weigher]
    ) -> None:
        every = np.arange(1, lengths[-1] + 1)
        self.text = weigher(strings_of(sample.rows, sample.lengths))
        self.anything = weigher(strings_of(np.full((len(every),) * 2, wildcard, np.int32), every))
        self.pools, self.length_pools = (
            np.searchsorted(lengths, n) for n in (sample.lengths, every)
        )
        self.counts = sample.counts

    def cost(self, weights: Floats) -> float:
        """In nats. Sentences without a linkage cost a fixed amount."""
        self.totals = self.text.totals(weights)
        self.wholes = np.bincount(self.length_pools, self.anything.totals(weights)) + TINY
        shares = self.totals / self.wholes[self.pools]
        return -float((self.counts * np.log(shares + LEAST_SHARE)).sum())

    def uses(self, weights: Floats) -> tuple[Floats, Floats]:
        """In the text and in the model, for the weights whose cost was taken last."""
        counts = self.counts * (self.totals > 0)
        seen = self.text.gradient(counts / (self.totals + TINY))
        by_pool = np.bincount(self.pools, counts, len(self.wholes)) / self.wholes
        return seen * weights, self.anything.gradient(by_pool[self.length_pools]) * weights
