"""Merges worked by hand, what merging conserves, and what each clusterer finds."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ullgram.grammar.model import Target
from ullgram.learn import Run, Settings, Source, learn_grammar
from ullgram.learn.classes import greedy
from ullgram.learn.classes.class_files import read_classes
from ullgram.learn.classes.majority import MajoritySettings, majority, shrunk, votes_needed
from ullgram.learn.classes.merging import Merger
from ullgram.learn.classes.ull import identical_entries
from ullgram.learn.published.counting import word_vectors

PETS = {
    "cat": {"the- ran+": 10, "a- sat+": 6, "my-": 8},
    "dog": {"the- ran+": 5, "a- sat+": 7},
}


def members(clustering, words):
    groups = {}
    for word, label in zip(clustering.words, clustering.classes, strict=True):
        groups.setdefault(label, []).append(words[word])
    return sorted(" ".join(sorted(group)) for group in groups.values())


@pytest.mark.parametrize("founders", [[0, 1], [1, 0]])
def test_founding_a_class(sections_of, entries_of, founders):
    merger = Merger(sections_of(PETS), 1)
    target = merger.merge(founders, 0.25, noise=0)
    assert entries_of(merger.sections()) == {
        "C": {"the- ran+": 15, "a- sat+": 13, "my-": 2},
        "cat": {"my-": 6},
    }
    assert merger.members[target] == {0: 18, 1: 12}


def test_extending_a_class(sections_of, entries_of):
    merger = Merger(sections_of(PETS | {"fox": {"the- ran+": 3, "my-": 12, "red-": 20}}), 1)
    merger.merge([2, merger.merge([0, 1], 0.25, noise=0)], 0.25, noise=0)
    assert entries_of(merger.sections()) == {
        "C": {"the- ran+": 18, "a- sat+": 13, "my-": 14, "red-": 5},
        "cat": {"my-": 6},
        "fox": {"red-": 15},
    }


@pytest.mark.parametrize(("noise", "left"), [(7.9, {"my-": 6}), (8, None)])
def test_noise_moves_whole(sections_of, entries_of, noise, left):
    merger = Merger(sections_of(PETS), 1)
    merger.merge([0, 1], 0.25, noise)
    assert entries_of(merger.sections()).get("cat") == left


def test_rewriting_a_connector(sections_of, entries_of):
    merger = Merger(sections_of(PETS | {"dog": PETS["dog"] | {"cat- bit+": 16}}), 1, True)
    merger.merge([0, 1], 0.25, noise=0)
    after = entries_of(merger.sections())
    assert (after["C"]["C- bit+"], after["dog"]) == (4, {"cat- bit+": 12})
    merger = Merger(sections_of(PETS | {"saw": {"cat+ cat+": 9}}), 1, True)
    merger.merge([0, 1], 1, noise=0)
    assert entries_of(merger.sections())["saw"] == {"C+ C+": 9}


def test_joining_two_classes(sections_of, entries_of):
    halves = {"a": {"x+": 7}, "b": {"y+": 9}, "c": {"x+": 5}, "d": {"z-": 6}}
    merger = Merger(sections_of(halves), 2)
    target = merger.merge([merger.merge([0, 1], 1, 0), merger.merge([2, 3], 1, 0)], 0.25, 0)
    assert entries_of(merger.sections()) == {"C": {"x+": 12, "y+": 9, "z-": 6}}
    assert merger.members == {target: {0: 7, 1: 9, 2: 5, 3: 6}}


def test_the_diary_s_first_and_second_merge(sections_of, entries_of):
    p, q, on_j, on_f = 0.25, 0.5, 16, 40
    entries = {"e": {"x+": 1}, "j": {"a- b- e+": on_j}, "f": {"a- b- e+": on_f}}
    merger = Merger(sections_of(entries), 1, connectors=True)
    target = merger.merge([0, 1], p, noise=0)
    after = entries_of(merger.sections())
    assert after["C"]["a- b- C+"] == p * on_j
    assert after["j"] == {"a- b- e+": (1 - p) * on_j}
    assert after["f"] == {"a- b- e+": (1 - p) * on_f, "a- b- C+": p * on_f}
    merger.merge([target, 2], q, noise=0)
    after = entries_of(merger.sections())
    assert after["C"]["a- b- C+"] == p * on_j + p * on_f + q * (1 - p) * on_f


connectors = st.lists(
    st.sampled_from([w + d for w in "abcd" for d in "-+"]), min_size=1, max_size=3
)
disjuncts = connectors.map(lambda some: " ".join(sorted(some, key=lambda c: c[-1] == "+")))
vectors = st.dictionaries(disjuncts, st.integers(1, 20), min_size=1, max_size=6)
merges = st.tuples(st.permutations(range(6)), st.integers(2, 3), st.sampled_from([0, 0.3, 1]))


@given(
    st.fixed_dictionaries(dict.fromkeys("abcd", vectors)),
    st.lists(merges, max_size=6),
    st.booleans(),
)
def test_merging_conserves_counts_and_keeps_its_norms(sections_of, entries, steps, connectors):
    sections = sections_of(entries)
    merger = Merger(sections, len(steps), connectors)
    for order, size, share in steps:
        rows = [0, 1, 2, 3, *merger.members]
        merger.merge([rows[at] for at in order if at < len(rows)][:size], share, noise=2)
    after = merger.sections()
    assert after.counts.sum() == pytest.approx(sections.counts.sum())
    kept = after.word_totals[:4].copy()
    for weights in merger.members.values():
        kept[list(weights)] += list(weights.values())
    assert kept == pytest.approx(sections.word_totals[:4])
    # Detailed balance: the rows in use are those that the sections alone would give afresh.
    fresh = word_vectors(after, connectors).toarray()
    products, size = fresh @ fresh.T, len(fresh)
    in_use = np.array([merger.dot_products(row)[:size] for row in range(size)])
    assert in_use == pytest.approx(products)
    assert merger.squares[:size] == pytest.approx(products.diagonal(), abs=1e-6)
    assert merger.marginals[:size] == pytest.approx(products.sum(axis=1), abs=1e-6)


def test_a_remainder_becomes_a_second_sense(sections_of):
    entries = {
        "saw": {"the-": 60, "he-": 50},
        "axe": {"the-": 100},
        "ran": {"he-": 20},
        "ate": {"he-": 10},
    }
    sections = sections_of(entries)
    clustering = greedy.fuzz(sections, greedy.FuzzSettings(share=0))
    assert members(clustering, sections.words) == ["ate ran saw", "axe saw"]
    assert sorted(clustering.weights[clustering.words == 0]) == [50, 60]


@pytest.mark.parametrize("name", ["fuzz", "discrim", "disinfo", "mifuzz", "midisc"])
def test_each_variant_s_share(sections_of, name):
    sections = sections_of({"a": {"x+": 30, "y+": 10}, "b": {"x+": 20, "z+": 8}, "c": {"w+": 500}})
    products = (sections.counts @ sections.counts.T).toarray()[:3, :3]
    mi = np.log2(np.maximum(products, 1) * products.sum() / np.outer(*[products.sum(axis=0)] * 2))
    cosine = products[0, 1] / np.sqrt(products[0, 0] * products[1, 1])
    share = {
        "fuzz": 0.3,
        "discrim": (cosine - 0.5) / 0.5,
        "disinfo": min(1, (mi[0, 1] - 3) / (min(mi[0, 0], mi[1, 1]) - 3)),
        "mifuzz": 0,
        "midisc": 2 ** (3 - max(mi[0, 0], mi[1, 1])),
    }[name]
    changes = {"clusterer": name, "trim.linkable": False}
    clustering = Run(Source(sections), Settings(changes=changes)).get("clustering")
    assert clustering.weights[clustering.words == 0] == pytest.approx([30 + 10 * share])


def test_a_quorum_decides_each_disjunct(sections_of, entries_of):
    entries = {
        "a": {"x+": 9, "y+": 9, "own+": 9},
        "b": {"x+": 9, "y+": 9, "pair+": 9},
        "c": {"x+": 9, "y+": 1, "pair+": 9},
        "d": {"x+": 9, "small+": 4},
    }
    merger = Merger(sections_of(entries), 1)
    merger.merge([0, 1, 2, 3], 0, noise=4, votes=votes_needed(4, 0.7))
    assert entries_of(merger.sections()) == {
        "C": {"x+": 36, "y+": 19, "small+": 4},
        "a": {"own+": 9},
        "b": {"pair+": 9},
        "c": {"pair+": 9},
    }
    assert [votes_needed(size, 0.5) for size in (2, 5, 7)] == [2, 2, 4]


def test_a_group_ejects_whoever_spoils_its_commonality():
    held = {0: [0, 1], 1: [0, 1], 2: list(range(2, 30)), 3: [0, 1]}
    vectors = {row: (np.array(columns), np.full(len(columns), 9)) for row, columns in held.items()}
    assert shrunk(vectors, MajoritySettings()) == [0, 1, 3]


def test_groups_form_around_pairs(sections_of):
    entries = {f"{kind}{n}": {f"{kind}+": 20 + n} for kind in "abc" for n in range(3)}
    sections = sections_of(entries)
    clustering = majority(sections, MajoritySettings(cut=1))
    assert members(clustering, sections.words) == ["a0 a1 a2", "b0 b1 b2", "c0 c1 c2"]


def test_identical_entries_ignore_counts(sections_of):
    labels = identical_entries(sections_of(PETS | {"fox": {"a- sat+": 1, "the- ran+": 99}}))
    assert labels[1] == labels[2] != labels[0]


@pytest.mark.parametrize(
    "changes",
    [
        {"clusterer": "ale", "ale.classes": 3, "ale.words": 9, "ale.unit_length": True},
        {"clusterer": "ale", "ale.classes": 3},
        {"clusterer": "ale", "ale.classes": 3, "ale.features": "disjuncts", "ale.counts": True},
        {"clusterer": "linkage", "linkage.classes": 3, "linkage.words": 9, "linkage.measure": "vi"},
        {"clusterer": "kmeans", "kmeans.classes": 3},
    ],
)
def test_planted_classes_are_found(sections_of, changes):
    entries = {f"{k}{n}": {f"{k}+": 30 - n, f"{k}-": 20, "x+": 1} for k in "abc" for n in range(4)}
    sections = sections_of(entries)
    run = Run(Source(sections), Settings(changes=changes | {"trim.linkable": False}))
    expected = [" ".join(f"{kind}{n}" for n in range(4)) for kind in "abc"]
    assert members(run.get("clustering"), sections.words) == expected


def test_ale_finds_the_classes_of_ull_s_own_learner(outside_data):
    run = Run(Source(outside_data / "parses"), Settings("ull-ale"))
    theirs = read_classes(outside_data / "ull" / "learned-ale50" / "cat_tree.txt")
    ours = dict(zip(run.source.vocabulary.words, run.get("classes"), strict=True))
    shared = [word for word in theirs if word in ours]
    sides = [ours[word] for word in shared], [theirs[word][0] for word in shared]
    one, other = (np.triu(np.equal.outer(side, side), 1) for side in sides)
    assert 2 * np.sum(one & other) / (one.sum() + other.sum()) > 0.5  # F1 over pairs of words


@pytest.mark.parametrize(
    ("connectors", "target", "counts"),
    [("words", Target.WORD, [9, 6]), ("classes", Target.WORD_CLASS, [15])],
)
def test_a_grammar_of_whole_disjuncts(sections_of, connectors, target, counts):
    entries = {
        "cat": {"the- old- ran+": 9},
        "dog": {"the- old- ran+": 6},
        **{word: {f"cat{side}": 9, f"dog{side}": 6} for word, side in (("the", "+"), ("ran", "-"))},
        "old": {"cat+": 5},
    }
    changes = {"clusterer": "ile", "builder": "disjuncts", "disjuncts.connectors": connectors}
    grammar = learn_grammar(sections_of(entries), Settings(changes=changes))
    classes = {each.name: each for each in grammar.word_classes}
    [[only]] = classes["cat"].rules[0].factors
    assert classes["cat"].words == {"cat": 9, "dog": 6}
    assert [c[:3] for c in only.connectors] == [
        ("old", "-", target),
        ("the", "-", target),
        ("ran", "+", target),
    ]
    assert only.count == 15
    assert [each.count for each in classes["the"].rules[0].factors[0]] == counts
