import json
import re
import zipfile
from math import exp

import pytest
from click.testing import CliRunner

from ullgram import InputError, Judge, judge_corpora, judge_pairs, rank_by_perplexity
from ullgram.cli import cli
from ullgram.files import GRAMMARS

PAIRS = [
    ("dog saw", "old saw old", "order"),
    ("dog dog", "dog saw dog", "order"),
    ("dog saw", "Dog saw", "case"),
    ("old dog saw", "dog old", "order"),
]
TABLE = "good\tbad\tgroup\n" + "".join("\t".join(pair) + "\n" for pair in PAIRS)
FIELDS = "sentence_good", "sentence_bad", "linguistics_term"
RECORDS = "".join(json.dumps(dict(zip(FIELDS, pair, strict=True))) + "\n" for pair in PAIRS)


def run(*arguments, status=0, **options):
    result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False, **options)
    assert result.exit_code == status, result.output
    return result.stdout if status == 0 else result.output


def test_a_sentence_and_standard_input(pets):
    typed = json.loads(run("judge", pets, "dog saw", "-f", "jsonl"))
    first, second = run("judge", pets, "-f", "jsonl", input="dog saw\nwombat saw\n").splitlines()
    assert json.loads(first) == typed
    assert typed["log_probability"] == Judge(pets)("dog saw").log_probability
    assert json.loads(second)["unknown"] == ["wombat"]
    assert "Mary slept [squirrel] ." in run("judge", "tiny", "Mary slept squirrel .")


def test_perplexity_counts_the_ends_and_skips_what_is_too_long(pets, tmp_path):
    (text := tmp_path / "text.txt").write_text(f"dog saw\nsaw\n{'dog ' * 260}\n")
    [corpus] = json.loads(run("judge", pets, "-i", text, "--layout=lines", "--json"))["corpora"]
    expected = exp(-sum(Judge(pets)(each).log_probability for each in ("dog saw", "saw")) / 5)
    assert (corpus["perplexity"], corpus["skipped"]) == (pytest.approx(expected), 1)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tsv", TABLE),
        ("a.tsv", "\ufeffMy pairs\n\n" + TABLE.replace("good\tbad", "Good\tBad") + "\n"),
        ("a.csv", TABLE.replace("\t", ";").replace("\n", "\r\n")),
        ("a.jsonl", RECORDS),
    ],
)
def test_pairs(pets, tmp_path, name, text):
    (path := tmp_path / name).write_bytes(text.encode())
    scores = json.loads(run("judge", pets, "--pairs", path, "--json"))
    assert (scores["pairs"], scores["accuracy"], scores["ties"]) == (4, 2.5 / 4, 1)
    assert scores["groups"]["order"]["interval"] == pytest.approx([0.2077, 0.9385], abs=1e-4)


def test_blimp_by_name(pets, tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "BLiMP.zip", "w") as archive:
        archive.writestr("data/order.jsonl", RECORDS)
        archive.writestr("__MACOSX/data/._order.jsonl", b"\0\xff")
    monkeypatch.setenv("ULLGRAM_DATA", str(tmp_path))
    assert judge_pairs(pets, "blimp") == judge_pairs(pets, PAIRS)


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("dog saw\tsaw dog\n", 1, "columns named"),
        (TABLE + "dog saw\t\torder\n", 6, "one good sentence and one bad"),
        (TABLE + f"dog saw\t{'dog ' * 300}\torder\n", 6, "from 1 to 252 tokens"),
    ],
)
def test_faults_in_pairs_are_placed(pets, tmp_path, text, line, message):
    (path := tmp_path / "a.tsv").write_text(text)
    with pytest.raises(InputError, match=message) as raised:
        judge_pairs(pets, path)
    assert raised.value.line == line


def test_starred_sentences(pets, tmp_path):
    assert judge_corpora("tiny", GRAMMARS / "tiny.batch").corpora[0].separation[:3] == (5, 7, 1)
    (path := tmp_path / "a.batch").write_text("dog saw\n*dog saw\n*old old\nold old\n*old\n")
    [corpus] = judge_corpora(pets, path).corpora
    assert corpus.is_starred == [False, True, True, False, True]
    assert corpus.separation.auc == pytest.approx((2.5 + 1.5) / 6)
    assert "AUC" in run("judge", pets, "-i", path)


def test_grammars_are_ranked_without_a_reference(pets, tmp_path):
    (worse := tmp_path / "worse.ulg").write_text(pets.read_text().replace("dog=3", "dog=1"))
    (text := tmp_path / "text.txt").write_text("dog saw\ndog saw dog\nold dog saw\n")
    best, other = rank_by_perplexity([worse, pets], text).ranks
    assert (best.name, other.name) == ("pets", "worse")
    assert best.perplexity == pytest.approx(judge_corpora(pets, text).corpora[0].perplexity)
    assert other.ratio == pytest.approx(1.5 ** (4 / 11), abs=1e-4)
    assert 1 < other.interval[0] < other.ratio < other.interval[1]
    command = "compare", worse, pets, "-c", text, "--perplexity"
    assert run(*command, "--csv", "-").splitlines()[1].startswith("pets,")
    assert "--walls has no effect" in run(*command, "--walls", status=2)


def test_a_sweep_by_perplexity(pets, tmp_path):
    for name, seed in ("train", 1), ("held-out", 2):
        run("generate", pets, "-n300", "--seed", seed, "-o", tmp_path / f"{name}.txt")
    sweep = 'inputs = "train.txt"\ncorpora = "held-out.txt"\n[vary]\nseed = [0, 1]'
    (path := tmp_path / "sweep.toml").write_text(sweep)
    ranking = json.loads(run("sweep", path, "-o", tmp_path / "runs", "--perplexity", "--json"))
    assert {each["name"] for each in ranking["dictionaries"]} == {"seed=0", "seed=1"}
    assert (ranking["sentences"], ranking["dictionaries"][0]["ratio"]) == (300, 1)


def test_a_dictionary_without_a_grammar_is_refused():
    assert "need a grammar" in run("judge", "en", "A dog ran.", status=1)


def test_the_page_shows_what_is_printed(capsys):
    page = (GRAMMARS.parent / "docs/judging.md").read_text("utf-8")
    shown, example = re.findall(r"```\w+\n(.*?)```", page, re.S)
    typed = "She is very happy.\nShe is happy very.\nThe dogs barks.\n"
    assert run("judge", "english", input=typed).startswith(shown)
    exec(example, {})
    assert " very\n1.0\n" in capsys.readouterr().out
