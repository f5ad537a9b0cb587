"""The grammar model and its text form, `.ulg`."""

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
from ullgram.grammar.reader import parse_grammar, read_grammar
from ullgram.grammar.writer import format_grammar

__all__ = [
    "WALL_CLASS",
    "Alternative",
    "Connector",
    "ConnectorClass",
    "Grammar",
    "Rule",
    "Shape",
    "Target",
    "UnknownRule",
    "WordClass",
    "format_grammar",
    "parse_grammar",
    "read_grammar",
]
