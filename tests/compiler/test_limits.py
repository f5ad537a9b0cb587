"""Input past a limit is refused, and input that is merely large is not."""

import pytest

from ullgram.compiler import read_dictionary
from ullgram.errors import UllgramError
from ullgram.grammar import read_grammar

MATE = "class b ;; words b ;; rule A- ;; class a ;; words a ;; rule A+\n"


def test_factors_that_multiply_past_the_limit_are_refused(build):
    assert build(MATE + "and A+ ;; ()\n" * 29).disjuncts == 2**29 + 1
    with pytest.raises(UllgramError, match="class 'a' multiply to over 1,000,000,000"):
        build(MATE + "and A+ ;; ()\n" * 30)


def test_a_word_of_thousands_of_senses_cannot_be_named_by_each(build):
    classes = (f'class c{n} ;; words a ;; rule "a"- ;; "a"+\n' for n in range(2300))
    with pytest.raises(UllgramError, match="over 10,000,000 pairs of classes"):
        build("".join(classes))


def test_long_rules_need_no_deep_recursion(build, parse):
    summary = build(MATE + " & ".join(["A+"] * 3000) + "\n" + "and ()\n" * 3000)
    assert parse(summary, "a b")[0].accepted


def test_bare_parentheses_add_no_nesting(folder_with):
    folder = folder_with("a: " + "(" * 5000 + "A+" + ")" * 5000 + ";")
    assert read_dictionary(folder).entries[0].expression.count == 1


def test_a_missing_grammar_lists_the_shipped_ones(tmp_path):
    with pytest.raises(UllgramError, match=r"holds no grammar.ulg; .* shipped grammar .*tiny"):
        read_grammar(tmp_path)
