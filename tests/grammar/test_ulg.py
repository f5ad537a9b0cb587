from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ullgram.corpus.tokeniser import Tokeniser
from ullgram.errors import InputError
from ullgram.grammar import (
    Alternative,
    Connector,
    ConnectorClass,
    Grammar,
    Rule,
    Shape,
    Target,
    UnknownRule,
    WordClass,
    format_grammar,
    parse_grammar,
    read_grammar,
)
from ullgram.grammar.shapes import shape_fits

FROZEN = Path(__file__).with_name("version-1.ulg")


def test_version_1_reads_as_it_always_did():
    left = [
        Alternative((Connector("A", "-", multi=True), Connector("D", "-")), count=3),
        Alternative((), cost=-0.5),
    ]
    right = [Alternative((Connector("verb 1", "+", Target.WORD_CLASS),), 1e-5, 2)]
    verb = [Alternative((Connector("dog", "-", Target.WORD), Connector("W", "-")))]
    nouns = {"dog": 12, "a=b": None, "50%": None, "%": 1, "Mr.": 2}
    assert read_grammar(FROZEN) == Grammar(
        [
            WordClass("LEFT-WALL", {}, [Rule([[Alternative((Connector("W", "+"),))]])]),
            WordClass("noun", nouns, [Rule([left, right])]),
            WordClass("verb 1", {"runs": None}, [Rule([verb])]),
        ],
        [ConnectorClass("D", 3), ConnectorClass("W")],
        [
            UnknownRule(Shape("capital"), {"noun": None}),
            UnknownRule(Shape("ending", "ing"), {"verb 1": 3, "noun": 1}),
            UnknownRule(Shape("any"), {"noun": 2.5}),
        ],
        Tokeniser(frozenset({"Mr.", "e.g."}), frozenset({"'s"}), frozenset({"l'"})),
        {"note": 'a "frozen" sample'},
    )


def test_a_file_as_editors_save_it_reads_the_same(tmp_path):
    text = FROZEN.read_text().replace("  ", "\t").replace("\n", " \r\n").rstrip()
    (tmp_path / "g.ulg").write_bytes(text.encode("utf-8-sig"))
    assert read_grammar(tmp_path / "g.ulg") == read_grammar(FROZEN)


KEYWORDS = st.sampled_from(["rule", "and", "class", "count", "cost", "in", "max", "words", "()"])
NAMES = st.text(min_size=1, max_size=5) | st.text("\"`%\\=&<>@+- ('a", min_size=1) | KEYWORDS
COUNTS = st.none() | st.floats(0, 1e30).map(abs)


@given(st.lists(NAMES, min_size=1, max_size=6, unique=True), COUNTS, st.floats(-99, 99))
def test_any_names_and_words_read_back(names, count, cost):
    factor = [
        Alternative((Connector(name, side, target, side == "+"),) * 2, count, cost)
        for name in names
        for target in (Target.CONNECTOR_CLASS, Target.WORD_CLASS, Target.WORD)
        for side in "+-"
    ] + [Alternative((Connector(name, "-"),)) for name in names]
    grammar = Grammar(
        [WordClass(name, dict.fromkeys(names, count), [Rule([factor] * 2)]) for name in names],
        [ConnectorClass(name, 4) for name in names],
        [UnknownRule(Shape("ending", name), dict.fromkeys(names, count)) for name in names],
        about=dict(zip(names, names, strict=True)),
    )
    assert parse_grammar(format_grammar(grammar)) == grammar


@pytest.mark.parametrize(
    ("text", "line", "column", "message"),
    [
        ("", 1, 1, "'ulg 2'"),
        ("class a", 1, 1, "'ulg 2'"),
        ("ulg 3", 1, 5, "reads versions 1 and 2"),
        ("ulg 1\nclass a\nclass a", 3, 7, "defined twice"),
        ("ulg 1\nclass a\n words b c b", 3, 12, "listed twice"),
        ("ulg 1\nclass a\n words b=-1", 3, 10, "negative"),
        ("ulg 1\nclass a\n words b=1,5", 3, 8, "dog=12"),
        ('ulg 1\nclass a\n words "\\q"', 3, 8, "backslash"),
        ("ulg 1\nclass a\n rule\n  A+\n  A+ & <b>-", 5, 8, "no class is named 'b'"),
        ("ulg 1\nclass a\n rule A+ B+", 3, 10, "joined by '&'"),
        ("ulg 1\nclass a\n rule A+ & B", 3, 10, "ends in + or -"),
        ("ulg 1\nclass a\n rule A+ cost 1e999", 3, 15, "too large"),
        ("ulg 1\nclass a\n rule", 3, 6, "connectors"),
        ("ulg 1\nclass LEFT-WALL\n words a", 3, 8, "no words"),
        ("ulg 1\nlink A max 0", 2, 12, "whole number"),
        ("ulg 1\nunknown any in b", 2, 16, "no class is named"),
        ("ulg 1\nsuffixes ing", 2, 10, "apostrophe"),
    ],
)
def test_errors_point_at_the_place(text, line, column, message):
    with pytest.raises(InputError) as caught:
        parse_grammar(text, "g.ulg")
    assert str(caught.value).startswith(f"g.ulg:{line}:{column}: ")
    assert message in caught.value.message
    assert str(caught.value).endswith("\n  " + " " * (column - 1) + "^")


@pytest.mark.parametrize(
    ("shape", "fitting", "others"),
    [
        (Shape("number"), "1,000 B52", "one"),
        (Shape("capital"), "Élan Москва", "élan 1A"),
        (Shape("hyphen"), "ping-pong", "- a"),
        (Shape("mark"), "; ... €", "a #"),
        (Shape("ending", "n't"), "don't don’t", "n't dont"),
    ],
)
def test_shapes(shape, fitting, others):
    words = f"{fitting} {others}".split()
    assert [word for word in words if shape_fits(shape, word)] == fitting.split()
