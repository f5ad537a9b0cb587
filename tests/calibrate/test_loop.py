"""From raw text back to the language: the learner, the loop and their commands."""

import json
import random

import pytest

from ullgram.calibrate import (
    RANDOM_PRESETS,
    RandomSettings,
    calibrate,
    compare_languages,
    format_comparison,
    generate_sentences,
    round_trip,
)
from ullgram.corpus.arrays import Corpus
from ullgram.errors import UllgramError
from ullgram.grammar import Grammar, format_grammar, read_grammar
from ullgram.grammar.model import Alternative, Connector, Rule, WordClass
from ullgram.learn import Settings, learn_grammar
from ullgram.learn.builders.exact import builder
from ullgram.learn.classes.substitutes import SubstitutesSettings, substitute_classes
from ullgram.learn.core.formal import NoExactGrammar, looks_formal


@pytest.fixture(scope="module")
def tiny_text():
    return Corpus.from_sentences(text.split() for text in generate_sentences("tiny", count=600))


def test_calibrate_json_recovers_a_language_with_nested_clauses(ullgram):
    report = json.loads(ullgram("calibrate", "--json").stdout)
    assert min(report["precision"], report["recall"]) >= 0.98
    [trial] = report["trials"]
    assert [each["length"] for each in trial["lengths"]] == list(range(4, 11))
    for each in trial["lengths"]:
        for share in "precision", "recall", "unseen_precision", "unseen_recall":
            assert each[share] is None or each[share]["value"] >= 0.98
    assert trial["classes"]["v_measure"] == pytest.approx(1)


def test_a_random_grammar_is_recovered(tmp_path):
    calibration = calibrate(RANDOM_PRESETS["unambiguous"], seeds=[4], keep=tmp_path)
    assert min(calibration.precision, calibration.recall) >= 0.98
    [kept] = tmp_path.iterdir()
    assert {path.name for path in kept.iterdir()} == {"true.ulg", "text.txt", "learned"}
    with pytest.raises(UllgramError, match="is not empty"):
        calibrate(keep=tmp_path)


def test_the_curve_rises_with_the_corpus(ullgram, tmp_path):
    plot = tmp_path / "curve.svg"
    run = ullgram("calibrate", "tiny", "--sizes=3,400", "--seeds=2", "--json", "--plot", plot)
    small, large = json.loads(run.stdout)["curve"]
    assert min(small["precision"], small["recall"]) < 0.9
    assert large["precision"] == large["recall"] == 1
    assert "Language recall" in plot.read_text()


def test_plain_learn_recovers_generated_text(ullgram, tmp_path):
    ullgram("generate", "tiny", "-n600", "-o", tmp_path / "text.txt")
    assert "exact" in ullgram("learn", tmp_path / "text.txt", "-o", tmp_path / "out").stdout
    assert read_grammar(tmp_path / "out/grammar.ulg").about["preset"] == "exact"
    assert compare_languages(tmp_path / "out", "tiny").equal is True


@pytest.mark.parametrize("settings", [Settings("default"), Settings(None, {"prior.rounds": 2})])
def test_a_chosen_method_is_kept(tiny_text, settings):
    assert "prior" in learn_grammar(tiny_text, settings).about


def test_text_too_varied_for_the_exact_learner_goes_to_the_default(tiny_text, monkeypatch):
    def refuse(*_):
        raise NoExactGrammar

    monkeypatch.setattr(builder, "sketch", refuse)
    assert learn_grammar(tiny_text).about["preset"] == "default"
    with pytest.raises(NoExactGrammar):
        learn_grammar(tiny_text, Settings("exact"))
    assert calibrate("tiny", sizes=[50]).trials[0].preset == "default"


def test_only_a_closed_vocabulary_looks_formal(tiny_text):
    rng, words = random.Random(0), [f"w{rank}" for rank in range(400)]
    zipfian = [rng.choices(words, [1 / rank for rank in range(1, 401)], k=6) for _ in range(200)]
    assert looks_formal(tiny_text)
    assert not looks_formal(Corpus.from_sentences(zipfian * 50))


def test_words_share_a_class_just_if_they_have_the_same_senses():
    corpus = Corpus.from_sentences(s.split() for s in generate_sentences("fragment", count=2000))
    found = dict(zip(corpus.words, substitute_classes(corpus, SubstitutesSettings()), strict=True))
    assert found["dog"] == found["cat"]
    assert found["watch"] == found["bear"]
    assert len({found[word] for word in ("dog", "dogs", "see", "watch", "fish")}) == 5


def test_a_random_grammar_goes_through_the_commands(ullgram, tmp_path):
    path = tmp_path / "random.ulg"
    ullgram("language", "random", "senses", "--vary", "num_synonyms=2", "-o", path)
    assert "several readings" in read_grammar(path).about["ambiguity"]
    run = ullgram("language", "compare", path, path, "--lengths=1-6", "--json")
    assert json.loads(run.stdout)["equal"] is True


def test_round_trip_command(ullgram, tmp_path):
    (tmp_path / "text.txt").write_text("\n".join(generate_sentences("tiny", method="all")))
    run = ullgram("round-trip", "tiny", tmp_path / "text.txt", "--json")
    [score] = json.loads(run.stdout)["corpora"]
    assert (score["sentences"], score["f1"]) == (46, 1)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("generate tiny --lengths=9", 1, "no sentence of these lengths"),
        ("generate tiny --lengths=5-2", 2, "is not a length"),
        ("generate tiny --lengths=61", 1, "from 1 to 60"),
        ("calibrate tiny --random=mixed", 2, "not both"),
        ("language random --vary num_clases=3", 1, "did you mean 'random.num_classes'"),
    ],
)
def test_mistakes_are_named(ullgram, arguments, status, message):
    assert message in ullgram(*arguments.split(), status=status).stderr


def test_the_exact_learner_refuses_a_natural_vocabulary():
    corpus = Corpus.from_sentences([f"word{number}", "."] for number in range(5000))
    with pytest.raises(NoExactGrammar, match="5,001 different words"):
        learn_grammar(corpus, Settings("exact"))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: next(generate_sentences("tiny", method="random")), "one of all, cost"),
        (lambda: next(generate_sentences("tiny", count=-1)), "count must be"),
        (lambda: next(generate_sentences("tiny", lengths=[-1, 4])), "lengths must be"),
        (lambda: compare_languages("tiny", "tiny", lengths=[]), "lengths must be"),
        (lambda: compare_languages("tiny", "tiny", samples=0), "samples must be"),
        (lambda: calibrate("tiny", seeds=[]), "at least one seed"),
        (lambda: round_trip("tiny", "link-S", held_out=10), "held_out must be"),
        (lambda: RandomSettings(num_classes=0), "from 1 to 1000"),
    ],
)
def test_python_refuses_what_the_commands_refuse(call, message):
    with pytest.raises(UllgramError, match=message):
        call()


def test_a_language_of_single_words_has_no_link_score(tmp_path):
    grammar = tmp_path / "single.ulg"
    wall, word = (Rule([[Alternative((Connector("W", side),))]]) for side in "+-")
    classes = [WordClass("LEFT-WALL", {}, [wall]), WordClass("cry", {"hey": None}, [word])]
    grammar.write_text(format_grammar(Grammar(classes)))
    comparison = compare_languages(grammar, grammar)
    assert (comparison.equal, comparison.link_f1) == (True, None)
    assert "Link F1 -" in format_comparison(comparison)
