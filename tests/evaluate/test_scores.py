import json
import shutil
import subprocess
import sys
import textwrap

import pytest

from ullgram.errors import InputError
from ullgram.evaluate import ScoreSettings, cached, evaluate_dictionary, load_corpus, score_parses
from ullgram.linkparser import ParseSettings


def ull(text, *pairs):
    words = ["###LEFT-WALL###", *text.split()]
    return "".join([f"{text}\n", *(f"{a} {words[a]} {b} {words[b]}\n" for a, b in pairs), "\n"])


@pytest.fixture
def score(write):
    def score(test, reference, **settings):
        paths = write("test.ull", test), write("reference.ull", reference)
        return score_parses(*paths, ScoreSettings(**settings)).corpora[0]

    return score


def evaluate(folder, corpus, reference, **settings):
    return evaluate_dictionary(folder, corpus, reference, ScoreSettings(**settings)).corpora[0]


def test_every_breakdown_of_a_small_corpus(askew, corpus, animals):
    result = evaluate(askew, corpus, animals)
    assert result.counts == (7, 12, 12)
    assert (result.sentences, result.different, result.words, result.vocabulary) == (3, 3, 18, 11)
    assert result.by_type == {"D": (0, 5), "S": (3, 3), "A": (2, 2), "O": (2, 2)}
    groups = {"Primary": (5, 5), "Secondary": (2, 7), "Punctuation": (0, 0), "Other": (0, 0)}
    assert result.by_group == groups
    assert result.by_produced_type["E"] == (3, {})
    assert result.by_produced_type["S"] == (3, {"S": 3})
    assert result.by_link_length == {"1": (5, 7, 8), "2": (2, 3, 4), "3": (0, 2, 0)}
    assert result.by_sentence_length == {"1-5": (1, 2, 2), "6-10": (6, 10, 10)}
    assert result.baselines["adjacent"] == (8, 12, 12)
    assert result.word_classes[:4] == (15, 2, 4, pytest.approx(10 / 15))
    regrouped = evaluate(askew, corpus, animals, groups={"Nouns": ("A", "D")})
    assert regrouped.by_group == {"Nouns": (2, 7), "Other": (5, 5)}


@pytest.mark.parametrize(
    ("unknown", "counts", "skipped"),
    [("guess", (5, 5, 5), 0), ("unlinked", (4, 4, 5), 0), ("skip", (2, 2, 2), 1)],
)
def test_treatments_of_unknown_words(guessing, write, unknown, counts, skipped):
    corpus = write("c.txt", "the dog slept .\nthe shaggy dog slept .\n")
    result = evaluate(guessing, corpus, guessing, unknown=unknown)
    assert (result.counts, result.skipped["unknown word"], result.sentences) == (counts, skipped, 2)


def test_a_dictionary_that_cannot_guess_may_try_every_class(animals, guessing, write):
    corpus = write("c.txt", "the shaggy dog slept .\n")
    failed = evaluate(animals, corpus, guessing)
    assert (failed.counts, failed.failed, failed.outcomes["unknown word"]) == ((0, 0, 3), 1, 1)
    assert evaluate(animals, corpus, guessing, unknown="any-class").counts == (3, 3, 3)


def test_without_subscripts_a_words_class_is_its_entry(animals, dictionary, corpus):
    text = (animals / "4.0.dict").read_text()
    for subscript in "dnav":
        text = text.replace(f".{subscript}", "")
    classes = evaluate(dictionary(text), corpus, animals).word_classes
    assert (classes.classes, classes.many_to_one, classes.homogeneity) == (5, 1, pytest.approx(1))


def test_a_timeout_is_counted_and_keeps_its_reference_links(explosive, write):
    corpus = write("c.ull", ull("a " * 120, (1, 2), (2, 3)) + ull("a a", (1, 2)))
    [result] = evaluate_dictionary(explosive, corpus, parsing=ParseSettings(timeout=1)).corpora
    assert (result.counts, result.outcomes["timed out"], result.failed) == ((1, 1, 3), 1, 1)


def test_a_blank_line_is_no_sentence(dictionary, write):
    folder = dictionary("a: A+; b: A-;")
    result = evaluate(folder, write("c.txt", "a b\n\na b\n"), folder)
    assert (result.sentences, result.counts) == (2, (2, 2, 2))


def test_other_tokens_are_aligned_by_offset_and_counted(score):
    reference = ull("we can't go .", (1, 2), (2, 3))
    test = ull("We ca n’t go", (1, 2), (2, 3), (2, 4), (3, 4))
    result = score(test, reference)
    assert (result.counts, result.outcomes["retokenised"]) == ((2, 2, 2), 1)
    same = ull("a b", (1, 2))
    assert score(test + same, reference + same, skip=("retokenised",)).skipped == {"retokenised": 1}
    with pytest.raises(InputError, match=r"reference\.ull:1: .*ca n’t"):
        score(test, reference, strict=True)


@pytest.mark.parametrize("second", ["", ull("[a] [b] [c] [d] [e] [f] [g] [h] [i] [j]")])
def test_pooled_and_averaged_scores_keep_a_failure(score, second):
    chain = [(n, n + 1) for n in range(1, 10)]
    first = ull("dogs bark", (1, 2))
    result = score(first + second, first + ull("a b c d e f g h i j", *chain))
    assert (result.precision, result.recall, round(result.f1, 4)) == (1, 0.1, 0.1818)
    assert result.averages.recall == 0.5


def test_walls_count_only_when_asked_and_the_signature_says_so(score, tmp_path):
    reference = ull("dogs bark .", (0, 1), (1, 2), (0, 3))
    test = ull("dogs bark .", (0, 2), (1, 2), (2, 3))
    assert score(test, reference, walls=True).f1 == pytest.approx(1 / 3)
    assert score(test, reference).f1 == pytest.approx(2 / 3)
    assert score(test, reference, ignore="period").f1 == 1
    paths = tmp_path / "test.ull", tmp_path / "reference.ull"
    assert (
        "|walls:no|ignore:period|" in score_parses(*paths, ScoreSettings(ignore="period")).signature
    )


def test_sentences_pair_by_text_whatever_their_order(score):
    one, two, three = (ull(text, (1, 2)) for text in ("a b", "c d", "e f"))
    result = score(three + two + one, one + two)
    assert (result.f1, result.unpaired) == (1, 1)
    with pytest.raises(InputError, match=r"test\.ull:1: .*does not have any sentence"):
        score(three, one)


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"max_length": 2}, "length"),
        ({"min_frequency": 2}, "rare word"),
        ({"stop_tokens": ("C",)}, "stop token"),
        ({"skip": ("quoted",)}, "quoted"),
        ({"skip": ("linkless",)}, "linkless"),
    ],
)
def test_filters_count_what_they_skip(score, settings, reason):
    parses = ull("a b", (1, 2)) + ull('a b c "')
    result = score(parses, parses, **settings)
    assert (result.skipped, result.sentences, result.f1) == ({reason: 1}, 2, 1)


def test_a_sentence_past_the_limit_is_skipped_and_counted(score):
    parses = ull("a b", (1, 2)) + ull("a " * 1000, (1, 2)) + ull("b " * 1001, (1, 2))
    result = score(parses, parses)
    assert (result.skipped, len(result.scored)) == ({"length": 1}, 2)


def test_batch_files_give_accept_and_reject_rates(animals, write):
    text = "!batch\n% a comment\nthe dog ran\ndog ran\n*ran the dog\n*a zebra ran\n*a cat ran\n"
    result = evaluate(animals, write("pets.batch", text), animals)
    assert (result.sentences, result.judgements) == (2, (2, 1, 3, 2, 0))


def test_a_treebanks_relations_are_the_link_types(animals, write):
    rows = [("the", "DET", 2, "det"), ("dog", "NOUN", 3, "nsubj:x"), ("ran", "VERB", 0, "root")]
    lines = [f"{n}\t{w}\t_\t{t}\t_\t_\t{h}\t{r}\t_\t_\n" for n, (w, t, h, r) in enumerate(rows, 1)]
    treebank = write("tree.conllu", "".join(lines))
    result = evaluate(animals, treebank, None)
    assert result.by_type == {"det": (1, 1), "nsubj": (1, 1)}
    assert result.by_group["Primary"] == (1, 1)
    partly = evaluate(animals, write("c.txt", "a cat ran\nthe dog ran\n"), treebank)
    assert (partly.f1, partly.skipped) == (1, {"no reference": 1})


def test_plain_text_is_a_list_of_sentences_or_prose(write):
    listed = ["It rained. We left.", *(f"Sentence number {n} is here." for n in range(9))]
    corpus = load_corpus(write("list.txt", "# a comment\n" + "\n".join(listed)))
    assert [sentence.text for sentence in corpus.sentences] == listed
    assert corpus.sentences[0].line == 2
    prose = write("prose.txt", " ".join(listed))
    assert [s.text for s in load_corpus(prose).sentences] == ["It rained.", "We left.", *listed[1:]]
    assert (corpus.is_prose, load_corpus(prose).is_prose) == (False, True)
    assert len(load_corpus(prose, layout="lines").sentences) == 1


def test_wrapped_text_is_joined_but_a_list_without_stops_is_not(write):
    said = ["The old man who lived by the river never came to the village again"] * 6
    wrapped = textwrap.fill(". ".join(said) + ".", 50)
    assert [s.text for s in load_corpus(write("a.txt", wrapped)).sentences] == [f"{said[0]}."] * 6
    listed = [*said, "He left.", "She stayed."]
    assert [s.text for s in load_corpus(write("b.txt", "\n".join(listed))).sentences] == listed


class TestCache:
    @pytest.fixture(autouse=True)
    def parsed(self, monkeypatch, tmp_path):
        """The texts that the reference dictionary has been given."""
        monkeypatch.setenv("ULLGRAM_CACHE", str(tmp_path / "cache"))
        texts, parse = [], cached.parse_sentences
        monkeypatch.setattr(cached, "parse_sentences", lambda *a: texts.extend(a[1]) or parse(*a))
        return texts

    def parse(self, dictionary, *more, **settings):
        texts = ["a dog ran", *more]
        return list(cached.cached_parses(dictionary, texts, ParseSettings(**settings)))

    def test_only_new_sentences_are_parsed(self, animals, parsed):
        first, all_three = self.parse(animals), self.parse(animals, "a cat ran", "a cat ran")
        assert (parsed, all_three[:1]) == (["a dog ran", "a cat ran"], first)

    def test_tested_parses_can_be_kept_too(self, askew, animals, corpus, parsed):
        for _ in range(2):
            evaluation = evaluate_dictionary(askew, corpus, animals, keep_parses=True)
            assert (evaluation.corpora[0].f1, len(parsed)) == (7 / 12, 6)

    def test_a_change_of_dictionary_settings_or_library_is_seen(self, animals, parsed, monkeypatch):
        assert self.parse(animals)[0].accepted
        assert self.parse(animals, linkage_limit=5)[0].accepted
        monkeypatch.setattr(cached, "library_version", lambda: "5.99")
        assert self.parse(animals)[0].accepted
        source = animals / "4.0.dict"
        source.write_text(source.read_text().replace("a.d: D+", "a.d: Q+"))
        assert not self.parse(animals)[0].accepted
        assert len(parsed) == 4

    @pytest.mark.parametrize("damage", ["changed", "cut", "noise", "not a folder"])
    def test_damage_is_never_believed(self, animals, parsed, tmp_path, damage):
        right = self.parse(animals)
        [path] = (tmp_path / "cache").rglob("records")
        whole = path.read_bytes()
        damaged = {
            "changed": whole.replace(b'"S"', b'"O"'),
            "cut": whole[:-9],
            "noise": b"\xff" * 99,
        }
        if damage in damaged:
            path.write_bytes(damaged[damage])
        else:
            shutil.rmtree(tmp_path / "cache")
            (tmp_path / "cache").touch()
        assert self.parse(animals) == self.parse(animals) == right
        assert len(parsed) == 2


def test_the_commands_print_tables_diagrams_and_json(ullgram, askew, animals, corpus, tmp_path):
    arguments = ["evaluate", askew, corpus, "--reference", animals]
    text = ullgram(
        *arguments, "--worst=1", "--show=all", env={"LANG": "C", "ULLGRAM_CACHE": tmp_path}
    ).stdout
    for expected in ("0.583", "0.667", "V-measure", "pets.txt:1: F1 0.500", "the.d", "the.x"):
        assert expected in text
    evaluated = json.loads(ullgram(*arguments, "--json").stdout)
    assert "link-grammar:5." in evaluated["signature"]
    assert evaluated["corpora"][0].items() >= {"name": "pets", "sentences": 3, "f1": 7 / 12}.items()
    for suffix in ("ull.gz", "conllu"):
        test, reference = tmp_path / f"test.{suffix}", tmp_path / f"reference.{suffix}"
        ullgram("parse", askew, "-i", corpus, "-o", test)
        ullgram("parse", animals, "-o", reference, input=corpus.read_text())
        scored = json.loads(ullgram("score", test, reference, "--json").stdout)
        assert scored["corpora"][0]["f1"] == 7 / 12


def test_json_lines_keep_failures(ullgram, animals):
    run = ullgram("parse", animals, "-f", "jsonl", input="a dog ran\na zebra ran\n")
    good, bad = map(json.loads, run.stdout.splitlines())
    assert good["linkages"][0]["tokens"] == ["a", "dog", "ran"]
    assert (bad["status"], bad["unknown"]) == ("unknown word", [[2, 7]])
    assert "1 complete, 1 unknown word" in run.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["evaluate", "animals", "absent.txt"], "absent.txt: no such file"),
        (["evaluate", "animals", "sliver"], "`ullgram corpora`"),
        (["evaluate", "animals", "empty.txt"], "empty.txt: holds no sentences"),
        (["evaluate", "animals", "pets.txt", "--reference=absent.ull"], "absent.ull: no such"),
        (["score", "pets.txt", "pets.txt"], "pets.txt: holds no parses"),
    ],
)
def test_bad_input_gets_a_message(ullgram, animals, corpus, write, arguments, message):
    write("empty.txt", "\n# nothing\n")
    assert message in ullgram(*arguments, status=1, cwd=corpus.parent).stderr


def test_evaluate_loads_no_numba_or_plots(animals, corpus):
    command = [sys.executable, "-X", "importtime", "-m", "ullgram", "evaluate", animals, corpus]
    run = subprocess.run([*command, "--reference", animals], capture_output=True, text=True)
    assert run.returncode == 0
    assert "numba" not in run.stderr
    assert "matplotlib" not in run.stderr
