"""`extend`, on a small dictionary with an include, word files and regexes."""

import random
import re
import shutil
import subprocess

import pytest

from ullgram.compiler import check_dictionary, compile_grammar
from ullgram.errors import InputError, UllgramError
from ullgram.extending import ExtendSettings, extend_dictionary
from ullgram.grammar import read_grammar
from ullgram.linkparser import Parser, ParseSettings

NOUNS = ["dog", "cat", "bird", "fox", "cow", "hen", "duck", "bear", "fly"]
VERBS = ["saw", "bit", "fed", "met", "hid", "won", "duck", "bear", "fly"]
ADJECTIVES = ["big", "red", "old", "shy", "wet", "odd"]
NEW_NOUNS = ["wug", "søt", "ка\u200cт", "or", "tea-pot", "blick"]
FILES = {
    "hand/4.0.dict": """\
LEFT-WALL: W+;
the a: D+;
".": X-;
<subject>: W- & S+;
<noun>: {@A-} & D- & (<subject> or O-);
/hand/words/nouns: <noun>;
/common/adjectives: A+;
#include "hand/verbs.dict";
ad_hoc: A+;
<NAME>: <subject> or O-;
<UNKNOWN-WORD>.n: <noun>;
<UNKNOWN-WORD>.a: A+;
% no newline at the end""",
    "hand/verbs.dict": " ".join(f"{verb}.v" for verb in VERBS) + ": S- & O+ & {X+};\n",
    "hand/words/nouns": " ".join(f"{noun}.n" for noun in NOUNS),
    "hand/4.0.regex": "<NAME>: /^[A-Z]/\n",
    "hand/4.0.affix": '".": RPUNC+;\n',
    "common/adjectives": "\n".join(ADJECTIVES),
}


def write_text(path, nouns=NEW_NOUNS, verbs=("gorped", "blick"), adjectives=("snarfy", "ad hoc")):
    choose = random.Random(0).choice

    def phrase():
        adjective = choose(["", choose([*ADJECTIVES, *adjectives]) + " "])
        return choose(
            ["Kim", *[f"{choose(['the', 'a'])} {adjective}{choose([*NOUNS, *nouns])}"] * 5]
        )

    lines = [f"{phrase()} {choose([*VERBS, *verbs])} {phrase()}." for _ in range(1500)]
    path.write_text("\n".join([*lines, "the dgo saw a cat."]), "utf-8")
    return path


def write_dictionary(root, **changed):
    for name, content in (FILES | changed).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(content, "utf-8")
    return root / "hand"


@pytest.fixture
def hand(tmp_path):
    return write_dictionary(tmp_path / "source")


@pytest.fixture
def text(tmp_path):
    return write_text(tmp_path / "text.txt")


def entries(extension):
    return {each.word: {model for model, _ in each.entries} for each in extension.additions}


def kinds(extension):
    return {word: {m.partition(".")[2] for m in its} for word, its in entries(extension).items()}


def parse(folder, *texts):
    with Parser(folder, ParseSettings(nulls=False, linkages=10), workers=1) as parser:
        return list(parser.parse_all(texts))


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_words_join_the_entries_that_they_are_used_like(hand, text, tmp_path):
    extension = extend_dictionary(hand, text, tmp_path / "out")
    expected = {noun: {"n"} for noun in NEW_NOUNS}
    assert kinds(extension) == expected | {"gorped": {"v"}, "snarfy": {""}, "blick": {"n", "v"}}
    assert sorted(extension.left_out.values()) == [1, 1]  # Kim, and dgo
    lines = extension.path.read_text("utf-8")
    [(count, example)] = re.findall(r'"wug.n": \w+.n;  % count (\d+), confidence \S+: (.*)', lines)
    assert int(count) == text.read_text("utf-8").count("wug")
    assert "wug" in example
    assert example.replace(" .", ".") in text.read_text("utf-8").splitlines()

    new = [f"the snarfy {noun} gorped a dog." for noun in NEW_NOUNS]
    assert not any(result.accepted for result in parse(hand, *new))
    assert all(r.accepted and not r.unknown for r in parse(tmp_path / "out", *new))
    old = ["Kim saw the ad hoc zorp.", "the duck duck a big bear", "the saw"]
    assert parse(tmp_path / "out", *old) == parse(hand, *old)
    assert not [each for each in check_dictionary(tmp_path / "out") if each.severity == "error"]


@pytest.mark.skipif(not shutil.which("link-parser"), reason="link-parser is not installed")
@pytest.mark.parametrize("least", [2, 10_000])
def test_link_parser_loads_the_copy_when_it_has_moved(hand, text, tmp_path, least):
    extend_dictionary(hand, text, tmp_path / "out", ExtendSettings(min_count=least))
    shutil.rmtree(hand.parent)
    (tmp_path / "far away").mkdir()
    moved = shutil.move(tmp_path / "out", tmp_path / "far away")
    done = subprocess.run(
        ["link-parser", moved], input="the big wug saw a cat", capture_output=True, text=True
    )
    assert ("wug.n" if least == 2 else "wug[?].n") in done.stdout


def test_words_that_the_syntax_would_misread_stay_out(hand, tmp_path):
    odd = ["x.com", "/a/b", "user_id", 'a";b', "#define", "<noun>", "RIGHT-WALL", "LENGTH-LIMIT-x"]
    text = write_text(tmp_path / "odd.txt", ["wug", *odd, "50%", "x" * 230], [], [])
    settings = ExtendSettings(capitalised=True, min_confidence=0)
    extension = extend_dictionary(hand, text, tmp_path / "out", settings)
    assert entries(extension).keys() == {"wug", "Kim"}
    assert parse(tmp_path / "out", "the wug saw a cat")[0].accepted


def test_capitalised_words_are_added_if_no_regex_is_for_them(tmp_path):
    hand = write_dictionary(tmp_path, **{"hand/4.0.regex": ""})
    extension = extend_dictionary(hand, write_text(tmp_path / "t.txt", ["Haus"]), tmp_path / "out")
    assert kinds(extension)["Haus"] == {"n"}


def test_a_word_of_an_idiom_is_added_if_it_also_stands_alone(hand, tmp_path):
    extension = extend_dictionary(hand, write_text(tmp_path / "t.txt", ["ad"]), tmp_path / "out")
    assert "ad" in entries(extension)
    assert "hoc" not in entries(extension)
    assert parse(tmp_path / "out", "the ad saw the ad hoc dog")[0].accepted


def test_a_copy_can_be_extended_again(hand, text, tmp_path):
    extend_dictionary(hand, text, tmp_path / "one")
    more = write_text(tmp_path / "more.txt", ["wug", "toma"])
    extension = extend_dictionary(tmp_path / "one", more, tmp_path / "two")
    assert (extension.path.name, kinds(extension)) == ("additions-2.dict", {"toma": {"n"}})
    shutil.rmtree(tmp_path / "one")
    assert not parse(tmp_path / "two", "the toma gorped a snarfy wug")[0].unknown


def test_only_an_unchanged_copy_is_replaced(hand, text, tmp_path):
    out = tmp_path / "out"
    extension = extend_dictionary(hand, text, out)
    first = contents(out)
    extend_dictionary(hand, text, out)
    assert contents(out) == first
    with pytest.raises(InputError, match="is also an input"):
        extend_dictionary(out, text, out)
    extension.path.write_text("% reviewed\n")
    before = contents(tmp_path)
    for output in (out, hand, hand.parent):
        with pytest.raises(UllgramError, match="did not write, or that changed"):
            extend_dictionary(hand, text, output)
    assert contents(tmp_path) == before


def test_what_cannot_be_extended(hand, text, tmp_path):
    compile_grammar(read_grammar("tiny"), tmp_path / "compiled")
    (tmp_path / "foreign.txt").write_text("il pleut\nil pleut\n")
    for arguments, message in [
        ((tmp_path / "compiled", text, tmp_path / "out"), "is a grammar"),
        (("demo-sql", text, tmp_path / "out"), "is a database"),
        ((hand, tmp_path / "foreign.txt", tmp_path / "out"), "too few of the words"),
        ((hand, text, tmp_path / "my out"), "can hold no space"),
        ((hand, text, text), "is not a folder"),
    ]:
        with pytest.raises(UllgramError, match=message):
            extend_dictionary(*arguments)
    assert not (tmp_path / "out").exists()


def test_the_command(ullgram, hand, text, tmp_path):
    printed = ullgram("extend", hand, text, "-o", "out", "--min-count", 1, cwd=tmp_path).stdout
    assert printed.startswith("Added 9 words; review them in out/additions.dict.")
    assert '"dgo.n"' in (tmp_path / "out" / "additions.dict").read_text("utf-8")


def test_a_word_of_a_stem_and_a_suffix_is_not_missing(tmp_path):
    morphemes = "\nhound.= : LL+;\n=ling.n =ling-to.n: LL- & <noun>;\nwee_houndling: A+;\n"
    changed = {"hand/verbs.dict": FILES["hand/verbs.dict"] + morphemes}
    changed["hand/4.0.affix"] = FILES["hand/4.0.affix"] + '".=": STEMSUBSCR+;\n=: INFIXMARK+;\n'
    hand = write_dictionary(tmp_path, **changed)
    assert not parse(hand, "the houndling saw a cat")[0].unknown
    text = write_text(tmp_path / "t.txt", ["houndling", "houndling-to"])
    extension = extend_dictionary(hand, text, tmp_path / "out", ExtendSettings(min_confidence=0))
    assert entries(extension).keys() == {"gorped", "blick", "snarfy"}
