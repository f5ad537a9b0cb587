"""Reads `4.0.dict`, with its includes, word files, dialect costs and regexes."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lark import Token, Transformer, UnexpectedInput

from ullgram.dictionary.expression import Expression, joined
from ullgram.dictionary.joiners import restore_joiners
from ullgram.dictionary.model import (
    Dictionary,
    Entry,
    Finding,
    Place,
    Regex,
    Word,
    split_subscript,
)
from ullgram.errors import InputError
from ullgram.files import read_text
from ullgram.grammar.syntax import error_at, load_parser, syntax_error

MAX_NESTING = 200  # macros and includes count; Link Grammar English reaches 26
MAX_TOKEN_BYTES = 247
UNSET_TAG_COST = 10_000.0

MEANINGS = {
    "WORD": "a word",
    "REFERENCE": "an earlier entry's name",
    "CONNECTOR": "a connector",
    "PLAIN": "'('",
    "PLAIN_COSTED": "'['",
    "COST": "a cost",
    "TAG": "a dialect tag",
    "_AND": "'&'",
    "_OR": "'or'",
    "_EITHER": "'^'",
    "_DEFINE": "'#define'",
    "_INCLUDE": "'#include'",
}
_REGEX_LINE = re.compile(r'[ \t]*"?([^\s:%"]+)"?[ \t]*:[ \t]*(!?)/((?:[^/\\]|\\.)*)/')
_FILE_WORD = re.compile(r"[^ \t\f\v]+")
_NUMBERED_CONNECTOR = re.compile(r"@?[A-Z][A-Z0-9]*[-+]")  # as the ULL project wrote in 2018
_LONGEST_TAIL = re.compile(r"[a-z0-9*]{10}")


def read_text_dictionary(path: Path) -> Dictionary:
    dictionary = Dictionary(path, regexes=list(_regexes(path.with_name("4.0.regex"))))
    Builder(dictionary).read(path)
    return dictionary


def _regexes(path: Path) -> Iterator[Regex]:
    lines = restore_joiners(read_text(path)).split("\n") if path.is_file() else []
    for number, line in enumerate(lines, 1):
        if match := _REGEX_LINE.match(line):
            yield Regex(match[1], match[3], bool(match[2]), Place(path, number))


def _dialect_costs(path: Path) -> dict[str, float]:
    """The cost of each tag in the default dialect. A line without a cost may name a section."""
    sections: dict[str, list[tuple[str, str]]] = {}
    current: list[tuple[str, str]] = []
    for line in read_text(path).split("\n") if path.is_file() else ():
        if match := re.match(r"\s*\[([\w-]+)\]", line):
            current = sections.setdefault(match[1], [])
        elif match := re.match(r"\s*([\w-]+)\s*(?::\s*(-?[0-9]*\.?[0-9]+))?", line):
            current.append((match[1], match[2]))
    costs, waiting = {}, [("default", "")]
    while waiting:
        name, cost = waiting.pop()
        if name in sections and not cost:
            waiting += reversed(sections.pop(name))
        else:
            costs[name] = float(cost or 0)
    return costs


class Builder(Transformer[Token, Any]):
    """Lark calls each method named after a rule of `dict.lark` when it has read that rule."""

    def __init__(self, dictionary: Dictionary) -> None:
        self.dictionary = dictionary
        self.parser = load_parser(__package__, "dict.lark", self, starts=["start", "row"])
        self._tags = _dialect_costs(dictionary.path.with_name("4.0.dialect"))
        self._names: dict[str, Expression] = {}
        self._files: list[tuple[Path, str]] = []  # those being read, with their text
        self._last: Token | None = None

    def read(self, path: Path) -> None:
        text = restore_joiners(read_text(path))
        self._files.append((path, text))
        try:
            self.parser.parse(text + "\n", "start")
        except UnexpectedInput as error:
            offset = error.pos_in_stream or 0
            if re.match(r"[&|^]|(and|or|sym)\b", text[offset : offset + 4]) and self._last:
                hint = "; mixing '&' and 'or' takes parentheses"
            else:
                hint = ""
            found = syntax_error(error, self.parser, MEANINGS, path, text)
            found.message += hint
            raise found from None
        self._files.pop()

    def entry(self, children: list[Any]) -> None:
        *tokens, operand = children
        words = [word for token in tokens for word in self._words(token)]
        place = self._place(tokens[0])
        expression = joined("and", [operand], line=place.line) if type(operand) is str else operand
        self.dictionary.entries.append(Entry(words, expression, place))
        for word in words:
            self._names.setdefault(str(word), expression)
        self._last = None

    def define(self, tokens: list[Token]) -> None:
        name, value = map(_spelling, tokens)
        self.dictionary.defines[name] = value
        if name == "max-disjunct-cost":
            if not re.fullmatch(r"[-+]?0*([0-9]{1,2}\.?[0-9]*|\.[0-9]+)", value) or (
                abs(float(value)) >= 100
            ):
                raise self._error("the cutoff must be a number under 100", tokens[1])
            self.dictionary.cutoff = float(value)

    def include(self, tokens: list[Token]) -> None:
        path = self._named_file(tokens[0])
        if any(path.samefile(open_path) for open_path, _ in self._files):
            raise self._error("the file includes itself", tokens[0])
        if len(self._files) > MAX_NESTING // 10:
            raise self._error("includes are nested too deeply", tokens[0])
        self.read(path)

    def conjunction(self, operands: list[Expression | str]) -> Expression:
        return self._checked(joined("and", operands, line=self._line()))

    def disjunction(self, operands: list[Expression | str]) -> Expression:
        return self._checked(joined("or", operands, line=self._line()))

    def either_order(self, operands: list[Expression | str]) -> Expression:
        return self.disjunction([self.conjunction(operands), self.conjunction(operands[::-1])])

    def optional(self, operands: list[Expression | str]) -> Expression:
        return self.disjunction([self.empty([]), *operands])

    def empty(self, _: list[Token]) -> Expression:
        return Expression("and", ())

    def connector(self, tokens: list[Token]) -> Expression | str:
        token = self._last = tokens[0]
        self._check_tails(token)
        names = [token[:-1] + "+", token[:-1] + "-"] if token[-1] == "$" else [str(token)]
        return joined("or", names, line=self._line()) if len(names) > 1 else names[0]

    def reference(self, tokens: list[Token]) -> Expression | str:
        token = self._last = tokens[0]
        name = _spelling(token)
        if name not in self._names and _NUMBERED_CONNECTOR.fullmatch(name):
            message = f"the library refuses {name}, a capital after a digit; `import` renames it"
            self._report("connector", message, token)
            return name
        if name not in self._names:
            problem = "a malformed connector" if name[-1:] in "+-$" else "not defined above"
            raise self._error(f"{name!r} is {problem}", token)
        expression = joined("and", [self._names[name]], line=self._line())
        expression.macro = name
        return self._checked(expression)

    def plain(self, tokens: list[Token]) -> Expression:
        token = self._last = tokens[0]
        self._check_tails(token)
        connectors = tuple(token[1:-1].replace("&", " ").split())
        cost = self._cost(tokens[1:]) if token[0] == "[" else 0.0
        return Expression("and", connectors, cost, self._line())

    def costed(self, children: list[Any]) -> Expression:
        self._last, *rest = children
        operands = [child for child in rest if not isinstance(child, Token)]
        cost = self._cost(rest[len(operands) :])
        return self._checked(joined("and", operands, cost, self._line()))

    def _cost(self, tokens: list[Token]) -> float:
        if not tokens:
            return 1.0
        if tokens[0].type == "TAG":
            return self._tags.get(tokens[0], UNSET_TAG_COST)
        whole, _, decimals = tokens[0].partition(".")
        cost = float(f"{whole}.{decimals[:4]}0")
        if abs(cost) < 100:
            return cost
        self._report("cost", f"the library reads the cost {tokens[0]} as 1", tokens[0])
        return 1.0

    def _check_tails(self, token: Token) -> None:
        if _LONGEST_TAIL.search(token):
            self._report("connector", "the library ignores a tail past 9 characters", token)

    def _words(self, token: Token) -> Iterator[Word]:
        written = _spelling(token)
        if len(written.encode()) > MAX_TOKEN_BYTES:
            raise self._error(f"a word may have at most {MAX_TOKEN_BYTES} bytes", token)
        if written.startswith("/") and not written.startswith("/."):
            path = self._named_file(token)
            for number, line in enumerate(read_text(path).split("\n"), 1):
                for word in _FILE_WORD.findall(line):
                    yield Word(*split_subscript(word), Place(path, number))
        else:
            yield Word(*split_subscript(written), self._place(token), token.endswith('"'))

    def _named_file(self, token: Token) -> Path:
        name = _spelling(token)
        path = Path(os.path.abspath(self.dictionary.path)).parent.parent / name.lstrip("/")  # noqa: PTH100
        if not os.path.isfile(path):  # noqa: PTH113  (Path.is_file raises on a long name)
            raise self._error(f"the library takes {name!r} for a file, and finds no {path}", token)
        return path

    def _checked(self, expression: Expression) -> Expression:
        if expression.depth > MAX_NESTING:
            raise self._error(f"expressions may nest at most {MAX_NESTING} deep", self._last)
        return expression

    def _line(self) -> int:
        return (self._last and self._last.line) or 0

    def _place(self, token: Token) -> Place:
        return Place(self._files[-1][0], token.line or 0)

    def _report(self, kind: str, message: str, token: Token) -> None:
        if self._files:
            self.dictionary.findings.append(Finding("error", kind, message, self._place(token)))

    def _error(self, message: str, token: Token | None) -> InputError:
        if not self._files:
            return InputError(message, self.dictionary.path)
        return error_at(message, *self._files[-1], (token and token.start_pos) or 0)


def _spelling(token: Token) -> str:
    if token.endswith('"'):
        return token[:-1].replace('"', "", 1)
    return re.sub("%.*\n", "", token) if "%" in token else str(token)
