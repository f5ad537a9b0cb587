"""The exact learner's kernels against plain recursion and finite differences."""

from functools import cache, partial
from itertools import product

import numpy as np
import pytest

from ullgram.learn.builders.exact.chart import WORD_SCALE, Chart
from ullgram.learn.builders.exact.forest import Forest
from ullgram.learn.builders.exact.likelihood import Likelihood, Sample
from ullgram.learn.builders.exact.model import SLOTS, Extent, Model
from ullgram.learn.builders.exact.strings import strings_of
from ullgram.learn.classes.homogeneity import differences

EXTENT = Extent(classes=2, states=3, types=2)
SENTENCES = [(0,), (1, 0), (0, 1, 0), (1, 1, 0, 1), (0, 1, 0, 0, 1)]


def sample_of(sentences):
    rows = np.array([[*words] + [-1] * (5 - len(words)) for words in sentences], np.int32)
    return Sample(rows, np.array(list(map(len, sentences))), np.ones(len(sentences)))


def model_of(seed, share):
    rng = np.random.default_rng(seed)
    return Model(EXTENT, rng.uniform(0.2, 1, EXTENT.size) * (rng.random(EXTENT.size) < share))


def brute_total(model, sentence):
    words, heads, slots, roots = model.tables
    slots = slots.reshape(len(slots), SLOTS, -1)

    def filled(span, slot, state):
        return slots[:-1, slot, state] @ linked(span) if span else slots[-1, slot, state]

    def half(span, slot, state):
        cuts = range(len(span) + 1)
        return sum(filled(span[:n], slot, state) * filled(span[n:], slot + 1, state) for n in cuts)

    @cache
    def linked(span):
        return sum(
            heads[:, state]
            * words[word, state]
            * half(span[:n], 0, state)
            * half(span[n + 1 :], 2, state)
            for (n, word), state in product(enumerate(span), range(EXTENT.states))
        )

    return roots @ linked(sentence)


@pytest.mark.parametrize(("seed", "share"), [(0, 1), (1, 0.8), (3, 0.8)])
def test_totals_and_gradients(seed, share):
    model, sample = model_of(seed, share), sample_of(SENTENCES)
    strings, alive = strings_of(sample.rows, sample.lengths), model.weights > 0
    chart, forest = Chart(strings, EXTENT), Forest(strings, model)
    expected, scale = [brute_total(model, words) for words in SENTENCES], WORD_SCALE**sample.lengths
    assert expected[-1] > 0
    assert forest.totals(model.weights[alive]) == pytest.approx(expected)
    assert chart.totals(model.weights) / scale == pytest.approx(expected, rel=1e-4)

    def total(weights):
        return sum(brute_total(Model(EXTENT, weights), words) for words in SENTENCES)

    steps = 1e-6 * np.eye(EXTENT.size)[alive]
    slopes = [(total(model.weights + step) - sum(expected)) / 1e-6 for step in steps]
    assert forest.gradient(sample.counts) == pytest.approx(slopes, rel=1e-3, abs=1e-6)
    assert chart.gradient(1 / scale)[alive] == pytest.approx(slopes, rel=1e-3, abs=1e-6)


def test_the_strings_of_one_length_share_a_probability_of_one():
    model, sample = model_of(0, 1), sample_of(list(product(range(2), repeat=4)))
    likelihood = Likelihood(sample, np.arange(1, 5), EXTENT.classes, partial(Forest, model=model))
    likelihood.cost(model.weights)
    assert likelihood.totals.sum() == pytest.approx(likelihood.wholes[3])


def test_homogeneity_tells_chance_from_a_real_difference():
    rng = np.random.default_rng(0)
    shares = rng.dirichlet(np.full(30, 0.3))
    [table, *alike] = rng.multinomial(300, shares, (200, 1)).astype(float)
    unlike = rng.multinomial(300, np.roll(shares, 1), (200, 1)).astype(float)
    assert differences(table, np.array(alike))[0].max() < 4.5 < differences(table, unlike)[0].min()
