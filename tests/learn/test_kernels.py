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
from ullgram.learn.parsers.valence.compounds import Compounds
from ullgram.learn.parsers.valence.kernels import LANES, Model, add_expected_counts, decode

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
    return list(filter(is_projective_tree, candidates))


def events(tags, heads):
    """Yields (side, head, its dependents on that side, nearest first)."""
    for head in range(len(tags)):
        dependents = [token for token in range(1, len(tags)) if heads[token] == head]
        yield 1, head, [token for token in dependents if token > head]
        if head:
            yield 0, head, [token for token in reversed(dependents) if token < head]


def posteriors(tags, model):
    weights = []
    for heads in trees(len(tags) - 1):
        weight = 1.0
        for side, head, dependents in events(tags, heads):
            weight *= float(model.stop[side, tags[head], int(bool(dependents))])
            for order, token in enumerate(dependents):
                weight *= float(model.attach[side, tags[head], tags[token], min(order, 1)])
                weight *= float(model.by_length[abs(token - head)])
        weights.append(weight)
    return zip(trees(len(tags) - 1), np.array(weights) / sum(weights), strict=True)


def random_case(seed, words, phrases):
    random = np.random.default_rng(seed)
    shapes = (2, TAGS, TAGS, 2), (2, TAGS, 2), words + 1
    model = Model(*(random.uniform(0.05, 1, shape).astype(np.float32) for shape in shapes))
    return random.integers(0, TAGS, (phrases, words + 1), np.uint16), model


@pytest.mark.parametrize(("words", "count"), [(1, 3), (2, LANES + 3), (3, 5), (4, 4), (5, 2)])
def test_expected_counts(words, count):
    phrases, model = random_case(words, words, count)
    links, childless = np.zeros(model.attach.shape), np.zeros((2, TAGS))
    for tags in phrases:
        for heads, probability in posteriors(tags, model):
            for side, head, dependents in events(tags, heads):
                childless[side, tags[head]] += probability * (not dependents)
                for order, token in enumerate(dependents):
                    links[side, tags[head], tags[token], min(order, 1)] += probability
    found = np.zeros(links.shape, np.float32), np.zeros(childless.shape, np.float32)
    add_expected_counts(phrases, model, *found)
    np.testing.assert_allclose(found[0], links, atol=1e-4)
    np.testing.assert_allclose(found[1], childless, atol=1e-4)


@pytest.mark.parametrize(("words", "count"), [(1, 1), (3, LANES + 3), (5, 4)])
def test_decoding_finds_the_tree_with_the_most_expected_links(words, count):
    phrases, model = random_case(words, words, count)
    tokens = np.arange(1, words + 1)
    for tags, found in zip(phrases, decode(phrases, model), strict=True):
        linked = np.zeros((words + 1, words + 1))
        for heads, probability in posteriors(tags, model):
            linked[tokens, heads[1:]] += probability
        totals = {heads: (linked + linked.T)[tokens, heads[1:]].sum() for heads in trees(words)}
        assert totals[tuple(found)] == pytest.approx(max(totals.values()))


@given(seeds, st.booleans())
def test_regrouping_compounds_leaves_projective_trees(seed, mirrored):
    random = np.random.default_rng(seed)
    heads = np.array(trees(5), np.int16)
    phrases = random.integers(0, TAGS, heads.shape, np.uint16)
    regrouped = Compounds(mirrored, *(random.random((3, TAGS)) < 0.6)).regroup(phrases, heads)
    assert set(map(tuple, regrouped.tolist())) <= set(trees(5))


def test_a_compound_is_headed_by_its_last_word():
    compounds = Compounds(False, *np.array([[0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 0]], bool))
    read_the_morning_paper = np.array([[0, 3, 1, 2, 2]], np.uint16)
    chained = np.array([[0, 0, 3, 1, 3]], np.int16)
    assert compounds.regroup(read_the_morning_paper, chained).tolist() == [[0, 0, 4, 4, 1]]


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
