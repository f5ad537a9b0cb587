"""Finds the dictionary or the grammar that a name stands for."""

import re
from contextlib import suppress
from pathlib import Path

from ullgram.dictionary.contents import dictionary_files
from ullgram.dictionary.installed import LibraryMissingError, languages_folder
from ullgram.dictionary.origin import settings_of
from ullgram.dictionary.seals import DATABASE, DICTIONARY_FILES, SOURCE
from ullgram.errors import UllgramError
from ullgram.files import GRAMMARS, StrPath
from ullgram.grammar.reader import shipped_grammars
from ullgram.lexicon.settings import CompileSettings
from ullgram.names import Name, is_path
from ullgram.overwriting import note_input
from ullgram.progress import remark


def locate(name: StrPath) -> Path:
    """A dictionary's folder or file, or a grammar's file. A `Name` is never taken for a path."""
    return _find(name)[0]


def grammar_of(name: StrPath) -> tuple[Path, CompileSettings] | None:
    """The grammar that `name` is, or that its dictionary is known to be compiled from."""
    path, settings = _find(name)
    if settings is None:
        return None
    return path / SOURCE if path.is_dir() else path, settings


def is_grammar_file(path: Path) -> bool:
    return not path.is_dir() and path.suffix.lower() not in (".dict", ".db")


def _find(name: StrPath) -> tuple[Path, CompileSettings | None]:
    path = _path_of(name)
    if not path.is_dir():
        note_input(path)
        return path, CompileSettings() if is_grammar_file(path) else None
    settings = settings_of(path)
    files = [path / file for file in (SOURCE, *DICTIONARY_FILES)]
    if settings is None:  # it may have includes and word files
        files += (path.resolve().parent / file for file in dictionary_files(path.resolve()))
    for file in files:
        note_input(file)
    return path, settings


def _path_of(name: StrPath) -> Path:
    path = Path(name)
    if not _is_dictionary(path) and (path / SOURCE).is_file():
        path /= SOURCE
    if _is_dictionary(path) or (path.exists() and not path.is_dir()):
        known = None
        with suppress(LibraryMissingError):
            known = _known(str(name))
        if is_path(name, known[1] if known else ""):
            return path
    if known := _known(str(name)):
        if path.is_dir() and not isinstance(name, Name):
            remark(f"Took `{name}` as {known[1]}, since ./{name} holds no dictionary.")
        return known[0]
    problem = "holds no 4.0.dict or dict.db" if is_path(name) else "does not exist"
    raise UllgramError(
        f"{name} {problem}; give a dictionary folder, a .ulg file, a Link Grammar language "
        f"such as en, or {shipped_grammars()}"
    )


def _known(name: str) -> tuple[Path, str] | None:
    """What a name means in any folder, and how to say so."""
    if re.fullmatch(r"[\w-]+", name) and (GRAMMARS / f"{name}.ulg").is_file():
        return GRAMMARS / f"{name}.ulg", "the shipped grammar"
    if re.fullmatch(r"[a-z]{2,3}|demo-\w+", name) and _is_dictionary(languages_folder() / name):
        return languages_folder() / name, f"Link Grammar's `{name}`"
    return None


def _is_dictionary(folder: Path) -> bool:
    return (folder / "4.0.dict").is_file() or (folder / DATABASE).is_file()
