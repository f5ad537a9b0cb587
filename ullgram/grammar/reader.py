"""Reads `.ulg` text into a Grammar."""

import json
import math
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lark import Token, Transformer, UnexpectedInput

from ullgram.corpus.tokeniser import Tokeniser, fold_quotes
from ullgram.errors import InputError, UllgramError
from ullgram.files import GRAMMARS, STANDARD_INPUT, StrPath, read_text
from ullgram.garbage import gc_paused
from ullgram.grammar.model import (
    WALL_CLASS,
    Alternative,
    Connector,
    ConnectorClass,
    Grammar,
    Rule,
    Shape,
    Target,
    UnknownRule,
    WordClass,
)
from ullgram.grammar.syntax import error_at, load_parser, syntax_error

VERSION = 1

_MEANINGS = {
    "_NL": "the end of the line",
    "NUMBER": "a number",
    "STRING": "text in double quotes",
    "NAME": "a name",
    "WORD": "a word",
    "WORDS": 'words, such as: dog=12 "a=b"',
    "CLASSES": "classes, such as: noun=12 verb",
    "ALTERNATIVES": "connectors, such as: D- & S+ count 12",
}
_ATTEMPTED_ALTERNATIVE = re.compile(
    r"^\s*(rule|and)\s+\S|^(?!\s*words).*(\S[-+](\s|$)|&|count|cost)"
)
_ALTERNATIVE_HINT = (
    "; a line holds one alternative: connectors joined by '&', each of which ends in + or -, "
    "then 'count N', then 'cost N'"
)
# These only take apart what the Lark grammar has accepted.
_QUOTED = r'"(?:[^"\\]|\\.)*"|`(?:[^`\\]|\\.)*`'
_ITEM = {
    "WORDS": re.compile(r'("(?:[^"\\]|\\.)*"|[^\s=]+)(?:=(?P<count>\S+))?'),
    "CLASSES": re.compile(rf"({_QUOTED}|[^\s=]+)(?:=(?P<count>\S+))?"),
}
_CONNECTOR = re.compile(rf"(@?)(<?)({_QUOTED}|[^\s&>]+)>?([-+])")
_ONE_CONNECTOR = rf'(?:[^\s"`%&]++|{_QUOTED})++'
_ALTERNATIVE = re.compile(
    rf"^[^\S\n]*+({_ONE_CONNECTOR}(?:[^\S\n]*+&\s*+{_ONE_CONNECTOR})*+)"
    r"(?:[^\S\n]++count\s++(?P<count>\S++))?(?:[^\S\n]++cost\s++(\S++))?",
    re.MULTILINE,
)


@dataclass
class Places:
    """Where things stand in the text, as offsets."""

    classes: dict[str, int] = field(default_factory=dict)
    connectors: dict[Connector, int] = field(default_factory=dict)  # each one's first use
    words: dict[str, int] = field(default_factory=dict)  # likewise
    factors: dict[str, list[Token]] = field(default_factory=dict)  # each class's, in order


def grammar_path(name: StrPath) -> StrPath:
    """The file for a path, a folder that `learn` wrote, or a shipped grammar's name."""
    for candidate in (Path(name), Path(name, "grammar.ulg"), GRAMMARS / f"{name}.ulg"):
        if candidate.exists() and not candidate.is_dir():
            return candidate
    return name


def shipped_grammars() -> str:
    names = ", ".join(sorted(each.stem for each in GRAMMARS.glob("*.ulg")))
    return f"a shipped grammar ({names})"


def read_grammar(name: StrPath) -> Grammar:
    """`name` is a file, a folder that `learn` wrote, a shipped grammar or `-`."""
    path = grammar_path(name)
    if path != STANDARD_INPUT and (Path(path).is_dir() or not Path(path).exists()):
        problem = "holds no grammar.ulg" if Path(path).is_dir() else "does not exist"
        raise UllgramError(f"{name} {problem}; give a .ulg file or {shipped_grammars()}")
    return parse_grammar(read_text(path), path)


def parse_grammar(text: str, path: StrPath = "<text>") -> Grammar:
    return parse_with_places(text, path)[0]


@gc_paused()
def parse_with_places(text: str, path: StrPath) -> tuple[Grammar, Places]:
    builder = _Builder(text, path)
    parser = load_parser(__package__, "ulg.lark", builder)
    try:
        parser.parse(text + "\n")
    except UnexpectedInput as error:
        meanings = _MEANINGS | {"ULG": f"'ulg {VERSION}', which opens a grammar"}
        if not builder.has_version:
            meanings["_NL"] = meanings["ULG"]
        found = syntax_error(error, parser, meanings, path, text)
        if _ATTEMPTED_ALTERNATIVE.search(found.text or ""):
            found.message += _ALTERNATIVE_HINT
        raise found from None
    return builder.grammar, builder.places


def alternative_offsets(factor: Token) -> list[int]:
    return [_start(factor) + match.start(1) for match in _ALTERNATIVE.finditer(factor)]


def _start(token: Token) -> int:
    return token.start_pos or 0


class _Builder(Transformer[Token, Any]):
    """Lark calls each public method when it has read the rule of that name."""

    def __init__(self, text: str, path: StrPath) -> None:
        self.text, self.path = text, path
        self.grammar, self.places = Grammar([]), Places()
        self.has_version = False
        self._spellings: dict[str, set[str]] = {}
        self._links: set[str] = set()
        self._class_uses: dict[str, int] = {}
        self._sequences: dict[str, tuple[Connector, ...]] = {}
        self._connectors: dict[str, Connector] = {}
        self._counts: dict[str | None, float | None] = {None: None}  # few differ
        self._factor_tokens: list[Token] = []

    def start(self, _: Any) -> None:
        for name, offset in self._class_uses.items():
            if name not in self.places.classes:
                raise self._error(f"no class is named {name!r}", offset)
        lists = {kind: frozenset(words) for kind, words in self._spellings.items()}
        self.grammar.tokeniser = Tokeniser(**lists)

    def version(self, children: list[Token]) -> None:
        self.has_version = True
        if children[0] != str(VERSION):
            message = f"this ullgram reads version {VERSION} of the language, not {children[0]}"
            raise self._error(message, _start(children[0]))

    def about(self, children: list[Token]) -> None:
        key, value = (self._unquoted(token, _start(token)) for token in children)
        self.grammar.about[key] = value

    def spelling(self, children: list[Token]) -> None:
        kind, listed = children
        offsets: dict[str, int] = {}
        self._add_items(listed, {}, offsets)
        for word, offset in offsets.items():
            if kind != "abbreviations" and "'" not in fold_quotes(word):
                raise self._error("a clitic needs an apostrophe", offset)
            self._spellings.setdefault(str(kind), set()).add(fold_quotes(word))

    def link(self, children: list[Token]) -> None:
        token, *limit = children
        name = self._unquoted(token, _start(token))
        if name in self._links:
            raise self._error(f"link {name!r} is declared twice", _start(token))
        if limit and not re.fullmatch("[1-9][0-9]{0,5}", limit[0]):
            raise self._error("a length is a whole number from 1 to 999999", _start(limit[0]))
        self._links.add(name)
        self.grammar.connector_classes.append(
            ConnectorClass(name, int(limit[0]) if limit else None)
        )

    def shape(self, children: list[Any]) -> Shape:
        kind, *ending = children
        return Shape(kind.value, *(self._unquoted(word, _start(word), '"') for word in ending))

    def unknown(self, children: list[Any]) -> None:
        shape, listed = children
        rules = self.grammar.unknown
        if not rules or rules[-1].shape != shape:  # a long list continues on the next line
            if any(rule.shape == shape for rule in rules):
                raise self._error("this shape already has a rule", _start(listed))
            rules.append(UnknownRule(shape, {}))
        self._add_items(listed, rules[-1].classes, self._class_uses)

    def word_class(self, children: list[Any]) -> None:
        token, *parts = children
        name = self._unquoted(token, _start(token))
        if name in self.places.classes:
            raise self._error(f"class {name!r} is defined twice", _start(token))
        lines = [part for part in parts if isinstance(part, Token)]
        if lines and name == WALL_CLASS:
            raise self._error("the wall has no words", _start(lines[0]))
        words: dict[str, float | None] = {}
        for line in lines:
            self._add_items(line, words, self.places.words)
        rules = [part for part in parts if isinstance(part, Rule)]
        self.grammar.word_classes.append(WordClass(name, words, rules))
        self.places.classes[name] = _start(token)
        self.places.factors[name], self._factor_tokens = self._factor_tokens, []

    def words(self, children: list[Token]) -> Token:
        return children[0]

    def rule(self, factors: list[list[Alternative]]) -> Rule:
        return Rule(factors)

    def factor(self, children: list[Token]) -> list[Alternative]:
        self._factor_tokens.append(children[0])
        start, alternatives = _start(children[0]), []
        for match in _ALTERNATIVE.finditer(children[0]):
            written, _, cost = match.groups()
            connectors = self._sequences.get(written)
            if connectors is None:
                connectors = self._sequence(written, start + match.start(1))
            alternatives.append(
                Alternative(
                    connectors,
                    self._count(match, start),
                    self._number(cost, start + match.start(3)) if cost else None,
                )
            )
        return alternatives

    def _sequence(self, written: str, offset: int) -> tuple[Connector, ...]:
        try:
            connectors = tuple(map(self._connectors.__getitem__, written.split(" & ")))
        except KeyError:  # a new connector, or other spacing
            found = _CONNECTOR.finditer(written)
            connectors = tuple(self._connector(match, offset + match.start()) for match in found)
        self._sequences[written] = connectors
        return connectors

    def _connector(self, match: re.Match[Any], offset: int) -> Connector:
        multi, angle, written, direction = match.groups()
        name = self._unquoted(written, offset)
        target = Target.WORD if written[0] == '"' else Target.CONNECTOR_CLASS
        if angle:
            target = Target.WORD_CLASS
            self._class_uses.setdefault(name, offset)
        connector = self._connectors[match[0]] = Connector(name, direction, target, bool(multi))
        self.places.connectors.setdefault(connector, offset)
        return connector

    def _add_items(
        self, token: Token, counts: dict[str, float | None], firsts: dict[str, int]
    ) -> None:
        """Add each word or class to `counts`, and to `firsts` the place where it first stands."""
        quote, start = '"' if token.type == "WORDS" else "`", _start(token)
        for match in _ITEM[token.type].finditer(token):
            name, offset = match[1], start + match.start()
            if name[0] == quote:
                name = self._unquoted(name, offset)
            if name in counts:
                raise self._error(f"{name!r} is listed twice", offset)
            counts[name] = self._count(match, start)
            firsts.setdefault(name, offset)

    def _unquoted(self, written: str, offset: int, quotes: str = '"`') -> str:
        if written[0] not in quotes:
            return str(written)
        try:
            text: str = json.loads(f'"{written[1:-1]}"', strict=False)
            text.encode()
        except ValueError:
            raise self._error(r'in quotes, write \\ for a backslash and \" for "', offset) from None
        return text

    def _number(self, written: str, offset: int) -> float:
        number = float(written)
        if math.fabs(number) > 1e100:
            raise self._error("the number is too large", offset)
        return number

    def _count(self, match: re.Match[Any], start: int) -> float | None:
        written, offset = match["count"], start + match.start("count")
        if written not in self._counts:
            if written[0] == "-":
                raise self._error("a count cannot be negative", offset)
            self._counts[written] = self._number(written, offset)
        return self._counts[written]

    def _error(self, message: str, offset: int) -> InputError:
        return error_at(message, self.path, self.text, offset)
