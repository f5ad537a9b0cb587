"""Finds the dictionary that a user means, compiling a grammar into the cache if need be."""

import hashlib
import re
import tempfile
from pathlib import Path

from ullgram.compiler.build import compile_grammar
from ullgram.compiler.folder import DATABASE, is_intact
from ullgram.errors import UllgramError
from ullgram.files import StrPath, cache_folder, read_text
from ullgram.grammar.reader import grammar_path, parse_grammar, shipped_grammars

_PACKAGE = Path(__file__).parent.parent
_COMPILER_SOURCES = ("compiler/*.py", "grammar/*.*", "corpus/tokeniser.py")


def resolve_dictionary(name: StrPath) -> str:
    """What to give the library for a folder, a `.ulg` file, a shipped grammar or a language."""
    found = locate(name)
    if is_grammar_file(found):
        return str(compiled(found))
    if found.is_dir():
        return str(found.resolve())
    if found.name not in ("4.0.dict", DATABASE):
        raise UllgramError(f"link-parser needs a folder; `ullgram import` can convert {name}")
    return str(found.parent.resolve())


def locate(name: StrPath) -> Path:
    """A dictionary's folder or file, or a grammar's file."""
    path = Path(name)
    if _is_dictionary(path):
        return path
    if (grammar := Path(grammar_path(name))).exists() and not grammar.is_dir():
        return grammar
    if re.fullmatch(r"[a-z]{2,3}|demo-\w+", str(name)):
        from ullgram.linkparser.library import languages_folder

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


def compiled(path: Path) -> Path:
    """The grammar's dictionary in the cache, made anew if damaged or out of date."""
    text = read_text(path)
    digest = hashlib.sha256(text.encode())
    for source in sorted(each for part in _COMPILER_SOURCES for each in _PACKAGE.glob(part)):
        digest.update(source.read_bytes())
    folder = cache_folder().resolve() / "dictionaries" / f"ulg-{digest.hexdigest()[:20]}"
    if not is_intact(folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            compile_grammar(parse_grammar(text, path), scratch)
            folder.mkdir(exist_ok=True)
            for file in list(Path(scratch).iterdir()):  # a rival process writes the same bytes
                file.replace(folder / file.name)
    return folder
