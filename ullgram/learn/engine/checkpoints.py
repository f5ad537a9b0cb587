"""Finished stages on disk, so that an interrupted run resumes and a sweep shares its work."""

import hashlib
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ullgram.corpus.arrays import Corpus, Parses
from ullgram.corpus.tokeniser import Tokeniser
from ullgram.errors import InputError
from ullgram.files import StrPath, cache_folder
from ullgram.learn.core.archive import load_archive, save_archive
from ullgram.learn.core.clustering import Clustering
from ullgram.learn.core.sections import Sections

KIND = "a finished stage"
WORTH_SAVING_SECONDS = 3.0
KEPT_SECONDS = 7 * 24 * 3600  # what a run left behind is cleared by any run after this long


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def digest_of_files(files: Iterable[StrPath]) -> str:
    contents = []
    for file in files:
        with Path(file).open("rb") as stream:
            contents.append(hashlib.file_digest(stream, "sha256").hexdigest())
    return digest(*contents)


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
    return list(map(fingerprint, value)) if isinstance(value, list) else value


@cache
def code_version() -> str:
    """Changes with any edit of ullgram, which a version number does not."""
    return digest_of_files(sorted(Path(__file__).parents[2].rglob("*.py")))


class Checkpoints:
    """A key stands for everything that a value depends on, so a stale file is never asked for."""

    def __init__(self, folder: Path, worth_saving_seconds: float = WORTH_SAVING_SECONDS) -> None:
        self.folder, self.worth_saving_seconds = folder, worth_saving_seconds
        self._used: set[Path] = set()

    def path(self, key: str) -> Path:
        """Where the value for `key` is or would be; `clear` removes it."""
        path = self.folder / f"{digest(key, code_version())}.zip"
        self._used.add(path)
        return path

    def load(self, key: str, corpus: Callable[[], Corpus] | None = None) -> Any:
        """The value, or None if it is absent or damaged."""
        types = (Corpus, Parses, Tokeniser, Sections, Clustering)
        with suppress(OSError, InputError):
            return load_archive(self.path(key), KIND, types, corpus)
        return None

    def save(self, key: str, value: Any, seconds: float, corpus: Corpus | None = None) -> None:
        if seconds >= self.worth_saving_seconds:
            with suppress(OSError):  # a full or read-only cache must not end a good run
                save_archive(self.path(key), KIND, value, corpus)

    def clear(self) -> None:
        with suppress(OSError):
            for path in list(self.folder.iterdir()):
                if path in self._used or time.time() - path.stat().st_mtime > KEPT_SECONDS:
                    path.unlink(missing_ok=True)


@contextmanager
def resumable(worth_saving_seconds: float = WORTH_SAVING_SECONDS) -> Iterator[Checkpoints]:
    """Checkpoints in the user's cache: removed if the block ends well, and kept if not."""
    checkpoints = Checkpoints(cache_folder() / "stages", worth_saving_seconds)
    yield checkpoints
    checkpoints.clear()
