"""The cache: compiled grammars, reference parses and finished stages of learning.

One rule says what is stale. An entry is named by a digest of all that it was made from, ullgram's
own code included, so an outdated one is never asked for. One with a wrong checksum counts as
absent. One that has lain unused for a week is deleted when another of its kind is made.
"""

import atexit
import hashlib
import os
import re
import shutil
import sys
import tempfile
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from ullgram.files import StrPath, cache_folder

KEPT_SECONDS = 7 * 24 * 3600

_PACKAGE = Path(__file__).parent
_CODE_SUFFIXES = (".py", ".lark", ".json", ".npz")
_CHECKSUMS, _RECORDS = ".checksums", "records"
_ENTRY_NAME = re.compile(r"[0-9a-f]{32}.*")  # nothing else is ever deleted


def digest(*parts: object) -> str:
    """Of values whose `repr` shows all of their content."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def digest_of_files(files: Iterable[StrPath]) -> str:
    contents = []
    for file in files:
        with Path(file).open("rb") as stream:
            contents.append(hashlib.file_digest(stream, "sha256").hexdigest())
    return digest(*contents)


@cache
def code_version(package: str = "") -> str:
    """Changes with any edit of ullgram, or of one of its packages; a version number does not."""
    return digest_of_files(
        sorted(
            Path(folder, name)
            for folder, _, names in os.walk(_PACKAGE / package)
            for name in names
            if name.endswith(_CODE_SUFFIXES)
        )
    )


class Entry:
    """A folder in the cache, holding either files that are made at once, or records that grow.

    `made_by` names the package whose code alone decides the content, if there is one.
    """

    def __init__(self, kind: str, *made_from: object, made_by: str = "") -> None:
        self._shelf = cache_folder().absolute() / kind
        self._name = digest(*made_from, code_version(made_by))

    def find(self) -> Path | None:
        """The folder, if its files are just as they were made."""
        for folder in self._places():
            with suppress(OSError):
                if (folder / _CHECKSUMS).read_bytes() == _checksums(folder):
                    return folder
        return None

    def make(self, write: Callable[[Path], object]) -> Path:
        """`write` fills an empty folder with files."""
        folder = self._place_to_write()
        with tempfile.TemporaryDirectory(dir=folder.parent, prefix=self._name) as name:
            write(draft := Path(name))
            (draft / _CHECKSUMS).write_bytes(_checksums(draft))
            for stray in set(os.listdir(folder)) - set(os.listdir(draft)):  # noqa: PTH208
                (folder / stray).unlink(missing_ok=True)
            for file in list(draft.iterdir()):  # a rival process writes the same bytes
                file.replace(folder / file.name)
        return folder

    def find_or_make(self, write: Callable[[Path], object]) -> Path:
        return self.find() or self.make(write)

    def records(self) -> Iterator[bytes]:
        """Those that are undamaged."""
        for folder in self._places():
            with suppress(OSError), (folder / _RECORDS).open("rb") as lines:
                for line in lines:
                    checksum, _, record = line[:-1].partition(b" ")
                    if checksum == _checksum(record):
                        yield record

    def add_records(self, records: Iterable[bytes]) -> None:
        """They hold no line breaks. If the disk is full, they are not kept."""
        lines = b"".join(b"%s %s\n" % (_checksum(record), record) for record in records)
        with suppress(OSError), (self._place_to_write() / _RECORDS).open("ab") as stream:
            stream.write(b"\n" + lines)  # the last writer may have been cut short

    def remove(self) -> None:
        for folder in self._places():
            shutil.rmtree(folder, ignore_errors=True)

    def _places(self) -> Iterator[Path]:
        folder = self._shelf / self._name
        with suppress(OSError):
            os.utime(folder)  # it is in use
        yield folder
        if not _can_write(folder):
            yield _scratch() / self._shelf.name / self._name

    def _place_to_write(self) -> Path:
        *_, folder = self._places()
        if not folder.is_dir():
            folder.mkdir(parents=True, exist_ok=True)
            _delete_unused(folder.parent)
        return folder


def writable(folder: Path) -> Path:
    """`folder`, or if it cannot be written, a stand-in that lasts as long as this process."""
    return folder if _can_write(folder) else _scratch() / folder.name


def find_room_for_kernels() -> None:
    """numba refuses to run unless it can write beside our code, or in the user's home."""
    import platformdirs

    usual = [os.environ.get("NUMBA_CACHE_DIR"), platformdirs.user_cache_dir("numba")]
    if not any(_can_write(Path(folder)) for folder in usual if folder):
        os.environ["NUMBA_CACHE_DIR"] = str(writable(cache_folder() / "kernels"))
        if numba := sys.modules.get("numba"):
            numba.config.reload_config()


def _can_write(folder: Path) -> bool:
    nearest = next(p for p in (folder, *folder.absolute().parents) if os.path.lexists(p))
    return os.access(nearest, os.W_OK | os.X_OK) and nearest.is_dir()


@cache
def _scratch() -> Path:
    folder = tempfile.mkdtemp(prefix="ullgram-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def _checksum(content: bytes) -> bytes:
    return b"%08x" % zlib.crc32(content)


def _checksums(folder: Path) -> bytes:
    files = sorted(file for file in folder.iterdir() if file.name != _CHECKSUMS)
    return digest([file.name for file in files], digest_of_files(files)).encode()


def _delete_unused(shelf: Path) -> None:
    for entry in shelf.iterdir():
        with suppress(OSError):
            if _ENTRY_NAME.match(entry.name) and time.time() - entry.stat().st_mtime > KEPT_SECONDS:
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
