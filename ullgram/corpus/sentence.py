"""One sentence and its links, as parse files and parsers give them."""

from dataclasses import dataclass
from typing import NamedTuple

WALL = 0  # the left wall's position; tokens count from 1

NO_HEAD, HEAD_LEFT, HEAD_RIGHT = 0, -1, 1


class Link(NamedTuple):
    left: int
    right: int
    label: str = ""
    head: int = NO_HEAD


@dataclass(frozen=True, slots=True)
class Sentence:
    """Token `n` is `text[slice(*spans[n - 1])]`. Links may cross, close cycles or be absent."""

    text: str
    spans: tuple[tuple[int, int], ...] = ()
    links: tuple[Link, ...] = ()
    categories: tuple[str, ...] = ()  # a subscript or part of speech for each token, if known
    line: int = 0  # where the sentence starts in its file

    @property
    def tokens(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans]
