"""The parsers that learn from raw text, and the classes that they build on."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from scipy.special import expit

from ullgram import UllgramError, using_workers
from ullgram.corpus.arrays import Corpus
from ullgram.corpus.formats import read_parses
from ullgram.corpus.parse_arrays import parses_of
from ullgram.corpus.sentence import HEAD_LEFT
from ullgram.corpus.tokeniser import is_punctuation
from ullgram.learn.classes.context import context_tags
from ullgram.learn.classes.exchange import ExchangeSettings, exchange_classes
from ullgram.learn.contract import check_stage
from ullgram.learn.parsers.prior import PriorSettings, prior_parses
from ullgram.learn.parsers.prior.network import SHIPPED, Prior
from ullgram.learn.parsers.prior.pairs import pair_traits
from ullgram.learn.parsers.prior.traits import class_views, measure_traits
from ullgram.learn.parsers.valence import valence_parses
from ullgram.learn.parsers.valence.em import Training
from ullgram.learn.parsers.valence.linking import parse_with_guide
from ullgram.learn.parsers.valence.posteriors import Choices
from ullgram.learn.parsers.valence.words import LONGEST_RUN, Words
from ullgram.parallel import serial_blas

ODD_SENTENCES = [
    ["."],
    ['"', "(", ")", "!"],
    ["alone"],
    ['"', "the", "dog", "(", "a", "cat", ",", ")", ",", "(", "old", ")", "ran", ".", '"'],
    [")", "the", "dog", "(", ")", "ran", ",", "-"],
    ["the", "dog", ",", "saw"] * LONGEST_RUN,
]


@serial_blas()
def parsed(corpus, **options):
    tags = context_tags(corpus, exchange_classes(corpus))
    return prior_parses(corpus, tags, PriorSettings(**options))


def trees_of(parses):
    """For each sentence, the head of each token."""
    heads = np.where(parses.heads == HEAD_LEFT, parses.left, parses.right)
    dependents = parses.left + parses.right - heads
    for sentence in range(len(parses.corpus)):
        links = slice(*parses.link_starts[sentence : sentence + 2])
        yield dict(zip(dependents[links].tolist(), heads[links].tolist(), strict=True))


def assert_whole_trees(parses):
    corpus = parses.corpus
    for number, heads in enumerate(trees_of(parses)):
        marks = corpus.marks[corpus.tokens[slice(*corpus.starts[number : number + 2])]]
        marks = set((np.flatnonzero(marks) + 1).tolist())
        assert sorted(heads) == list(range(1, corpus.lengths[number] + 1))
        assert marks.isdisjoint(heads.values())
        roots = [token for token, head in heads.items() if not head and token not in marks]
        assert len(roots) == (len(marks) < len(heads))
        spans = [sorted(link) for link in heads.items()]
        assert not any(a < c < b < d for a, b in spans for c, d in spans)
        for token in heads:
            for _ in heads:
                token = heads.get(token, 0)
            assert token == 0


@pytest.fixture(scope="module")
def awkward(english):
    return Corpus.from_sentences([*map(english.sentence, range(len(english))), *ODD_SENTENCES])


@pytest.mark.parametrize("heads", ["function", "content"])
def test_each_sentence_is_one_projective_tree_with_marks_as_leaves(awkward, heads):
    assert_whole_trees(parsed(awkward, heads=heads))


@pytest.mark.parametrize("sentence", ODD_SENTENCES)
def test_a_corpus_of_one_odd_sentence(sentence):
    assert_whole_trees(parsed(Corpus.from_sentences([sentence])))


def test_a_large_corpus_is_sampled_evenly(english):
    parses = parsed(english, tokens=len(english.tokens) // 4)
    linked = np.flatnonzero(np.diff(parses.link_starts))
    assert set(np.diff(linked)) <= {4, 5} and linked[-1] > len(english) - 6
    assert_whole_trees(parses.select(linked))


def test_the_number_of_workers_changes_nothing(english):
    with using_workers(1):
        alone = list(trees_of(parsed(english)))
    with using_workers(3):
        assert list(trees_of(parsed(english))) == alone


@pytest.mark.parametrize("name", ["prior", "valence"])
def test_the_stage_keeps_the_contract(name):
    check_stage(name)


def test_learning_from_nothing_gives_whole_trees(awkward):
    assert_whole_trees(valence_parses(awkward, context_tags(awkward, exchange_classes(awkward))))


@pytest.mark.parametrize(
    ("heads", "file", "step", "margin"),
    [
        ("function", "train-surface", 1, 0.08),
        ("content", "train", 1, 0.2),
        ("function", "train-surface", -1, 0.04),  # backwards, which no language is like
    ],
)
def test_an_unseen_language_beats_adjacent_words(outside_data, heads, file, step, margin):
    given = parses_of(read_parses(outside_data / "languages" / "cs" / f"{file}.conllu"))
    sentences = [given.corpus.sentence(number) for number in range(len(given.corpus))]
    found = parsed(Corpus.from_sentences(words[::step] for words in sentences), heads=heads)
    right = adjacent = total = 0
    for words, ours, theirs in zip(sentences, trees_of(found), trees_of(given), strict=True):
        kept = [place for place, word in enumerate(words, 1) if not is_punctuation(word)]
        places = [0, *range(1, len(words) + 1)[::step]]
        wanted = {frozenset(link) for link in theirs.items() if set(link) <= set(kept)}
        right += sum({places[word], places[head]} in wanted for word, head in ours.items())
        adjacent += sum(set(pair) in wanted for pair in pairwise(kept))
        total += len(wanted)
    assert right / total > adjacent / total + margin


def test_the_network_computes_its_definition(english):
    words, network = Words.of(english), Prior.load().networks[0]
    traits = measure_traits(english, words, class_views(english, 0))
    runs = next(batch for batch in words.batches() if batch.shape[1] == 5)[:2]
    pairs = pair_traits(runs, traits.pairing)
    found = network.scores(network.states(traits.of(runs.T)), pairs, 0)

    def through(layer, values):
        return values @ layer.weights.astype(float) + layer.bias

    def read(way, inputs):
        state = cell = np.zeros(len(way.loop))
        for values in inputs:
            *gates, content = np.split(through(way.entry, values) + state @ way.loop, 4)
            entering, keeping, leaving = expit(2 * np.array(gates))
            cell = keeping * cell + entering * np.tanh(content)
            yield (state := leaving * np.tanh(cell))

    states = traits.of(runs[1])
    for layer in network.dense:
        states = through(layer, states).clip(0)
    for forward, backward in zip(network.forwards, network.backwards, strict=True):
        both = list(read(forward, states)), list(read(backward, states[::-1]))[::-1]
        states = states + np.hstack(both)
    as_left, as_right = np.split(through(network.ends, states), 2, axis=1)
    left, right = np.triu_indices(5, 1)
    scores = (pairs[1] @ network.pair + as_left[left] + as_right[right]).clip(0) @ network.link[0].T
    np.testing.assert_allclose(found.links[1, left + 1, right + 1], scores[:, 0], atol=1e-3)
    np.testing.assert_allclose(found.links[1, right + 1, left + 1], scores[:, 1], atol=1e-3)
    of_words = np.column_stack([found.childless[1, 1:], found.links[1, 0, 1:]])
    np.testing.assert_allclose(of_words, through(network.word, states)[:, :3], atol=1e-3)


def test_the_shipped_prior_credits_free_treebanks_and_no_english_one():
    credits, page = Prior.load().credits, SHIPPED.with_name("CREDITS.md").read_text()
    assert len(credits) == page.count("| CC BY") > 20
    assert not [line for line in credits if "-NC" in line or line.startswith("UD_English")]


def test_another_prior_is_used(english, tmp_path):
    prior = Prior.load()
    network = replace(prior.networks[0], link=-prior.networks[0].link)
    Prior([network], []).save(tmp_path / "contrary.npz")
    contrary = parsed(english, path=tmp_path / "contrary.npz")
    assert np.mean(contrary.left == parsed(english).left) < 0.7


def test_a_file_that_is_no_prior(english, tmp_path):
    (tmp_path / "text.npz").write_text("words")
    np.savez(tmp_path / "arrays.npz", np.ones(3))
    Prior([], []).save(tmp_path / "empty.npz")
    network = Prior.load().networks[0]
    Prior([replace(network, pair=network.pair[:, :5])], []).save(tmp_path / "misshapen.npz")
    for name in ("text", "arrays", "empty", "misshapen", "missing"):
        with pytest.raises(UllgramError, match=f"{name}.npz"):
            parsed(english, path=tmp_path / f"{name}.npz")


def test_endings_gather_words_whose_neighbours_say_little():
    """Two cases of 60 nouns, of which one is only somewhat likelier to follow the verb."""
    random = np.random.default_rng(0)
    stems = ["".join(random.choice(list("kptlmaeiou"), 5)) for _ in range(60)]
    sentences = []
    for _ in range(600):
        first, second = ("ssa", "lle") if random.random() < 0.75 else ("lle", "ssa")
        sentences.append([random.choice(stems) + first, "on", random.choice(stems) + second])
    corpus = Corpus.from_sentences(sentences)

    def together(**options):
        classes = exchange_classes(corpus, ExchangeSettings(3, **options))
        of_case = ([word.endswith(case) for word in corpus.words] for case in ("ssa", "lle"))
        return sum(np.bincount(classes[members]).max() for members in of_case) / 120

    assert together() > 0.97 > together(spelling=0)


def test_where_marks_hang():
    words = "( so ) , if so , dogs ( old ) , bark , loudly ! )".split()  # noqa: SIM905
    links = {2: 13, 5: 13, 6: 5, 8: 13, 10: 8, 13: 0, 15: 13}
    numbers = {position: number for number, position in enumerate([0, *links])}

    def guide(sample, words, runs):
        weights = np.full((1, len(numbers), len(numbers)), 1e-3, np.float32)
        for word, head in links.items():
            weights[0, numbers[head], numbers[word]] = 1
        return [Choices(weights, np.ones((1, len(numbers), 2), np.float32))]

    corpus = Corpus.from_sentences([words])
    tags = corpus.tokens.astype(np.uint16)
    [found] = trees_of(parse_with_guide(corpus, tags, guide, Training(0, 0, 1), 100))
    assert found == links | {1: 2, 3: 2, 4: 2, 7: 5, 9: 10, 11: 8, 12: 8, 14: 15, 16: 0, 17: 0}
