"""Text with its format taken off, before it is split into sentences."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Self

Layout = Literal["auto", "lines", "prose", "tokens"]

# How many lines or files were left out, by a description such as "comment lines".
LeftOut = Counter[str]


@dataclass(frozen=True)
class Passage:
    """Paragraphs of one layout. No sentence runs on from one paragraph to the next."""

    lines: list[int]  # where each paragraph starts in its file
    paragraphs: list[str]  # none is blank, and none holds a line break
    layout: Layout = "auto"

    @classmethod
    def of(cls, numbered: Iterable[tuple[int, str]], layout: Layout) -> Self:
        kept = [(line, text) for line, spaced in numbered if (text := spaced.strip())]
        return cls([line for line, _ in kept], [text for _, text in kept], layout)


def count_lines(text: str) -> int:
    """Blank ones aside."""
    return sum(bool(line.strip()) for line in text.split("\n"))


def describe_left_out(left_out: LeftOut) -> str:
    """Such as `left out 6 comment lines, 1 header line`; empty if nothing was."""
    parts = [
        f"{count:,} {what if count > 1 else _singular(what)}"
        for what, count in left_out.items()
        if count
    ]
    return f"left out {', '.join(parts)}" if parts else ""


def _singular(what: str) -> str:
    for noun in ("line", "file", "sentence"):
        what = what.replace(f"{noun}s", noun)
    return what
