"""Writes a dictionary folder whole or not at all, and never over a file of someone else's."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from ullgram.dictionary.seals import DICTIONARY_FILES, SOURCE, is_sealed, sealed
from ullgram.errors import UllgramError
from ullgram.files import StrPath
from ullgram.lexicon.settings import CompileSettings
from ullgram.overwriting import note_output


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
    for name in names:
        note_output(path / name)
    foreign = [
        name for name in names if os.path.lexists(path / name) and not is_sealed(path / name)
    ]
    if foreign:
        raise UllgramError(
            f"{path} holds {', '.join(foreign)}, which ullgram did not write or which changed "
            "since; move that away, or choose another folder"
        )


def write_folder(folder: StrPath, files: dict[str, bytes]) -> None:
    path = Path(folder)
    missing = [each for each in (path, *path.parents) if not each.exists()]
    tag = os.urandom(4).hex()
    drafts = {name: path / f".{name}.{tag}.part" for name in files}
    stale = [path / name for name in DICTIONARY_FILES if name not in files]
    try:
        path.mkdir(parents=True, exist_ok=True)
        for name, draft in drafts.items():
            draft.write_bytes(sealed(name, files[name]))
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
