"""Pair counts and provisional parsers, against enumeration of every graph."""

from collections import Counter
from functools import cache
from itertools import combinations

import numpy as np
import pytest

from ullgram.corpus import arrays
from ullgram.corpus.arrays import Corpus
from ullgram.corpus.parse_arrays import parses_of, sentences_of
from ullgram.corpus.sentence import HEAD_RIGHT, Link, Sentence
from ullgram.errors import InputError, UllgramError
from ullgram.learn import Run, Settings, Source
from ullgram.learn.engine.checkpoints import fingerprint
from ullgram.learn.parsers.baselines import RandomSettings, random_parses
from ullgram.learn.published.pairs import (
    AnySettings,
    WindowSettings,
    any_pairs,
    pair_information,
    window_pairs,
)
from ullgram.learn.published.planar import expected_links, graph_counts
from ullgram.learn.published.spanning import SpanningSettings, parse_by_weights
from ullgram.parallel import using_workers


def cross(one, other):
    (a, b), (c, d) = sorted((one, other))
    return a < c < b < d


def reached(links):
    points = {0}
    for _ in links:
        points |= {point for link in links if points & set(link) for point in link}
    return points


@cache
def planar_graphs(size, cycles):
    edges = list(combinations(range(size), 2))
    return [
        links
        for count in range(size - 1, 2 * size - 2 if cycles else size)
        for links in combinations(edges, count)
        if not any(cross(*pair) for pair in combinations(links, 2)) and len(reached(links)) == size
    ]


def links_of(parses):
    return [{link[:2] for link in sentence.links} for sentence in sentences_of(parses)]


def parsed(weights, **options):
    corpus = Corpus.from_sentences([["w"] * (len(weights) - 1)])
    return links_of(parse_by_weights(corpus, [weights], SpanningSettings(**options)))[0]


def parses_with(corpus, **changes):
    changes = {key.replace("__", "."): value for key, value in changes.items()}
    return Run(Source(corpus), Settings(changes=changes)).get("parses")


def test_wall_and_four_words_have_156_linkages_and_55_trees():
    assert (graph_counts(True)[0][5], graph_counts(False)[0][5]) == (156, 55)
    assert np.isfinite(expected_links(24, True)).all()


@pytest.mark.parametrize("cycles", [True, False])
@pytest.mark.parametrize("length", [1, 2, 3, 4, 5])
def test_any_counts_are_the_expectation_over_all_linkages(length, cycles):
    graphs = planar_graphs(length + 1, cycles)
    expected = np.zeros((length + 1, length + 1))
    for link in (link for graph in graphs for link in graph):
        expected[link[0] - 1, link[1] - 1] += min(24, len(graphs)) / len(graphs)  # the wall is last
    counts = any_pairs(Corpus.from_sentences(["abcde"[:length]]), AnySettings(cycles=cycles))
    assert counts.toarray() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("weight", "weights"), [("one", (1, 1, 1)), ("inverse", (3, 1.5, 1)), ("linear", (3, 2, 1))]
)
def test_window_counts(corpus, weight, weights, monkeypatch):
    monkeypatch.setattr(arrays, "SHARD_TOKENS", 100)
    expected = np.zeros((len(corpus.words) + 1,) * 2)
    for number in range(len(corpus)):
        points = [-1, *map(corpus.words.index, corpus.sentence(number))]
        for distance, amount in enumerate(weights, 1):
            for pair in zip(points, points[distance:], strict=False):
                expected[pair] += amount
    assert window_pairs(corpus, WindowSettings(3, weight)).toarray() == pytest.approx(expected)


def test_pair_information_keeps_zero_and_forbids_the_rare():
    counts = window_pairs(Corpus.from_sentences(["ab", "ab", "b"]), WindowSettings(1))
    assert counts.toarray().tolist() == [[0, 0, 0], [2, 0, 0], [1, 2, 0]]  # b, a, wall
    assert pair_information(counts).data == pytest.approx(np.log2([5 / 3, 5 / 9, 5 / 3]))
    assert pair_information(counts, above=1).data[1] == -np.inf


@pytest.mark.parametrize("seed", range(30))
def test_spanning_parsers_against_brute_force(seed):
    random = np.random.default_rng(seed)
    size, reach = random.integers(2, 7), int(random.integers(1, 7))
    weights = random.normal(size=(size, size)).astype(np.float32)
    allowed = [edge for edge in combinations(range(size), 2) if edge[1] - edge[0] <= reach]
    trees = [tree for tree in planar_graphs(size, False) if set(tree) <= set(allowed)]
    best = max(trees, key=lambda tree: sum(weights[link] for link in tree))
    assert parsed(weights, algorithm="exact", reach=reach) == set(best)

    ranked = sorted(allowed, key=lambda edge: -weights[edge])
    links = {ranked[0]}
    for _ in range(size):
        inside = {point for link in links for point in link}
        free = [edge for edge in ranked if not any(cross(edge, link) for link in links)]
        links.update([edge for edge in free if len(inside & set(edge)) == 1][:1])
    assert parsed(weights, reach=reach) == links
    for edge in ranked:
        if not any(cross(edge, link) for link in links):
            links.add(edge)
    assert parsed(weights, algorithm="mpg", reach=reach) == links


def test_a_word_with_no_allowed_link_is_left_out_but_by_mpg():
    weights = np.ones((4, 4))
    weights[2] = weights[:, 2] = -np.inf
    for algorithm in ("greedy", "exact"):
        assert reached(parsed(weights, algorithm=algorithm)) == {0, 1, 3}
    assert (1, 2) in parsed(weights, algorithm="mpg")
    assert parsed(weights, wall=False) == {(1, 3)}
    with pytest.raises(UllgramError, match="link weights"):
        parsed(np.full((3, 3), np.nan))


@pytest.mark.parametrize(("rival", "kept"), [(4.9, True), (5.1, False)])
def test_taper_scales_a_link_of_twelve_by_five_ninths(rival, kept):
    weights = np.where(np.eye(13, k=1), 100, -np.inf)
    weights[0, 1], weights[0, 12] = rival, 9
    assert ((0, 12) in parsed(weights, taper=True)) == kept


def test_mst_of_a_corpus_is_that_of_each_sentence_on_any_workers(corpus, monkeypatch):
    table = pair_information(any_pairs(corpus, AnySettings())).toarray()
    points = ([-1, *corpus.select(np.array([n])).tokens] for n in range(len(corpus)))
    expected = links_of(parse_by_weights(corpus, (table[np.ix_(p, p)] for p in points)))
    monkeypatch.setattr(arrays, "SHARD_TOKENS", 200)
    results = []
    for workers in (1, 3):
        with using_workers(workers):
            results.append(parses_with(corpus, parser="mst"))
    assert fingerprint(results[0]) == fingerprint(results[1])
    assert links_of(results[0]) == expected


@pytest.mark.parametrize("cycles", [True, False])
def test_random_parses_are_uniform(cycles):
    graphs = planar_graphs(4, cycles)
    corpus = Corpus.from_sentences(["abc"] * 200 * len(graphs))
    drawn = Counter(map(frozenset, links_of(random_parses(corpus, RandomSettings(cycles), 0))))
    assert set(drawn) == set(map(frozenset, graphs))
    assert 150 < min(drawn.values()) <= max(drawn.values()) < 250


def test_sequential_parses():
    corpus = Corpus.from_sentences(["ab", "c"])
    assert links_of(parses_with(corpus, parser="sequential")) == [{(0, 1), (1, 2)}, {(0, 1)}]


def test_a_dictionary_s_links_fall_on_the_corpus_s_tokens():
    corpus = Corpus.from_sentences([["the", "dog's", "tail", "wagged", "."]])
    [sentence] = sentences_of(parses_with(corpus, parser="dictionary"))
    labels = {link[:2]: link.label[0] for link in sentence.links}
    assert {(1, 2): "D", (2, 3): "D", (3, 4): "S"}.items() <= labels.items()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("pairs.txt", "a c 5\n\nb c 2\na b 1\nx y 9\n"),
        ("pairs.csv", '"A","c",5\r\n\r\nB,C,2\r\na,b, 1\nb,c,-4,\r\n'),
        ("links.ull", "A b c\n1 A 3 c 5\n2 b 3 c 2\n1 A 2 b 1\n\n"),
    ],
)
def test_weights_from_a_file(tmp_path, name, text):
    path, corpus = tmp_path / name, Corpus.from_sentences(["abc"])
    path.write_text(text)
    assert links_of(parses_with(corpus, parser="weights", weights__path=path)) == [{(1, 3), (2, 3)}]
    path.write_text(text.replace(" 1\n", " nan\n"))
    with pytest.raises(InputError, match=":4: 'nan' is not a weight"):
        parses_with(corpus, parser="weights", weights__path=path)


def test_sentences_become_arrays_and_come_back():
    def sentence(text, *links):
        tokens = text.split()
        starts = np.cumsum([0, *(len(token) + 1 for token in tokens)])
        return Sentence(text, tuple(zip(starts[:-1], starts[1:] - 1, strict=True)), links)

    link = Link(1, 2, "D", HEAD_RIGHT)
    given = [sentence("The dog ’s", link), sentence("a " * 251), sentence("Mr. X saw the dog")]
    parses = parses_of([*given, sentence("x" * 201)])
    assert [(s.text, s.links) for s in sentences_of(parses)] == [
        ("the dog 's", (link,)),
        ("Mr. X saw the dog", ()),
    ]
    assert parses.corpus.skipped == 2
    assert parses.corpus.tokeniser.split("Mr. X's") == ["Mr.", "X", "'s"]
