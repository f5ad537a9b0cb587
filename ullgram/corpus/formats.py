"""Parse files in any format: telling which, and reading them."""

from collections.abc import Iterator
from typing import Literal

from ullgram.corpus.conllu import format_conllu, looks_like_conllu, read_conllu
from ullgram.corpus.sentence import Sentence
from ullgram.corpus.ull import format_ull, looks_like_ull, read_ull
from ullgram.errors import InputError
from ullgram.files import StrPath, read_text, suffix_of

__all__ = ["format_conllu", "format_of", "format_ull", "parses_in", "read_parses"]

Format = Literal["text", "batch", "ull", "conllu"]

_SUFFIXES: dict[str, Format] = {".batch": "batch", ".ull": "ull", ".conllu": "conllu"}


def format_of(path: StrPath, text: str) -> Format:
    """By suffix, or else by the top of the file: parses are often saved as `.txt`, or piped."""
    if named := _SUFFIXES.get(suffix_of(path)):
        return named
    return "conllu" if looks_like_conllu(text) else "ull" if looks_like_ull(text) else "text"


def read_parses(path: StrPath, encoding: str = "utf-8") -> Iterator[Sentence]:
    """The sentences of a `.ull` or CoNLL-U file, with their links."""
    return parses_in(read_text(path, encoding), path)


def parses_in(text: str, path: StrPath) -> Iterator[Sentence]:
    match format_of(path, text):
        case "conllu":
            return read_conllu(text, path)
        case "ull":
            return read_ull(text, path)
    raise InputError("holds no parses: expected a .ull or CoNLL-U file", path)
