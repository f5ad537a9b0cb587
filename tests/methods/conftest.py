import numpy as np
import pytest
from scipy.sparse import csr_array

from ullgram.corpus.arrays import offsets_of
from ullgram.corpus.tokeniser import Tokeniser
from ullgram.corpus.ull import WALL_WORD
from ullgram.learn import Sections
from ullgram.learn.contract import sample_corpus


@pytest.fixture(scope="session")
def corpus():
    return sample_corpus()


@pytest.fixture(scope="session")
def text_file(corpus, tmp_path_factory):
    path = tmp_path_factory.mktemp("text") / "small corpus.txt"
    path.write_text("".join(" ".join(corpus.sentence(n)) + "\n" for n in range(len(corpus))))
    return path


@pytest.fixture(scope="session")
def sections_of():
    """A matrix from `{"cat": {"the- ran+": 10}}`."""

    def make(entries):
        disjuncts = list(dict.fromkeys(d for vector in entries.values() for d in vector))
        named = [connector for disjunct in disjuncts for connector in disjunct.split()]
        words = [*dict.fromkeys([*entries, *(connector[:-1] for connector in named)]), WALL_WORD]
        counts = np.zeros((len(words), len(disjuncts)))
        for row, vector in enumerate(entries.values()):
            counts[row, [disjuncts.index(disjunct) for disjunct in vector]] = list(vector.values())
        connectors = np.array([2 * words.index(c[:-1]) + (c[-1] == "+") for c in named], np.int32)
        starts = offsets_of([len(disjunct.split()) for disjunct in disjuncts])
        return Sections(words, csr_array(counts), connectors, starts, Tokeniser())

    return make


@pytest.fixture(scope="session")
def entries_of():
    """The reverse, with the first class called C."""

    def written(sections, number):
        connectors = sections.connectors[sections.starts[number] : sections.starts[number + 1]]
        return " ".join(sections.words[c >> 1] + "-+"[c & 1] for c in connectors)

    def spell(sections):
        entries, cells = {}, sections.counts.tocoo()
        for row, column, count in zip(cells.row, cells.col, cells.data, strict=True):
            word, disjunct = (
                text.replace("<class 0>", "C")
                for text in (sections.words[row], written(sections, column))
            )
            entries.setdefault(word, {})[disjunct] = round(float(count), 9)
        return entries

    return spell
