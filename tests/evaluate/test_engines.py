import json
import subprocess
import sys

import pytest

from ullgram import ParseSettings, ScoreSettings, UllgramError, evaluate_dictionary
from ullgram.evaluate import format_evaluation

PARSES = "the dog ran .\n1 the 2 dog\n2 dog 3 ran\n\nMary saw John .\n1 Mary 2 saw\n1 Mary 3 John\n"
WITHOUT_LIBRARY = """
import ctypes
from ullgram.cli import main

class Library(ctypes.CDLL):
    def __init__(self, name, *more, **options):
        if "link-grammar" in str(name):
            raise OSError(name)
        super().__init__(name, *more, **options)

ctypes.CDLL = Library
main()
"""


@pytest.fixture
def parses(write):
    return write("parses.ull", PARSES)


def test_a_grammar_gets_both_scores(parses):
    evaluation = evaluate_dictionary("tiny", parses)
    [score] = evaluation.corpora
    assert score.counts == score.builtin.counts == (3, 4, 4)
    assert "|engine:link-parser|link-grammar:5" in evaluation.signature
    assert "Built-in" in format_evaluation(evaluation)
    assert evaluation.as_json()["corpora"][0]["builtin"]["f1"] == 0.75


@pytest.mark.parametrize("engine", ["builtin", "link-parser"])
def test_one_engine_can_be_chosen(write, engine):
    batch = write("c.batch", "the dog ran .\ndog ran .\n*ran the dog .\n")
    evaluation = evaluate_dictionary("tiny", batch, "tiny", parsing=ParseSettings(engine=engine))
    [score] = evaluation.corpora
    assert (score.builtin, score.judgements) == (None, (2, 1, 1, 1, 0))
    assert f"|engine:{engine}|" in evaluation.signature
    assert "Built-in" not in format_evaluation(evaluation)


def test_what_the_builtin_parser_cannot_do_is_refused(animals, parses):
    builtin = ParseSettings(engine="builtin")
    assert evaluate_dictionary(animals, parses).corpora[0].builtin is None
    with pytest.raises(UllgramError, match="needs a grammar"):
        evaluate_dictionary(animals, parses, parsing=builtin)
    with pytest.raises(UllgramError, match="only link-parser"):
        evaluate_dictionary("tiny", parses, None, ScoreSettings(unknown="any-class"), builtin)


def test_parses_can_be_scored_without_link_grammar(parses):
    command = [sys.executable, "-c", WITHOUT_LIBRARY, "compare", "tiny", "adjacent", "-c", parses]
    run = subprocess.run([*command, "--json"], capture_output=True, text=True)
    assert "the built-in parser's scores" in run.stderr
    result = json.loads(run.stdout)
    assert [each["corpora"][0]["f1"] for each in result["dictionaries"]] == [0.75, 0.75]
    assert result["corpora"][0]["coverage"]["tiny"]["tokens"] == 1
    assert "link-grammar" not in "".join(result["signatures"])
