import json

import pytest

from ullgram.corpus.formats import format_ull
from ullgram.corpus.parse_arrays import sentences_of
from ullgram.errors import UllgramError
from ullgram.evaluate import evaluate_dictionary
from ullgram.experiment.sweep import read_sweep, run_sweep
from ullgram.learn import Run, Settings, Source

SWEEP = """
inputs = "text.txt"
corpora = ["test.ull"]
preset = "mst-fuzz"

[set]
trim.level = "full"

[vary]
clusterer = ["fuzz", "ile"]
fuzz.cut = [0.5, 0.9]
"""
NAMES = ["clusterer=fuzz,fuzz.cut=0.5", "clusterer=fuzz,fuzz.cut=0.9", "clusterer=ile"]


@pytest.fixture
def sweep_file(tmp_path, corpus, text_file):
    parses = Run(Source(corpus), Settings("mst-fuzz")).get("parses")
    (tmp_path / "test.ull").write_text("".join(list(map(format_ull, sentences_of(parses)))[:9]))
    (tmp_path / "text.txt").write_text(text_file.read_text())
    (tmp_path / "sweep.toml").write_text(SWEEP)
    return tmp_path / "sweep.toml"


def news_of(sweep_file, stop_after=None):
    news = []

    def report(_, text):
        news.append(text)
        if len(news) == stop_after:
            raise KeyboardInterrupt

    run_sweep(read_sweep(sweep_file), sweep_file.parent / "out", report)
    return news


def test_the_result_is_a_comparison(ullgram, sweep_file):
    result = ullgram("sweep", sweep_file, "-o", sweep_file.parent / "out", "--json")
    scores = json.loads(result.stdout)["dictionaries"]
    assert [each["name"].partition("@")[0] for each in scores] == NAMES
    assert all(each["corpora"][0]["f1"] > 0.6 for each in scores)


def test_names_in_the_file_ignore_the_current_folder(sweep_file, tmp_path, monkeypatch):
    sweep_file.write_text(SWEEP.replace('["test.ull"]', '["link-S"]\nreference = "tiny"'))
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")
    for name in ("link-S", "tiny"):
        (tmp_path / "elsewhere" / name).write_text("A decoy.")
    sweep = read_sweep(sweep_file)
    [score] = evaluate_dictionary("adjacent", sweep.corpora, sweep.reference).corpora
    assert score.sentences > 5


def test_stages_are_shared_and_a_sweep_resumes(sweep_file):
    with pytest.raises(KeyboardInterrupt):
        news_of(sweep_file, stop_after=1)
    assert news_of(sweep_file) == ["already learned", *["learned, reusing trim"] * 2]
    (sweep_file.parent / "out" / NAMES[1] / "4.0.dict").unlink()
    assert news_of(sweep_file) == ["already learned", "learned", "already learned"]
    sweep_file.write_text(SWEEP.replace('"full"', '"huge"'))
    assert "already learned" not in news_of(sweep_file)


def test_a_variant_that_fails_does_not_end_the_sweep(sweep_file):
    sweep_file.write_text(SWEEP.split("[set]")[0] + '[vary]\ntrim.level = ["micro", "full"]')
    assert [text[:18] for text in news_of(sweep_file)] == [
        "failed: no section",
        "learned, reusing s",
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("corpora", "corpus", r"sweep\.toml: unknown key 'corpus'; did you mean 'corpora'"),
        ("[0.5, 0.9]", "0.5", "must be a list"),
        ("0.9", "9", "from 0 to 1"),
        ("fuzz.cut", "discrim.cut", "no effect on any variant"),
        ('"full"', "full", r"sweep\.toml:7: not valid TOML"),
        ("test.ull", "gone.ull", "gone.ull"),
        ("[set]", 'layout = "poem"\n[set]', "layout"),
        ("[0.5, 0.9]", str([0.5] * 600), "at most 1000"),
    ],
)
def test_faults_show_before_any_work(sweep_file, old, new, message):
    sweep_file.write_text(SWEEP.replace(old, new))
    with pytest.raises(UllgramError, match=message):
        news_of(sweep_file)
    assert not (sweep_file.parent / "out").exists()
