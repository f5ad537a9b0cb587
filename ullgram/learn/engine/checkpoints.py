"""Finished stages on disk, so that an interrupted run resumes and a sweep shares its work."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ullgram.cache import Entry
from ullgram.corpus.arrays import Corpus, Parses
from ullgram.corpus.tokeniser import Tokeniser
from ullgram.errors import InputError
from ullgram.learn.core.archive import load_archive, save_archive
from ullgram.learn.core.clustering import Clustering
from ullgram.learn.core.sections import Sections

KIND, FILE = "a finished stage", "stage.zip"
WORTH_SAVING_SECONDS = 3.0


def fingerprint(value: object) -> object:
    """Has the same `repr` for arrays, and for dataclasses of them, whose content is the same."""
    if isinstance(value, np.ndarray):
        return value.dtype.str, hashlib.sha256(np.ascontiguousarray(value).data).hexdigest()
    if isinstance(value, csr_array):
        return fingerprint([value.data, value.indices, value.indptr])
    if is_dataclass(value):
        return fingerprint([getattr(value, field.name) for field in fields(value)])
    if isinstance(value, frozenset):
        return sorted(value)
    return list(map(fingerprint, value)) if isinstance(value, list | tuple) else value


class Checkpoints:
    """A key stands for everything that a value depends on, so a stale file is never asked for."""

    def __init__(self, worth_saving_seconds: float) -> None:
        self.worth_saving_seconds = worth_saving_seconds
        self._used: dict[str, Entry] = {}

    def entry(self, key: str) -> Entry:
        """Where the value for `key` is or would be; `clear` removes it."""
        return self._used.setdefault(key, Entry("stages", key))

    def load(self, key: str, corpus: Callable[[], Corpus]) -> Any:
        """The value, or None if it is absent or damaged."""
        types = (Parses, Tokeniser, Sections, Clustering)
        if folder := self.entry(key).find():
            with suppress(OSError, InputError):  # another run may have just removed it
                return load_archive(folder / FILE, KIND, types, corpus)
        return None

    def save(self, key: str, value: Any, seconds: float, corpus: Corpus | None) -> None:
        if seconds >= self.worth_saving_seconds:
            with suppress(OSError):  # a full disk must not end a good run
                self.entry(key).make(
                    lambda folder: save_archive(folder / FILE, KIND, value, corpus)
                )

    def clear(self) -> None:
        for entry in self._used.values():
            entry.remove()


@contextmanager
def resumable(worth_saving_seconds: float = WORTH_SAVING_SECONDS) -> Iterator[Checkpoints]:
    """Checkpoints in the user's cache: removed if the block ends well, and kept if not."""
    checkpoints = Checkpoints(worth_saving_seconds)
    yield checkpoints
    checkpoints.clear()
