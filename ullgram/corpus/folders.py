"""The files that a folder holds."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from ullgram.errors import InputError
from ullgram.files import STANDARD_INPUT, StrPath


def corpus_files(paths: Iterable[StrPath]) -> list[StrPath]:
    """The files named, and those in the folders named: in order of name, hidden ones left out."""
    files: list[StrPath] = []
    for path in paths:
        if path == STANDARD_INPUT or (Path(path).exists() and not Path(path).is_dir()):
            files.append(path)
        elif not Path(path).is_dir():
            raise InputError("no such file or folder", path)
        elif inside := list(_files_under(Path(path), set())):
            files += inside
        else:
            raise InputError("the folder holds no files", path)
    return files


def _files_under(folder: Path, entered: set[Path]) -> Iterator[Path]:
    """Symbolic links are followed, but no folder is entered twice."""
    if folder.resolve() in entered:
        return
    entered.add(folder.resolve())
    for path in sorted(folder.iterdir()):
        if path.name.startswith("."):
            continue
        if path.is_dir():
            yield from _files_under(path, entered)
        elif path.is_file():
            yield path
        elif not path.exists():
            raise InputError(f"a link to {os.path.realpath(path)}, which does not exist", path)
