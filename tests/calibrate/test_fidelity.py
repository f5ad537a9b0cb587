"""Learning from parses, judged by what the real parser then makes of the sentences."""

from itertools import combinations, pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ullgram.calibrate import generate_sentences, round_trip
from ullgram.corpus.parse_arrays import parses_of, sentences_of
from ullgram.corpus.sentence import Link, Sentence
from ullgram.errors import UllgramError
from ullgram.evaluate import evaluate_dictionary
from ullgram.experiment import learn_dictionary
from ullgram.grammar import format_grammar, read_grammar
from ullgram.learn import Settings, learn_grammar
from ullgram.learn.builders.senses.beliefs import Model
from ullgram.learn.builders.senses.graph import MOST_LINKS, ROLES, graph_of
from ullgram.learn.builders.senses.training import _expected_counts
from ullgram.learn.builders.senses.uncrossing import uncrossed
from ullgram.linkparser import parse_sentences
from ullgram.parallel import using_workers

CYCLE = "dogs chase cats", {(0, 1), (1, 2), (2, 3), (1, 3)}
UNLINKED = "birds um sing", {(0, 3), (1, 3)}
CROSSING = "one two three four", {(0, 1), (1, 3), (2, 4), (3, 4)}


def sentence_of(text, links):
    starts = np.cumsum([0, *(len(word) + 1 for word in text.split())]).tolist()
    spans = tuple((start, end - 1) for start, end in pairwise(starts))
    return Sentence(text, spans, tuple(Link(*link) for link in links))


def pairs_of(sentence):
    return {(link.left, link.right) for link in sentence.links}


def ull_of(text, links):
    words = ["###LEFT-WALL###", *text.split()]
    return "\n".join([text, *(f"{a} {words[a]} {b} {words[b]}" for a, b in links), "", ""])


def conllu_of(*rows):
    lines = (
        f"{number}\t{word}\t_\t_\t_\t_\t{head}\t{label}\t_\t_\n"
        for number, (word, head, label) in enumerate(rows, 1)
    )
    return "".join(lines) + "\n"


@pytest.mark.parametrize("preset", [None, "verbatim"])
def test_ull_with_a_cycle_an_unlinked_word_and_crossing_links(tmp_path, preset):
    cases = CYCLE, UNLINKED, CROSSING
    (tmp_path / "in.ull").write_text("".join(ull_of(*case) for case in cases) * 20)
    learn_dictionary(tmp_path / "in.ull", tmp_path / "out", Settings(preset))
    cycle, short, crossing = parse_sentences(
        tmp_path / "out", [CYCLE[0], "birds sing", CROSSING[0]]
    )
    assert pairs_of(cycle.sentence) == CYCLE[1]
    assert pairs_of(short.sentence) == {(0, 2), (1, 2)}
    assert crossing.accepted
    assert len(pairs_of(crossing.sentence) & CROSSING[1]) == 3


def test_verbatim_leaves_an_unlinked_word_unlinked(tmp_path):
    learn_dictionary(parses_of([sentence_of(*UNLINKED)]), tmp_path / "out", Settings("verbatim"))
    [result] = parse_sentences(tmp_path / "out", [UNLINKED[0]])
    assert pairs_of(result.sentence) == UNLINKED[1]


def test_conllu_gives_labels_and_senses(tmp_path):
    nouns, verbs = ["dogs", "cats", "fish"], ["chase", "see", "fish"]
    blocks = [
        conllu_of((subject, 2, "nsubj"), (verb, 0, "root"), ("the", 4, "det"), (thing, 2, "obj"))
        for subject, verb, thing in product(nouns, verbs, nouns)
        if {subject, verb, thing} != {"fish"}
    ]
    crossing = conllu_of(("a", 3, "dep"), ("b", 4, "dep"), ("c", 0, "root"), ("d", 3, "dep"))
    (tmp_path / "in.conllu").write_text("".join(blocks) * 5 + crossing)
    learn_dictionary(tmp_path / "in.conllu", tmp_path / "out")
    unseen, crossed = parse_sentences(tmp_path / "out", ["fish fish the fish", "a b c d"])
    labels = {link[:2]: link.label.upper() for link in unseen.sentence.links}
    expected = {(1, 2): "NSUBJ", (2, 4): "OBJ", (3, 4): "DET"}
    assert labels.keys() == {(0, 2), *expected}
    assert all(labels[pair].startswith(name) for pair, name in expected.items())
    assert crossed.accepted
    classes = read_grammar(tmp_path / "out/grammar.ulg").word_classes
    assert sum("fish" in each.words for each in classes if "like-" not in each.name) > 1


def test_the_grammar_is_the_same_for_any_number_of_workers():
    parsed = parse_sentences("fragment", generate_sentences("fragment", range(4, 9), 40))
    parses, texts = parses_of(result.sentence for result in parsed), []
    for count in 1, 3:
        with using_workers(count):
            texts.append(format_grammar(learn_grammar(parses)))
    assert texts[0] == texts[1]


@given(st.lists(st.sampled_from(list(combinations(range(8), 2))), min_size=1, max_size=12))
def test_uncrossing_cuts_no_sentence_apart_and_keeps_sound_links(links):
    def crosses(first, second):
        (a, b), (c, d) = sorted([first, second])
        return a < c < b < d

    def parts(pairs):
        found = [{place} for place in range(8)]
        for pair in pairs:
            joined = set().union(*(part for part in found if part & set(pair)))
            found = [part for part in found if not part & joined] + [joined]
        return found

    [result] = sentences_of(uncrossed(parses_of([sentence_of("a b c d e f g", links)])))
    kept = pairs_of(result)
    assert len(kept) == len(result.links)
    assert not any(crosses(*pair) for pair in combinations(kept, 2))
    assert kept >= {link for link in links if not any(crosses(link, other) for other in links)}
    assert len(parts(kept)) <= len(parts(links))
    assert set().union(*kept) <= set().union(*links)


def test_beliefs_on_a_tree_are_the_sums_over_every_assignment():
    graph, _ = graph_of(parses_of([sentence_of("a b c", [(0, 2), (1, 2), (2, 3)])]))
    rng = np.random.default_rng(0)
    shapes = (8,), (2, 2, MOST_LINKS + 1), (2, 2 * ROLES, 2), (8, 2)
    shares, valence, types, links = (rng.uniform(0.3, 1, s).astype(np.float32) for s in shapes)
    units, senses = np.arange(4, dtype=np.int32), np.tile(np.arange(2, dtype=np.int32), 4)
    model = Model(
        units, np.arange(0, 9, 2), senses, shares, valence, types, links, np.array([0, 2])
    )
    ends = np.flatnonzero(np.arange(6) < graph.mates)
    words, lengths = np.zeros((4, 2)), np.zeros((8, 2))
    for chosen, kinds in product(product(range(2), repeat=4), product(range(2), repeat=3)):
        weight = np.prod(shares.reshape(4, 2)[graph.words, chosen])
        for side in range(2):
            weight *= np.prod(valence[chosen, side, graph.valence[:, side]])
        for end, kind in zip(ends, kinds, strict=True):
            weight *= links[graph.length_groups[end], kind]
            for each in end, graph.mates[end]:
                weight *= types[chosen[graph.nodes[each]], graph.slots[each], kind]
        words[graph.words, chosen] += weight
        np.add.at(lengths, (graph.length_groups[ends], kinds), 2 * weight)
    counts = _expected_counts(np.array([0]), graph, model)
    assert counts.words == pytest.approx(words / words[0].sum(), rel=1e-4)
    assert counts.lengths == pytest.approx(lengths / words[0].sum(), rel=1e-4)


def test_round_trip_reproduces_a_parser_on_held_out_sentences(tmp_path):
    sentences = list(generate_sentences("fragment", range(4, 11), 300, "cost"))
    (tmp_path / "text.txt").write_text("\n".join(sentences))
    trip = round_trip("fragment", tmp_path / "text.txt")
    [score] = trip.evaluation.corpora
    assert trip.learned.sentences <= len(sentences) - round(len(set(sentences)) / 10)
    assert score.f1 > 0.95 > 0.8 > score.baselines["adjacent"].f1


def test_round_trip_needs_two_sentences(tmp_path):
    (tmp_path / "text.txt").write_text("Mary slept .\n" * 5)
    with pytest.raises(UllgramError, match="too few to split"):
        round_trip("tiny", tmp_path / "text.txt")


def test_a_small_treebank_beats_adjacent_words(outside_data, tmp_path):
    learn_dictionary(outside_data / "ud/id_gsd-ud-dev.conllu", tmp_path / "out")
    test = (outside_data / "ud/id_gsd-ud-test.conllu").read_text("utf-8").split("\n\n")[:60]
    (tmp_path / "test.conllu").write_text("\n\n".join(test) + "\n\n", "utf-8")
    [score] = evaluate_dictionary(tmp_path / "out", tmp_path / "test.conllu").corpora
    assert score.f1 > score.baselines["adjacent"].f1 + 0.05
