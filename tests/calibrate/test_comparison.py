"""Pairs of dictionaries whose languages are known to be equal, or to differ by a known amount."""

import numpy as np
import pytest

from ullgram.calibrate import compare_languages, diagrams, format_comparison, generate_sentences
from ullgram.calibrate.estimates import sampled_share
from ullgram.compiler import compile_grammar
from ullgram.errors import UllgramError
from ullgram.files import GRAMMARS
from ullgram.grammar import read_grammar

# a ... a b, with the a's in a chain or all tied to b.
CHAIN = "LEFT-WALL: W+; a: (W- or A-) & A+; b: A-;"
FAN = "LEFT-WALL: W+; a: A+; b: @A- & W-;"
NESTED = "LEFT-WALL: W+; a: (W- or N-) & {N+} & B+; b: B-;"  # as many a's as b's


@pytest.fixture
def careless(tmp_path):
    """The fragment, but with "a" before plural nouns too."""
    path = tmp_path / "careless.ulg"
    path.write_text((GRAMMARS / "fragment.ulg").read_text().replace("some=3", "some=3 a=1"))
    return path


def test_other_rules_can_give_an_equal_language(dictionary):
    comparison = compare_languages(dictionary(FAN), dictionary(CHAIN))
    assert comparison.equal is True
    assert (comparison.precision, comparison.recall) == (1, 1)
    assert comparison.link_f1 < 0.5
    assert "are equal" in format_comparison(comparison)


def test_a_grammar_equals_its_compiled_dictionary(tmp_path):
    compile_grammar(read_grammar("verb-final"), tmp_path / "compiled")
    comparison = compare_languages(tmp_path / "compiled", "verb-final", range(1, 9))
    assert comparison.equal is True
    assert comparison.link_f1 == comparison.classes.v_measure == pytest.approx(1)


def test_languages_that_part_at_one_length(dictionary):
    nested, chain = dictionary(NESTED), dictionary(CHAIN)
    assert compare_languages(nested, chain, [1, 2]).equal is True
    comparison = compare_languages(nested, chain, range(1, 5))
    assert comparison.equal is False
    two, three, four = comparison.lengths
    assert [each.ratio.value for each in (two, three, four)] == [1, 0, 1]
    assert (three.learned.accepted, three.true.accepted.value) == (None, 0)
    assert (four.learned.refused, four.true.refused) == (["a a b b"], ["a a a b"])


def test_exact_shares_are_those_of_the_listed_sentences(careless, stock_errors):
    wide, true = (set(generate_sentences(g, [4], method="all")) for g in (careless, "fragment"))
    seen = sorted(true)[::3]
    [score] = compare_languages(careless, "fragment", [4], training=seen).lengths
    assert score.learned.accepted == (len(true) / len(wide), None)
    assert score.learned.unseen_accepted.value == (len(true) - len(seen)) / (len(wide) - len(seen))
    assert score.true.accepted == (1, None)
    assert score.ratio == (len(wide) / len(true), None)
    assert score.learned.refused
    assert set(score.learned.refused) <= wide - true
    assert stock_errors("fragment", ["*" + text for text in score.learned.refused]) == 0


def test_sampled_intervals_hold_the_exact_figures(careless, monkeypatch):
    [exact] = compare_languages(careless, "fragment", [6]).lengths
    monkeypatch.setattr(diagrams, "MAX_STEPS", 0)
    [sampled] = compare_languages(careless, "fragment", [6]).lengths
    for estimate, figure in [
        (sampled.learned.accepted, exact.learned.accepted),
        (sampled.true.size, exact.true.size),
        (sampled.ratio, exact.ratio),
    ]:
        assert estimate.interval[0] < figure.value < estimate.interval[1]
    assert compare_languages("tiny", "tiny", [4], samples=50).equal is None


def test_an_interval_holds_the_truth_19_times_in_20():
    rng = np.random.default_rng(0)
    found = (sampled_share(rng.lognormal(size=300), rng.random(300) < 0.7) for _ in range(1000))
    assert 930 < sum(each.interval[0] < 0.7 < each.interval[1] for each in found) < 980


def test_different_vocabularies_share_nothing():
    comparison = compare_languages("tiny", "verb-final", range(1, 6))
    assert (comparison.precision, comparison.recall, comparison.equal) == (0, 0, False)


def test_lengths_without_true_sentences_are_refused():
    with pytest.raises(UllgramError, match="no sentence of 9 to 10 tokens"):
        compare_languages("fragment", "tiny", [9, 10], samples=10)
