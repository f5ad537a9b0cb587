"""What a run learns from: text, parses or a saved matrix, read only when a stage wants it."""

import hashlib
import os
import time
from collections.abc import Iterable
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np

from ullgram.corpus.arrays import Corpus, Parses
from ullgram.corpus.parse_arrays import parses_of
from ullgram.corpus.text import corpus_files, read_corpus
from ullgram.errors import UllgramError
from ullgram.files import STANDARD_INPUT, StrPath, suffix_of
from ullgram.learn.checkpoints import Checkpoints, digest, digest_of_files
from ullgram.learn.published.sections import MATRIX_SUFFIX, Sections, load_sections
from ullgram.progress import track

Data = Corpus | Parses | Sections
Inputs = Data | StrPath | Iterable[StrPath]

TEXT, PARSES, MATRIX = "text", "parses", "a matrix"
_KIND_OF_SUFFIX = {".ull": PARSES, ".conllu": PARSES, MATRIX_SUFFIX: MATRIX}
_KIND_OF_TYPE = {Corpus: TEXT, Parses: PARSES, Sections: MATRIX}


class Source:
    """`inputs` are files, folders, `-` and names from the catalogue, or arrays already read."""

    def __init__(
        self, inputs: Inputs, encoding: str = "utf-8", checkpoints: Checkpoints | None = None
    ) -> None:
        self.encoding, self.checkpoints = encoding, checkpoints
        self.files: list[StrPath] = []
        self._data: Data | None = None
        if isinstance(inputs, Corpus | Parses | Sections):
            self._data, self.kind = inputs, _KIND_OF_TYPE[type(inputs)]
            return
        names = [inputs] if isinstance(inputs, str | os.PathLike) else list(inputs)
        self.files = corpus_files(names)
        kinds = {_KIND_OF_SUFFIX.get(suffix_of(file), TEXT): file for file in self.files}
        if len(kinds) > 1:
            mixed = " and ".join(f"{kind} ({file})" for kind, file in kinds.items())
            raise UllgramError(f"the input mixes {mixed}; name files of one kind")
        if not kinds or (MATRIX in kinds and len(self.files) > 1):
            raise UllgramError("name text, parse files or one matrix to learn from")
        [self.kind] = kinds

    @property
    def data(self) -> Data:
        if self._data is None:
            saving = self.checkpoints if self._on_disk and self.kind != MATRIX else None
            self._data = saving and saving.load(self.key)
            if self._data is None:
                began = time.perf_counter()
                self._data = self._read()
                if saving:
                    saving.save(self.key, self._data, time.perf_counter() - began)
        return self._data

    @property
    def corpus(self) -> Corpus:
        if isinstance(self.data, Sections):
            raise UllgramError("this needs sentences, which a saved matrix does not hold")
        return self.data.corpus if isinstance(self.data, Parses) else self.data

    @cached_property
    def key(self) -> str:
        """Stands for the input's content."""
        if self._on_disk:
            formats = [(suffix_of(file), str(file).lower().endswith(".gz")) for file in self.files]
            return digest(digest_of_files(self.files), formats, self.encoding)
        return digest(_fingerprint(self.data))

    @property
    def _on_disk(self) -> bool:
        """Whether the input can be read twice, as a pipe cannot."""
        return bool(self.files) and all(
            file != STANDARD_INPUT and Path(file).is_file() for file in self.files
        )

    def _read(self) -> Data:
        if self.kind == TEXT:
            return read_corpus(self.files, self.encoding)
        if self.kind == MATRIX:
            return load_sections(self.files[0])
        from ullgram.corpus.formats import read_parses

        files = track(self.files, "Reading")
        parses = parses_of(chain.from_iterable(read_parses(f, self.encoding) for f in files))
        if not len(parses.left):
            place = self.files[0] if len(self.files) == 1 else "the corpus"
            raise UllgramError(f"{place}: there are no links to learn from")
        return parses


def _fingerprint(value: object) -> object:
    if isinstance(value, np.ndarray):
        return value.dtype.str, hashlib.sha256(np.ascontiguousarray(value).data).hexdigest()
    if isinstance(value, frozenset):
        return sorted(value)
    if names := getattr(value, "__dataclass_fields__", ()):
        return [_fingerprint(getattr(value, name)) for name in names]
    if hasattr(value, "indptr"):
        return [_fingerprint(getattr(value, name)) for name in ("data", "indices", "indptr")]
    return value
