import json

import pytest

from ullgram import ParseSettings, diff_dictionaries
from ullgram.files import GRAMMARS


@pytest.fixture
def edited(animals, dictionary):
    def edit(*changes):
        text = (animals / "4.0.dict").read_text()
        for old, new in changes:
            assert old in text
            text = text.replace(old, new)
        return dictionary(text, "edited")

    return edit


def kinds(diff):
    return {each.old.text: each.kind for each in diff.changes}


def test_equal_dictionaries_do_not_differ(ullgram, animals, edited, corpus):
    printed = ullgram("diff", animals, edited(), "-c", corpus).stdout
    assert printed == "None of 3 sentences changed from animals to edited, in link-parser.\n"


def test_a_renamed_link_is_a_difference(ullgram, animals, edited, corpus):
    renamed = edited(("A+", "ADJ+"), ("A-", "ADJ-"))
    printed = ullgram("diff", animals, renamed, "-c", corpus, status=1).stdout
    assert "Only labels changed: 2\nLinks with a new label: A → ADJ (2)\n" in printed
    assert "pets.txt:2: a big cat chased the bird ." in printed
    assert "+ edited: complete; only here: ADJ(big cat)" in printed
    assert "slept" not in printed


def test_batch_lines_that_now_fail_or_pass_are_named(ullgram, animals, edited, write):
    lines = ["the dog slept .", "*dog ran .", "the dog saw .", ":the big cat slept .", "*dog the"]
    write("tests/pets.batch", "\n".join(lines))
    folder = write("tests/plain.txt", "cat slept .\n").parent
    loose = edited(("& D- &", "& {D-} &"), ("W- & O+", "W- & {O+}"), ("A+", "[A+]"))
    assert kinds(diff_dictionaries(animals, loose, folder)) == {
        "dog ran .": "fails",
        "the dog saw .": "passes",
        "the big cat slept .": "passes",
        "cat slept .": "status",
    }
    printed = ullgram("diff", animals, loose, "-c", folder, "--json", status=1).stdout
    [failure] = [each for each in json.loads(printed)["changes"] if each["kind"] == "fails"]
    assert (failure["line"], failure["mark"], failure["new"]["status"]) == (2, "*", "complete")
    assert failure["file"].endswith("pets.batch")


def test_links_and_tokens_are_told_apart(animals, askew, dictionary, corpus, write):
    diff = diff_dictionaries(animals, askew, corpus)
    assert set(kinds(diff).values()) == {"links"}
    assert diff.as_text(most=1).count("pets.txt:") == 1
    whole = dictionary('"a.": A+; b: A-;')
    split = dictionary('a: A+; b: B-; ".": A- & B+;', affix='".": RPUNC+;')
    diff = diff_dictionaries(whole, split, write("stop.txt", "a. b"), layout="lines")
    assert kinds(diff) == {"a. b": "tokens"}
    assert diff._repr_html_().count("<i class=") == 3


@pytest.mark.parametrize("engine", [None, "link-parser"])
def test_two_grammars_are_run_by_one_engine(engine, write):
    text = (GRAMMARS / "tiny.ulg").read_text().replace(" dog", " hound")
    settings = ParseSettings(engine=engine, guess=False)
    diff = diff_dictionaries("tiny", write("new.ulg", text), GRAMMARS / "tiny.batch", settings)
    assert diff.engine == (engine or "builtin")
    assert diff.by_kind()["fails"]
    assert all("dog" in each.old.text for each in diff.changes)


def test_an_error_is_not_taken_for_a_difference(ullgram, animals, corpus):
    assert "does not exist" in ullgram("diff", animals, "nowhere/", "-c", corpus, status=2).stderr
    run = ullgram("diff", animals, animals, "-c", corpus, "--html", corpus, status=2)
    assert "is also an input" in run.stderr


def test_an_edit_in_place_is_seen_on_the_next_run(animals, edited, corpus):
    assert not diff_dictionaries(animals, edited(), corpus)
    assert diff_dictionaries(animals, edited(("A+", "B+"), ("A-", "B-")), corpus)
