from pathlib import Path

import pytest

from ullgram.errors import InputError
from ullgram.grammar import (
    Alternative,
    Connector,
    ConnectorClass,
    Rule,
    Target,
    WordClass,
    format_grammar,
    parse_grammar,
    read_grammar,
)

FROZEN = Path(__file__).with_name("version-2.ulg")


def test_version_2_reads_as_it_always_did():
    grammar = read_grammar(FROZEN)
    again = (Connector("A", "-"), Connector("more", "-", Target.PART))
    under = [Alternative((Connector("S", "+"),), 5), Alternative((Connector("O", "-"),), 3)]
    assert grammar.word_classes[1] == WordClass(
        "noun",
        {"dog": 3, "cat": 1},
        [Rule([[Alternative((), 6), Alternative(again, 2)]], under)],
        {"more": [Alternative((), 2), Alternative(again, 1, 0.5)]},
        "NOUN",
    )
    assert grammar.connector_classes == [ConnectorClass("S", 9, {1: 0, 3: 1.5}, "nsubj")]
    assert grammar.samples == ["old dog saw cat"]


@pytest.mark.parametrize("version", [1, 2])
def test_a_grammar_is_written_in_the_lowest_version_that_holds_it(version):
    grammar = read_grammar(FROZEN.with_name(f"version-{version}.ulg"))
    text = format_grammar(grammar)
    assert text.startswith(f"ulg {version}\n")
    assert parse_grammar(text) == grammar


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("ulg 2", "ulg 1", 6, "'tag' needs 'ulg 2'"),
        ("part more", "part other", 10, "no part named 'more'"),
        ("A- then more   count 2", "A+ then more", 10, "must end in \\+"),
        ("under A+", "under @A+", 21, "one plain connector"),
        ("under A+", "under A+ & S+", 21, "one plain connector"),
        ("under A+", "under S-", 21, "its head at the other end"),
        ("rule W+", "rule ()\n  under Q+", 3, "the wall has no head"),
        ("1=0 3=1.5", "3=0 2=1", 28, "rising order"),
        ("1=0 3=1.5", "0=1", 28, "whole number"),
        ("class adjective", "  part more\n    ()\nclass adjective", 18, "defined twice"),
    ],
)
def test_faults_are_named_with_their_line(old, new, line, message):
    with pytest.raises(InputError, match=message) as raised:
        parse_grammar(FROZEN.read_text().replace(old, new))
    assert raised.value.line == line
