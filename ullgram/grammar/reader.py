"""Reads `.ulg` text into a Grammar."""

import json
import math
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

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
from ullgram.names import is_path

VERSIONS = ("1", "2")

_MEANINGS = {
    "_NL": "the end of the line",
    "NUMBER": "a number",
    "STRING": "text in double quotes",
    "NAME": "a name",
    "WORD": "a word",
    "WORDS": 'words, such as: dog=12 "a=b"',
    "CLASSES": "classes, such as: noun=12 verb",
    "LENGTHS": "lengths with their costs, such as: 1=0 2=0.8 5=2",
    "ALTERNATIVES": "connectors, such as: D- & S+ count 12",
}
_ATTEMPTED_ALTERNATIVE = re.compile(
    r"^\s*(rule|and)\s+\S|^(?!\s*words).*(\S[-+](\s|$)|&|count|cost)"
)
_ALTERNATIVE_HINT = (
    "; a line holds one alternative: connectors joined by '&', each of which ends in + or -, "
    "and after them any of 'then PART', 'count N' and 'cost N', in that order"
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
    rf"(?:[^\S\n]++then\s++(?P<part>{_ONE_CONNECTOR}))?"
    r"(?:[^\S\n]++count\s++(?P<count>\S++))?(?:[^\S\n]++cost\s++(?P<cost>\S++))?",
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
    shipped = GRAMMARS / f"{name}.ulg"
    for candidate in (Path(name), Path(name, "grammar.ulg")):
        is_file = candidate.exists() and not candidate.is_dir()
        if is_file and is_path(name, "the shipped grammar" if shipped.is_file() else ""):
            return candidate
    return shipped if shipped.is_file() else name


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
        meanings = _MEANINGS | {"ULG": f"'ulg {VERSIONS[-1]}', which opens a grammar"}
        if not builder.language:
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


class _Tag(NamedTuple):
    name: str


class _Part(NamedTuple):
    name: str
    alternatives: list[Alternative]
    offset: int


class _Builder(Transformer[Token, Any]):
    """Lark calls each public method when it has read the rule of that name."""

    def __init__(self, text: str, path: StrPath) -> None:
        self.text, self.path = text, path
        self.grammar, self.places = Grammar([]), Places()
        self.language = ""  # its version
        self._spellings: dict[str, set[str]] = {}
        self._links: set[str] = set()
        self._class_uses: dict[str, int] = {}
        self._sequences: dict[str, tuple[Connector, ...]] = {}
        self._connectors: dict[str, Connector] = {}
        self._counts: dict[str | None, float | None] = {None: None}  # few differ
        self._factor_tokens: list[Token] = []
        self._part_uses: dict[Connector, int] = {}  # in the class being read
        self._head_sides: dict[str, str] = {}

    def start(self, _: Any) -> None:
        for name, offset in self._class_uses.items():
            if name not in self.places.classes:
                raise self._error(f"no class is named {name!r}", offset)
        lists = {kind: frozenset(words) for kind, words in self._spellings.items()}
        self.grammar.tokeniser = Tokeniser(**lists)

    def version(self, children: list[Token]) -> None:
        self.language = str(children[0])
        if self.language not in VERSIONS:
            known = " and ".join(VERSIONS)
            message = f"this ullgram reads versions {known} of the language, not {children[0]}"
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

    def sample(self, children: list[Token]) -> None:
        self.grammar.samples.append(self._new_word("sample", children[0]))

    def link(self, children: list[Any]) -> None:
        token, *properties = children
        name = self._unquoted(token, _start(token))
        if name in self._links:
            raise self._error(f"link {name!r} is declared twice", _start(token))
        self._links.add(name)
        self.grammar.connector_classes.append(ConnectorClass(name, **dict(properties)))

    def limit(self, children: list[Token]) -> tuple[str, int]:
        return "max_length", self._length(children[0], _start(children[0]))

    def relation(self, children: list[Token]) -> tuple[str, str]:
        return "relation", self._new_word("relation", children[0])

    def lengths(self, children: list[Token]) -> tuple[str, dict[int, float]]:
        offset, costs = _start(children[0]), dict[int, float]()
        for item in self._new_word("lengths", children[0]).split():
            written, _, cost = item.partition("=")
            length = self._length(written, offset)
            if length <= max(costs, default=0):
                raise self._error("list the lengths in rising order", offset)
            costs[length] = self._number(cost, offset)
        return "length_costs", costs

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
        token, *items = children
        name = self._unquoted(token, _start(token))
        if name in self.places.classes:
            raise self._error(f"class {name!r} is defined twice", _start(token))
        lines = [item for item in items if isinstance(item, Token)]
        if lines and name == WALL_CLASS:
            raise self._error("the wall has no words", _start(lines[0]))
        words: dict[str, float | None] = {}
        for line in lines:
            self._add_items(line, words, self.places.words)
        rules = [item for item in items if isinstance(item, Rule)]
        if name == WALL_CLASS and any(rule.under for rule in rules):
            raise self._error("the wall has no head, and so no 'under'", _start(token))
        tag = next((item.name for item in items if isinstance(item, _Tag)), "")
        parts = self._parts([item for item in items if isinstance(item, _Part)])
        self.grammar.word_classes.append(WordClass(name, words, rules, parts, tag))
        self.places.classes[name] = _start(token)
        self.places.factors[name], self._factor_tokens = self._factor_tokens, []

    def words(self, children: list[Token]) -> Token:
        return children[0]

    def tag(self, children: list[Token]) -> "_Tag":
        return _Tag(self._new_word("tag", children[0]))

    def rule(self, children: list[Any]) -> Rule:
        rule: Rule = children.pop() if isinstance(children[-1], Rule) else Rule([])
        rule.factors = children
        return rule

    def under(self, children: list[list[Alternative]]) -> Rule:
        token = self._factor_tokens[-1]
        self._require_version_2("under", _start(token))
        for (connectors, *_), offset in zip(children[0], alternative_offsets(token), strict=True):
            if len(connectors) != 1 or connectors[0] != Connector(*connectors[0][:2]):
                raise self._error("a line of 'under' holds one plain connector, such as S+", offset)
            name, direction = connectors[0][:2]
            if self._head_sides.setdefault(name, direction) != direction:
                raise self._error(f"link {name!r} has its head at the other end elsewhere", offset)
        return Rule([], children[0])

    def part(self, children: list[Any]) -> "_Part":
        token, alternatives = children
        return _Part(self._new_word("part", token), alternatives, _start(token))

    def factor(self, children: list[Token]) -> list[Alternative]:
        self._factor_tokens.append(children[0])
        start, alternatives = _start(children[0]), []
        for match in _ALTERNATIVE.finditer(children[0]):
            written, part, _, cost = match.groups()
            connectors = self._sequences.get(written)
            if connectors is None:
                connectors = self._sequence(written, start + match.start(1))
            if part:
                connectors = self._continued(connectors, part, start + match.start("part"))
            alternatives.append(
                Alternative(
                    connectors,
                    self._count(match, start),
                    self._number(cost, start + match.start("cost")) if cost else None,
                )
            )
        return alternatives

    def _continued(
        self, connectors: tuple[Connector, ...], written: str, offset: int
    ) -> tuple[Connector, ...]:
        self._require_version_2("then", offset)
        part = Connector(self._unquoted(written, offset), connectors[-1].direction, Target.PART)
        self._part_uses.setdefault(part, offset)
        return (*connectors, part)

    def _parts(self, listed: list["_Part"]) -> dict[str, list[Alternative]]:
        """A class's parts, each of which goes on along the side of the connector before it."""
        parts, sides = {}, {}
        for name, alternatives, offset in listed:
            if name in parts:
                raise self._error(f"part {name!r} is defined twice in this class", offset)
            parts[name] = alternatives
            sides[name] = {each.direction for option in alternatives for each in option.connectors}
        for use, offset in self._part_uses.items():
            if use.name not in parts:
                raise self._error(f"this class has no part named {use.name!r}", offset)
            if sides[use.name] - {use.direction}:
                message = f"every connector of part {use.name!r} must end in {use.direction}"
                raise self._error(f"{message}, like the one before 'then'", offset)
        self._part_uses = {}
        return parts

    def _new_word(self, keyword: str, token: Token) -> str:
        """What follows a keyword that version 1 lacks."""
        self._require_version_2(keyword, _start(token))
        return self._unquoted(token, _start(token))

    def _require_version_2(self, keyword: str, offset: int) -> None:
        if self.language == "1":
            raise self._error(f"'{keyword}' needs 'ulg 2' at the top of the file", offset)

    def _length(self, written: str, offset: int) -> int:
        if not re.fullmatch("[1-9][0-9]{0,5}", written):
            raise self._error("a length is a whole number from 1 to 999999", offset)
        return int(written)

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
