"""Reads whichever dictionary a user names."""

from ullgram.compiler.folder import DATABASE
from ullgram.compiler.resolve import compiled, is_grammar_file, locate
from ullgram.dictionary.database_reader import read_database
from ullgram.dictionary.model import Dictionary
from ullgram.dictionary.text_reader import read_text_dictionary
from ullgram.files import StrPath
from ullgram.garbage import gc_paused


@gc_paused()
def read_dictionary(name: StrPath) -> Dictionary:
    """`name` is a folder, a `.dict` or `.db` file, a language, or a grammar to compile first."""
    path = locate(name)
    if is_grammar_file(path):
        path = compiled(path)
    if path.is_dir():
        path /= DATABASE if (path / DATABASE).is_file() else "4.0.dict"
    return read_database(path) if path.suffix.lower() == ".db" else read_text_dictionary(path)
