"""Writes a dictionary folder whole or not at all, and never over a file of someone else's.

Each file ends in a seal, a checksum of the rest. One without a true seal was written or edited by
somebody else.
"""

import hashlib
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ullgram.errors import UllgramError
from ullgram.files import StrPath
from ullgram.lexicon.settings import CompileSettings

SOURCE = "grammar.ulg"
DATABASE = "dict.db"
KNOWLEDGE_FILES = ("4.0.knowledge", "4.0.constituent-knowledge")
# Both formats' files: the library prefers dict.db, and one left over would mislead.
DICTIONARY_FILES = (DATABASE, "4.0.dict", "4.0.affix", "4.0.regex", *KNOWLEDGE_FILES)

_SEAL_BYTES = 8
_DATABASE_SEAL = slice(60, 64)  # the header's user version


def check_folder(
    folder: StrPath, settings: CompileSettings | None = None, keep_source: bool = False
) -> None:
    """Raise what writing a dictionary to `folder` would, and change nothing."""
    path = Path(folder)
    existing = next(each for each in (path, *path.absolute().parents) if os.path.lexists(each))
    if not existing.is_dir():
        raise UllgramError(f"{existing} is not a folder")
    if not os.access(existing, os.W_OK | os.X_OK):
        raise UllgramError(f"{existing} is not writable")
    names = (*DICTIONARY_FILES, SOURCE) if keep_source else DICTIONARY_FILES
    foreign = [name for name in names if os.path.lexists(path / name) and not _is_ours(path / name)]
    if foreign:
        raise UllgramError(
            f"{path} holds {', '.join(foreign)}, which ullgram did not write or which changed "
            "since; move that away, or choose another folder"
        )


def is_intact(folder: Path) -> bool:
    """Whether the folder holds a whole text dictionary, just as it was written."""
    return all(_is_ours(folder / name) for name in DICTIONARY_FILES if name != DATABASE)


def write_folder(folder: StrPath, files: dict[str, bytes]) -> None:
    path = Path(folder)
    missing = [each for each in (path, *path.parents) if not each.exists()]
    tag = os.urandom(4).hex()
    drafts = {name: path / f".{name}.{tag}.part" for name in files}
    stale = [path / name for name in DICTIONARY_FILES if name not in files]
    try:
        path.mkdir(parents=True, exist_ok=True)
        for name, draft in drafts.items():
            draft.write_bytes(_sealed(name, files[name]))
        try:
            _put_in_place(drafts, stale)
        except KeyboardInterrupt:  # half-way is worse than done
            _put_in_place(drafts, stale)
            raise
    except BaseException:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
        with suppress(OSError):
            for made in missing:
                made.rmdir()
        raise


def _put_in_place(drafts: dict[str, Path], stale: Iterable[Path]) -> None:
    for name, draft in drafts.items():
        if draft.exists():
            draft.replace(draft.with_name(name))
    for path in stale:
        path.unlink(missing_ok=True)


def _sealed(name: str, content: bytes) -> bytes:
    if name == DATABASE:
        before, after = content[: _DATABASE_SEAL.start], content[_DATABASE_SEAL.stop :]
        return before + hashlib.sha256(before + after).digest()[:4] + after
    comment = ";" if name in KNOWLEDGE_FILES else "%"
    checksum = hashlib.sha256(content).digest()[:_SEAL_BYTES].hex()
    return content + f"\n{comment} Written by ullgram; checksum {checksum}\n".encode()


def _is_ours(path: Path) -> bool:
    if not path.is_file():
        return False
    content = path.read_bytes()
    seal_length = 0 if path.name == DATABASE else len(_sealed(path.name, b""))
    return content == _sealed(path.name, content[: len(content) - seal_length])
