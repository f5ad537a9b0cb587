"""What a run learns from: text, parses or a saved matrix, read only when a stage wants it."""

import hashlib
import os
import re
import time
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain
from pathlib import Path

from ullgram.cache import digest
from ullgram.corpus.arrays import Corpus, Parses
from ullgram.corpus.batch import Expectation, read_batch
from ullgram.corpus.catalogue import corpus_paths
from ullgram.corpus.formats import format_of, parses_in
from ullgram.corpus.parse_arrays import parses_of
from ullgram.corpus.text import corpus_of
from ullgram.errors import UllgramError
from ullgram.files import STANDARD_INPUT, StrPath, read_text, suffix_of
from ullgram.learn.core.clustering import Vocabulary
from ullgram.learn.core.sections import MATRIX_SUFFIX, Sections, load_sections
from ullgram.learn.engine.checkpoints import Checkpoints, fingerprint
from ullgram.progress import track

Data = Corpus | Parses | Sections
Inputs = Data | StrPath | Iterable[StrPath]

TEXT, PARSES, MATRIX = "text", "parses", "a matrix"
_KIND_OF_FORMAT = {"text": TEXT, "batch": TEXT, "ull": PARSES, "conllu": PARSES}
_KIND_OF_TYPE = {Corpus: TEXT, Parses: PARSES, Sections: MATRIX}
_OUTPUT = re.compile(r"4\.0\.(dict|affix|regex|(constituent-)?knowledge)|dict\.db|.*\.ul[gmw]")


class Source:
    """`inputs` are files, folders, `-` and names from the catalogue, or arrays already read."""

    def __init__(
        self, inputs: Inputs, encoding: str = "utf-8", checkpoints: Checkpoints | None = None
    ) -> None:
        self.encoding, self.checkpoints = encoding, checkpoints
        self._files: list[StrPath] = []
        self._piped: dict[StrPath, str] = {}  # what cannot be read twice
        self._contents: list[tuple[str, str]] = []
        self._data: Data | None = None
        if not isinstance(inputs, Corpus | Parses | Sections):
            self._files = training_files(inputs)
            if [suffix_of(file) for file in self._files] != [MATRIX_SUFFIX]:
                self.kind = self._survey()
                return
            inputs = load_sections(self._files.pop())
        self._data, self.kind = inputs, _KIND_OF_TYPE[type(inputs)]

    @property
    def data(self) -> Data:
        if self._data is None and self.checkpoints:
            self._data = self.checkpoints.load(self.key)
        if self._data is None:
            began = time.perf_counter()
            self._data = self._read()
            if self.checkpoints:
                self.checkpoints.save(self.key, self._data, time.perf_counter() - began)
        return self._data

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
        return digest(self._contents or fingerprint(self.data))

    def _survey(self) -> str:
        """Look at every file before the long work: its format, and its content for the key."""
        kinds = {}
        for file in self._files:
            if suffix_of(file) == MATRIX_SUFFIX:
                raise UllgramError(f"{file}: a matrix must be the only input")
            text = read_text(file, self.encoding)
            if file == STANDARD_INPUT or not Path(file).is_file():
                self._piped.setdefault(file, text)
            its_format = format_of(file, text)
            self._contents.append((its_format, hashlib.sha256(text.encode()).hexdigest()))
            if text and not text.isspace():
                kinds[_KIND_OF_FORMAT[its_format]] = file
        if len(kinds) > 1:
            mixed = " and ".join(f"{kind} ({file})" for kind, file in kinds.items())
            raise UllgramError(f"the input mixes {mixed}; name files of one kind")
        return next(iter(kinds), TEXT)

    def _texts(self) -> Iterator[tuple[str, StrPath]]:
        for file in track(self._files, "Reading"):
            text = self._piped.pop(file) if file in self._piped else read_text(file, self.encoding)
            if text and not text.isspace():
                yield text, file

    def _read(self) -> Data:
        name = self._files[0] if len(self._files) == 1 else "the corpus"
        if self.kind == TEXT:
            return corpus_of((_prose(*source) for source in self._texts()), name)
        parses = parses_of(chain.from_iterable(parses_in(*source) for source in self._texts()))
        if not len(parses.left):
            raise UllgramError(f"{name}: there are no links to learn from")
        return parses


def training_files(inputs: StrPath | Iterable[StrPath]) -> list[StrPath]:
    """A folder's dictionaries, grammars and matrices are passed over: `learn . -o dict` twice."""
    names = [inputs] if isinstance(inputs, str | os.PathLike) else list(inputs)
    files = [f for f in corpus_paths(names) if f in names or not _OUTPUT.fullmatch(Path(f).name)]
    if not files:
        raise UllgramError("the input has no files of text or parses")
    return files


def _prose(text: str, file: StrPath) -> str:
    """Of a batch file, only the sentences that are meant to be grammatical."""
    if format_of(file, text) != "batch":
        return text
    return "\n\n".join(line for line, mark, _ in read_batch(text) if mark != Expectation.FAILS)
