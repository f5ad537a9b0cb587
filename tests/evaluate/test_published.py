"""Figures that others have published, or that an independent scorer gave."""

import json
import shutil

import pytest

from ullgram.dictionary.installed import is_library_5_12_0
from ullgram.evaluate import ScoreSettings, evaluate_dictionary, load_corpus, score_parses

pytestmark = pytest.mark.library

ENGLISH = "parses/poc-english-ref/poc_english.txt.ull"
IN_PARTS = "parses/poc-english-multi-ref"
PETER_PAN = "cli-scripts/parse-evaluator/ord-flt-mode/1332-0.txt.ull"
ULL_DEFAULT, ULL_I = {"walls": True}, {"ignore": "period"}
ULL_A = ULL_I | {"skip": ("linkless",)}
ULL_F = ULL_I | {"skip": ("quoted", "retokenised", "linkless")}
ULL_TESTER = ScoreSettings(ignore="period", lowercase=True, unknown="unlinked")
SEQUENTIAL = {"precision": "0.6770", "recall": "0.6737", "f1": "0.6753"}


@pytest.mark.parametrize(
    ("test", "reference", "settings", "skipped", "expected"),
    [
        (None, ENGLISH, ULL_DEFAULT, 0, {"f1": "1.0000", "links": "7.56"}),
        (None, IN_PARTS, ULL_DEFAULT, 0, {"f1": "1.0000", "links": "7.56"}),
        (None, ENGLISH, ULL_I, 0, {"f1": "1.0000", "links": "4.56", "ignored": "3.00"}),
        ("sequential", ENGLISH, ULL_I, 0, SEQUENTIAL | {"missing": "1.55", "extra": "1.50"}),
        ("sequential", ENGLISH, ULL_A, 0, SEQUENTIAL),
        (None, PETER_PAN, ULL_F, 64, {"links": "14.60", "ignored": "3.15"}),
        (
            "sequential",
            "CDS-LG-English-clean.ull",
            ULL_I,
            0,
            {"precision": "0.7774", "recall": "0.7517", "f1": "0.7644"},
        ),
    ],
)
def test_the_ull_evaluators_figures(outside_data, test, reference, settings, skipped, expected):
    path = outside_data / "ull" / reference
    [score] = score_parses(test or path, path, ScoreSettings(**settings)).corpora
    assert score.skipped.total() == skipped
    for name, figure in expected.items():
        assert f"{getattr(score.averages, name):.{len(figure.partition('.')[2])}f}" == figure


@pytest.mark.parametrize(("number", "parses", "figure"), [(1, "gold", 1), (2, "win6", 0.5)])
def test_the_ull_testers_figures(outside_data, tmp_path, number, parses, figure):
    tests = outside_data / "ull/metrics-test"
    folder = tmp_path / "turtle"
    folder.mkdir()
    shutil.copyfile(outside_data / "ull/dict/poc-turtle/4.0.affix", folder / "4.0.affix")
    shutil.copyfile(outside_data / "ull/dict/poc-turtle/4.0.regex", folder / "4.0.regex")
    shutil.copyfile(next((tests / str(number)).glob("*.dict")), folder / "4.0.dict")
    corpus, gold = (tests / f"poc-turtle-parses-{name}.txt" for name in (parses, "gold"))
    [score] = evaluate_dictionary(folder, corpus, gold, ULL_TESTER).corpora
    assert score.averages[:4] == (figure, figure, figure, 1)


def test_the_ull_testers_parse_ability(outside_data):
    data = outside_data / "ull"
    corpus = data / "corpora/poc-english/poc_english.txt"
    [score] = evaluate_dictionary(data / "dict/poc-turtle", corpus, None, ULL_TESTER).corpora
    assert f"{score.averages.parse_ability:.2%}" == "2.46%"


def test_the_reports_counts_and_an_independent_scorers_f1(outside_data):
    corpora = [
        outside_data / f"test/ull-{name}.txt" for name in ("child-directed-speech", "golden")
    ]
    cds, gold = evaluate_dictionary(outside_data / "ull/learned-ale50", corpora).corpora
    for score, published in ((cds, (1832, 9274, 300, 7950)), (gold, (229, 1895, 782, 1539))):
        counts = score.sentences, score.words, score.vocabulary, score.counts.expected
        assert counts == pytest.approx(published, rel=0.01)
    # The independent scorer ran on 5.12.0; the other figure is our own, under 5.12.8.
    expected = (0.674 if is_library_5_12_0() else 0.678), 0.493
    assert (cds.f1, gold.f1) == pytest.approx(expected, abs=0.001)
    adjacent = [score.baselines["adjacent"].f1 for score in (cds, gold)]
    assert adjacent == pytest.approx([0.690, 0.673], abs=0.001)


@pytest.mark.parametrize("name", ["cds", "basic", "gold", "silver", "wiki"])
def test_the_named_corpora_have_the_expected_sentences(outside_data, monkeypatch, name):
    monkeypatch.setenv("ULLGRAM_DATA", str(outside_data))
    lines = (outside_data / f"reference/{name}.jsonl").read_text("utf-8").splitlines()
    assert [s.text for s in load_corpus(name).sentences] == [json.loads(x)["text"] for x in lines]
