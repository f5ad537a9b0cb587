"""Narrows a sparse model until it generates little that the text does not bear out.

Splitting and merging are after Petrov, Barrett, Thibaux and Klein's method for treebanks.
"""

import numpy as np

from ullgram.learn.builders.exact.fitting import TINY, Fit
from ullgram.learn.builders.exact.likelihood import Sample
from ullgram.learn.builders.exact.model import Floats, Model, Numbers

SPLIT_SPREAD = 1.0  # of the log weights of twins
SPLIT_STEPS = 80
SPLIT_GAIN = 10.0  # nats that twins must earn to stay apart
LEAST_USES = 0.05  # of a weight, in the whole text
SUSPECT = 1.1  # a weight's uses in the model over those in the text, when all weights count alike


def split(sample: Sample, model: Model, rng: np.random.Generator) -> Model:
    """Split every state and link type in two, train, and join the twins that earn too little."""
    sizes = model.extent.states, model.extent.types
    model = model.regrouped(*(np.repeat(np.eye(size), 2, axis=0) for size in sizes))
    noise = rng.lognormal(0, SPLIT_SPREAD, len(model.weights))
    fit = Fit(sample, Model(model.extent, model.weights * noise))
    fit.train(SPLIT_STEPS)
    uses = fit.uses()
    used = fit.model(uses).tables
    words, heads, slots, _ = model.extent.tables(np.where(fit.alive, fit.alive.cumsum() - 1, -1))
    types = _joined(fit, heads, used.heads.sum(axis=1), rng)
    by_state = np.vstack([words, slots.reshape(-1, model.extent.states)]).T
    states = _joined(fit, by_state, used.words.sum(axis=0), rng)
    return fit.model(fit.weights * (fit.uses() > LEAST_USES / 20)).regrouped(states, types)


def _joined(fit: Fit, places: Numbers, totals: Floats, rng: np.random.Generator) -> Floats:
    """Make twins alike where that costs little. `places` has a row of weights for each."""
    cost, apart = fit.likelihood.cost(fit.weights), np.ones(len(places), bool)
    for first in 2 * rng.permutation(len(places) // 2):
        twins, tried = slice(first, first + 2), fit.weights.copy()
        both = places[twins, places[first] >= 0]
        tried[both] = np.average(tried[both], axis=0, weights=totals[twins] + TINY)
        if (new := fit.likelihood.cost(tried)) < cost + SPLIT_GAIN:
            fit.weights, cost, apart[first + 1] = tried, new, False
    return np.eye(apart.sum())[apart.cumsum() - 1].T


def settle(sample: Sample, model: Model, sizes: Floats, may_lose: bool = False) -> Model:
    """Drop the weights that add more to the language than they explain of the text.

    A rule with a low weight costs almost no likelihood, and yet may double the language. So here
    all linkages count alike. `sizes` has the number of words in each class. With `may_lose`, a
    rule can go although a few sentences need it.
    """
    fit = Fit(sample, model)
    fit.sharpen(12)
    fit.train(6)
    uses = fit.uses()
    flat = fit.model((uses > LEAST_USES).astype(float))
    flat.tables.words[:] *= sizes[:, None]
    weights, likelihood = flat.weights[fit.alive], fit.likelihood
    cost = likelihood.cost(weights)
    parsed = np.count_nonzero(likelihood.totals)
    seen, expected = likelihood.uses(weights)
    ratios = (expected + 1) / (seen + 1)
    for place in np.argsort(-ratios, kind="stable")[: np.count_nonzero(ratios > SUSPECT)]:
        tried = weights.copy()
        tried[place] = 0
        new = likelihood.cost(tried)
        if new < cost and (may_lose or np.count_nonzero(likelihood.totals) == parsed):
            weights, cost = tried, new
    fit.weights *= weights > 0
    fit.weights *= fit.uses() > 0
    fit.train(10)
    return fit.model(fit.weights).trimmed()
