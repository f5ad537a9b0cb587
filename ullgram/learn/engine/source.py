"""What a run learns from: text, parses, both, or a saved matrix, read when it is first wanted."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, cached_property
from itertools import chain, islice

from ullgram.cache import digest
from ullgram.corpus.arrays import Corpus, Parses
from ullgram.corpus.clitics import following
from ullgram.corpus.documents import (
    Document,
    Reading,
    listed,
    name_of,
    read_documents,
    tell_left_out,
)
from ullgram.corpus.parse_arrays import as_corrected, parses_of, token_heads, with_text
from ullgram.corpus.passage import Layout, LeftOut, Passage
from ullgram.corpus.scripts import refuse_unsegmented
from ullgram.corpus.sentence import Sentence, sentence_of_tokens
from ullgram.corpus.text import corpus_of_passages
from ullgram.corpus.tokeniser import Tokeniser
from ullgram.errors import UllgramError
from ullgram.files import StrPath, suffix_of
from ullgram.learn.core.clustering import Vocabulary
from ullgram.learn.core.sections import MATRIX_SUFFIX, Sections, load_sections
from ullgram.learn.engine.checkpoints import Checkpoints, fingerprint

Data = Corpus | Parses | Sections
Inputs = Data | StrPath | Iterable[StrPath]

TEXT, MATRIX = "text", "a matrix"
PARSES = "parses"  # with links that name no head
TREES = "trees"  # in which every token has its head
SOME_TREES = "some trees"  # parses with raw text beside them, or trees that lack some heads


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
                self._names, self._reading = names, Reading(encoding, layout, column)
                return
            if len(names) > 1:
                raise UllgramError(f"{matrices[0]}: a matrix must be the only input")
            inputs = load_sections(matrices[0])
        self._given = inputs

    @cached_property
    def _content(self) -> tuple[Data, str]:
        if self._given is not None:
            return self._given, _kind_of(self._given)
        name, unused = name_of(self._names), LeftOut()
        content = self._read(name, unused)
        tell_left_out(name, unused)
        self.left_out += unused
        return content

    @property
    def data(self) -> Data:
        return self._content[0]

    @property
    def kind(self) -> str:
        return self._content[1]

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

    def _documents(self, unused: LeftOut) -> Iterator[Document]:
        for document in read_documents(self._names, self._reading):
            self.left_out += document.left_out
            if not document.is_empty:
                refuse_unsegmented(document)
                unused["starred sentences"] += len(document.starred or ())
                yield document

    def _read(self, name: str, unused: LeftOut) -> tuple[Data, str]:
        """Text is taken in as it comes, and split into tokens once the parses have been seen."""
        parsed: list[Iterable[Sentence]] = []

        def passages_of_text() -> Iterator[Passage]:
            for document in self._documents(unused):
                parsed.extend([document.parses] if document.parses else [])
                yield from document.passages

        @cache
        def given(keep_case: bool) -> Parses:
            return parses_of(map(as_corrected, chain.from_iterable(parsed)), keep_case)

        def adjusted(found: Tokeniser) -> Tokeniser:
            return following(given(True).corpus, found) if parsed else found

        passages = passages_of_text()
        first = list(islice(passages, 1))
        if parsed and not first:
            if not len(given(False).left):
                raise UllgramError(f"{name}: there are no links to learn from")
            return given(False), _kind_of(given(False))
        if first and first[0].layout == "tokens":
            lines = (line for passage in chain(first, passages) for line in passage.paragraphs)
            text = parses_of(sentence_of_tokens(line.split()) for line in lines).corpus
            text = replace(text, tokeniser=adjusted(text.tokeniser))
        else:
            text = corpus_of_passages(chain(first, passages), name, unused, adjusted)
        if not parsed:
            return text, TEXT
        both = with_text(given(True), text)
        return (
            (both, SOME_TREES) if len(both.left) or both.upos is not None else (both.corpus, TEXT)
        )


def _kind_of(data: Data) -> str:
    if not isinstance(data, Parses):
        return TEXT if isinstance(data, Corpus) else MATRIX
    if data.heads is None or not data.heads.all():
        return PARSES
    return TREES if (token_heads(data)[0] >= 0).all() else SOME_TREES
