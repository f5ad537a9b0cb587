import csv
import io
import json
import re

import pytest

from ullgram.evaluate import ScoreSettings, compare_corpora, compare_dictionaries

HOSTILE = "=1+<b>|$x$"


def test_every_format_has_the_same_scores(ullgram, askew, animals, corpus, tmp_path):
    files = ["--csv", tmp_path / "a.csv", "--markdown", tmp_path / "a.md"]
    arguments = ["compare", askew, animals, "--corpus", corpus, "--reference", animals]
    assert re.search(r"askew +0\.583\nanimals +1\.000", ullgram(*arguments, *files).stdout)
    assert "| askew | 0.583 |" in (tmp_path / "a.md").read_text()
    rows = list(csv.DictReader(io.StringIO((tmp_path / "a.csv").read_text())))
    assert [(row["dictionary"], float(row["f1"])) for row in rows] == [
        ("askew", 7 / 12),
        ("animals", 1),
    ]
    result = json.loads(ullgram(*arguments, "--json").stdout)
    assert [each["corpora"][0]["f1"] for each in result["dictionaries"]] == [7 / 12, 1]
    [test] = result["tests"]
    assert test["difference"] == pytest.approx(5 / 12)
    assert test["p_value"] == pytest.approx(2 / 8, abs=0.05)


def test_corpora_are_compared_with_each_other(animals, corpus, write):
    other = write("other.txt", "The zebra ran, alone.\nThe dog ran.\n")
    result = compare_corpora([corpus, other], [animals]).as_json()
    sizes = {"sentences": 2, "tokens": 10, "vocabulary": 7, "mean_length": 5, "longest": 6}
    assert result["corpora"][1].items() >= sizes.items()
    assert result["corpora"][1]["coverage"] == {"animals": {"tokens": 0.7, "vocabulary": 4 / 7}}
    assert list(result["overlaps"][0].values()) == ["pets", "other", 3, 3 / 15, 8 / 18, 5 / 10]


def test_names_and_words_stay_text(dictionary, write):
    folder = dictionary('"<script>x": A+; "</svg>": A-;', HOSTILE)
    corpus = write(f"{HOSTILE}.txt", "<script>x </svg>\n")
    comparison = compare_dictionaries([folder, folder], corpus, folder)
    assert comparison.as_csv().splitlines()[1].startswith(f"'{HOSTILE},'{HOSTILE},1.0")
    assert r"| =1+\<b\>\|\$x\$ | 1.000 |" in comparison.as_markdown()
    page = comparison.as_html({HOSTILE: 3})
    markup = re.sub('<script type="application/json".*?</script>', "", page)
    assert ("<b>" not in markup, page.count("<script>")) == (True, 1)
    assert "&lt;script&gt;x" in page


def test_the_report_leads_with_its_conclusion(askew, animals, corpus, write):
    long = write("long.txt", corpus.read_text() * 10)
    comparison = compare_dictionaries(
        [askew, animals], [corpus, long], animals, ScoreSettings(resamples=5000)
    )
    assert comparison.as_text().splitlines()[:3] == [
        "animals is best, with F1 1.000.",
        "On 33 sentences of 2 corpora, animals leads askew by 0.417 (p < 0.001).",
        "Linking each word to the next scores 0.667, and askew does not beat that.",
    ]
    assert "Vocabulary overlap" not in comparison.as_text()
    assert "Vocabulary overlap" in comparison.as_text(extras=["overlap"])
    assert "Vocabulary overlap" in comparison.as_markdown()
    assert re.search(r"\+0\.417 +<0\.001", comparison.as_text(extras=["all"]))
    best, other = comparison.as_json()["overall"]
    assert (best["name"], other["behind"]) == ("animals", pytest.approx(5 / 12))


def test_a_lead_that_could_be_chance_makes_no_winner(askew, animals, corpus):
    text = compare_dictionaries([askew, animals], corpus, animals).as_text()
    assert text.startswith("No clear winner between animals and askew.")


def test_no_dictionary_wins_by_skipping_sentences(dictionary, animals, corpus, write):
    narrow = dictionary('the: D+; dog: D- & S+; slept: S- & X+; ".": X-;', "narrow")
    settings = ScoreSettings(unknown="skip")
    comparison = compare_dictionaries([narrow, "adjacent"], corpus, animals, settings)
    assert [each["sentences"] for each in comparison.as_json()["overall"]] == [1, 1]
    assert "This leaves out 2 skipped sentences." in comparison.as_text()


def test_a_page_of_too_many_sentences_says_that_it_has_a_sample(animals, corpus, monkeypatch):
    monkeypatch.setattr("ullgram.evaluate.page.MOST_PARSES", 4)
    page = compare_dictionaries(animals, corpus, animals).as_html({"animals": 2})
    assert "a random sample of 2 of the 3 sentences" in page
    assert page.count('"place"') == 2
    assert "against dataset MI" not in page


def test_scores_draw_themselves_in_a_notebook(askew, animals, corpus):
    comparison = compare_dictionaries([askew, animals], corpus, animals)
    for each in comparison, comparison.evaluations[0], comparison.evaluations[0].corpora[0]:
        assert re.search(r"<table>.*>0\.583</td>", each._repr_html_(), re.S)
