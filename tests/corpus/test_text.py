import gzip
import textwrap
import unicodedata

import pytest

from ullgram.corpus.text import corpus_of, read_corpus, split_sentences
from ullgram.errors import UllgramError
from ullgram.limits import MAX_SENTENCE_TOKENS, MAX_TOKEN_BYTES

PARAGRAPHS = [
    "The miller walked down to the café before the sun was up, and he found the door shut. "
    "“Who is there?” asked the cook, who had not slept at all that night. Nobody gave an answer, "
    "so the cook went back to her stove and waited for the bread to rise.",
    "When the bread was done she carried it across the yard to the mill, where the wheel stood "
    "still. The miller was asleep on a sack of flour; his dog lay at his feet and did not stir.",
] * 4
CLEAN = "\n\n".join(PARAGRAPHS) + "\n"


def sentences(corpus):
    return [" ".join(corpus.sentence(number)) for number in range(len(corpus))]


def wrapped(width, separator="\n\n", indent=""):
    return separator.join(textwrap.fill(text, width, initial_indent=indent) for text in PARAGRAPHS)


def test_prose_is_split_into_true_cased_sentences():
    assert sentences(corpus_of([CLEAN]))[:2] == [
        "the miller walked down to the café before the sun was up , and he found the door shut .",
        '" who is there ? " asked the cook , who had not slept at all that night .',
    ]


HEADER = "The Project Gutenberg eBook of Bread\n\n*** START OF THE PROJECT GUTENBERG EBOOK X ***\n"
FOOTER = "\n*** END OF THE PROJECT GUTENBERG EBOOK X ***\nThe licence follows.\n"
SAVED = {
    "bom.txt": CLEAN.encode("utf-8-sig"),
    "crlf.txt": wrapped(72).replace("\n", "\r\n").encode(),
    "old-mac.txt": CLEAN.replace("\n", "\r").encode(),
    "narrow.txt": wrapped(40).encode(),
    "indented.txt": wrapped(72, "\n", "\t").encode(),
    "blank-lines.txt": f"\n\n{CLEAN}\n \n\n".replace("\n\n", "\n\n\n").encode(),
    "tabs.txt": CLEAN.replace(". ", ".\t").replace(" the ", "\u00a0the  ").encode(),
    "decomposed.txt": unicodedata.normalize("NFD", CLEAN).encode(),
    "straight.txt": CLEAN.replace("“", '"').replace("”", '"').encode(),
    "gutenberg.txt": (HEADER + wrapped(72) + FOOTER).encode(),
    "PACKED.TXT.GZ": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, name):
    (tmp_path / name).write_bytes(SAVED[name])
    assert sentences(read_corpus([tmp_path])) == sentences(corpus_of([CLEAN]))


def test_lines_without_stops_are_sentences():
    lines = ["the dog saw the old cat in the yard", "a cat ran away from the big brown dog"] * 20
    assert sentences(corpus_of(["\n".join(lines)])) == lines


def test_a_list_whose_long_lines_lack_stops_is_not_unwrapped():
    lines = ["The dog saw the old cat in the yard", "It ran.", "She went to the mill at dawn"] * 20
    assert [sentence.text for sentence in split_sentences("\n".join(lines))] == lines


def test_abbreviations_and_clitics_are_found_by_counting():
    text = "I met Dr. Lane today. Lane's dog and the dog's ball don't move. So Dr. Lane left. " * 3
    corpus = corpus_of([text + "\n\nThe dog and Lane came."])
    assert sentences(corpus)[:2] == [
        "I met Dr. Lane today .",
        "Lane 's dog and the dog 's ball don't move .",
    ]


def test_elided_articles_are_split_off():
    corpus = corpus_of(["Il voit l’eau et une eau. Il aime l’ami et un ami.\n" * 3])
    assert sentences(corpus)[0] == "Il voit l' eau et une eau ."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Кот спит. Вот кот!", ["кот спит .", "Вот кот !"]),
        ("वह घर गया। वह आया।", ["वह घर गया ।", "वह आया ।"]),
        ("هل أنت هنا؟ نعم، أنا هنا.", ["هل أنت هنا ؟", "نعم ، أنا هنا ."]),
    ],
)
def test_other_scripts(text, expected):
    assert sentences(corpus_of([text])) == expected


def test_sentences_past_a_limit_are_skipped_and_counted():
    longest = "a " * MAX_SENTENCE_TOKENS
    corpus = corpus_of([f"{longest}\n\n{longest} a\n\nan {'é' * MAX_TOKEN_BYTES} word\n\nfine"])
    assert (corpus.lengths.tolist(), corpus.skipped) == ([MAX_SENTENCE_TOKENS, 1], 2)


def test_a_bom_outranks_the_encoding_of_the_other_files(tmp_path):
    (tmp_path / "a.txt").write_text("un café noir", "utf-8-sig")
    (tmp_path / "b.txt").write_text("un café noir", "latin-1")
    assert sentences(read_corpus([tmp_path], "latin-1")) == ["un café noir"] * 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no words to learn from"),
        (b"* * *\n...\n", "no words to learn from"),
        (b"fine\ncaf\xe9\n", r"bad.txt:2: not utf-8 text; name its encoding with --encoding"),
        (b"\x89PNG\r\n\x1a\n\0\0", "bad.txt:1: .* binary"),
        (b"ELF\0\0", "bad.txt:1: .* binary"),
        ("没有空格".encode() * 100, "text needs spaces"),
    ],
)
def test_unusable_files_are_refused_with_the_cause(tmp_path, content, message):
    (tmp_path / "bad.txt").write_bytes(content)
    with pytest.raises(UllgramError, match=message):
        read_corpus([tmp_path])


def test_gutenberg_files_as_they_are_downloaded(outside_data):
    corpus = read_corpus([outside_data / "gutenberg-raw"], "latin-1")
    assert {"Alice", "Darcy", "Katrine"} <= set(corpus.words[:200])
    assert "Gutenberg-tm" not in corpus.words
    assert not [word for word in corpus.words if "â\x80" in word]
    assert 15 < corpus.lengths.mean() < 30
