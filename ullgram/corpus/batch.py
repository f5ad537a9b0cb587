"""Link Grammar's `.batch` files: sentences that must parse, and starred ones that must not."""

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple


class Expectation(Enum):
    PARSES = ""
    FAILS = "*"
    COSTS = ":"  # parses, but not for free


class BatchLine(NamedTuple):
    text: str
    expectation: Expectation
    line: int


def read_batch(text: str) -> Iterator[BatchLine]:
    """Marks count in column one only. Comments (`%`) and commands (`!`) are passed over."""
    for number, line in enumerate(text.split("\n"), 1):
        mark = line[0] if line.startswith(("*", ":")) else ""
        if not line.startswith(("%", "!")) and (sentence := line[len(mark) :].strip()):
            yield BatchLine(sentence, Expectation(mark), number)
