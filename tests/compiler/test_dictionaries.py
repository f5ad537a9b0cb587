"""Reading, checking, looking into and importing dictionaries that others wrote."""

import random
import sqlite3
from collections import Counter
from contextlib import closing

import pytest

from ullgram.compiler import check_dictionary, import_dictionary, look_up, read_dictionary
from ullgram.dictionary.expression import MAX_DISJUNCTS
from ullgram.dictionary.installed import is_library_5_12_0, languages_folder
from ullgram.dictionary.model import split_subscript
from ullgram.errors import InputError
from ullgram.grammar import read_grammar
from ullgram.linkparser import Parser

pytestmark = pytest.mark.library

FLAT = """<dictionary-locale>: EN4us+;
    "the" "a": (DN+);
    "dog" "cat.n" "bird": (DN- & NV+) or [NV+]1.5 or (DN- & VN-);
    "saw" "ran": {VN+} & hNV-;
    UNKNOWN-WORD: XXX+;"""


def assert_lists_as_the_library(dictionary, words):
    compared = 0
    with Parser(dictionary.path.parent, workers=1) as parser:
        for word in words:
            theirs = {}
            for entry, cost, left, right in parser.disjuncts(word):
                if split_subscript(entry)[0] != word:  # a morpheme, or another letter case
                    continue
                key = (
                    entry,
                    *(tuple(name.rstrip("+-") for name in side) for side in (left, right)),
                )
                theirs[key] = min(cost, theirs.get(key, cost))
            ours = {
                (sense.entry, *(tuple(name[:-1] for name in side) for side in sides)): cost
                for sense in look_up(dictionary, word, MAX_DISJUNCTS)
                for cost, *sides in sense.disjuncts
                if any(sides)
            }
            assert ours.keys() == {key for key in theirs if key[1] or key[2]}, word
            assert all(abs(cost - theirs[key]) < 0.002 for key, cost in ours.items()), word
            compared += len(ours)
    assert compared or not words


def test_english_disjuncts_are_those_that_the_library_lists():
    words = "the of quickly happy she which because three furniture whom seldom under"
    assert_lists_as_the_library(read_dictionary("en"), words.split())


def random_expression(draw, depth):
    if not depth:
        return draw.choice(["A+", "Bx-", "@C+", "hD*a-", "E$", "()", "[]", "<m>", "(A+ & Bx-)"])
    one, two, three = (random_expression(draw, draw.randrange(depth)) for _ in range(3))
    return draw.choice(
        [
            *(f"({one} {a} {two} {b} {three})" for a, b in ["&&", "||", "^&", "&^", "^^"]),
            f"({one} and {two})",
            f"({one} or % a comment\n {two})",
            f"{{{one}}}",
            f"[{one}]",
            f"[{one}]{draw.choice(['0.25', ' -1.5', '.5', '2', '1.23456'])}",
            f"[{one} & ()]tag",
        ]
    )


def test_random_expressions_expand_as_in_the_library(folder_with):
    draw = random.Random(0)
    entries = "".join(f"w{n}: Z+ or {random_expression(draw, 3)};\n" for n in range(150))
    folder = folder_with(
        f"<m>: [F-]2 or G+;\n{entries}", **{"4.0.dialect": "[default]\ntag: 0.7\n"}
    )
    assert_lists_as_the_library(read_dictionary(folder), [f"w{n}" for n in range(150)])


LANGUAGES = sorted(path.parent.name for path in languages_folder().glob("*/4.0.affix"))


# The entries of demo-atomese are in another program.
@pytest.mark.parametrize("language", [name for name in LANGUAGES if name != "demo-atomese"])
def test_every_installed_dictionary_reads_as_the_library_reads_it(language):
    dictionary = read_dictionary(language)
    uses = Counter(word.text for entry in dictionary.entries for word in entry.words)
    words = [
        word.text
        for entry in dictionary.entries
        for word in entry.words[:1]
        if uses[word.text] == 1 and word.text.isalpha() and entry.expression.count < 3000
    ]
    assert uses
    # The library would also list every way to split a long word into morphemes.
    assert_lists_as_the_library(dictionary, sorted(words, key=len)[:8])


def test_our_database_reads_as_the_library_reads_it(build):
    dictionary = read_dictionary(build(read_grammar("tiny"), format="sqlite").folder)
    assert_lists_as_the_library(dictionary, ["the", "dog", "Mary", "saw"])


def test_the_published_dictionaries_read(outside_data):
    paths = sorted((outside_data / "ull").rglob("*.dict"))
    assert [len(read_dictionary(path).entries) for path in paths] == [18, 53, 9, 14]


def test_words_includes_and_word_files(folder_with):
    text = '#define x 1;\n#include "/hand/more"\n""" "a:b" x.n 1.5 e.g. or /hand/list: <m>;'
    folder = folder_with(text, more="<m>: A+;", list='p.v\n"q')
    words = read_dictionary(folder).entries[1].words
    assert [word.text for word in words] == ['"', "a:b", "x", "1.5", "e.g.", "or", "p", '"q']
    assert words[-1].place == (folder / "list", 2)


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        ("a: A+ & B+ or C+;", 12, "takes parentheses"),
        ("a: ;", 4, "a connector"),
        ("a: <m>;", 4, "not defined above"),
        ("a: A+", 6, "';'"),
        ('"/a/": A+;', 1, "for a file"),
        ('#include "/hand/4.0.dict"', 10, "includes itself"),
        ("#define max-disjunct-cost 100; a: A+;", 27, "under 100"),
        ("a: " + "{" * 5000 + "A+" + "}" * 5000 + ";", 5004, "nest at most 200"),
        ("x" * 300 + ": A+;", 1, "at most 247 bytes"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_errors_point_at_the_place(folder_with, text, column, message):
    with pytest.raises(InputError) as caught:
        read_dictionary(folder_with(f"% first\n{text}"))
    assert (caught.value.line, caught.value.column) == (2, column)
    assert message in caught.value.message


def test_an_explosive_word_is_answered_without_listing_its_disjuncts(folder_with, ullgram):
    doubling = "".join(f"<m{n + 1}>: <m{n}> & <m{n}>;\n" for n in range(90))
    folder = folder_with(f"<m0>: A+ or [A-]0.1;\n{doubling}a: <m6>;\nb: <m90>;")
    dictionary = read_dictionary(folder)
    assert [each.cost for each in look_up(dictionary, "a", 2)[0].disjuncts] == [0, 0.1]
    assert look_up(dictionary, "b")[0].disjuncts == []
    assert "disjuncts (over 1e+18)" in ullgram("word", folder, "b").stdout
    kinds = ["explosive"] if is_library_5_12_0() else ["cutoff", "explosive"]
    assert [finding.kind for finding in check_dictionary(folder)] == kinds * 2
    with pytest.raises(InputError, match="over 5,000,000 disjuncts"):
        import_dictionary(dictionary)


def found_in(name):
    return [(each.place.line, each.severity, each.kind) for each in check_dictionary(name)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("c: [A+]2 & [A+]2;", [] if is_library_5_12_0() else [("error", "never-links")]),
        ("c: A+ & {[A+]2} & {[A+]2};", [] if is_library_5_12_0() else [("warning", "cutoff")]),
        ("c: K1K2+ or K1K2-;", [("error", "connector")] * 2),
        ("<unused>: Q+;", []),
        ("c: A+ or Q+;", [("warning", "no-mate")]),
        ("c: {Q+};", [("warning", "no-mate"), ("error", "never-links")]),
        ("c: A+ or hQ+ or hQ-;", [("warning", "no-mate")] * 2),
        ("c: [A+]4.6;", [("error", "never-links")]),
        ("c: A+ or [[A-]2];", [("warning", "cutoff")]),
        ("c: [A+]100;", [("error", "cost")]),
        ("a: A-;", [("error", "duplicate")]),
        ("user_id: A+;", [("warning", "idiom")]),
        ("a_b: A+;", []),
        ('"x.com": A+;', [("warning", "subscript")]),
        ("UNKNOWN-WORD: A+;", [("error", "unknown-word")]),
        ("c: " + " & ".join(["{A+}"] * 21) + ";", [("warning", "explosive")]),
    ],
)
def test_findings(folder_with, text, expected):
    assert found_in(folder_with(f"a: A+;\nb: A-;\n{text}")) == [(3, *each) for each in expected]


def test_findings_in_a_grammar(tmp_path):
    lines = ["ulg 1", "class a", 'words a "x y"', "rule A+", "A+", "A- cost 99", "class b"]
    (tmp_path / "g.ulg").write_text("\n".join([*lines, "words b", "rule Q+"]))
    assert found_in(tmp_path / "g.ulg") == [
        (3, "warning", "word"),
        (5, "warning", "duplicate"),
        (6, "warning", "cutoff"),
        (7, "error", "never-links"),
        (9, "warning", "no-mate"),
    ]


def test_a_database_is_read_and_checked(tmp_path):
    path = tmp_path / "other.db"
    rows = [("a", "B+ & C+ or A+", 0), ("b", "@A-", 1), ("b", "B- & C-", None), ("b", "{A-}", 1)]
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE Morphemes (morpheme, subscript, classname)")
        database.execute("CREATE TABLE Disjuncts (classname, disjunct, cost)")
        database.executemany("INSERT INTO Morphemes VALUES (?, ?, ?)", ["aaa", "bbb", "ccc"])
        database.executemany("INSERT INTO Disjuncts VALUES (?, ?, ?)", rows)
    (sense,) = look_up(read_dictionary(path), "a")
    assert list(map(str, sense.disjuncts)) == ["B+ & C+", "B+ & A+"]
    assert [line for line, _, kind in found_in(path) if kind == "row"] == [2, 3, 3, 4]
    path.write_text("no database")
    with pytest.raises(InputError, match="not a Link Grammar database"):
        read_dictionary(path)


def test_check_fails_on_errors_alone(ullgram, folder_with):
    folder = folder_with("a: A+ or Q+;\nb: A-;")
    assert "4.0.dict:1: warning: no connector mates with Q+" in ullgram("check", folder).stdout
    ullgram("check", folder, "--strict", status=1)
    ullgram("check", folder_with(FLAT), status=1)


def test_a_database_lists_typical_class_mates_first(build):
    grammar = """class verb ;; words saw=90 ran=1 ;; rule S-
        class noun ;; words yak=1 saw=1 dog=9 cat=5 ;; rule S+"""
    folder = build(grammar, format="sqlite", costs="none").folder
    assert look_up(read_dictionary(folder), "cat")[0].mates == ["dog", "yak", "saw"]


def test_word_shows_each_class(ullgram, build):
    folder = build(
        """class noun ;; words dog=3 saw=1 ;; rule S+ count 3 ;; O- count 1
        class verb ;; words saw=1 ran=1 ;; rule S- & O+"""
    ).folder
    lines = [line.split(", as")[0] for line in ullgram("word", folder, "saw").stdout.splitlines()]
    assert lines == [
        "saw: class verb",
        "  class-mates (1): ran",
        "  disjuncts (1):",
        "     0.00  S- & O+",
        "saw: class noun at cost 0.69",
        "  class-mates (1): dog",
        "  disjuncts (2):",
        "     0.29  S+",
        "     1.39  O-",
    ]


def test_an_imported_dictionary_parses_alike_and_guesses(ullgram, folder_with, parse, tmp_path):
    folder, grammar = folder_with(FLAT), tmp_path / "g.ulg"
    ullgram("import", folder, "-o", grammar)
    assert "--force" in ullgram("import", folder, "-o", grammar, status=1).stderr
    texts = ["the cat saw a dog", "dog ran", "the saw", "the zebra ran"]
    before, after = ([(r.count, r.cost) for r in parse(d, *texts)] for d in (folder, grammar))
    assert before == [(1, 0), (1, 1.5), (0, None), (0, None)]
    assert after == [*before[:3], (1, 0)]


def test_our_database_imports_back(build, parse):
    grammar = "class LEFT-WALL ;; rule W+ ;; class a ;; words it's ;; rule W- cost 0.5"
    imported = import_dictionary(read_dictionary(build(grammar, format="sqlite").folder))
    assert parse(build(imported), "it’s")[0].cost == 0.5


def test_wildcards_that_no_grammar_can_express_are_refused(folder_with):
    dictionary = read_dictionary(folder_with("a: Ss+; b: S+; c: Ss-; d: Sp-;"))
    with pytest.raises(InputError, match="not a flat dictionary"):
        import_dictionary(dictionary)


def test_numbered_link_names_are_imported(folder_with, build, parse):
    old = read_dictionary(folder_with("owls: (C1C2+);\nhoot: (C1C2-);\nbark: C1C23-;\nx: C1C23+;"))
    results = parse(build(import_dictionary(old)), "owls hoot", "owls bark")
    assert [result.accepted for result in results] == [True, False]
