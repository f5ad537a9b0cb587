"""What a compilation wrote, and all that it dropped or changed."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ullgram.corpus.sentence import Sentence

EXAMPLES = 3
EXAMPLE_WIDTH = 40


@dataclass
class Change:
    count: int = 0
    names: list[str] = field(default_factory=list)  # of the words, classes or links concerned

    def __str__(self) -> str:
        shown = [repr(name[:EXAMPLE_WIDTH]) for name in dict.fromkeys(self.names)]
        listed = ", ".join(shown[:EXAMPLES] + ["..."] * (len(shown) > EXAMPLES))
        return f"{self.count:,} ({listed})" if shown else f"{self.count:,}"


@dataclass(frozen=True)
class Fit:
    """How link-parser does on sample sentences that the fitting did not see."""

    sentences: int
    agreement: float  # link F1 against the built-in parser, without punctuation and the wall
    sampled: float  # shares of the sentences
    null_linked: float

    def __str__(self) -> str:
        return (
            f"on {self.sentences} sample sentences, link-parser agrees with the built-in parser on "
            f"{self.agreement:.0%} of links; {self.sampled:.0%} sampled, "
            f"{self.null_linked:.0%} null-linked"
        )


@dataclass
class Summary:
    folder: str = ""
    words: int = 0
    classes: int = 0
    link_types: int = 0
    alternatives: int = 0  # as written
    disjuncts: int = 0  # that they stand for, over all classes
    size: int = 0  # in bytes
    dropped: dict[str, Change] = field(default_factory=dict)  # by reason
    changed: dict[str, Change] = field(default_factory=dict)

    # Of a fitted grammar: the built-in parser's linkages for some samples, and how the two compare.
    held_out: list[Sentence] = field(default_factory=list, repr=False)
    fit: Fit | None = None

    def drop(self, reason: str, names: Iterable[str], count: int | None = None) -> None:
        _record(self.dropped, reason, list(names), count)

    def change(self, what: str, names: Iterable[str], count: int | None = None) -> None:
        _record(self.changed, what, list(names), count)

    def __str__(self) -> str:
        lines = [
            f"{self.folder}: {self.words:,} words, {self.classes:,} classes, "
            f"{self.link_types:,} link types, {self.disjuncts:,} disjuncts "
            f"from {self.alternatives:,} alternatives, {self.size / 1000:,.0f} kB",
            *(f"  dropped {reason}: {change}" for reason, change in self.dropped.items()),
            *(f"  {what}: {change}" for what, change in self.changed.items()),
            *([f"  {self.fit}"] if self.fit else []),
        ]
        return "\n".join(lines)


def _record(changes: dict[str, Change], key: str, names: list[str], count: int | None) -> None:
    count = len(names) if count is None else count
    if count:
        change = changes.setdefault(key, Change())
        change.count += count
        change.names += names
