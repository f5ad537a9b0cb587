"""Which engine parses, and what the built-in one gives."""

import json
import math
from pathlib import Path

import pytest

from ullgram import Parser, ParseSettings, UllgramError, compile_grammar, read_grammar
from ullgram.corpus.sentence import HEAD_LEFT, HEAD_RIGHT
from ullgram.grammar import parse_grammar
from ullgram.parsing import engine_for

VERSION_2 = Path(__file__).parents[1] / "grammar" / "version-2.ulg"
ANY_TREE = """ulg 2
class LEFT-WALL
  rule R+
class word
  words a
  rule
    ()  cost 0
    L- then left  cost 0
  and
    ()  cost 0
    R+ then right  cost 0
  under
    L+  cost 0
    R-  cost 0
  part left
    ()  cost 0
    L- then left  cost 0
  part right
    ()  cost 0
    R+ then right  cost 0
"""


def test_a_grammar_or_its_folder_is_parsed_built_in_and_a_dictionary_by_link_parser(tmp_path):
    compile_grammar(read_grammar("tiny"), tmp_path / "with", keep_source=True)
    compile_grammar(read_grammar("tiny"), tmp_path / "without")
    assert engine_for("tiny") == engine_for(tmp_path / "with") == "builtin"
    assert engine_for(tmp_path / "without") == engine_for("en") == "link-parser"
    assert engine_for("tiny", ParseSettings(linkage_limit=5)) == "link-parser"
    with pytest.raises(UllgramError, match="needs a grammar"):
        engine_for("en", ParseSettings(engine="builtin"))
    with pytest.raises(UllgramError, match="both engines"):
        engine_for("tiny", ParseSettings(engine="builtin", cost_limit=2))


def test_a_result_has_the_sense_tag_relation_and_heads_that_were_used():
    result = Parser(VERSION_2).parse("old dog saw cat")
    assert result.sentence.categories == ("adjective", "noun", "verb", "noun")
    assert result.sentence.upos == ("", "NOUN", "", "NOUN")
    assert result.sentence.relations == ("", "nsubj", "", "")
    assert result.sentence.links == (
        (0, 3, "W", HEAD_LEFT),
        (1, 2, "A", HEAD_RIGHT),
        (2, 3, "S", HEAD_RIGHT),
        (3, 4, "O", HEAD_LEFT),
    )
    assert result.cost == pytest.approx(-math.log(2 / 8 * 2 / 3 * 6 / 8), abs=1e-3)


@pytest.mark.parametrize("size", [1, 2, 5, 18, 240])
def test_the_count_is_that_of_projective_trees(size):
    result = Parser(parse_grammar(ANY_TREE), ParseSettings(counting=True)).parse(["a"] * size)
    assert len(result.sentence.links) == size
    assert result.count == pytest.approx(math.comb(3 * size - 2, size - 1) // size, rel=1e-12)


def test_given_tokens_are_kept_and_their_soft_hyphens_make_no_difference():
    tokens = ["old", "do\u00adg", "saw\u200f", "cat"]
    result = Parser(VERSION_2).parse(tokens)
    assert (result.sentence.tokens, result.unknown, result.accepted) == (tokens, (), True)


def test_failures_keep_their_places():
    texts = ["", "dog saw cat", "dog " * 300, "saw"]
    results = Parser(VERSION_2, ParseSettings(nulls=False)).parse_all(texts)
    assert [each.status for each in results] == ["empty", "complete", "too long", "no linkage"]


def test_the_command_gives_each_links_probability(ullgram, tmp_path):
    (tmp_path / "g.ulg").write_text(ANY_TREE)
    printed = ullgram("parse", tmp_path / "g.ulg", "a a", "--probabilities", "-f", "jsonl").stdout
    record = json.loads(printed)
    assert record["count"] == 2
    assert record["log_weight"] == pytest.approx(math.log(2))
    assert [link["probability"] for link in record["probabilities"]] == [0.5] * 4
