"""A copy of a hand-written dictionary that stands alone, and never replaces anyone's work."""

import os
import re
import shutil
from contextlib import suppress
from hashlib import sha256
from itertools import count
from pathlib import Path

from ullgram.dictionary.contents import dictionary_files
from ullgram.errors import UllgramError
from ullgram.overwriting import note_output

CHECKSUM = ".checksum"  # of the other files, which tells that none was edited

_FOLDER_NAME = re.compile(r'[^\s(){}\[\];:&|^%".][^\s(){}\[\];:&|^%"]*')


def check_output(folder: Path) -> None:
    """Raise unless `folder` is missing, empty, or just as `write_copy` left it."""
    if not _FOLDER_NAME.fullmatch(folder.name):
        raise UllgramError(
            f"{folder}: a dictionary's files must spell its folder's name, so that can hold no "
            'space, first dot or any of (){}[];:&|^%"'
        )
    existing = next(each for each in (folder, *folder.parents) if os.path.lexists(each))
    if not existing.is_dir():
        raise UllgramError(f"{existing} is not a folder")
    if not os.access(existing, os.W_OK | os.X_OK):
        raise UllgramError(f"{existing} is not writable")
    if existing != folder or not any(folder.iterdir()):
        return
    if not (folder / CHECKSUM).is_file() or (folder / CHECKSUM).read_bytes() != _checksum(folder):
        raise UllgramError(
            f"{folder} holds files that `extend` did not write, or that changed since; "
            "move them away, or choose another folder"
        )
    for file in folder.rglob("*"):
        note_output(file)


def copied_files(source: Path, name: str) -> dict[str, bytes]:
    """By path within a folder called `name`. The library finds includes and word files by it."""
    originals, places = dictionary_files(source), {}
    for path in originals:
        first, *rest = parts = [part for part in Path(path).parts if part != ".."]
        is_inside = first == source.name and ".." not in Path(path).parts
        places[path] = "/".join(rest if is_inside else ["outside", *parts])
    any_path = b"|".join(re.escape(os.fsencode(path)) for path in originals)
    mention = re.compile(rb'(?:(?<=")/?|/(?<![^\s;]/))(' + any_path + rb')(?![^\s:;"])')

    def moved(match: re.Match[bytes]) -> bytes:
        return os.fsencode(f"/{name}/{places[os.fsdecode(match[1])]}")

    return {places[path]: mention.sub(moved, content) for path, content in originals.items()}


def include(files: dict[str, bytes], name: str, content: str) -> str:
    """Add a file at the end of the dictionary, and return what it is called."""
    names = (f"additions{f'-{number}' * (number > 1)}.dict" for number in count(1))
    added = next(each for each in names if each not in files)
    files[added] = content.encode()
    files["4.0.dict"] += os.fsencode(f'\n#include "/{name}/{added}";\n')
    return added


def write_copy(folder: Path, files: dict[str, bytes]) -> None:
    """What was there stays until all of the new is on the disk."""
    check_output(folder)
    old = list(folder.iterdir()) if folder.exists() else []
    made = [each for each in (folder, *folder.parents) if not each.exists()]
    draft = folder / f".{os.urandom(4).hex()}.part"
    try:
        for name, content in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(content)
        (draft / CHECKSUM).write_bytes(_checksum(draft))
        new = list(draft.iterdir())
        for path in old:
            path.rename(draft / f".old-{path.name}")
        for path in new:
            path.rename(folder / path.name)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        with suppress(OSError):  # they are empty only after a failure
            for path in made:
                path.rmdir()


def _checksum(folder: Path) -> bytes:
    digest = sha256()
    for path in sorted(folder.rglob("*")):
        if path != folder / CHECKSUM:
            content = path.read_bytes() if path.is_file() else b""
            digest.update(os.fsencode(path.relative_to(folder)) + sha256(content).digest())
    return f"{digest.hexdigest()}\n".encode()
