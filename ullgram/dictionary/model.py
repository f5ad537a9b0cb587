"""A Link Grammar dictionary, as read from `4.0.dict` or `dict.db`."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from ullgram.dictionary.expression import COST_TOLERANCE, Disjunct, Expression, cheapest_disjuncts
from ullgram.dictionary.installed import is_library_5_12_0

DEFAULT_CUTOFF = 2.7
LENGTH_LIMIT = "LENGTH-LIMIT-"
UNLIMITED = "UNLIMITED-CONNECTORS"

_CONNECTOR = re.compile(r"@?([hd]?)((?:[A-Z0-9]*[0-9][A-Z][A-Z0-9]*)|[A-Z_]*)(.*)[-+]")


class Place(NamedTuple):
    path: Path
    line: int  # in a database, the row


class Finding(NamedTuple):
    severity: Literal["error", "warning"]
    kind: str
    message: str
    place: Place

    def __str__(self) -> str:
        return f"{self.place.path}:{self.place.line}: {self.severity}: {self.message} [{self.kind}]"


class Word(NamedTuple):
    text: str
    subscript: str
    place: Place
    quoted: bool = False

    def __str__(self) -> str:
        return f"{self.text}.{self.subscript}" if self.subscript else self.text

    @property
    def is_macro(self) -> bool:
        """Regex names and `<UNKNOWN-WORD>` look the same."""
        return len(self.text) > 2 and self.text[0] == "<" and self.text[-1] == ">"

    @property
    def is_setting(self) -> bool:
        """Its entry lists connectors for a purpose other than linking."""
        return self.text.startswith((LENGTH_LIMIT, UNLIMITED, "<dictionary-"))


@dataclass
class Entry:
    words: list[Word]
    expression: Expression
    place: Place
    name: str = ""  # a database names its classes


class Regex(NamedTuple):
    name: str
    pattern: str
    negated: bool
    place: Place


@dataclass
class Dictionary:
    path: Path
    entries: list[Entry] = field(default_factory=list)
    defines: dict[str, str] = field(default_factory=dict)
    regexes: list[Regex] = field(default_factory=list)
    cutoff: float = DEFAULT_CUTOFF
    # Whether the cutoff tests a disjunct's total cost, or only its dearest path of nested costs.
    cuts_totals: bool = field(default_factory=lambda: not is_library_5_12_0())
    findings: list[Finding] = field(default_factory=list)  # faults seen while reading

    @property
    def is_database(self) -> bool:
        return self.path.suffix.lower() == ".db"

    def disjuncts(self, expression: Expression, most: int, cost: float = 0) -> list[Disjunct]:
        """The cheapest that are within the cutoff, if the word adds `cost` to them."""
        cutoff = self.cutoff - cost
        if not self.cuts_totals:
            return cheapest_disjuncts(expression, most, cutoff)
        found = cheapest_disjuncts(expression, most)
        return [disjunct for disjunct in found if disjunct.cost <= cutoff + COST_TOLERANCE]


def split_subscript(written: str) -> tuple[str, str]:
    """The last dot starts a subscript, unless it is final or before a digit or non-ASCII."""
    text, dot, subscript = written.rpartition(".")
    if dot and subscript and subscript[0].isascii() and not subscript[0].isdigit():
        return text, subscript
    return written, ""


def connector_parts(connector: str) -> tuple[str, ...]:
    """Its head mark, its capitals and its tail. A name such as `C01C02` has no tail."""
    match = _CONNECTOR.fullmatch(connector)
    assert match
    return match.groups()


def can_mate(one: str, other: str) -> bool:
    """Whether the names match, whichever way the connectors point."""
    (head, capitals, tail), (other_head, other_capitals, other_tail) = map(
        connector_parts, (one, other)
    )
    return (
        capitals == other_capitals
        and not (head and head == other_head)
        and all(a == b or "*" in (a, b) for a, b in zip(tail, other_tail, strict=False))
    )


def mates_of(connectors: set[str]) -> dict[str, list[str]]:
    """For each connector, those of the others that it can link to."""
    groups: dict[tuple[str, str], list[str]] = {}
    for connector in sorted(connectors):
        groups.setdefault((connector_parts(connector)[1], connector[-1]), []).append(connector)
    return {
        connector: [
            other
            for other in groups.get((capitals, "+" if direction == "-" else "-"), ())
            if can_mate(connector, other)
        ]
        for (capitals, direction), group in groups.items()
        for connector in group
    }
