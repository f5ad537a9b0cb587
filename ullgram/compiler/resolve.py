"""Finds the dictionary that a user means, compiling a grammar into the cache if need be."""

import hashlib
import re
import tempfile
from pathlib import Path

from ullgram.compiler.build import compile_grammar
from ullgram.compiler.folder import DATABASE, SOURCE
from ullgram.errors import UllgramError
from ullgram.files import GRAMMARS, StrPath, cache_folder, read_text
from ullgram.grammar.reader import parse_grammar

LANGUAGE_FOLDERS = [
    Path(prefix, "share/link-grammar") for prefix in ("/usr/local", "/usr", "/opt/homebrew")
]

_PACKAGE = Path(__file__).parent.parent
_COMPILER_SOURCES = ("compiler/*.py", "grammar/*.*", "corpus/tokeniser.py")


def resolve_dictionary(name: StrPath) -> str:
    """What to give the library for a folder, a `.ulg` file, a shipped grammar or a language."""
    found = locate(name)
    if found.is_dir() or not found.exists():
        return str(found.resolve() if found.is_dir() else found)
    if is_dictionary_file(found):
        if found.name not in ("4.0.dict", DATABASE):
            raise UllgramError(f"link-parser needs a folder; `ullgram import {name}` converts it")
        return str(found.parent.resolve())
    return str(_compiled(found))


def locate(name: StrPath) -> Path:
    """A dictionary's folder or file, or a grammar's file; else a language for the library to find."""
    path, is_bare = Path(name), bool(re.fullmatch(r"[\w-]+", str(name)))
    if _is_dictionary(path) or (path.exists() and not path.is_dir()):
        return path
    candidates = [path / SOURCE, *[GRAMMARS / f"{name}.ulg"] * is_bare]
    for candidate in candidates:
        if candidate.is_file():
            return candidate
    for folder in LANGUAGE_FOLDERS if is_bare else ():
        if _is_dictionary(folder / name):
            return folder / name
    if re.fullmatch("[a-z]{2}", str(name)) and not path.exists():
        return path
    shipped = ", ".join(sorted(each.stem for each in GRAMMARS.glob("*.ulg")))
    problem = "holds no 4.0.dict or dict.db" if path.is_dir() else "does not exist"
    raise UllgramError(
        f"{name} {problem}; give a dictionary folder, a .ulg file, a Link Grammar language "
        f"such as en, or a shipped grammar ({shipped})"
    )


def is_dictionary_file(path: Path) -> bool:
    return path.suffix.lower() in (".dict", ".db")


def _is_dictionary(folder: Path) -> bool:
    return (folder / "4.0.dict").is_file() or (folder / DATABASE).is_file()


def _compiled(path: Path) -> Path:
    text = read_text(path)
    digest = hashlib.sha256(text.encode())
    for source in sorted(each for part in _COMPILER_SOURCES for each in _PACKAGE.glob(part)):
        digest.update(source.read_bytes())
    folder = cache_folder().resolve() / "dictionaries" / f"ulg-{digest.hexdigest()[:20]}"
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            compile_grammar(parse_grammar(text, path), Path(scratch, "draft"))
            try:
                Path(scratch, "draft").rename(folder)
            except OSError:
                if not folder.is_dir():  # else another process has just done the same
                    raise
    return folder
