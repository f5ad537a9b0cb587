"""Parsing with whichever engine suits a dictionary: the built-in parser, or link-parser."""

from collections.abc import Iterable, Iterator
from dataclasses import fields
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ullgram import linkparser
from ullgram.cache import Entry
from ullgram.dictionary.finding import grammar_of, locate
from ullgram.dictionary.seals import SOURCE
from ullgram.errors import UllgramError
from ullgram.files import StrPath, read_text
from ullgram.grammar import Grammar, parse_grammar
from ullgram.lexicon.settings import CompileSettings
from ullgram.parser.results import LINKAGE_LIMIT, Engine, ParseResult, ParseSettings, Text
from ullgram.settings import unknown_name

if TYPE_CHECKING:
    from ullgram.parser.builtin import BuiltinParser

DEFAULT_SETTINGS = ParseSettings()


class Parser:
    """A grammar or a dictionary, kept loaded. A sentence is a text or a list of tokens."""

    def __init__(
        self,
        dictionary: StrPath | Grammar,
        settings: ParseSettings = DEFAULT_SETTINGS,
        workers: int | None = None,
    ) -> None:
        self.settings = settings
        self.engine = engine_for(dictionary, settings)
        self._parser: BuiltinParser | linkparser.Parser
        if isinstance(dictionary, Grammar) or self.engine == "builtin":
            self._parser = builtin_parser(dictionary, settings, workers)
        else:
            self._parser = linkparser.Parser(dictionary, settings, workers)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if isinstance(self._parser, linkparser.Parser):
            self._parser.close()

    def parse(self, sentence: Text) -> ParseResult:
        return self._parser.parse(sentence)

    __call__ = parse

    def parse_all(self, sentences: Iterable[Text]) -> Iterator[ParseResult]:
        """One result for each, in order, failures included."""
        return self._parser.parse_all(sentences)


def load(dictionary: StrPath | Grammar, **settings: Any) -> Parser:
    """A parser to call on a sentence or a list of tokens. `settings` are `ParseSettings`'s."""
    known = [each.name for each in fields(ParseSettings)]
    if strangers := settings.keys() - known:
        raise unknown_name("setting", min(strangers), known)
    return Parser(dictionary, ParseSettings(**settings))


def parse_sentences(
    dictionary: StrPath | Grammar, texts: Iterable[Text], settings: ParseSettings = DEFAULT_SETTINGS
) -> Iterator[ParseResult]:
    """One result for each text, in order, failures included.

    `dictionary` is a folder, a `.ulg` file, a shipped grammar, a Link Grammar language or a
    `Grammar`.
    """
    if isinstance(dictionary, Grammar) or engine_for(dictionary, settings) == "builtin":
        return Parser(dictionary, settings).parse_all(texts)
    return linkparser.parse_sentences(dictionary, texts, settings)


def engine_for(dictionary: StrPath | Grammar, settings: ParseSettings = DEFAULT_SETTINGS) -> Engine:
    """The built-in parser if there is a grammar, unless a setting calls for link-parser."""
    for_library = settings.linkage_limit != LINKAGE_LIMIT or settings.cost_limit is not None
    for_builtin = settings.probabilities or isinstance(dictionary, Grammar)
    wants_library = for_library or settings.engine == "link-parser"
    wants_builtin = for_builtin or settings.engine == "builtin"
    if wants_library and wants_builtin:
        raise UllgramError(
            "these settings call for both engines: only link-parser has a linkage limit and a cost "
            "limit, and only the built-in parser has probabilities"
        )
    # Unless asked for, it is not used in place of a dictionary that may differ from its grammar.
    finder = grammar_behind if wants_builtin else grammar_of
    if isinstance(dictionary, Grammar) or (not wants_library and finder(dictionary)):
        return "builtin"
    if wants_builtin:
        raise UllgramError(
            f"the built-in parser needs a grammar, and {dictionary} holds none; `ullgram import` "
            "makes one from a flat dictionary"
        )
    return "link-parser"


def grammar_behind(dictionary: StrPath) -> tuple[Path, CompileSettings] | None:
    """The grammar that the built-in parser uses, and the settings that it was compiled with."""
    path = locate(dictionary) / SOURCE
    return grammar_of(dictionary) or ((path, CompileSettings()) if path.is_file() else None)


def builtin_parser(
    dictionary: StrPath | Grammar, settings: ParseSettings, workers: int | None = None
) -> "BuiltinParser":
    from ullgram.parser.builtin import BuiltinParser  # numba takes a while to load
    from ullgram.parser.model import Model

    if isinstance(dictionary, Grammar):
        return BuiltinParser(dictionary, settings, workers)
    source = grammar_behind(dictionary)
    assert source, "`engine_for` has refused it"
    (path, compiling), text = source, read_text(source[0])
    folder = Entry("models", sha256(text.encode()).digest(), compiling).find_or_make(
        lambda folder: Model.of(parse_grammar(text, path), compiling).save(folder)
    )
    return BuiltinParser(Model.load(folder), settings, workers)
