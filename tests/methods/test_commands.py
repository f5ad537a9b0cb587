import json
import os
import re

import pytest

from ullgram.grammar import read_grammar
from ullgram.learn import PRESETS, stage_names

QUICK = ("--preset", "mst-discrim", "--set", "trim.level=full")


def test_learn_counts_skipped_sentences_and_repeats_itself(ullgram, text_file, tmp_path):
    text = text_file.read_text() + "\n" + "long " * 300 + "\n"
    for seed in "12":
        environment = os.environ | {"PYTHONHASHSEED": seed, "LANG": "C"}
        arguments = ("learn", "-", "-o", tmp_path / seed, "--workers", seed, *QUICK)
        result = ullgram(*arguments, input=text, env=environment)
    assert "Read 301 sentences" in result.stdout
    assert "skipped 1 " in result.stdout
    for name in ("grammar.ulg", "4.0.dict"):
        assert (tmp_path / "1" / name).read_bytes() == (tmp_path / "2" / name).read_bytes()


def test_learn_refuses_a_folder_before_it_reads(ullgram, tmp_path):
    (tmp_path / "4.0.dict").write_text("mine")
    refused = ullgram("learn", "-", "-o", tmp_path, input="", status=1)
    assert "4.0.dict" in refused.stderr
    assert (tmp_path / "4.0.dict").read_text() == "mine"


def test_learn_takes_classes_from_a_file(ullgram, text_file, tmp_path):
    words = sorted(set(re.findall("[a-z]+", text_file.read_text().lower())))
    lines = (f"{number % 2}\t{word}\t1\n" for number, word in enumerate(words))
    (tmp_path / "paths").write_text("".join(lines))
    ullgram("learn", text_file, "-o", tmp_path / "d", "--classes", tmp_path / "paths", *QUICK)
    classes = read_grammar(tmp_path / "d" / "grammar.ulg").word_classes
    assert sorted(sorted(each.words) for each in classes if each.words) == [words[::2], words[1::2]]


def test_the_list_has_every_preset_and_stage(ullgram):
    listed = ullgram("learn", "--list").stdout
    assert {*PRESETS, *stage_names(), "cut=0.65"} <= set(listed.split())


def test_matrix_commands(ullgram, text_file, tmp_path):
    def answer(command, *arguments):
        return json.loads(ullgram("matrix", command, matrix, *arguments, "--json").stdout)

    matrix, groups = tmp_path / "m.ulm", tmp_path / "groups"
    groups.write_text("noun: dog cat bird\ndeterminer: the a this\n")
    assert "24 words" in ullgram("matrix", "count", text_file, "-o", matrix, "--parser=mpg").stdout
    assert answer("summary", "--trim", "1,1,0", "--shapes")["rows"] < 24
    [nearest] = answer("neighbours", "the", "-n1", "--measure=mi", "--set", "mi.word_power=0.5")
    assert nearest["word"] in ("a", "this", "every")
    assert len(answer("pairs", "-n3")) == 3
    assert list(answer("separation", groups, "--measure=cosine")) == ["cosine"]
    [component] = answer("components", "--of=cosine", "-n99")
    assert sum(weight**2 for weight in component["weights"].values()) == pytest.approx(1)
