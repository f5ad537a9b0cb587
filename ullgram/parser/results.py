"""What goes into a parse and what comes out."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple, Self

from ullgram.corpus.sentence import Link, Sentence

Span = tuple[int, int]


@dataclass(frozen=True)
class ParseSettings:
    """The defaults are link-parser's, without its spelling guesses and its panic mode."""

    linkage_limit: int = 1000  # past it, the library samples linkages and ignores their cost
    timeout: int = 30  # CPU seconds for each try
    nulls: bool = True  # try again with null links if there is no complete linkage
    cost_limit: float | None = None  # for a disjunct; by default the dictionary's own
    guess: bool = True  # if not, words that the dictionary does not list stay unlinked
    linkages: int = 1  # how many distinct ones to return

    @property
    def hard_limit(self) -> int:
        """The CPU seconds after which a worker is ended, should the library overlook `timeout`."""
        return (2 if self.guess else 4) * self.timeout + 2


class Status(StrEnum):
    COMPLETE = "complete"
    NULL_LINKED = "null-linked"
    NO_LINKAGE = "no linkage"
    UNKNOWN_WORD = "unknown word"  # and the dictionary has no entry for unknown words
    TOO_LONG = "too long"
    TIMED_OUT = "timed out"
    CRASHED = "crashed"
    EMPTY = "empty"


class Linkage(NamedTuple):
    sentence: Sentence
    cost: float


@dataclass(frozen=True)
class ParseResult:
    text: str
    status: Status
    linkages: tuple[Linkage, ...] = ()  # distinct, cheapest first
    nulls: int = 0
    count: int = 0  # the library's count of linkages, which takes in duplicates
    sampled: bool = False  # the count is past the limit, so the cheapest may be missing
    unknown: tuple[Span, ...] = ()  # words that the dictionary does not list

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
