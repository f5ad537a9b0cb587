"""What a run learns from: text, parses or a saved matrix, read only when a stage wants it."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain

from ullgram.cache import digest
from ullgram.corpus.arrays import Corpus, Parses
from ullgram.corpus.documents import (
    Document,
    Reading,
    listed,
    name_of,
    read_documents,
    tell_left_out,
)
from ullgram.corpus.parse_arrays import parses_of
from ullgram.corpus.passage import Layout, LeftOut
from ullgram.corpus.scripts import refuse_unsegmented
from ullgram.corpus.sentence import sentence_of_tokens
from ullgram.corpus.text import corpus_of_passages
from ullgram.errors import UllgramError
from ullgram.files import StrPath, suffix_of
from ullgram.learn.core.clustering import Vocabulary
from ullgram.learn.core.sections import MATRIX_SUFFIX, Sections, load_sections
from ullgram.learn.engine.checkpoints import Checkpoints, fingerprint

Data = Corpus | Parses | Sections
Inputs = Data | StrPath | Iterable[StrPath]

TEXT, PARSES, MATRIX = "text", "parses", "a matrix"
_KIND_OF_TYPE = {Corpus: TEXT, Parses: PARSES, Sections: MATRIX}


class Source:
    """`inputs` are files, folders, `-` and names from the catalogue, or arrays already read."""

    def __init__(
        self,
        inputs: Inputs,
        encoding: str = "utf-8",
        checkpoints: Checkpoints | None = None,
        layout: Layout = "auto",
        column: str | None = None,
    ) -> None:
        self.checkpoints = checkpoints
        self.left_out = LeftOut()  # complete once `data` has been read
        self._given: Data | None = None
        if not isinstance(inputs, Corpus | Parses | Sections):
            names = listed(inputs)
            matrices = [name for name in names if suffix_of(name) == MATRIX_SUFFIX]
            if not matrices:
                self._open(names, Reading(encoding, layout, column))
                return
            if len(names) > 1:
                raise UllgramError(f"{matrices[0]}: a matrix must be the only input")
            inputs = load_sections(matrices[0])
        self._given, self.kind = inputs, _KIND_OF_TYPE[type(inputs)]

    @cached_property
    def data(self) -> Data:
        if self._given is not None:
            return self._given
        unused = LeftOut()
        documents = self._documents(unused)
        data = self._text(documents, unused) if self.kind == TEXT else self._parses(documents)
        tell_left_out(self._name, unused)
        self.left_out += unused
        return data

    @property
    def corpus(self) -> Corpus:
        if isinstance(self.data, Sections):
            raise UllgramError("this needs sentences, which a saved matrix does not hold")
        return self.data.corpus if isinstance(self.data, Parses) else self.data

    @property
    def vocabulary(self) -> Vocabulary:
        if isinstance(self.data, Sections):
            return Vocabulary(self.data.words[:-1], self.data.word_totals[:-1])
        return Vocabulary(self.corpus.words, self.corpus.counts)

    @cached_property
    def key(self) -> str:
        """Stands for the input's content."""
        return digest(fingerprint(self.data))

    def _open(self, names: list[StrPath], reading: Reading) -> None:
        """Read as far as the first file with content, which tells what kind of input this is."""
        self._name, self._unread = name_of(names), self._filled(read_documents(names, reading))
        self._first = next(self._unread, Document(self._name))
        self.kind = _kind_of(self._first)

    def _filled(self, documents: Iterable[Document]) -> Iterator[Document]:
        for document in documents:
            self.left_out += document.left_out
            if not document.is_empty:
                yield document

    def _documents(self, unused: LeftOut) -> Iterator[Document]:
        for document in chain([self._first], self._unread):
            if _kind_of(document) != self.kind:
                kinds = (f"{_kind_of(each)} ({each.path})" for each in (self._first, document))
                raise UllgramError(f"the input mixes {' and '.join(kinds)}; name files of one kind")
            refuse_unsegmented(document)
            unused["starred sentences"] += len(document.starred or ())
            yield document

    def _text(self, documents: Iterable[Document], unused: LeftOut) -> Corpus:
        passages = (passage for document in documents for passage in document.passages)
        if self._first.passages and self._first.passages[0].layout == "tokens":
            lines = (line for passage in passages for line in passage.paragraphs)
            return parses_of(sentence_of_tokens(line.split()) for line in lines).corpus
        return corpus_of_passages(passages, self._name, unused)

    def _parses(self, documents: Iterable[Document]) -> Parses:
        parses = parses_of(chain.from_iterable(document.parses or () for document in documents))
        if not len(parses.left):
            raise UllgramError(f"{self._name}: there are no links to learn from")
        return parses


def _kind_of(document: Document) -> str:
    return PARSES if document.parses else TEXT
