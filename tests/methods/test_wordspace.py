import json
from pathlib import Path

import numpy as np
import pytest

from ullgram.errors import InputError, UllgramError
from ullgram.learn.wordspace import SpaceSettings, build_wordspace, find_senses, load_wordspace
from ullgram.learn.wordspace.vectors import cooccurrences

TOPICS = {
    "law": "lawsuit judge court jury verdict suit",
    "clothes": "coat tie tailor collar sleeve suit",
    "sea": "ship sail wave anchor mast harbour",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, random = tmp_path_factory.mktemp("topics"), np.random.default_rng(0)
    for topic, words in TOPICS.items():
        lines = (f"The {' the '.join(random.choice(words.split(), 6))}." for _ in range(40))
        (folder / f"{topic}.txt").write_text("\n\n".join(lines))
    return folder


@pytest.fixture(scope="module")
def space(folder):
    return build_wordspace([folder], SpaceSettings(dimensions=3))


def names(ranking):
    return {name for name, _ in ranking}


def test_cooccurrences_against_counting_by_hand(corpus):
    content, expected = np.array([2, 5, 7]), np.zeros((10, 3))
    for number in range(len(corpus)):
        tokens = corpus.select(np.array([number])).tokens
        for place in np.flatnonzero(tokens < 10):
            for near in (*tokens[max(0, place - 2) : place], *tokens[place + 1 : place + 3]):
                expected[tokens[place]] += content == near
    counts = cooccurrences(corpus, 10, content, SpaceSettings(window=2))
    assert np.array_equal(counts.toarray(), expected)


def test_negation_leaves_the_other_meaning(space):
    assert names(space.nearest_words("Suit NOT lawsuit", 5)) == set(TOPICS["clothes"].split()[:5])
    suit, lawsuit = (space.query(word)[0] for word in ("suit", "lawsuit"))
    expected = suit - (suit @ lawsuit) * lawsuit
    expected /= np.linalg.norm(expected)
    assert space.query("suit NOT lawsuit")[0] == pytest.approx(expected, abs=1e-5)


def test_a_negated_disjunction_is_orthogonal_to_each_word(space):
    [vector] = space.query("suit ship NOT (judge OR coat)")
    for word in ("judge", "coat"):
        assert vector @ space.query(word)[0] == pytest.approx(0, abs=1e-5)
    assert {"jury", "mast"} <= names(space.nearest_words("judge OR ship", 11))


@pytest.mark.parametrize(
    ("query", "message"),
    [("NOT suit", "missing"), ("suit NOT suit", "nothing is left"), ("sute", "mean 'suit'")],
)
def test_faulty_queries(space, query, message):
    with pytest.raises(UllgramError, match=message):
        space.query(query)


def test_documents_and_senses(space):
    assert space.nearest_documents("suit NOT coat")[0][0].endswith("law.txt")
    senses = [names(space.nearest_words(s.vector, 5)) for s in find_senses(space, "suit")]
    assert sorted(senses, key=min) == [set(TOPICS[t].split()[:5]) for t in ("clothes", "law")]


def test_version_1_files_still_open():
    space = load_wordspace(Path(__file__).with_name("version-1.ulw"))
    assert space.nearest_documents("ship", 1)[0][0] == "sea.txt"
    with pytest.raises(InputError, match="not word vectors"):
        load_wordspace(Path(__file__).with_name("version-1.ulm"))


def test_commands(ullgram, folder, tmp_path):
    space = tmp_path / "topics.ulw"
    ullgram("wordspace", "build", folder, "-o", space, "--dimensions=3", "--documents=paragraphs")
    found = ullgram("wordspace", "documents", space, "suit", "NOT", "judge", "--json").stdout
    assert "clothes.txt:" in json.loads(found)[0]["document"]
    assert ullgram("wordspace", "senses", space, "suit").stdout.count("e.g.") == 2
    assert "mast" in ullgram("wordspace", "words", space, "ship", "-n", 6).stdout
    refused = ullgram("wordspace", "build", folder, "-o", folder / "sea.txt", status=2)
    assert "would be lost" in refused.stderr
