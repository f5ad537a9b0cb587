"""A grammar: what the learner writes, a linguist edits and the compiler reads."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal, NamedTuple

from ullgram.corpus.tokeniser import Tokeniser

WALL_CLASS = "LEFT-WALL"  # the class of this name has no words: it starts every sentence

Direction = Literal["+", "-"]


class Target(StrEnum):
    """What a connector's name refers to."""

    CONNECTOR_CLASS = "connector class"  # mates with the same name, pointing back
    WORD_CLASS = "word class"  # mates with a connector of that class which names this one
    WORD = "word"  # likewise, for a class that holds the word
    PART = "part"  # makes no link: it ends an alternative, and stands for one of that part's


class Connector(NamedTuple):
    name: str
    direction: Direction
    target: Target = Target.CONNECTOR_CLASS
    multi: bool = False  # takes one link or more


class Alternative(NamedTuple):
    """On each side, earlier connectors reach nearer words. A cost, if given, beats a count."""

    connectors: tuple[Connector, ...]
    count: float | None = None  # type: ignore[assignment]  # hides tuple.count
    cost: float | None = None


@dataclass
class Rule:
    """Its disjuncts join one alternative from each factor, in order; one factor lists them whole.

    An alternative's probability is its share of its factor's count. A rule's is its share of its
    class's, where a rule's count is that of its first factor.

    `under` is a last factor of single connectors, each a link to the word's head. The head chooses
    the link, so such a rule's probability is instead its share of all that is under that link.
    """

    factors: list[list[Alternative]]
    under: list[Alternative] = field(default_factory=list)


@dataclass
class WordClass:
    """A word in several classes has several senses, each weighted by its share of that class."""

    name: str
    words: dict[str, float | None]  # how often each was seen in this class
    rules: list[Rule]
    parts: dict[str, list[Alternative]] = field(default_factory=dict)  # factors with names
    tag: str = ""  # a part of speech, such as NOUN

    def factors(self) -> list[list[Alternative]]:
        """Every list of alternatives, in the order of the file."""
        of_rules = (factor for rule in self.rules for factor in (*rule.factors, rule.under))
        return [factor for factor in (*of_rules, *self.parts.values()) if factor]


@dataclass
class ConnectorClass:
    name: str
    max_length: int | None = None  # in tokens; adjacent words are 1 apart
    length_costs: dict[int, float] = field(default_factory=dict)  # each from that length on
    relation: str = ""  # such as nsubj


class Shape(NamedTuple):
    """What an unknown word looks like. Of the shapes that fit, the first in the grammar applies."""

    kind: Literal["number", "capital", "hyphen", "mark", "ending", "any"]
    ending: str = ""


@dataclass
class UnknownRule:
    shape: Shape
    classes: dict[str, float | None]  # how often rare words of this shape fell in each class


@dataclass
class Grammar:
    word_classes: list[WordClass]
    connector_classes: list[ConnectorClass] = field(default_factory=list)
    unknown: list[UnknownRule] = field(default_factory=list)
    tokeniser: Tokeniser = field(default_factory=Tokeniser)
    about: dict[str, str] = field(default_factory=dict)  # how it was made; no effect on parsing
    samples: list[str] = field(default_factory=list)  # sentences to fit a dictionary on
