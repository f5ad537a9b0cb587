import json
import os
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from ullgram.corpus.sentence import HEAD_LEFT, HEAD_RIGHT, Link
from ullgram.dictionary.contents import dictionary_files
from ullgram.errors import UllgramError
from ullgram.linkparser import (
    Parser,
    ParseSettings,
    Status,
    fingerprint,
    generate_sentences,
    parse_sentences,
    pool,
)
from ullgram.linkparser.parser import _parse_shard

pytestmark = pytest.mark.library

LONG = " ".join(["a"] * 120)


def parse(folder, *texts, **settings):
    return list(parse_sentences(folder, texts, ParseSettings(**settings)))


def test_a_linkage_has_offsets_labels_and_subscripts(animals):
    [result] = parse(animals, "  The dog\u00a0slept .")
    assert result.accepted
    assert result.sentence.spans == ((2, 5), (6, 9), (10, 15), (16, 17))
    assert result.sentence.categories == ("d", "n", "v", "")
    expected = [(0, 3, "W"), (0, 4, "X"), (1, 2, "D"), (2, 3, "S")]
    assert [link[:3] for link in result.sentence.links] == expected


def test_heads_come_from_connector_prefixes(dictionary):
    [result] = parse(dictionary("a: dA+; b: hA- & hB+; c: B-;"), "a b c")
    assert result.sentence.links == (Link(1, 2, "A", HEAD_RIGHT), Link(2, 3, "B", HEAD_LEFT))


def test_every_text_gets_a_result_in_order(animals):
    cases = {
        "the dog slept .": Status.COMPLETE,
        "": Status.EMPTY,
        " \0 ": Status.EMPTY,
        "the the dog slept": Status.NULL_LINKED,
        "the zebra slept": Status.UNKNOWN_WORD,
        "the " * 253: Status.TOO_LONG,
        "x" * 10**6: Status.TOO_LONG,
        "the dog \ud800 ran": Status.COMPLETE,
    }
    with Parser(animals, workers=3) as parser:
        results = list(parser.parse_all(list(cases) * 5))
    assert [(result.text, result.status) for result in results] == list(cases.items()) * 5


def test_unknown_words_are_guessed_or_left_unlinked(animals, guessing):
    text = "the héron dog slept"
    [guessed] = parse(guessing, text)
    assert (guessed.status, guessed.unknown) == (Status.COMPLETE, ((4, 9),))
    for folder in (animals, guessing):
        [left] = parse(folder, text, guess=False)
        assert (left.status, left.nulls, left.sentence.tokens[1]) == ("null-linked", 1, "héron")
        assert [link[:2] for link in left.sentence.links] == [(0, 4), (1, 3), (3, 4)]


def test_a_timeout_is_not_a_rejection(explosive):
    slow, quick = parse(explosive, LONG, "a a", timeout=1)
    assert (slow.status, slow.rejected, quick.accepted) == (Status.TIMED_OUT, False, True)


def test_past_the_limit_a_result_is_flagged_as_sampled(dictionary):
    folder = dictionary("LEFT-WALL: A+; a: A- & ([@A+]0.5 or ());")
    [sampled] = parse(folder, "a " * 9, linkage_limit=100)
    [whole] = parse(folder, "a " * 9, linkage_limit=1430)
    assert (sampled.count, sampled.sampled) == (1430, True)
    assert (whole.count, whole.sampled, whole.cost) == (1430, False, 0.5)


def test_identical_linkages_count_once(dictionary):
    folder = dictionary("LEFT-WALL: W+; x: W- & (@A+ or (@A+ & @A+)); y: A-;")
    [result] = parse(folder, "x y y y", linkages=10)
    assert (result.count, len(result.linkages)) == (3, 1)


def test_a_crash_costs_one_sentence(dictionary):
    folder = dictionary("")
    (folder / "4.0.dict").unlink()
    with sqlite3.connect(folder / "dict.db") as database:
        database.executescript(
            """
            CREATE TABLE Morphemes (morpheme, subscript, classname);
            CREATE TABLE Disjuncts (classname, disjunct, cost REAL);
            INSERT INTO Morphemes VALUES ('a', 'a', 'A'), ('b', 'b', 'B'), ('boom', 'boom', 'X');
            INSERT INTO Disjuncts VALUES ('A', 'A+', 0), ('B', 'A-', 0), ('X', '{@A+}', 0);
            """
        )
    statuses = [result.status for result in parse(folder, *["a b", "boom b", "a b"] * 4)]
    assert statuses == ["complete", "crashed", "complete"] * 4


@pytest.mark.parametrize("hang", [signal.SIGSTOP, signal.SIGPROF])
def test_a_hang_costs_one_sentence(explosive, workers_of, monkeypatch, hang):
    with Parser(explosive, ParseSettings(timeout=1), workers=1) as parser:
        parser.parse("a a")
        monkeypatch.setattr(pool, "STALL_FACTOR", 0.5)
        os.kill(*workers_of(explosive, 1), hang)
        assert [r.status for r in parser.parse_all(["a a", "a a"])] == ["timed out", "complete"]
    workers_of(explosive, 0)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_worker_outlives_the_command(explosive, workers_of, write, ending):
    output = write("out.ull", "earlier output")
    corpus = write("slow.txt", f"{LONG}\n" * 40)
    arguments = ["parse", explosive, "-i", corpus, "-o", output, "--workers=2"]
    process = subprocess.Popen(
        [sys.executable, "-m", "ullgram", *arguments],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    workers_of(explosive, 2)
    process.send_signal(ending)
    assert b"Traceback" not in process.communicate()[1]
    assert process.returncode != 0
    workers_of(explosive, 0)
    assert output.read_text() == "earlier output"


def test_a_closed_pipe_ends_quietly(animals, workers_of, write):
    corpus = write("many.txt", "the dog slept .\n" * 5000)
    command = [sys.executable, "-m", "ullgram", "parse", animals, "-i", corpus]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
    workers_of(animals, 0)


def test_a_parser_is_usable_after_an_abandoned_call(animals):
    with Parser(animals) as parser:
        next(parser.parse_all(["the dog slept"] * 100))
        assert parser.parse("a cat ran").sentence.tokens == ["a", "cat", "ran"]


def test_a_script_needs_no_main_guard_and_its_folder_is_not_imported(animals, write):
    write("locale.py", "raise SystemExit")
    script = write(
        "scripts/script.py",
        "from ullgram.linkparser import parse_sentences\n"
        "print(*(r.status for r in parse_sentences('animals', ['the dog ran'] * 2)))",
    )
    run = subprocess.run([sys.executable, script], cwd=animals.parent, capture_output=True)
    assert run.stdout == b"complete complete\n"


def test_the_worker_loads_nothing_heavy():
    check = "import sys, ullgram.linkparser.worker; print({'numpy', 'lark'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check]) == b"set()\n"


def test_a_broken_dictionary_is_reported_with_the_reason(dictionary):
    with pytest.raises(UllgramError, match=r"(?s)cannot load.*[Ll]ine 2"):
        parse(dictionary("a: A+;\nb: A- & ;"), "a b")


def test_without_the_library_a_command_says_how_to_get_it(animals):
    script = (
        "import sys, ullgram.cli, ullgram.linkparser\n"
        "sys.modules['ullgram.dictionary.installed'].LIBRARY_NAMES = ['libabsent.so']\n"
        "ullgram.cli.main()"
    )
    command = [sys.executable, "-c", script, "parse", animals, "a dog"]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 1
    assert "apt-get install link-grammar" in run.stderr
    assert "Traceback" not in run.stderr


def test_disjuncts_word_classes_and_generation(dictionary):
    folder = dictionary("LEFT-WALL: W+; a.x b.x: W- & {[A+ & B+]1.5}; c: A-; d: B-;")
    with Parser(folder) as parser:
        assert sorted(parser.disjuncts("a")) == [
            ("a.x", 0, ("W-",), ()),
            ("a.x", 1.5, ("W-",), ("A+", "B+")),
        ]
        assert [("a", "x"), ("b", "x")] in map(sorted, parser.word_classes())
        assert parser.listed(["a", "A", "z", "c,"]) == {"a", "A"}
    assert generate_sentences(folder, 3)[0][1:] == ["c", "d"]


def test_files_that_a_dictionary_names_are_fingerprinted_and_travel_with_it(dictionary, write):
    folder = dictionary('#include "common/verbs.dict"\n/main/words: A+;', "main")
    write("main/words", "a")
    verbs = write("common/verbs.dict", "b: A-;")
    [result] = _parse_shard(["a b"], "main", dictionary_files(folder), ParseSettings())
    assert result.accepted
    before = fingerprint(folder)
    verbs.write_text("c: A-;")
    assert fingerprint(folder) != before


SENTENCE = "the boy who lives there didn't see Zorblat's dog."


def test_links_equal_those_of_the_linkgrammar_module():
    script = (
        "import json, sys, linkgrammar as lg\n"
        "options = lg.ParseOptions(linkage_limit=1000, spell_guess=0, verbosity=0)\n"
        "sentence = lg.Sentence(sys.argv[1], lg.Dictionary('en'), options)\n"
        "linkage = next(sentence.parse())\n"
        "print(json.dumps([[x.left_word, x.right_word] for x in linkage.links()]))"
    )
    system_python = Path("/usr/bin/python3")
    run = system_python.exists() and subprocess.run(
        [system_python, "-c", script, SENTENCE], capture_output=True, text=True
    )
    if not run or "No module named" in run.stderr:
        pytest.skip("python3-link-grammar is not installed")
    [result] = parse("en", SENTENCE)
    words = ["LEFT-WALL", *result.sentence.tokens]
    ours = [(words[link.left], words[link.right]) for link in result.sentence.links]
    theirs = json.loads(re.search(r"\[\[.*\]\]", run.stdout)[0])
    theirs = [tuple(re.sub(r"(?<=.)[.\[].*", "", word) for word in pair) for pair in theirs]
    assert sorted(theirs) == sorted([*ours, (".", "RIGHT-WALL")])
    assert [SENTENCE[slice(*span)] for span in result.unknown] == ["Zorblat"]


@pytest.mark.skipif(not shutil.which("link-parser"), reason="link-parser is not installed")
def test_the_diagram_is_link_parsers(ullgram, animals):
    text = "the big dog chased a cat ."
    theirs = subprocess.run(
        ["link-parser", animals, "-walls=1"], input=text, capture_output=True, text=True
    )
    ours = ullgram("parse", animals, text).stdout.splitlines()
    assert ours[-3] in theirs.stdout.splitlines()
    assert ours[-2] == "linkage 1 of 1; cost 0.00"


def test_a_sentence_is_utf8_in_any_locale(ullgram, dictionary):
    folder, ascii_only = dictionary("ça: A+; va: A-;"), {"LC_ALL": "C", "PYTHONUTF8": "0"}
    assert "ça  va" in ullgram("parse", folder, "ça va", env=os.environ | ascii_only).stdout
    assert "not UTF-8" in ullgram("parse", folder, "\udce7a va", status=2).stderr


def test_a_regex_guess_is_an_unknown_word(dictionary):
    folder = dictionary("NUMBERS.x: A+; b: A-;")
    (folder / "4.0.regex").write_text("NUMBERS: /^[0-9]+$/\n")
    [result] = parse(folder, "12 b")
    assert (result.unknown, result.sentence.categories) == (((0, 2),), ("x", ""))


def test_the_output_never_replaces_the_input(ullgram, animals, write):
    corpus = write("corpus.txt", "the dog slept .\n")
    result = ullgram("parse", animals, "-i", corpus, "-o", corpus, status=1)
    assert "also an input" in result.stderr
    assert corpus.read_text() == "the dog slept .\n"
