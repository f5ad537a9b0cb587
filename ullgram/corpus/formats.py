"""Telling a file's format, and reading the formats that hold parses."""

import re
from collections.abc import Iterator
from typing import Literal

from ullgram.corpus.conllu import looks_like_conllu, read_conllu
from ullgram.corpus.conllu_writer import format_conllu
from ullgram.corpus.sentence import Sentence
from ullgram.corpus.tables import is_numbered_csv, is_tabbed_table
from ullgram.corpus.ull import format_ull, looks_like_ull, read_ull
from ullgram.errors import InputError
from ullgram.files import StrPath, read_text, suffix_of

__all__ = ["format_conllu", "format_of", "format_ull", "parses_in", "read_parses"]

Format = Literal[
    "text",
    "batch",
    "ull",
    "conllu",
    "csv",
    "tsv",
    "json",
    "html",
    "xml",
    "markdown",
    "wiki",
    "chat",
]

PARSE_FORMATS = ("ull", "conllu")
TOP_CHARACTERS = 20_000

_SUFFIXES: dict[Format, str] = {
    "batch": ".batch",
    "ull": ".ull",
    "conllu": ".conllu .conllup .conll .conllx .cupt",
    "csv": ".csv",
    "tsv": ".tsv .tab",
    "json": ".jsonl .ndjson .json",
    "html": ".html .htm .xhtml",
    "markdown": ".md .markdown",
    "chat": ".cha",
}
# These formats announce themselves, so that they are known in a pipe or without a suffix.
_OPENINGS: dict[Format, re.Pattern[str]] = {
    "wiki": re.compile(r"<doc\s"),
    "html": re.compile(r"(<\?xml[^>]*>\s*)?<(!doctype html|html|body|div|h1|ul|p)[\s>]", re.I),
    "xml": re.compile(r"<\?xml|<TEI"),
    "json": re.compile(r'(\[\s*)?\{\s*"'),
    "chat": re.compile(r"@(UTF8|Begin)\b"),
    "csv": re.compile(r'(?=.*,)("?\w*"?,)*"?(text|sentence)"?(,"?\w+"?)*\n', re.I),
}


def format_of(path: StrPath, text: str) -> Format:
    """By suffix, or else by the top of the file."""
    top, suffix = _top(text), suffix_of(path)
    named = next((form for form, each in _SUFFIXES.items() if suffix in each.split()), None)
    if named not in (None, "tsv"):  # a .tsv file may hold any kind of table
        return named
    if announced := next((form for form, x in _OPENINGS.items() if x.match(top)), None):
        return announced
    if looks_like_conllu(top):
        return "conllu"
    if not named and looks_like_ull(top):
        return "ull"
    if is_numbered_csv(top):
        return "csv"
    return named or ("xml" if suffix == ".xml" else "tsv" if is_tabbed_table(top) else "text")


def _top(text: str) -> str:
    return text[: text.find("\n", TOP_CHARACTERS) + 1 or None].lstrip()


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
