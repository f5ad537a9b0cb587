"""Each dynamic program against a list of all the structures that it sums or searches."""

from functools import cache
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.special import xlogy

from ullgram.learn.classes.affixes import Affixes
from ullgram.learn.classes.context_kernel import forward_backward
from ullgram.learn.classes.exchange import cluster_bigrams
from ullgram.learn.parsers.valence.posteriors import (
    LANES,
    REVERSED_WORTH,
    Choices,
    Model,
    posteriors,
    safest_trees,
)

TAGS = 4
seeds = st.integers(0, 2**32)


def is_projective_tree(heads):
    def ancestors(token):
        for _ in heads:
            yield (token := heads[token])

    return all(
        0 in ancestors(token) and all(head in ancestors(inside) for inside in range(low + 1, high))
        for token, head in list(enumerate(heads))[1:]
        for low, high in [sorted((token, head))]
    )


@cache
def trees(words):
    candidates = ((0, *heads) for heads in product(range(words + 1), repeat=words))
    return [heads for heads in candidates if heads[1:].count(0) == 1 and is_projective_tree(heads)]


def events(tags, heads):
    """Yields (side, head, its dependents on that side, nearest first)."""
    for head in range(len(tags)):
        dependents = [token for token in range(1, len(tags)) if heads[token] == head]
        yield 1, head, [token for token in dependents if token > head]
        if head:
            yield 0, head, [token for token in reversed(dependents) if token < head]


def weighed_trees(tags, links, childless, model):
    weights = []
    for heads in trees(len(tags) - 1):
        weight = 1.0
        for side, head, dependents in events(tags, heads):
            weight *= float(model.stop[side, tags[head], int(bool(dependents))])
            weight *= 1.0 if dependents else float(childless[head, side])
            for order, token in enumerate(dependents):
                weight *= float(model.attach[side, tags[head], tags[token], min(order, 1)])
                weight *= float(links[head, token])
        weights.append(weight)
    return zip(trees(len(tags) - 1), np.array(weights) / sum(weights), strict=True)


@pytest.mark.parametrize(("words", "runs"), [(1, 3), (2, LANES + 3), (3, 5), (4, 4), (5, 2)])
def test_posteriors_and_expected_counts(words, runs):
    random, size = np.random.default_rng(words), words + 1
    shapes = (2, TAGS, TAGS, 2), (2, TAGS, 2), (runs, size, size), (runs, size, 2)
    tables = [random.uniform(0.05, 1, shape).astype(np.float32) for shape in shapes]
    model, guide = Model(*tables[:2]), Choices(*tables[2:])
    all_tags = random.integers(0, TAGS, (runs, size), np.uint16)
    attach, stop, links, childless = map(np.zeros, shapes)
    for run, tags in enumerate(all_tags):
        for heads, chance in weighed_trees(tags, guide.links[run], guide.childless[run], model):
            for side, head, dependents in events(tags, heads):
                stop[side, tags[head], int(bool(dependents))] += chance
                childless[run, head, side] += chance * (not dependents)
                for order, token in enumerate(dependents):
                    attach[side, tags[head], tags[token], min(order, 1)] += chance
                    links[run, head, token] += chance
    counts = Model.filled(TAGS, 0)
    found = posteriors(all_tags, guide, model, counts)
    for table, expected in zip((*counts, *found), (attach, stop, links, childless), strict=True):
        np.testing.assert_allclose(table, expected, atol=1e-4)


@pytest.mark.parametrize(("words", "runs"), [(1, 1), (3, LANES + 3), (5, 4)])
def test_decoding_finds_the_tree_with_the_most_expected_links(words, runs):
    chances = np.random.default_rng(words).random((runs, words + 1, words + 1), np.float32)
    tokens = np.arange(1, words + 1)
    for links, found in zip(chances, safest_trees(chances), strict=True):
        worth = links + REVERSED_WORTH * links.T
        totals = {heads: worth[heads[1:], tokens].sum() for heads in trees(words)}
        assert totals[0, *found] == pytest.approx(max(totals.values()))


@given(seeds)
def test_forward_backward(seed):
    random = np.random.default_rng(seed)
    senses = np.array([random.permutation(TAGS)[:3] for _ in range(5)], np.int32)
    emissions = random.uniform(0.1, 1, senses.shape) * (np.arange(3) <= np.arange(5)[:, None])
    moves = random.uniform(0.1, 1, (TAGS + 1, TAGS + 1))
    words, starts = random.integers(0, 5, 8, np.int32), np.array([0, 1, 5, 8])
    by_token, move_counts = np.zeros((len(words), 3)), np.zeros_like(moves)
    for start, end in pairwise(starts):
        paths = np.array(list(product(range(3), repeat=end - start)))
        tags = np.pad(senses[words[start:end], paths], ((0, 0), (1, 1)), constant_values=TAGS)
        weights = emissions[words[start:end], paths].prod(1)
        weights *= moves[tags[:, :-1], tags[:, 1:]].prod(1)
        weights = weights[:, None] / weights.sum()
        np.add.at(by_token, (np.arange(start, end), paths), weights)
        np.add.at(move_counts, (tags[:, :-1], tags[:, 1:]), weights)
    sense_counts = np.zeros_like(emissions)
    np.add.at(sense_counts, words, by_token)
    found = forward_backward(words, starts, senses, emissions, moves)
    assert found[0].tolist() == senses[words, by_token.argmax(1)].tolist()
    np.testing.assert_allclose(found[1], sense_counts, atol=1e-9)
    np.testing.assert_allclose(found[2], move_counts, atol=1e-9)


@given(seeds)
def test_exchange_ends_where_no_single_move_helps(seed):
    size, count = 12, 4
    stream = np.random.default_rng(seed).integers(0, size + 1, 200)
    stream[: size + 1] = range(size + 1)
    bigrams = np.zeros((size + 1, size + 1))
    np.add.at(bigrams, (stream, np.roll(stream, -1)), 1)

    def likelihood(classes):
        members = np.eye(count + 1)[np.append(classes, count)]
        pairs = members.T @ bigrams @ members
        return xlogy(pairs, pairs).sum() - 2 * xlogy(pairs.sum(0), pairs.sum(0)).sum()

    unspelled = Affixes(np.zeros((size, 1), np.int32), np.zeros(size))
    classes = cluster_bigrams(csr_array(bigrams), count, passes=100, seed=seed, affixes=unspelled)
    for word, target in product(range(size), range(count)):
        moved = np.where(np.arange(size) == word, target, classes)
        assert likelihood(moved) <= likelihood(classes) + 1e-5
