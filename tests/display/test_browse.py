import json
import re
from itertools import product
from math import prod

import pytest

from ullgram import CompileSettings, Parser, browse_grammar, read_grammar
from ullgram.browse.inventing import Inventor
from ullgram.browse.rules import likeliest_disjuncts
from ullgram.grammar import parse_grammar
from ullgram.lexicon.plan import make_plan
from ullgram.lexicon.summary import Summary

LOOPING = """ulg 2
class LEFT-WALL
  rule W+
class noun
  words dogs cats birds cows men
  rule
    ()            count 6
    A- then more  count 2
  under W-
  part more
    ()            count 2
    A- then more  count 1
class adjective
  words old big red tall small wide thin new young grey
  rule ()
  under A+
"""


def data_of(page):
    return json.loads(re.search('id="data">(.*?)</script>', page)[1])


def lexicon_of(grammar):
    return make_plan(grammar, CompileSettings(), Summary()).lexicon


def test_the_likeliest_rules_are_those_of_a_full_listing():
    for category in lexicon_of(read_grammar("fragment")).categories:
        shares = [
            prod(count / factor.total for factor, (count, _) in zip(rule, chosen, strict=True))
            for rule in category.rules
            for chosen in product(*(factor.alternatives.values() for factor in rule))
        ]
        found = [share for _, share in likeliest_disjuncts(category, 5)]
        assert found == pytest.approx(sorted(shares, reverse=True)[:5])


def test_a_class_has_its_loops_unrolled_and_its_endings_found():
    noun = data_of(browse_grammar(parse_grammar(LOOPING)))["classes"][1]
    rules = [(len(connectors), share) for share, connectors in noun["rules"][:3]]
    assert rules == [(1, 0.75), (2, 0.167), (3, 0.0556)]
    assert noun["endings"] == [["s", 0.8]]


@pytest.mark.parametrize("name", ["tiny", "fragment", "verb-final", None])
def test_made_up_sentences_are_the_grammars_own(name):
    grammar = read_grammar(name) if name else parse_grammar(LOOPING)
    sentences = Inventor(lexicon_of(grammar)).sentences(200)
    assert len(set(sentences)) > 20
    accepted = [result.accepted for result in Parser(grammar).parse_all(sentences)]
    assert sum(accepted) > 0.9 * len(sentences)  # a link may come out too long


def test_examples_come_from_a_corpus_if_there_is_one(ullgram, tmp_path):
    text, page = tmp_path / "pets.txt", tmp_path / "page.html"
    text.write_text("the dog chased a cat .\ndog the the .\n")
    ullgram("browse", "tiny", "-c", text, "-o", page)
    data = data_of(page.read_text("utf-8"))
    assert [" ".join(each["words"]) for each in data["examples"]] == ["the dog chased a cat ."]
    assert data["source"] == "The examples are from pets."
    assert "also an input" in ullgram("browse", "tiny", "-c", text, "-o", text, status=1).stderr


def test_a_dictionary_without_a_grammar_is_refused(ullgram, tmp_path):
    assert "ullgram word" in ullgram("browse", "en", "-o", tmp_path / "a.html", status=1).stderr
