"""What goes into a parse and what comes out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, Any, Literal, NamedTuple, Self

from ullgram.corpus.sentence import Link, Sentence
from ullgram.errors import UllgramError
from ullgram.settings import Checked, Count, Range

Span = tuple[int, int]
Text = str | Sequence[str]  # a sentence, or its tokens
Engine = Literal["builtin", "link-parser"]

LINKAGE_LIMIT = 1000  # link-parser's default


@dataclass(frozen=True)
class ParseSettings(Checked):
    """The defaults are link-parser's, without its spelling guesses and its panic mode."""

    # Past this many, the library samples linkages and ignores their cost.
    linkage_limit: Annotated[int, Range(1, 1 << 24)] = LINKAGE_LIMIT
    timeout: Annotated[int, Range(1, 86_400)] = 30  # CPU seconds for each try
    nulls: bool = True  # try again with null links if there is no complete linkage
    cost_limit: float | None = None  # for a disjunct; by default the dictionary's own
    guess: bool = True  # if not, words that the dictionary does not list stay unlinked
    linkages: Count = 1  # how many distinct ones to return
    engine: Engine | None = None  # by default the built-in parser, where there is a grammar
    counting: bool = False  # it counts even a learned grammar's linkages, which takes longer
    probabilities: bool = (
        False  # the built-in parser also gives the total weight, and each link's share of that
    )

    @property
    def hard_limit(self) -> int:
        """The CPU seconds after which a worker is ended, should the library overlook `timeout`."""
        return (2 if self.guess else 4) * self.timeout + 2


def checked_texts(texts: Iterable[Text]) -> Iterator[Text]:
    """A lone string is one sentence, and not one for each character."""
    for text in [texts] if isinstance(texts, str) else texts:
        if not isinstance(text, str):
            if not (isinstance(text, Sequence) and all(isinstance(each, str) for each in text)):
                raise TypeError(f"a sentence is a string or a list of strings, not {text!r:.60}")
            if not all(text):
                raise UllgramError(f"{text!r:.60} has an empty token")
            text = list(text)
        yield text


class Status(StrEnum):
    COMPLETE = "complete"
    NULL_LINKED = "null-linked"
    NO_LINKAGE = "no linkage"
    UNKNOWN_WORD = "unknown word"  # and the dictionary has no entry for unknown words
    TOO_LONG = "too long"
    TIMED_OUT = "timed out"
    CRASHED = "crashed"
    EMPTY = "empty"


def _drawn(captioned: list[tuple[str, Sentence]]) -> str:
    from ullgram.display.pages import linkages_html  # only a notebook needs the templates

    return linkages_html(captioned)


class Linkage(NamedTuple):
    sentence: Sentence
    cost: float

    def _repr_html_(self) -> str:
        return _drawn([(f"cost {self.cost:.2f}", self.sentence)])


@dataclass(frozen=True)
class ParseResult:
    text: str
    status: Status
    linkages: tuple[Linkage, ...] = ()  # distinct, cheapest first
    nulls: int = 0
    # Of linkages, if they were counted. link-parser's takes in duplicates. Rounded past 2**53.
    count: float | None = 0
    sampled: bool = False  # the count is past the limit, so the cheapest may be missing
    unknown: tuple[Span, ...] = ()  # words that the dictionary does not list
    log_weight: float | None = None  # of the sum over linkages of e to the minus cost
    probabilities: tuple[tuple[Link, float], ...] = ()  # of every link in any linkage

    @property
    def accepted(self) -> bool:
        return self.status is Status.COMPLETE

    @property
    def rejected(self) -> bool:
        """After a time-out or a crash, a sentence is neither accepted nor rejected."""
        return self.status in (Status.NULL_LINKED, Status.NO_LINKAGE, Status.UNKNOWN_WORD)

    @property
    def sentence(self) -> Sentence:
        """The first linkage; after a failure, the text without tokens or links."""
        return self.linkages[0].sentence if self.linkages else Sentence(self.text)

    @property
    def cost(self) -> float | None:
        return self.linkages[0].cost if self.linkages else None

    def _repr_html_(self) -> str:
        unknown = " ".join(self.text[start:end] for start, end in self.unknown)
        facts = (
            self.status + ", sampled" * self.sampled + f", not listed: {unknown}" * bool(unknown)
        )
        captioned = [(f"cost {cost:.2f}, {facts}", sentence) for sentence, cost in self.linkages]
        return _drawn(captioned or [(facts, self.sentence)])

    @classmethod
    def from_record(cls, text: str, record: dict[str, Any]) -> Self:
        """Read the JSON that workers send and the cache keeps."""
        linkages = tuple(
            Linkage(
                Sentence(
                    text,
                    tuple(map(tuple, linkage["spans"])),
                    tuple(map(Link._make, linkage["links"])),
                    tuple(linkage["categories"]),
                ),
                linkage["cost"],
            )
            for linkage in record.get("linkages", ())
        )
        return cls(
            text,
            Status(record["status"]),
            linkages,
            record.get("nulls", 0),
            record.get("count", 0),
            record.get("sampled", False),
            tuple(map(tuple, record.get("unknown", ()))),
        )

    def as_record(self) -> dict[str, Any]:
        linkages = [
            {"spans": s.spans, "categories": s.categories, "links": s.links, "cost": cost}
            for s, cost in self.linkages
        ]
        return {
            "status": self.status.value,
            "nulls": self.nulls,
            "count": self.count,
            "sampled": self.sampled,
            "unknown": self.unknown,
            "linkages": linkages,
        }
