"""The word-by-disjunct matrix, and its file. An entry counts one section."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ullgram.corpus.arrays import concatenated_ranges, offsets_of
from ullgram.corpus.tokeniser import Tokeniser
from ullgram.files import StrPath
from ullgram.learn.core.archive import load_archive, save_archive
from ullgram.settings import unknown_name

MATRIX_SUFFIX = ".ulm"
_KIND = "word-by-disjunct counts"


@dataclass(frozen=True, eq=False)
class Sections:
    """Rows are the corpus's words, then the wall; trimming empties rows but keeps their numbers.

    Disjunct `d` is `connectors[starts[d] : starts[d + 1]]`, in sentence order. A connector is
    twice the row that it names, plus one if it points right.
    """

    words: list[str]
    counts: csr_array  # words by disjuncts, float64
    connectors: NDArray[np.int32]
    starts: NDArray[np.int64]
    tokeniser: Tokeniser

    @cached_property
    def word_totals(self) -> NDArray[np.float64]:
        return self.counts.sum(axis=1)

    @cached_property
    def disjunct_totals(self) -> NDArray[np.float64]:
        return self.counts.sum(axis=0)

    @cached_property
    def section_words(self) -> NDArray[np.int32]:
        """The row of each entry of `counts`."""
        return np.repeat(np.arange(len(self.words), dtype=np.int32), np.diff(self.counts.indptr))

    @cached_property
    def numbers(self) -> dict[str, int]:
        """The row of each word that has sections."""
        return {self.words[row]: row for row in np.flatnonzero(self.word_totals).tolist()}

    def row_of(self, word: str) -> int:
        if word not in self.numbers:
            raise unknown_name("word", word, self.numbers)
        return self.numbers[word]

    def commonest(self, count: int | None = None) -> NDArray[np.intp]:
        """The rows of the most observed words, in order. The wall is not a word."""
        totals = self.word_totals[:-1]
        return np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)][:count]

    def keeping(self, kept: NDArray[np.bool_]) -> Self:
        """Only these entries of `counts`, and only the disjuncts that they use."""
        columns = self.counts.indices[kept]
        is_used = np.zeros(self.counts.shape[1], bool)
        is_used[columns] = True
        used = np.flatnonzero(is_used)
        columns = (np.cumsum(is_used, dtype=np.int32) - 1)[columns]
        rows = offsets_of(kept.view(np.int8))[self.counts.indptr]
        counts = csr_array((self.counts.data[kept], columns, rows), (len(self.words), len(used)))
        sizes = self.starts[used + 1] - self.starts[used]
        connectors = self.connectors[concatenated_ranges(self.starts[used], sizes)]
        return replace(self, counts=counts, connectors=connectors, starts=offsets_of(sizes))


def save_sections(sections: Sections, path: StrPath) -> None:
    save_archive(path, _KIND, sections)


def load_sections(path: StrPath) -> Sections:
    return load_archive(path, _KIND, (Sections, Tokeniser), is_sound=_is_consistent)


def _is_consistent(sections: Sections) -> bool:
    """Kernels do not check their indexes, so a file's must be right."""
    words, counts = sections.words, sections.counts
    connectors, starts = sections.connectors, sections.starts
    return bool(
        all(isinstance(word, str) and word for word in words)
        and isinstance(sections.tokeniser, Tokeniser)
        and [part.dtype.name for part in (counts, connectors, starts)]
        == ["float64", "int32", "int64"]
        and (connectors.ndim, starts.ndim) == (1, 1)
        and counts.shape == (len(words), len(starts) - 1)
        and counts.has_canonical_format
        and np.all((counts.data > 0) & np.isfinite(counts.data))
        and np.all((connectors >= 0) & (connectors < 2 * len(words)))
        and (starts[0], starts[-1]) == (0, len(connectors))
        and np.all(np.diff(starts) >= 0)
    )
