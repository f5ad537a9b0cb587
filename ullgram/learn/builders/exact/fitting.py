"""Fits a model to sentences: a dense sketch on small batches, then the weights that are left."""

from functools import partial

import numpy as np

from ullgram.learn.builders.exact.chart import Chart
from ullgram.learn.builders.exact.forest import Forest
from ullgram.learn.builders.exact.likelihood import Likelihood, Sample
from ullgram.learn.builders.exact.model import Extent, Floats, Model, normalised

BATCH = 250  # sentences
SKETCH_RATES = [0.7] * 100 + [0.3] * 30
PATIENT_RATES = [0.7] * 400 + [0.3] * 60
SKETCH_LENGTHS = 8  # the shortest that the corpus has
SKETCH_FLOOR = 1e-6  # under every weight, so that it can return
LEAST_SKETCHED_USES = 0.5  # of a weight, in the whole text
SHARD = 1000  # sentences
TINY = 1e-30
LEAST_RATIO, MOST_RATIO = 0.01, 3.0  # by which one step changes a weight
SHARPENED_RATE = 0.7


def sketch(sample: Sample, extent: Extent, rng: np.random.Generator, is_even: bool) -> Model:
    """From a random start. Weights that the text barely uses are 0 in the result.

    Uneven text takes more batches, since few of them show its rarer constructions.
    """
    lengths, choices = np.unique(sample.lengths), extent.choices()
    weights = normalised(Model.random(extent, rng).weights, choices)

    def uses(batch: Sample) -> tuple[Floats, Floats]:
        likelihood = Likelihood(batch, lengths, extent.classes, partial(Chart, extent=extent))
        likelihood.cost(weights)
        return likelihood.uses(weights)

    short = sample.part(np.flatnonzero(sample.lengths <= lengths[:SKETCH_LENGTHS][-1]))
    shares = short.counts / short.counts.sum()
    chances = np.minimum(1, BATCH * shares)
    short = short._replace(counts=shares / chances)
    for rate in SKETCH_RATES if is_even else PATIENT_RATES:
        seen, expected = uses(short.part(np.flatnonzero(rng.random(len(chances)) < chances)))
        weights *= np.minimum(1 - rate + rate * (seen + TINY) / (expected + TINY), MOST_RATIO)
        weights = np.maximum(normalised(weights, choices), SKETCH_FLOOR)
    shards = (
        sample.part(slice(start, start + SHARD)) for start in range(0, len(sample.rows), SHARD)
    )
    seen = sum((uses(shard)[0] for shard in shards), np.zeros(extent.size))
    # A few sentences are explained in many ways at once, each with a small share.
    least = LEAST_SKETCHED_USES * min(1, sample.counts.sum() / BATCH)
    return Model(extent, weights * (seen >= least)).trimmed()


class Fit:
    """`weights` are those of a sparse model that were not 0; `uses` are theirs in the text."""

    def __init__(self, sample: Sample, model: Model) -> None:
        self.extent, self.alive = model.extent, model.weights > 0
        lengths, weigher = np.unique(sample.lengths), partial(Forest, model=model)
        self.likelihood = Likelihood(sample, lengths, self.extent.classes, weigher)
        self.choices = self.extent.choices()[self.alive]
        self.weights = normalised(model.weights[self.alive], self.choices)

    def model(self, values: Floats) -> Model:
        weights = np.zeros(len(self.alive))
        weights[self.alive] = values
        return Model(self.extent, weights)

    def uses(self) -> Floats:
        self.likelihood.cost(self.weights)
        return self.likelihood.uses(self.weights)[0]

    def train(self, steps: int) -> None:
        """Steps grow while they pay, as in Salakhutdinov and Roweis's overrelaxed EM."""
        cost, rate = self.likelihood.cost(self.weights), 1.0
        ratios = self._ratios(*self.likelihood.uses(self.weights))
        for _ in range(steps):
            tried = self._moved(ratios**rate)
            if (new := self.likelihood.cost(tried)) < cost:
                self.weights, cost, rate = tried, new, min(rate * 1.2, 3)
                ratios = self._ratios(*self.likelihood.uses(tried))
            else:
                rate /= 2

    def sharpen(self, steps: int) -> None:
        """Count linkages by their squared weights, so that one analysis of a phrase wins."""
        for _ in range(steps):
            self.likelihood.cost(self.weights**2)
            seen = self.likelihood.uses(self.weights**2)[0]
            self.likelihood.cost(self.weights)
            expected = self.likelihood.uses(self.weights)[1]
            self.weights = self._moved(self._ratios(seen, expected) ** SHARPENED_RATE)

    def _ratios(self, seen: Floats, expected: Floats) -> Floats:
        """Above 1 just where the likelihood rises with a weight's share of its alternatives."""
        excess = self.weights * np.bincount(self.choices, seen - expected)[self.choices]
        above, below = seen + np.maximum(-excess, 0), expected + np.maximum(excess, 0)
        return np.clip((above + TINY) / (below + TINY), LEAST_RATIO, MOST_RATIO)

    def _moved(self, ratios: Floats) -> Floats:
        return np.maximum(
            normalised(self.weights * ratios, self.choices), TINY * (self.weights > 0)
        )
