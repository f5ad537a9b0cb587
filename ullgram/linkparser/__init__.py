"""The only code that touches liblink-grammar. It parses in worker processes."""

from ullgram.dictionary.contents import fingerprint
from ullgram.dictionary.installed import LibraryMissingError, library_version
from ullgram.linkparser.generator import generate_sentences
from ullgram.linkparser.guessing import guessing_any_class
from ullgram.linkparser.parser import Disjunct, Parser, dictionary_folder, parse_sentences
from ullgram.linkparser.writers import format_result
from ullgram.parser.results import Linkage, ParseResult, ParseSettings, Status

__all__ = [
    "Disjunct",
    "LibraryMissingError",
    "Linkage",
    "ParseResult",
    "ParseSettings",
    "Parser",
    "Status",
    "dictionary_folder",
    "fingerprint",
    "format_result",
    "generate_sentences",
    "guessing_any_class",
    "library_version",
    "parse_sentences",
]
