import pytest

from ullgram.corpus.arrays import Corpus
from ullgram.errors import InputError
from ullgram.grammar.reader import parse_grammar
from ullgram.grammar.writer import format_grammar
from ullgram.learn import Run, Settings, Source
from ullgram.learn.classes.class_files import read_classes
from ullgram.learn.classes.word_tables import spellings_in

GROUPS = [["cat", "dog"], [","], ['"'], ["1"]]
FORMS = {
    "brown": '00\tcat\t9\n00\tdog\t8\n01\t,\t7\n10\t"\t6\n11\t1\t5\n',
    "mkcls": 'cat\t7\ndog\t7\n,\t2\n"\t3\n1\t4\n',
    "with counts": 'cat\t7\t9\ndog\t7\t8\n,\t2\t7\n"\t3\t6\n1\t4\t5\n',
    "spaces": 'cat 7\ndog  7\n, 2\n" 3\n1 4\n',
    "saved by Windows": "\ufeffMy classes\r\n\r\nword\tclass\r\n"
    "cat\t7\r\ndog\t7 \r\n,\t2\t\r\n“\t3\r\n1\t4",
    "csv": 'word,class\ncat,7\ndog,7\n",",2\n"""",3\n1,4\n',
    "spreadsheet": '"00"\t"cat"\t9.0\n00\tdog\t8E+03\n01\t","\t7\n10\t""""\t6\n11\t1\t5\n\t\t\n',
    "tree": 'B\t0\t1\t0\tcat dog\t0 0\n\t1\t5\t0\tcat\t0\nC\t0\t2\t0\t,\t0\nD\t0\t3\t0\t"\t0\n'
    "E\t0\t4\t0\t1\t0\n",
}


def groups(classes):
    labels = dict.fromkeys(label for own in classes.values() for label in own)
    return [[word for word, own in classes.items() if label in own] for label in labels]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_classes(tmp_path, form):
    (tmp_path / "classes").write_bytes(FORMS[form].encode())
    assert groups(read_classes(tmp_path / "classes")) == GROUPS


def test_shorter_brown_paths_are_coarser(tmp_path):
    (tmp_path / "paths").write_text(FORMS["brown"])
    assert groups(read_classes(tmp_path / "paths", bits=1)) == [["cat", "dog", ","], ['"', "1"]]
    (tmp_path / "paths").write_text(FORMS["mkcls"])
    with pytest.raises(InputError, match="cuts Brown paths"):
        read_classes(tmp_path / "paths", bits=1)


def test_spellings_match_whatever_their_case_quotes_and_accents():
    listed = ["CAFE\u0301", "Don’t", "Will", "will"]
    words = ["café", "don't", "Will", "WILL", "x"]
    assert spellings_in(listed, words) == [*listed, None]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "expected"),
        ("a\t1\nb\t2\nc\n", ":3: expected"),
        ("x\t1\n", "none of its words"),
        ("00\tdog\tn/a\n01\tsaw\t3\n1\twill\t2\n", ":1: expected"),
        ("A\t\t1\t0\tdog\t0\nB\t0\t2\t0\tsaw\t0\n", ":1: expected"),
        ("0\tdog\t4\n1\tsaw\t3\n10\twill\t2\n", "leading zeros"),
    ],
)
def test_faults_are_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        clustering_from(tmp_path, text)


def clustering_from(folder, text):
    (folder / "classes").write_text(text)
    settings = Settings(changes={"clusterer": "file", "file.path": folder / "classes"})
    corpus = Corpus.from_sentences([["Mary", "Will", "dog", "saw", "will"]])
    return Run(Source(corpus), settings).get("clustering")


def test_case_yields_to_an_exact_match_and_a_word_may_have_two_classes(tmp_path):
    found = clustering_from(tmp_path, "mary\tN\nWill\tN\nwill\tV\nsaw\tV\nsaw\tN\ndog\tN\n")
    senses = zip(found.words, found.classes, found.weights, strict=True)
    assert list(senses) == [(0, 0, 1), (1, 0, 1), (2, 0, 1), (3, 1, 0.5), (3, 0, 0.5), (4, 1, 1)]


def test_ull_s_own_tree(outside_data):
    assert len(groups(read_classes(outside_data / "ull" / "learned-ale50" / "cat_tree.txt"))) == 50


@pytest.mark.parametrize(("label", "tag"), [("NOUN", "NOUN"), ("a thing", "")])
def test_a_list_of_some_words_is_a_hint(tmp_path, label, tag):
    nouns, verbs = ["dog", "cat", "hen", "fox"], ["runs", "sits", "eats", "naps"]
    corpus = Corpus.from_sentences([["the", n, v] for n in nouns for v in verbs] * 5)
    (tmp_path / "hint").write_text(f"dog\t{label}\nruns\tVERB\nsits\tAUX\n")
    changes = {"clusterer": "file", "file.path": tmp_path / "hint", "parser": "sequential"}
    grammar = Run(Source(corpus), Settings(changes=changes)).grammar()
    of_word = {word: each for each in grammar.word_classes for word in each.words}
    assert of_word["dog"].name.startswith(f"{label}-")
    assert of_word["dog"].tag == tag
    assert [of_word[word].name.partition("-")[0] for word in verbs[:2]] == ["VERB", "AUX"]
    assert of_word["the"].name == "the"
    assert all(of_word[noun] is not of_word[verb] for noun in nouns for verb in verbs)
    assert parse_grammar(format_grammar(grammar)).word_classes == grammar.word_classes
