"""Learning from trees, alone or beside raw text, on a small made-up language."""

import random
from dataclasses import replace

import numpy as np
import pytest

from ullgram.corpus.conllu import read_conllu
from ullgram.corpus.conllu_writer import format_conllu
from ullgram.corpus.parse_arrays import sentences_of, token_heads
from ullgram.corpus.tree import tree_of
from ullgram.errors import UllgramError
from ullgram.learn import Run, Settings, Source, learn_grammar
from ullgram.parallel import using_workers
from ullgram.parser.builtin import BuiltinParser
from ullgram.parser.model import Model
from ullgram.parser.results import ParseSettings

WORDS = {
    "DET": ["the", "a"],
    "ADJ": ["old", "red", "small", "odd"],
    "NOUN": ["dog", "cat", "bird", "cow", "hen", "fox", "owl", "pig"],
    "VERB": ["sees", "hears", "likes", "finds"],
}


def rows_of(rng):
    """Form, tag, head, relation. Articles head their nouns, which no prior expects."""
    rows, sizes = [], [rng.choice([2, 3]), rng.choice([2, 3])]
    verb = sizes[0] + 1
    for size, relation in zip(sizes, ["nsubj", "obj"], strict=True):
        article = len(rows) + 1
        rows.append(("DET", verb, relation))
        rows += [("ADJ", article, "amod")] * (size - 2) + [("NOUN", article, "nmod")]
        rows.append(("VERB", 0, "root") if relation == "nsubj" else ("PUNCT", verb, "punct"))
    return [(rng.choice(WORDS.get(row[0], ["."])), *row) for row in rows]


def conllu(sentences):
    line = "{}\t{}\t_\t{}\t_\t_\t{}\t{}\t_\t_\n".format
    return "".join("".join(line(n, *row) for n, row in enumerate(s, 1)) + "\n" for s in sentences)


@pytest.fixture(scope="module")
def sentences():
    rng = random.Random(0)
    return [rows_of(rng) for _ in range(340)]


@pytest.fixture
def inputs(tmp_path, sentences):
    def write(trees):
        lines = (" ".join(row[0] for row in rows) + "\n" for rows in sentences[40:])
        (tmp_path / "text.txt").write_text("".join(lines))
        (tmp_path / "trees.conllu").write_text(conllu(trees))
        return [tmp_path / "text.txt", tmp_path / "trees.conllu"]

    return write


def parsed(grammar, sentences):
    parser = BuiltinParser(Model.of(grammar), ParseSettings())
    return [x.sentence for x in parser.parse_all([[row[0] for row in s] for s in sentences])]


def as_rows(sentence):
    return list(
        zip(sentence.tokens, sentence.upos, tree_of(sentence), sentence.relations, strict=True)
    )


@pytest.mark.parametrize("with_text", [True, False])
def test_tags_heads_and_relations_come_back(inputs, sentences, with_text):
    grammar = learn_grammar(inputs(sentences[:20])[0 if with_text else 1 :])
    assert ("taught" in grammar.about) == with_text
    written = "".join(map(format_conllu, parsed(grammar, sentences[20:40])))
    assert list(map(as_rows, read_conllu(written, "parsed"))) == sentences[20:40]


def test_partly_annotated_sentences_count_as_far_as_they_go(inputs, sentences):
    rng = random.Random(1)
    partly = [
        [(form, *(x if rng.random() < 0.6 else "_" for x in notes)) for form, *notes in rows]
        for rows in sentences[:40]
    ]
    parses = Run(Source(inputs(partly)), Settings()).get("parses")
    heads, links = token_heads(parses)
    tags, labels = np.array(parses.upos_names), np.array(parses.label_names)
    found = zip(tags[parses.upos], heads, labels[parses.labels[links]], strict=True)
    wanted = [row[1:] for rows in sentences for row in rows]
    assert np.mean([a == b for a, b in zip(found, wanted, strict=True)]) > 0.95


def test_a_given_tree_is_kept_however_odd(inputs, sentences):
    odd = [
        ("dog", "VERB", 3, "obj"),
        ("the", "_", 4, "det"),
        ("a", "X", 0, "root"),
        ("red", "X", 1, "dep"),
    ]
    parses = Run(Source(inputs([odd, *sentences[:10]])), Settings()).get("parses")
    assert tree_of(next(sentences_of(parses))) == (3, 4, 0, 1)
    assert parses.upos_names[parses.upos[0]] == "VERB"


def test_neither_workers_nor_the_order_of_inputs_matter(inputs, sentences):
    files, grammars = inputs(sentences[:10]), []
    for workers, order in (1, files), (3, files[::-1]):
        with using_workers(workers):
            grammars.append(learn_grammar(order).word_classes)
    assert grammars[0] == grammars[1]


@pytest.mark.parametrize("kept", [(1,), (2,), (2, 3), (1, 2)])
def test_any_columns_will_do(inputs, sentences, kept):
    trees = [
        [[x if n in (0, *kept) else "_" for n, x in enumerate(r)] for r in s]
        for s in sentences[:20]
    ]
    found = parsed(learn_grammar(inputs(trees)), sentences[20:30])
    columns = [(s.tokens, s.upos, tree_of(s), s.relations) for s in found]
    for column in kept:
        wanted = [tuple(row[column] for row in rows) for rows in sentences[20:30]]
        assert [each[column] for each in columns] == wanted


def test_headless_parses_teach_the_text_too(inputs, sentences, tmp_path):
    def block(rows):
        forms = ["###LEFT-WALL###", *(row[0] for row in rows)]
        links = (sorted((n, row[2])) for n, row in enumerate(rows, 1))
        return "\n".join(
            [" ".join(forms[1:]), *(f"{a} {forms[a]} {b} {forms[b]}" for a, b in links)]
        )

    (tmp_path / "trees.ull").write_text("\n\n".join(map(block, sentences[:20])))
    assert "senses" in Run(Source(tmp_path / "trees.ull"), Settings()).stages()
    found = parsed(learn_grammar([inputs([])[0], tmp_path / "trees.ull"]), sentences[20:30])
    assert list(map(tree_of, found)) == [tuple(r[2] for r in rows) for rows in sentences[20:30]]


def test_the_trees_say_where_words_part(tmp_path):
    tree = (
        "1\tdo\t_\tAUX\t_\t_\t0\troot\t_\tSpaceAfter=No\n2\tn't\t_\tPART\t_\t_\t1\tadvmod\t_\t_\n"
    )
    (tmp_path / "trees.conllu").write_text(f"{tree}3\tit's\t_\tX\t_\t_\t1\tdep\t_\t_\n\n" * 3)
    (tmp_path / "text.txt").write_text("he isn't\nhe's it\nit's he\nhe's\n" * 5)
    assert "'s" in Source(tmp_path / "text.txt").corpus.words
    corpus = Source(tmp_path).corpus
    assert (corpus.sentence(3), corpus.sentence(4)) == (["he", "is", "n't"], ["he's", "it"])


def test_corrections_to_ullgram_s_own_output_are_learned(tmp_path, sentences):
    [sentence] = read_conllu(conllu(sentences[:1]), "given")
    written = format_conllu(replace(sentence, block=None))
    assert "Links=" in written
    (tmp_path / "corrected.conllu").write_text(written.replace("\t1\tnmod\t", "\t0\tflat\t"))
    parses = Source(tmp_path / "corrected.conllu").data
    assert "flat" in parses.label_names
    assert np.count_nonzero(token_heads(parses)[0] == 0) == 2


def test_the_trees_set_the_heads(inputs, sentences):
    with pytest.raises(UllgramError, match="has no effect"):
        learn_grammar(inputs(sentences[:5]), Settings(changes={"prior.heads": "content"}))
    with pytest.raises(UllgramError, match="needs parse files"):
        learn_grammar(inputs([])[0], Settings(changes={"parser": "taught"}))


@pytest.mark.parametrize(
    "tree",
    [
        [("dog", "NOUN", 0, "root")],
        [("!", "PUNCT", 0, "root"), ("?", "SYM", 1, "punct")],
        [("the", "DET", 2, "det"), ("dog", "NOUN", 1, "nmod")],  # a cycle
        [("dog", "NOUN", min(n, 1), "conj") for n in range(70)],
        [("dog", "_", "_", "_")],
    ],
)
def test_any_one_tree_gives_a_grammar(inputs, sentences, tree):
    [sentence] = parsed(learn_grammar(inputs([tree])), sentences[:1])
    assert len(sentence.links) == len(sentences[0])
