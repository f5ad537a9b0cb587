"""Which files a dictionary is made of, and their fingerprint."""

import hashlib
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ullgram.errors import UllgramError

_INCLUDE = re.compile(rb'#include\s+"/?([^"\n]+)"')
_WORD_FILE = re.compile(rb"/(?<![^\s;]/)([^\s:;/][^\s:;]*)")  # a word that starts with a slash


def dictionary_files(folder: Path) -> dict[str, bytes]:
    """The content of each file that the library reads, by its path from the folder's parent."""
    files: dict[str, bytes] = {}
    pending = [f"{folder.name}/{p.name}" for p in (*folder.glob("4.0.*"), folder / "dict.db")]
    while pending:
        name = pending.pop()
        if name not in files and os.path.isfile(folder.parent / name):  # noqa: PTH113
            files[name] = content = (folder.parent / name).read_bytes()
            if not name.endswith(".db"):
                pending += map(
                    os.fsdecode, {*_INCLUDE.findall(content), *_WORD_FILE.findall(content)}
                )
    return dict(sorted(files.items()))


def fingerprint(folder: Path) -> str:
    """A hash of the dictionary's content, which stays the same when the folder is moved."""
    digest = hashlib.sha256()
    for name, content in dictionary_files(folder).items():
        digest.update(os.fsencode(f"{name.removeprefix(folder.name)} {len(content)}\n"))
        digest.update(content)
    return digest.hexdigest()


@contextmanager
def temporary_copy(name: str, files: dict[str, bytes]) -> Iterator[Path]:
    """The folder `name`, made again from its `dictionary_files`."""
    with tempfile.TemporaryDirectory() as scratch:
        for relative, content in files.items():
            path = Path(scratch, relative).resolve()
            if not path.is_relative_to(Path(scratch).resolve()):
                raise UllgramError(f"{relative} lies too far from its dictionary to be copied")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        yield Path(scratch, name)
