"""Reads `dict.db`. In place of lines, findings give rows."""

import re
import sqlite3
from collections import defaultdict
from contextlib import closing
from pathlib import Path

from lark import UnexpectedInput

from ullgram.dictionary.expression import Expression, joined
from ullgram.dictionary.joiners import restore_joiners
from ullgram.dictionary.model import Dictionary, Entry, Finding, Place, Word
from ullgram.dictionary.text_reader import Builder
from ullgram.errors import InputError

_MORPHEMES = """SELECT rowid, CAST(morpheme AS TEXT), CAST(subscript AS TEXT), classname
                FROM Morphemes WHERE morpheme IS NOT NULL ORDER BY rowid"""
_DISJUNCTS = "SELECT rowid, classname, CAST(disjunct AS TEXT), cost FROM Disjuncts ORDER BY rowid"
_CONJUNCTION = re.compile(r" *[hd]?[A-Z]+[a-z0-9*]*[-+](?: *& *[hd]?[A-Z]+[a-z0-9*]*[-+])* *")
_ABORTS = re.compile(r"[@$_|]|\band\b")


def read_database(path: Path) -> Dictionary:
    dictionary = Dictionary(path)
    words: dict[str, list[Word]] = defaultdict(list)
    rows: dict[str, list[Expression]] = defaultdict(list)
    reader = _RowReader(dictionary)
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            for row, text, shown, name in database.execute(_MORPHEMES):
                subscript = (shown or "").removeprefix(text)[1:]
                words[str(name)].append(Word(restore_joiners(text), subscript, Place(path, row)))
            for row, name, written, cost in database.execute(_DISJUNCTS):
                rows[str(name)] += reader.read(written or "", cost, Place(path, row))
    except sqlite3.Error as error:
        raise InputError(f"not a Link Grammar database: {error}", path) from None
    for name, members in words.items():
        place = members[0].place
        if name not in rows:
            message = f"class {name!r} has no disjuncts, so looking up its words aborts the parser"
            dictionary.findings.append(Finding("error", "row", message, place))
        dictionary.entries.append(Entry(members, joined("or", rows[name]), place, name))
    return dictionary


class _RowReader:
    def __init__(self, dictionary: Dictionary) -> None:
        self._findings = dictionary.findings
        self._parser = Builder(dictionary).parser

    def read(self, written: str, cost: object, place: Place) -> list[Expression]:
        """The row's expression, or none if it is unreadable."""
        if not isinstance(cost, int | float):
            self._report("a cost that is no number crashes the parser", place)
            cost = 0.0
        elif abs(cost) >= 100 or 0 < abs(cost) < 0.0001:
            self._report(f"the library reads the cost {cost:g} as 1", place)
            cost = 1.0
        if _CONJUNCTION.fullmatch(written):
            return [Expression("and", tuple(written.replace("&", " ").split()), cost, place.line)]
        try:
            operand = self._parser.parse(written, "row")
        except UnexpectedInput:
            operand = None
        if operand is None or _ABORTS.search(written):
            self._report(f"the library aborts on the disjunct {written[:60]!r}", place)
        elif cost and re.search(r"\bor\b", written):
            self._report("the cost of a row with 'or' can leak into later rows", place)
        return [] if operand is None else [joined("and", [operand], cost, place.line)]  # type: ignore[list-item]

    def _report(self, message: str, place: Place) -> None:
        self._findings.append(Finding("error", "row", message, place))
