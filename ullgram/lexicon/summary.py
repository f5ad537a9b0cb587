"""What a compilation wrote, and all that it dropped or changed."""

from collections.abc import Iterable
from dataclasses import dataclass, field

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
        ]
        return "\n".join(lines)


def _record(changes: dict[str, Change], key: str, names: list[str], count: int | None) -> None:
    count = len(names) if count is None else count
    if count:
        change = changes.setdefault(key, Change())
        change.count += count
        change.names += names
