"""A space of word and document vectors, its file, and queries in it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ullgram.corpus.arrays import Corpus
from ullgram.corpus.documents import Reading, read_documents
from ullgram.corpus.passage import Layout
from ullgram.corpus.scripts import refuse_unsegmented
from ullgram.corpus.tokeniser import Tokeniser, fold_quotes, is_punctuation
from ullgram.errors import UllgramError
from ullgram.files import StrPath
from ullgram.learn.core.archive import load_archive, save_archive
from ullgram.learn.core.linear import unit_rows
from ullgram.learn.wordspace.vectors import SpaceSettings, Vectors, content_bearing, word_vectors
from ullgram.settings import Positive, convert, unknown_name

Documents = Literal["files", "paragraphs"]

_KIND = "word vectors"
_TINY = 1e-5


@dataclass(frozen=True, eq=False)
class Wordspace:
    """Each "sentence" of `corpus` is a document, in lower case and without punctuation."""

    corpus: Corpus
    documents: list[str]
    vectors: Vectors  # for the commonest words
    weights: Vectors  # of a word in a sum of words: 0 for a stop word, and more the rarer it is
    window: int

    @cached_property
    def numbers(self) -> dict[str, int]:
        placed = np.flatnonzero(self.vectors.any(axis=1)).tolist()
        return {self.corpus.words[number]: number for number in placed}

    def number_of(self, word: str) -> int:
        word = fold_quotes(word).lower()
        if word not in self.numbers:
            raise unknown_name("word", word, self.numbers)
        return self.numbers[word]

    def summed_vectors(self, tokens: NDArray[np.int32], starts: NDArray[np.int64]) -> Vectors:
        """The direction of each run of tokens."""
        shape = len(starts) - 1, len(self.corpus.words)
        counts = csr_array((np.ones(len(tokens), np.float32), tokens, starts), shape)
        return unit_rows(counts[:, : len(self.vectors)] @ (self.vectors * self.weights[:, None]))

    def query(self, text: str) -> Vectors:
        """The query's subspace, as orthonormal rows.

        Words side by side are added, `OR` spans, and all after `NOT` is projected out:
        `suit NOT lawsuit`, `rock NOT (band OR music)`.
        """
        wanted, *negated = re.split(r"\bNOT\b", re.sub(r"[()]|\bAND\b", " ", text))
        terms = [[self._vector(w) for w in term.split()] for term in re.split(r"\bOR\b", wanted)]
        unwanted = [[self._vector(w) for w in part.split() if w != "OR"] for part in negated]
        if not all(terms) or not all(unwanted):
            raise UllgramError(f"a word is missing in {text!r}; a query is like `suit NOT lawsuit`")
        sums = np.array([np.sum(term, axis=0) for term in terms])
        if unwanted:
            away = _basis(np.concatenate(unwanted))
            sums -= sums @ away.T @ away
        basis = _basis(sums)
        if not len(basis):
            raise UllgramError(f"nothing is left of {text!r} after its NOT")
        return unit_rows(sums) if len(sums) == 1 else basis

    def nearest_words(self, query: str | Vectors, count: int = 20) -> list[tuple[str, float]]:
        return self._nearest(self.vectors, self.corpus.words, query, count)

    def nearest_documents(self, query: str | Vectors, count: int = 20) -> list[tuple[str, float]]:
        vectors = self.summed_vectors(self.corpus.tokens, self.corpus.starts)
        return self._nearest(vectors, self.documents, query, count)

    def save(self, path: StrPath) -> None:
        save_archive(path, _KIND, self)

    def _vector(self, word: str) -> Vectors:
        return self.vectors[self.number_of(word)]

    def _nearest(
        self, vectors: Vectors, names: list[str], query: str | Vectors, count: int
    ) -> list[tuple[str, float]]:
        count = convert(count, Positive, "count")
        basis = np.atleast_2d(self.query(query) if isinstance(query, str) else query)
        along = vectors @ basis.T
        cosines = along[:, 0] if len(basis) == 1 else np.linalg.norm(along, axis=1)
        placed = np.flatnonzero(vectors.any(axis=1))
        best = placed[np.argsort(-cosines[placed], kind="stable")[:count]]
        return [(names[at], float(cosines[at])) for at in best]


def build_wordspace(
    inputs: StrPath | Iterable[StrPath],
    settings: SpaceSettings | None = None,
    documents: Documents = "files",
    stop_list: Iterable[str] | None = None,
    encoding: str = "utf-8",
    layout: Layout = "auto",
    column: str | None = None,
) -> Wordspace:
    """Without a `stop_list`, the commonest words are the stop words."""
    settings, names = settings or SpaceSettings(), []
    tokeniser, documents = Tokeniser(), convert(documents, Documents, "documents")

    @cache
    def words_in(chunk: str) -> list[str]:
        return [token.lower() for token in tokeniser.split(chunk) if not is_punctuation(token)]

    def tokenised() -> Iterator[list[str]]:
        for file in read_documents(inputs, Reading(encoding, layout, column)):
            refuse_unsegmented(file)
            parts = [(f"{file.path}:{line}", text) for line, text in file.paragraphs()]
            if documents == "files":
                parts = [(str(file.path), " ".join(text for _, text in parts))]
            for name, text in parts:
                if tokens := list(chain.from_iterable(map(words_in, text.split()))):
                    names.append(name)
                    yield tokens

    corpus = Corpus.from_sentences(tokenised())
    if not names:
        raise UllgramError("there are no words to build a space from")
    stops = None if stop_list is None else {fold_quotes(word).lower() for word in stop_list}
    bearing = content_bearing(corpus, settings, stops)
    weights = bearing * np.log(len(corpus.tokens) / corpus.counts[: len(bearing)])
    vectors = word_vectors(corpus, bearing, settings)
    return Wordspace(corpus, names, vectors, weights.astype(np.float32), settings.window)


def load_wordspace(path: StrPath) -> Wordspace:
    return load_archive(path, _KIND, (Wordspace, Corpus, Tokeniser), is_sound=_is_consistent)


def _is_consistent(space: Wordspace) -> bool:
    corpus = space.corpus
    return bool(
        space.weights.shape == space.vectors.shape[:-1]
        and len(space.weights) <= len(corpus.words)
        and len(space.documents) == len(corpus)
        and space.window > 0
        and 0 <= corpus.tokens.min() <= corpus.tokens.max() < len(corpus.words)
        and (corpus.starts[0], corpus.starts[-1]) == (0, len(corpus.tokens))
        and corpus.lengths.min() >= 0
    )


def _basis(vectors: Vectors) -> Vectors:
    _, values, directions = np.linalg.svd(vectors, full_matrices=False)
    return directions[values > _TINY]
