"""The dictionary that a name stands for, with a grammar compiled into the cache if need be."""

from pathlib import Path

from ullgram.cache import Entry
from ullgram.compiler.build import compile_grammar
from ullgram.dictionary.database_reader import read_database
from ullgram.dictionary.finding import is_grammar_file, locate
from ullgram.dictionary.model import Dictionary
from ullgram.dictionary.seals import DATABASE
from ullgram.dictionary.text_reader import read_text_dictionary
from ullgram.errors import UllgramError
from ullgram.files import StrPath, read_text
from ullgram.garbage import gc_paused
from ullgram.grammar.reader import parse_grammar


def resolve_dictionary(name: StrPath) -> str:
    """What to give the library for a folder, a `.ulg` file, a shipped grammar or a language."""
    path = _dictionary_file(name)
    if path.name not in ("4.0.dict", DATABASE):
        raise UllgramError(f"link-parser needs a folder; `ullgram import` can convert {name}")
    return str(path.parent.resolve())


@gc_paused()
def read_dictionary(name: StrPath) -> Dictionary:
    """`name` is a folder, a `.dict` or `.db` file, a language, or a grammar to compile first."""
    path = _dictionary_file(name)
    return read_database(path) if path.suffix.lower() == ".db" else read_text_dictionary(path)


def _dictionary_file(name: StrPath) -> Path:
    path = locate(name)
    if is_grammar_file(path):
        path = _compiled(path)
    if path.is_dir():
        return path / (DATABASE if (path / DATABASE).is_file() else "4.0.dict")
    return path


def _compiled(path: Path) -> Path:
    text = read_text(path)
    entry = Entry("dictionaries", text)
    return entry.find_or_make(lambda folder: compile_grammar(parse_grammar(text, path), folder))
