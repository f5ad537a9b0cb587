"""Finds the dictionary or the grammar that a name stands for."""

import re
from pathlib import Path

from ullgram.dictionary.installed import languages_folder
from ullgram.dictionary.seals import DATABASE
from ullgram.errors import UllgramError
from ullgram.files import StrPath
from ullgram.grammar.reader import grammar_path, shipped_grammars


def locate(name: StrPath) -> Path:
    """A dictionary's folder or file, or a grammar's file."""
    path = Path(name)
    if _is_dictionary(path):
        return path
    if (grammar := Path(grammar_path(name))).exists() and not grammar.is_dir():
        return grammar
    if re.fullmatch(r"[a-z]{2,3}|demo-\w+", str(name)):
        if _is_dictionary(languages_folder() / name):
            return languages_folder() / name
    problem = "holds no 4.0.dict or dict.db" if path.is_dir() else "does not exist"
    raise UllgramError(
        f"{name} {problem}; give a dictionary folder, a .ulg file, a Link Grammar language "
        f"such as en, or {shipped_grammars()}"
    )


def is_grammar_file(path: Path) -> bool:
    return not path.is_dir() and path.suffix.lower() not in (".dict", ".db")


def _is_dictionary(folder: Path) -> bool:
    return (folder / "4.0.dict").is_file() or (folder / DATABASE).is_file()
