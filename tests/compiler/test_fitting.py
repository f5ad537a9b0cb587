"""Grammars with loops and costs by length, in the real link-parser."""

from pathlib import Path

import numpy as np
import pytest

import ullgram
from ullgram.compiler.fitting.cutting import cut_at_marks
from ullgram.compiler.fitting.halves import Halves
from ullgram.compiler.fitting.roles import Closings
from ullgram.corpus.text import corpus_of
from ullgram.files import TEST_CORPORA
from ullgram.grammar import parse_grammar
from ullgram.linkparser.agreement import measure_fit
from ullgram.parser.automata import NONE
from ullgram.parser.tree_chart import Heads

pytestmark = pytest.mark.library

VERSION_2 = Path(__file__).parents[1] / "grammar" / "version-2.ulg"
LIBRARY = ullgram.ParseSettings(engine="link-parser")


def learn(**changes):
    lines = (line for file in sorted(TEST_CORPORA.glob("*.txt")) for line in file.open())
    corpus = corpus_of(["\n".join(line for line in lines if line[0] != "#")])
    return ullgram.learn_grammar(corpus, ullgram.Settings(changes=changes))


@pytest.fixture(scope="module")
def learned():
    return learn()


def links_of(result):
    return [link[:3] for link in result.sentence.links]


def test_a_written_grammar_is_compiled_whole_with_its_loops_written_out(tmp_path):
    grammar = ullgram.read_grammar(VERSION_2)
    grammar.samples = []
    summary = ullgram.compile_grammar(grammar, tmp_path / "d")
    texts = [f"{'old ' * count}dog saw old cat" for count in range(6)]
    ours = ullgram.parse_sentences(grammar, texts)
    theirs = ullgram.parse_sentences(tmp_path / "d", texts, LIBRARY)
    for built_in, library in zip(ours, theirs, strict=True):
        assert library.accepted
        assert links_of(library) == links_of(built_in)
        assert library.cost == pytest.approx(built_in.cost, abs=1e-3)
    assert "costs by length" in str(summary)


def test_the_report_is_what_link_parser_does(learned, tmp_path):
    summary = measure_fit(ullgram.compile_grammar(learned, tmp_path / "d"))
    texts = [sentence.tokens for sentence in summary.held_out]
    assert [" ".join(text) for text in texts] == learned.samples[-len(texts) :]
    results = list(ullgram.parse_sentences(tmp_path / "d", texts, LIBRARY))
    assert summary.fit.null_linked == np.mean([not result.accepted for result in results]) < 0.3
    assert summary.fit.sampled == np.mean([result.sampled for result in results]) < 0.3
    assert 0.7 < summary.fit.agreement <= 1
    assert f"{summary.fit.agreement:.0%} of links" in str(summary)


def test_a_higher_worth_leaves_fewer_linkages(tmp_path):
    learned = learn(**{"parser": "random", "exchange.classes": 4})  # a very ambiguous grammar

    def linkages(worth):
        folder = tmp_path / str(worth)
        ullgram.compile_grammar(learned, folder, ullgram.CompileSettings(worth=worth))
        results = ullgram.parse_sentences(folder, learned.samples[:100], LIBRARY)
        return np.mean([np.log(result.count) for result in results])

    assert linkages(0.9) < linkages(0.1)


def test_the_dictionary_is_the_same_from_the_file_and_on_any_number_of_workers(learned, tmp_path):
    with ullgram.using_workers(1):
        ullgram.compile_grammar(learned, tmp_path / "a", keep_source=True)
    with ullgram.using_workers(3):
        ullgram.compile_grammar(ullgram.read_grammar(tmp_path / "a"), tmp_path / "b")
    assert (tmp_path / "a/4.0.dict").read_bytes() == (tmp_path / "b/4.0.dict").read_bytes()


def test_what_an_edit_loses_is_reported(learned, tmp_path):
    text = ullgram.format_grammar(learned)
    link = next(each.name for each in learned.connector_classes if each.name.endswith("-W"))
    headed = f"{text}class wow\n words wow\n rule ()\n under {link}-\n"
    summary = ullgram.compile_grammar(parse_grammar(headed), tmp_path / "a", keep_source=True)
    assert "samples do not need" in str(summary) and "'wow'" in str(summary)
    assert not ullgram.check_dictionary(tmp_path / "a" / "grammar.ulg")

    grammar = parse_grammar(VERSION_2.read_text().replace("rule ()\n  under A+", "rule A+"))
    assert "fitting needs trees" in str(ullgram.compile_grammar(grammar, tmp_path / "b"))


def test_a_sentence_needs_no_final_stop(learned, tmp_path):
    ullgram.compile_grammar(learned, tmp_path / "d")
    texts = [sample.removesuffix(" .") for sample in learned.samples[:100]]
    results = ullgram.parse_sentences(tmp_path / "d", texts, LIBRARY)
    assert np.mean([result.accepted for result in results]) > 0.8


@pytest.mark.parametrize(("aside", "is_cut"), [(3, False), (9, True)])
def test_only_a_long_link_is_cut_at_a_mark(aside, is_cut):
    """wall subject , aside... verb . where the comma and the aside hang on the subject."""
    verb = 3 + aside
    heads = np.array([0, verb, 1, *[1] * aside, 0, 0])
    positions = np.arange(len(heads))
    zeros = np.zeros_like(heads)
    found = Heads(zeros[:1], zeros, heads - positions, zeros)
    is_mark = np.isin(positions, [2, verb + 1])
    cut = cut_at_marks(found, np.array([0, len(heads)]), is_mark, Closings(zeros, zeros, [], 1))
    expected = [0, 0, 0, *[2] * aside, 2, 0] if is_cut else heads.tolist()
    assert (positions + cut.offsets).tolist() == expected


def test_halves_list_dependents_outward_and_then_the_head():
    wall, the, noun, verb = range(4)
    roles = np.array([wall, the, the, noun, verb])
    halves = Halves.of(roles, np.array([0, 2, 1, 1, -4]), NONE)
    found = {
        (halves.roles[state], halves.sides[state], *halves.path(state)): halves.counts[state]
        for state in np.flatnonzero(halves.counts)
    }
    near, far = 0, 1
    assert found == {
        (wall, 0): 1,
        (wall, 1, 2 * verb + far): 1,
        (the, 0): 2,
        (the, 1, 2 * the + near): 2,
        (noun, 0, 2 * the + near, 2 * the + near): 1,
        (noun, 1, 2 * noun + near): 1,
        (verb, 0, 2 * noun + near, 2 * verb + far): 1,
        (verb, 1): 1,
    }
