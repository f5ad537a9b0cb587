import numpy as np
import pytest

import ullgram
from ullgram.corpus import arrays
from ullgram.corpus.text import corpus_of
from ullgram.grammar.unknown import group_by_shape
from ullgram.learn import Settings, Source


def test_a_few_hundred_sentences_give_a_usable_dictionary(english_lines, tmp_path):
    ullgram.learn_dictionary(corpus_of(["\n\n".join(english_lines[::2])]), tmp_path / "dict")
    assert not ullgram.check_dictionary(tmp_path / "dict")
    assert all(r.accepted for r in ullgram.parse_sentences(tmp_path / "dict", english_lines[1::2]))
    library = ullgram.ParseSettings(engine="link-parser")
    unseen = list(ullgram.parse_sentences(tmp_path / "dict", english_lines[1::2], library))
    assert all(result.linkages for result in unseen)
    assert np.mean([result.accepted for result in unseen]) > 0.7


@pytest.mark.parametrize(
    "text",
    [
        "word",
        "Yes! No! Yes!",
        "the cat sat .",
        "a a a a a a a\n" * 50,
        '" ( a ) , , b "',
        " ".join(f"w{number}" for number in range(90)),
        "X unused the-L the the-LL\n" * 3,
    ],
)
def test_the_smallest_corpora_parse_their_own_text(tmp_path, text):
    corpus = corpus_of([text])
    ullgram.learn_dictionary(corpus, tmp_path / "dict")
    for engine in "builtin", "link-parser":
        settings, text = ullgram.ParseSettings(engine=engine), " ".join(corpus.sentence(0))
        [result] = ullgram.parse_sentences(tmp_path / "dict", [text], settings)
        assert result.accepted


def test_the_grammar_depends_on_the_seed_and_not_on_the_workers(english, monkeypatch):
    monkeypatch.setattr(arrays, "SHARD_TOKENS", 300)

    def learned(workers, seed):
        with ullgram.using_workers(workers):
            return ullgram.learn_grammar(english, Settings(seed=seed)).word_classes

    assert learned(1, seed=0) == learned(3, seed=0) != learned(3, seed=1)


def test_endings_are_found_in_the_corpus():
    stems = [f"{a}{b}{c}" for a in "bdg" for b in "aei" for c in "klmnprs"]
    words = [stem + ending for stem in stems for ending in ("ovat", "uje")] + ["Praha", "1620"]
    found = {" ".join(s).strip(): len(p) for s, p in group_by_shape(words).items() if p}
    assert found == {"ending ovat": 63, "ending uje": 63, "capital": 1, "number": 1}


# Each floor is .012 under what was measured, from 50,000 words.
@pytest.mark.parametrize(
    ("heads", "treebank", "built_in", "library"),
    [("function", "train-surface", 0.615, 0.603), ("content", "train", 0.694, 0.669)],
)
def test_accuracy_on_a_language_that_the_prior_never_saw(
    outside_data, tmp_path, heads, treebank, built_in, library
):
    folder = outside_data / "languages" / "cs"
    text = Source(folder / "text.txt.gz").corpus
    text = text.select(np.arange(0, len(text), 20)).by_frequency()
    ullgram.learn_dictionary(text, tmp_path / "d", Settings(changes={"prior.heads": heads}))
    trees = (folder / f"{treebank}.conllu").read_text("utf-8").split("\n\n")
    (tmp_path / "t.conllu").write_text("\n\n".join(trees[::3]) + "\n\n", "utf-8")
    settings = ullgram.ScoreSettings(ignore="punctuation", gold_tokens=True)
    [score] = ullgram.evaluate_dictionary(
        tmp_path / "d", tmp_path / "t.conllu", None, settings
    ).corpora
    assert score.builtin.f1 > built_in
    assert score.f1 > library


def test_the_shipped_grammar_links_a_subject_to_its_verb_across_an_aside():
    [result] = ullgram.parse_sentences("english", ["The dog, which was old, barked."])
    assert (2, 8) in [link[:2] for link in result.sentence.links]
