"""Names mean one thing, inputs are never overwritten, and no score is given that means nothing."""

import json
import os

import pytest

from ullgram import ScoreSettings, UllgramError, compare_dictionaries, evaluate_dictionary
from ullgram.evaluate import format_evaluation

ENGLISH = "The miller sold a horse.\nOur neighbours keep geese.\n"
TAGGED = "1\tcrows\t_\tNOUN\t_\t_\t_\t_\t_\t_\n2\tcaw\t_\tVERB\t_\t_\t_\t_\t_\t_\n\n"


@pytest.mark.parametrize("kind", ["dictionary", "text"])
def test_the_default_reference_ignores_the_current_folder(
    dictionary, write, monkeypatch, tmp_path, kind
):
    monkeypatch.chdir(tmp_path)
    corpus = write("c.txt", ENGLISH)
    before = evaluate_dictionary("adjacent", corpus)
    dictionary("horse: A+;", "en") if kind == "dictionary" else write("en", "words")
    assert evaluate_dictionary("adjacent", corpus).as_json() == before.as_json()


def test_a_folder_that_hides_a_baseline_is_announced(ullgram, animals, corpus, tmp_path):
    animals.rename(tmp_path / "adjacent")
    run = ullgram("evaluate", "adjacent", corpus, "--reference=adjacent", "--json", cwd=tmp_path)
    assert json.loads(run.stdout)["corpora"][0]["f1"] == 1
    assert run.stderr.count("as the folder ./adjacent, not as the baseline") == 1


@pytest.mark.parametrize(
    "text",
    [
        "Кошка спит на окне.",
        "КОШКА СПИТ НА ОКНЕ.",
        "Le meunier a vendu son cheval.\nNos voisins gardent des oies dans la cour.",
        "Der Müller hat sein Pferd verkauft.",
        "猫 が 寝る 。",
    ],
)
def test_the_default_reference_refuses_other_languages(write, text):
    corpus = write("c.txt", text)
    with pytest.raises(UllgramError, match=r"c\.txt: the default reference.*--reference"):
        evaluate_dictionary("adjacent", [write("fine.txt", ENGLISH), corpus])


def test_names_and_a_nonce_word_are_still_english(write):
    corpus = write("c.txt", "Oyelaran met Przybylski in Thiruvananthapuram.\nA snorfle ran.\n")
    assert evaluate_dictionary("adjacent", corpus).corpora[0].f1 > 0.5


@pytest.mark.parametrize(
    ("name", "text", "settings", "message"),
    [
        ("c.txt", "the dog ran", {"max_length": 2}, r"every sentence was skipped \(1 for length"),
        ("c.txt", "a zebra ran", {}, r"every sentence was skipped \(1 for no reference"),
        ("c.batch", "*ran the dog", {}, "every line is starred"),
        ("c.conllu", TAGGED, {}, r"every sentence was skipped \(1 for no heads"),
        ("c.ull", "dog .\n1 dog 2 .\n", {"ignore": "period"}, "the reference has no links"),
    ],
)
def test_nothing_to_score_is_refused(animals, write, name, text, settings, message):
    reference = animals if name in ("c.txt", "c.batch") else None
    with pytest.raises(UllgramError, match=rf"\bc(\.\w+)?: nothing to score: {message}"):
        evaluate_dictionary(animals, write(name, text), reference, ScoreSettings(**settings))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"ignore": "punct"}, "nothing, period, punctuation"),
        ({"skip": ["long"]}, "quoted, retokenised"),
        ({"max_length": 0}, "at least 1"),
        ({"resamples": 0}, "from 1 to"),
        ({"seed": -1}, "at least 0"),
        ({"groups": {"Core": ()}}, "link types"),
        ({"groups": {"Core": "SO"}}, "list"),
    ],
)
def test_the_api_checks_its_settings(settings, message):
    with pytest.raises(UllgramError, match=message):
        ScoreSettings(**settings)


def test_one_dictionary_is_not_a_list_of_letters(animals, corpus):
    [evaluation] = compare_dictionaries(str(animals), corpus, animals).evaluations
    with pytest.raises(UllgramError, match="did you mean 'types'"):
        format_evaluation(evaluation, ["type"])


@pytest.mark.parametrize(
    ("arguments", "victim"),
    [
        ("compare adjacent -c pets.txt --csv pets.txt", "pets.txt"),
        ("compare adjacent -c texts --html texts/more.txt", "texts/more.txt"),
        ("compare adjacent -c pets.txt --markdown soft", "pets.txt"),
        ("compare animals -c pets.txt --csv animals/4.0.affix", "animals/4.0.affix"),
        ("evaluate adjacent soft --latex hard", "hard"),
        ("evaluate adjacent - --latex pets.txt", "pets.txt"),
    ],
)
def test_no_input_is_overwritten(ullgram, animals, corpus, write, tmp_path, arguments, victim):
    write("texts/more.txt", "a cat ran\n")
    (tmp_path / "soft").symlink_to(corpus)
    os.link(corpus, tmp_path / "hard")
    before = (tmp_path / victim).read_bytes()
    with corpus.open() as piped:
        arguments = [*arguments.split(), "--reference", animals]
        run = ullgram(*arguments, status=1, cwd=tmp_path, stdin=piped)
    assert "is also an input" in run.stderr
    assert (tmp_path / victim).read_bytes() == before
