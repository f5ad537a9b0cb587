"""CoNLL-U as Universal Dependencies' own tools judge it."""

import io
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from udtools import udeval

from ullgram.corpus.formats import format_conllu, parses_in
from ullgram.corpus.sentence import HEAD_LEFT, HEAD_RIGHT, UNKNOWN_HEAD, Link, sentence_of_tokens
from ullgram.corpus.tree import tree_of
from ullgram.errors import InputError

ROWS = ["1 Herons _ NOUN _ _ 2 nsubj _ _", "2 fish _ VERB _ _ 0 root _ _"]
TREEBANK = """\
# newdoc id = mill
# sent_id = mill-1
# text = I don't like e-mail/fax du jour.
1 I I PRON _ _ 4 nsubj _ _
2-3 don't _ _ _ _ _ _ _ _
2 do do AUX _ _ 4 aux _ _
3 n't not PART _ _ 4 advmod _ _
4 like like VERB _ _ 0 root _ _
5 e-mail/fax _ NOUN _ _ 4 obj _ Note=kept
6-7 du _ _ _ _ _ _ _ _
6 de de ADP _ _ 8 case _ _
7 le le DET _ _ 8 det _ _
8 jour jour NOUN _ _ 5 nmod _ SpaceAfter=No
9 . . PUNCT _ _ 4 punct _ _

# sent_id = mill-2
# text = Go,now
1 Go,now go VERB _ _ 0 root _ _

"""
TREEBANK = "".join(x if x[0] == "#" else x.replace(" ", "\t") for x in TREEBANK.splitlines(True))


def validate(path):
    command = [Path(sys.executable).with_name("udvalidate"), "--lang", "ud", "--level", "2", path]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr


def scores(gold, system):
    return udeval.evaluate(*(udeval.load_conllu(io.StringIO(x), "x", {}) for x in (gold, system)))


def test_every_outcome_is_valid(tmp_path, ullgram):
    lines = ["The dog, which was old, barked (twice).", "the the of dog ran", "a " * 300, "?!"]
    (tmp_path / "a.txt").write_text("\n".join(lines * 2))
    ullgram("parse", "en", "-i", tmp_path / "a.txt", "-o", output := tmp_path / "a.conllu")
    validate(output)
    assert {"complete", "null-linked", "too long"} <= {
        line.removeprefix("# status = ") for line in output.read_text().splitlines()
    }
    first = next(parses_in(output.read_text(), output))
    assert (first.categories[1], first.tokens[first.heads.index(0)]) == ("n", "barked")
    assert len(first.links) > len(first.spans)


def test_given_tokens_ids_and_comments_are_kept(tmp_path, ullgram):
    (tmp_path / "gold.conllu").write_text(TREEBANK)
    ullgram("parse", "en", "-i", tmp_path / "gold.conllu", "-o", output := tmp_path / "a.conllu")
    validate(output)
    written = output.read_text()
    assert written.startswith(TREEBANK[: TREEBANK.index("1\tI")])
    assert "Note=kept" in written
    assert "PRON" not in written  # a gold tag must not pass for ours
    measured = scores(TREEBANK, written)
    assert (measured["Words"].f1, measured["Tokens"].f1) == (1, 1)
    assert measured["UAS"].f1 > 0


@st.composite
def linkages(draw):
    size = draw(st.integers(1, 7))
    pairs = [(left, right) for right in range(size + 1) for left in range(right)]
    sides, labels = st.sampled_from([-1, 0, 1]), st.sampled_from(["S", "", "a,b|c%2C", "_"])
    chosen = sorted(draw(st.sets(st.sampled_from(pairs))))
    links = tuple(Link(*pair, draw(labels), draw(sides)) for pair in chosen)
    tokens = draw(st.lists(st.sampled_from("a,"), min_size=size, max_size=size))
    return replace(sentence_of_tokens(tokens), links=links, categories=("a b+c",) * size)


@given(linkages())
def test_any_linkage_gives_one_tree_and_reads_back(sentence):
    written = format_conllu(sentence, 1)
    assert scores(written, written)["UAS"].f1 == 1  # it refuses cycles and a second root
    [read] = parses_in(written, "a.conllu")
    assert (sorted(read.links), read.categories) == (list(sentence.links), sentence.categories)
    assert read.heads == tree_of(sentence)
    assert format_conllu(read) == written


def test_links_that_name_their_head_give_the_tree():
    links = Link(0, 1), Link(1, 2, "", HEAD_RIGHT), Link(1, 3), Link(2, 3, "", HEAD_LEFT)
    sentence = replace(sentence_of_tokens("abc"), links=links)
    assert tree_of(sentence) == (2, 0, 2)
    tagged = replace(sentence, upos=("NOUN", "VERB", "NOUN"), relations=("nsubj", "root", "obj"))
    [read] = parses_in(format_conllu(tagged), "a.conllu")
    assert (read.upos, read.relations) == (tagged.upos, tagged.relations)


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(ROWS),
        "\n".join(f"{row} more".replace(" ", "\t") for row in ROWS),
        "\n".join(row.removesuffix(" _ _").replace(" ", "\t") for row in ROWS),
        "# global.columns = ID FORM DEPREL HEAD X:Y\n1\tHerons\tnsubj\t2\t*\n2\tfish\troot\t0\t*\n",
    ],
)
@pytest.mark.parametrize("name", ["a.conll", "a.txt"])
def test_other_columns(text, name):
    [sentence] = parses_in(text, name)
    assert (sentence.text, sentence.heads) == ("Herons fish", (2, 0))
    assert sentence.relations == ("nsubj", "root")


def test_a_partial_tree_is_read_as_far_as_it_goes():
    [sentence] = parses_in("\n".join([*ROWS, "3 now _ _ _ _ _ _ _ _"]), "a.conllu")
    assert (sentence.heads, len(sentence.links)) == ((2, 0, UNKNOWN_HEAD), 2)


def test_a_masked_treebank_is_refused():
    with pytest.raises(InputError, match="every form is `_`"):
        list(parses_in("\n".join(ROWS).replace("Herons", "_").replace("fish", "_"), "a.conllu"))


def test_links_in_deps_are_read_as_version_0_1_wrote_them():
    rows = ["1 a _ n _ _ 0 W 0:W _", "2 b _ v _ _ 1 S 0:V|1:S _"]
    [sentence] = parses_in("\n".join(["# links = DEPS", *rows]), "a.conllu")
    assert [link[:3] for link in sentence.links] == [(0, 1, "W"), (0, 2, "V"), (1, 2, "S")]
    assert sentence.categories == ("n", "v")
