from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ullgram.corpus.batch import Expectation, read_batch
from ullgram.corpus.conllu import read_conllu
from ullgram.corpus.diagram import draw_diagram
from ullgram.corpus.formats import format_conllu, format_of, format_ull, parses_in, read_parses
from ullgram.corpus.sentence import HEAD_LEFT, HEAD_RIGHT, Link, Sentence
from ullgram.errors import InputError

ULL = "2 cats ran\n1 2 2 cats\n\ndogs bark .\n0 ###LEFT-WALL### 2 bark\n1 dogs 2 bark\n"
EXPECTED = [("2 cats ran", {(1, 2)}), ("dogs bark .", {(0, 2), (1, 2)})]


def summary(sentences):
    return [(each.text.lower(), {link[:2] for link in each.links}) for each in sentences]


def conllu(*rows):
    """From rows of number, form, head, relation and perhaps a remark."""
    fields = [[*row.split(), "_"] for row in rows]
    return "".join(f"{f[0]}\t{f[1]}\t_\tX\t_\t_\t{f[2]}\t{f[3]}\t_\t{f[4]}\n" for f in fields)


@pytest.mark.parametrize(
    "text",
    [
        ULL,
        "\ufeff" + ULL.replace("\n", "\r\n"),
        "\n\n" + ULL.replace("\n", "\n\n"),
        ULL.replace("\n\n", "\n"),
        ULL.replace(" ", "\t").replace("\n", " \n"),
        ULL.replace("###LEFT-WALL###", "LEFT-WALL"),
        "###LEFT-WALL### " + ULL,
        ULL.replace("1 dogs 2 bark", "2 bark 1 dogs -3.5e-2"),
        ULL.replace("dogs bark .", "Dogs bark [.]"),
        ULL.replace("bark", "bark@b"),
        ULL.replace("1 2 2 cats", "0 2 1 cats"),
        ULL + "1 dogs 2 bark\n",
    ],
)
@pytest.mark.parametrize("name", ["a.ull", "a.txt"])
def test_variants_of_a_ull_file_read_alike(tmp_path, text, name):
    (tmp_path / name).write_bytes(text.encode())
    assert summary(read_parses(tmp_path / name)) == EXPECTED


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.ull", "a b\n1 a 3 c\n", "a.ull:2: the sentence at line 1 does not have"),
        ("a.ull", "a b\n1 a 2 c\n", "a.ull:2: the sentence at line 1 does not have"),
        ("a.ull", "a b\n1 a 1 a\n", "a.ull:2: word 1 is linked to itself"),
        ("a.ull", "a b\n1 a 2 b\n1 a 2\n", "a.ull:3:1: expected a link"),
        ("a.ull", "Some prose,\nin lines.\n", "a.ull:2:1: expected a link"),
        ("a.ull", "0 ###LEFT-WALL### 1 a\n", "a.ull:1: a link before any sentence"),
        ("a.txt", "Some prose.\n", "a.txt: holds no parses"),
        ("a.conllu", "1 a _ 0 root\n", "a.conllu:1:1: expected 10 columns"),
        ("a.conllu", conllu("1 a 0 root", "3 b 1 x"), "a.conllu:2:1: expected word 2"),
        ("a.conllu", conllu("1 a 0 root", "2 b 7 x"), "a.conllu:2: the head `7`"),
    ],
)
def test_a_fault_names_its_line(name, text, message):
    with pytest.raises(InputError) as error:
        list(parses_in(text, name))
    assert str(error.value).startswith(message)


def test_multiword_tokens_and_empty_nodes():
    text = "# text = Don't go du nord.\n" + conllu(
        *("1-2 Don't _ _", "1 Do 3 aux", "2 n't 3 advmod", "3 go 0 root", "3.1 went _ _"),
        *("4-5 du _ _", "4 de 6 case", "5 le 6 det", "6 nord 3 obl SpaceAfter=No", "7 . 3 punct"),
    )
    for version in (text, text.partition("\n")[2]):
        assert format_of("piped", version) == "conllu"
        [sentence] = parses_in(version, "piped")
        assert sentence.text == "Don't go du nord."
        assert sentence.tokens == ["Do", "n't", "go", "du", "nord", "."]
        assert sentence.categories[3] == "X+X"
        assert sentence.links[2:5] == (
            Link(0, 3, "root", HEAD_LEFT),
            Link(4, 5, "case", HEAD_RIGHT),
            Link(3, 5, "obl", HEAD_LEFT),
        )


@st.composite
def sentences(draw):
    words = st.sampled_from(["a", "1", "2", "#", "[x]", "_", "é", "x@b", "LEFT-WALL", "."])
    tokens = draw(st.lists(words, min_size=1, max_size=6))
    pairs = draw(st.sets(st.sampled_from(list(combinations(range(len(tokens) + 1), 2)))))
    ends = [len(" ".join(tokens[: n + 1])) for n in range(len(tokens))]
    spans = tuple((end - len(token), end) for token, end in zip(tokens, ends, strict=True))
    return Sentence(" ".join(tokens), spans, tuple(Link(*pair, "L") for pair in sorted(pairs)))


@given(st.lists(sentences(), min_size=1, max_size=3))
def test_what_is_written_reads_back(written):
    assert summary(parses_in("".join(map(format_conllu, written)), "a.conllu")) == summary(written)
    plain = [each for each in written if "@" not in each.text]
    assert summary(parses_in("".join(map(format_ull, plain)), "a.ull")) == summary(plain)


def test_batch_marks_count_in_column_one():
    lines = read_batch("!batch\n% note\nyes\n\n*no\n:dear\n * star\n*\n")
    assert list(lines) == [
        ("yes", Expectation.PARSES, 3),
        ("no", Expectation.FAILS, 5),
        ("dear", Expectation.COSTS, 6),
        ("* star", Expectation.PARSES, 7),
    ]


def test_a_diagram_shows_crossings_heads_and_unlinked_words():
    links = (Link(1, 3, "A", HEAD_RIGHT), Link(2, 4, "B", HEAD_LEFT))
    sentence = Sentence("a b c d e", tuple((n, n + 1) for n in range(0, 9, 2)), links)
    assert draw_diagram(sentence).splitlines() == [
        "  +-B>+",
        "+<A-+ |",
        "| | | |",
        "a b c d [e]",
    ]


def test_words_of_a_script_without_spaces_are_parted():
    rows = [(1, "犬", 3), (2, "が", 1), (3, "走る", 0)]
    text = "".join(f"{n}\t{form}\t_\t_\t_\t_\t{h}\tdep\t_\tSpaceAfter=No\n" for n, form, h in rows)
    [sentence] = read_conllu("# text = 犬が走る\n" + text, "ja.conllu")
    assert (sentence.text, len(sentence.links)) == ("犬 が 走る", 3)
