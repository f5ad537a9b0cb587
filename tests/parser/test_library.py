"""The built-in parser against the real Link Grammar library."""

import random
from pathlib import Path

import pytest

from ullgram.compiler import compile_grammar
from ullgram.parser.results import ParseSettings
from ullgram.parsing import parse_sentences

pytestmark = pytest.mark.library

ROOT = Path(__file__).parents[2]


def cheapest_by_links(result):
    costs = {}
    for sentence, cost in result.linkages:
        costs.setdefault(tuple(link[:3] for link in sentence.links), cost)
    return costs


def assert_engines_agree(dictionary, texts):
    ours, theirs = (
        parse_sentences(dictionary, texts, ParseSettings(linkages=1000, engine=engine))
        for engine in ("builtin", "link-parser")
    )
    compared = 0
    for built_in, library in zip(ours, theirs, strict=True):
        assert (built_in.status, built_in.nulls) == (library.status, library.nulls), library.text
        assert built_in.sentence.spans == library.sentence.spans
        if built_in.count <= 1000 and not library.sampled and library.sentence.links:
            expected = pytest.approx(cheapest_by_links(library), abs=2e-3)
            assert cheapest_by_links(built_in) == expected, library.text
            compared += 1
    assert compared >= len(texts) // 2


@pytest.mark.parametrize("seed", range(10))
def test_random_grammars(seed, tmp_path, random_grammar):
    rng = random.Random(seed)
    grammar = random_grammar("free", rng)
    for link in grammar.connector_classes:
        link.length_costs = {}  # link-parser has none
    compile_grammar(grammar, tmp_path / "d", keep_source=True)
    words = [*"uvwx", "unknown"]
    texts = [" ".join(rng.choices(words, k=rng.randint(1, 5))) for _ in range(30)]
    assert_engines_agree(tmp_path / "d", texts)


@pytest.mark.parametrize("name", ["tiny", "fragment", "verb-final"])
def test_shipped_grammars(name):
    lines = (ROOT / "grammars" / f"{name}.batch").read_text().splitlines()
    assert_engines_agree(name, [line.lstrip("*:") for line in lines if line[:1] not in "!%"])


def test_a_large_grammar_that_is_compiled_whole():
    files = sorted((ROOT / "test-corpora").glob("link-[ABCD]*.txt"))
    lines = [line for file in files for line in file.read_text().splitlines()]
    assert_engines_agree("english-tuned", [line for line in lines if line[:1].isalpha()])
