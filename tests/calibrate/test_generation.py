"""Counting, listing and drawing sentences, checked against the real parser on every string."""

from collections import Counter
from itertools import product
from math import exp

import numpy as np
import pytest
from scipy.stats import chisquare

from ullgram.calibrate import RANDOM_PRESETS, diagrams, generate_sentences, random_grammar
from ullgram.calibrate.language import Language
from ullgram.calibrate.sources import read_lexicon
from ullgram.errors import UllgramError
from ullgram.linkparser import ParseSettings, parse_sentences
from ullgram.parser.builtin import BuiltinParser

AMBIGUOUS = "LEFT-WALL: W+; a: (W- or A-) & {A+} & {A+}; b: A-; c: A- & B+; d: B-;"
DICTIONARIES = {
    "trees": AMBIGUOUS,
    "cycles": "LEFT-WALL: W+ & {V+}; a: W- & S+ & {C+}; b: S- & {V-} & {O+}; c: O- & {C-} & {S+};",
    "multi": "LEFT-WALL: W+; a: A+; b: {@A-} & (W- or O-) & {@M+}; c: M- & {O+};",
    "subscripts": "LEFT-WALL: W+; a: Ss+; b: Sp+ or O-; c: Ss- & W- & {O+}; d: S- & W-;",
    "no wall": "a: A+ & {B+}; b: A- & {A+}; c: B- or (A- & B-);",
    "two walls": "LEFT-WALL: W+ & {R+}; RIGHT-WALL: R- or E-; a: (W- or A-) & (A+ or E+); b: A-;",
    "macros": "<n>: {A-} & (S+ or O-); LEFT-WALL: W+; a: A+ or <n>; b: <n>; c: S- & W- & {O+};",
}


@pytest.mark.parametrize("entries", DICTIONARIES.values(), ids=DICTIONARIES)
def test_the_language_is_what_the_parser_accepts_of_all_strings(dictionary, entries):
    folder = dictionary(entries)
    language = Language(read_lexicon(folder), 5)
    strings = [" ".join(s) for n in range(1, 6) for s in product(language.kind_of, repeat=n)]
    results = parse_sentences(folder, strings, ParseSettings(nulls=False, guess=False))
    accepted = {result.text: result.count for result in results if result.accepted}
    assert len(accepted) > 3
    for length in range(1, 6):
        counts = {text: count for text, count in accepted.items() if len(text.split()) == length}
        assert language.size(length) == len(counts)
        assert language.linkage_count(length) == sum(counts.values())
        if counts:
            listed = list(map(list, language.sentences(language.diagram(length))))
            assert (
                dict(zip(map(" ".join, listed), language.ambiguity(listed), strict=True)) == counts
            )


@pytest.mark.parametrize("name", ["tiny", "verb-final", "fragment"])
@pytest.mark.parametrize("method", ["uniform", "cost"])
def test_link_parser_accepts_every_sentence(stock_errors, name, method):
    sentences = list(generate_sentences(name, range(1, 13), 20, method))
    assert set(Counter(len(text.split()) for text in sentences).values()) == {20}
    assert stock_errors(name, sentences) == 0
    assert stock_errors(name, [". " + sentences[0]]) == 1


@pytest.mark.parametrize("seed", [0, 1])
def test_a_grammar_s_sentences_have_as_many_linkages_as_the_built_in_parser_finds(seed):
    grammar = random_grammar(RANDOM_PRESETS["overlapping"], seed)
    language = Language(read_lexicon(grammar), 8)
    sentences, _ = language.draw_weighted(8, 50, np.random.default_rng(0))
    results = BuiltinParser(grammar, ParseSettings(nulls=False)).parse_all(sentences)
    counts = [result.count for result in results]
    assert max(counts) > 1
    assert language.ambiguity(sentences).tolist() == counts


def test_link_generator_serves_too(stock_errors):
    sentences = list(generate_sentences("tiny", [5], 10, "link-generator"))
    assert {len(text.split()) for text in sentences} == {5}
    assert stock_errors("tiny", sentences) == 0


def test_all_lists_a_finite_language_once():
    sentences = list(generate_sentences("tiny", method="all"))
    phrases = 2 * 5 + 2
    assert len(sentences) == len(set(sentences)) == phrases * (2 + 3 * phrases)


def test_a_language_too_large_to_list_is_refused():
    with pytest.raises(UllgramError, match="too many sentences to list"):
        next(generate_sentences("fragment", method="all"))


def test_a_seed_fixes_the_sentences():
    first, again, other = (list(generate_sentences("fragment", [7], 20, seed=n)) for n in (1, 1, 2))
    assert first == again != other


def test_sentences_are_equally_likely_however_ambiguous(dictionary):
    folder = dictionary(AMBIGUOUS)
    counts = Counter(generate_sentences(folder, [5], 6000))
    assert set(counts) == set(generate_sentences(folder, [5], method="all"))
    assert chisquare(list(counts.values())).pvalue > 0.001


def test_weights_make_up_for_ambiguity_where_sentences_cannot_be_counted(dictionary, monkeypatch):
    lexicon = read_lexicon(dictionary(AMBIGUOUS))
    size = Language(lexicon, 7).size(7)
    monkeypatch.setattr(diagrams, "MAX_STEPS", 0)
    language = Language(lexicon, 7)
    assert language.size(7) is None
    assert language.linkage_count(7) > 1.5 * size
    _, weights = language.draw_weighted(7, 5000, np.random.default_rng(0))
    assert weights.mean() == pytest.approx(size, rel=0.05)


def test_by_cost_a_sentence_is_as_likely_as_its_cost_says(dictionary):
    folder = dictionary("LEFT-WALL: W+; a: W- & (A+ or [B+]2.0); b: A-; c: B-;")
    counts = Counter(generate_sentences(folder, [2], 10_000, "cost"))
    assert counts["a c"] / counts["a b"] == pytest.approx(exp(-2), rel=0.1)


def test_a_link_past_its_length_limit_is_never_generated(dictionary):
    entries = "LEFT-WALL: W+; a: W- & {@A+} & B+; b: A-; c: B-; LENGTH-LIMIT-2: B+;"
    assert set(generate_sentences(dictionary(entries), range(1, 6), 5)) == {"a c", "a b c"}
