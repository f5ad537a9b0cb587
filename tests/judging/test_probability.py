from collections import Counter
from itertools import product
from math import exp, fsum, log
from random import Random

import numpy as np
import pytest
from scipy.stats import chisquare

from ullgram import Judge, Settings, UllgramError, learn_grammar
from ullgram.calibrate import generate_sentences
from ullgram.corpus.arrays import Corpus
from ullgram.grammar import format_grammar, parse_grammar
from ullgram.judging import linkages
from ullgram.judging.words import Vocabulary

BRANCHING = """ulg 2
class LEFT-WALL
  rule W+
class node
  words x
  rule
    ()            count 1
    B+ then two   count 9
  under
    W-
    B-
  part two
    B+
"""


def strings(words, longest):
    return (list(each) for n in range(longest) for each in product(words, repeat=n + 1))


def total(grammar, sentences):
    return fsum(exp(each.log_probability) for each in Judge(grammar).judge_all(sentences, False))


def test_a_probability_by_hand(pets):
    subject, object_ = 0.9 * 3 / 4, 0.1 * 0.95 * 1 / 4
    expected = (3 / 4 * subject) * (1 / 2 * object_)
    assert Judge(pets)("Dog saw old saw").log_probability == pytest.approx(log(expected), abs=1e-5)


def test_probabilities_sum_to_one(pets):
    assert 1 - 2e-5 < total(pets, strings(["dog", "saw", "old"], 7)) < 1


def test_they_sum_to_one_though_most_trees_never_end():
    sentences = [["x"] * length for length in range(1, 60)]
    assert total(parse_grammar(BRANCHING), sentences) == pytest.approx(1, abs=1e-6)


def test_they_sum_to_one_without_a_class_that_a_link_needs(pets):
    grammar = parse_grammar(pets.read_text())
    del grammar.word_classes[2]
    assert total(grammar, strings(["dog", "saw"], 3)) == pytest.approx(1, abs=2e-6)


def test_they_sum_to_one_in_a_grammar_of_another_form():
    sentences = generate_sentences("tiny", method="all")
    assert total("tiny", sentences) == pytest.approx(1, abs=1e-4)  # costs have four decimals


def test_the_words_of_a_class_sum_to_one_with_those_never_seen():
    guesses = "unknown ending ab in x=9\nunknown any in x=2 y=5"
    text = f"ulg 1\n{guesses}\nclass y\nrule A-\nclass x\nrule A+\nwords a b aa aab"
    spellings = ["".join(letters) for letters in strings("abz", 10)]
    logs, weights = Vocabulary.of(parse_grammar(text)).weights(spellings)
    alike = [253.0 ** word.count("z") for word in spellings]  # z stands for any unseen byte
    sums = (np.exp(logs) * alike) @ weights
    assert ((sums > 0.97) & (sums < 1)).all()  # the rest is for longer words
    lengths = np.array(list(map(len, spellings)))
    before, last = ((np.exp(logs) * alike * (lengths == n)) @ weights for n in (9, 10))
    assert sums + last**2 / (before - last) == pytest.approx([1, 1], abs=1e-4)  # a geometric tail


@pytest.fixture(scope="module")
def learned(tmp_path_factory):
    random = Random(0)
    phrases = ["a b", "a b c", "b c", "a a b", "b", "c a b c"]
    corpus = Corpus.from_sentences(random.choice(phrases).split() for _ in range(300))
    grammar = learn_grammar(corpus, Settings("default"))
    grammar.unknown = []  # so that the sentences can be listed
    (path := tmp_path_factory.mktemp("learned") / "abc.ulg").write_text(format_grammar(grammar))
    return path


def test_a_learned_grammar_sums_to_one(learned):
    assert 0.99 < total(learned, strings("abc", 8)) < 1


@pytest.mark.parametrize("length", [None, 4])
@pytest.mark.parametrize("name", ["pets", "learned"])
def test_sentences_are_drawn_by_their_probabilities(request, name, length):
    path, size = request.getfixturevalue(name), 4000
    drawn = Counter(generate_sentences(path, length and [length], size))
    assert drawn.total() == size
    words = ["dog", "saw", "old"] if name == "pets" else "abc"
    listed = [" ".join(each) for each in strings(words, 4) if length in (None, len(each))]
    chances = np.exp([each.log_probability for each in Judge(path).judge_all(listed)])
    expected = size * chances / (chances.sum() if length else 1)
    seen = np.array([drawn[text] for text in listed])[common := expected > 5]
    expected = expected[common]
    if size - expected.sum() > 1:
        seen, expected = (np.append(each, size - each.sum()) for each in (seen, expected))
    assert chisquare(seen, expected, sum_check=False).pvalue > 0.001


def test_a_grammar_of_another_form_is_drawn_by_its_probabilities_too():
    drawn = list(generate_sentences("tiny", count=2000, method="probability"))
    expected = total("tiny", generate_sentences("tiny", [3], method="all"))
    assert np.mean([len(each.split()) == 3 for each in drawn]) == pytest.approx(expected, abs=0.03)


def test_the_seed_decides_what_is_drawn(pets):
    first, again, other = (list(generate_sentences(pets, seed=seed)) for seed in (1, 1, 2))
    assert first == again != other


def test_a_length_without_sentences_gives_none(tmp_path):
    (path := tmp_path / "odd.ulg").write_text(BRANCHING)
    assert list(generate_sentences(path, [2, 3], 2)) == ["x x x"] * 2


@pytest.mark.parametrize("text", ["old old", "wombat", "犬 が \ud800", "x" * 5000, "dog " * 252])
def test_no_probability_is_zero(pets, text):
    assert -np.inf < Judge(pets)(text).log_probability < 0


def test_what_is_empty_or_too_long_has_no_numbers(pets):
    judged = Judge(pets).judge_all(["", "dog " * 253, "dog saw"])
    assert [each.score is None for each in judged] == [True, True, False]


def test_the_place_of_a_fault(pets):
    assert Judge(pets)("dog saw old old old dog").place in (2, 3)
    assert Judge(pets)("dog saw").place is None
    assert Judge("tiny")("Mary slept squirrel .").place == 2
    assert Judge("tiny")("Mary slept .").place is None


@pytest.mark.parametrize("limit", ["MOST_STEPS", "MOST_ALTERNATIVES"])
def test_a_large_grammar_of_another_form_is_refused(monkeypatch, limit):
    monkeypatch.setattr(linkages, limit, 10)
    with pytest.raises(UllgramError, match="too large to sum"):
        Judge("fragment")
