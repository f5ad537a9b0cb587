"""One sentence and its links, as parse files and parsers give them."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import NamedTuple

WALL = 0  # the left wall's position; tokens count from 1

NO_HEAD, HEAD_LEFT, HEAD_RIGHT = 0, -1, 1
UNKNOWN_HEAD = -1  # in `Sentence.heads`, where a treebank has `_`


class Link(NamedTuple):
    left: int
    right: int
    label: str = ""
    head: int = NO_HEAD


class ConlluBlock(NamedTuple):
    """A sentence as its CoNLL-U file has it. A token that a parser sees may be several words."""

    comments: list[str]
    rows: list[list[str]]  # in the ten standard columns: words, and multiword ranges before them
    token_of: list[int]  # for the wall, and then for each word
    heads: tuple[int, ...]  # for each token
    links: tuple[Link, ...]


@dataclass(frozen=True, slots=True)
class Sentence:
    """Token `n` is `text[slice(*spans[n - 1])]`. Links may cross, close cycles or be absent.

    `categories`, `upos` and `relations` have an entry for each token, or none at all.
    """

    text: str
    spans: tuple[tuple[int, int], ...] = ()
    links: tuple[Link, ...] = ()
    categories: tuple[str, ...] = ()  # word classes, subscripts, or a treebank's parts of speech
    line: int = 0  # where the sentence starts in its file
    upos: tuple[str, ...] = ()  # universal parts of speech; "" where one is not known
    relations: tuple[str, ...] = ()  # to each token's head, such as nsubj; likewise
    block: ConlluBlock | None = field(default=None, compare=False, repr=False)

    @property
    def tokens(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans]

    @property
    def is_as_read(self) -> bool:
        """Whether its links are still those of its CoNLL-U block."""
        return self.block is not None and self.block.links is self.links

    @property
    def heads(self) -> tuple[int, ...]:
        """Each token's head as its CoNLL-U file gave it, or none. See also `tree.tree_of`."""
        return self.block.heads if self.block and self.is_as_read else ()


def spaced_spans(tokens: Sequence[str]) -> tuple[tuple[int, int], ...]:
    """Where the tokens stand when they are joined by spaces."""
    ends = accumulate([len(token) + 1 for token in tokens])
    return tuple([(end - len(t) - 1, end - 1) for t, end in zip(tokens, ends, strict=True)])


def sentence_of_tokens(tokens: Sequence[str], line: int = 0) -> Sentence:
    return Sentence(" ".join(tokens), spaced_spans(tokens), line=line)


def text_to_parse(given: Sentence) -> str:
    """If the sentence has tokens, they are parted by spaces, so that no parser joins them."""
    return " ".join(given.tokens) if given.spans else given.text


def given_positions(parsed: Sentence, given: Sentence) -> list[int]:
    """For the wall and each token parsed from `text_to_parse(given)`, its given token."""
    begins = [begin for begin, _ in spaced_spans(given.tokens)]
    return [WALL, *(bisect_right(begins, begin) for begin, _ in parsed.spans)]


def onto_tokens(parsed: Sentence, given: Sentence) -> Sentence:
    """A parse of `text_to_parse(given)`, on the given tokens.

    Where the parser split a token, it has the links of all parts, and the tags of the longest.
    """
    if not given.spans:
        return parsed
    # An empty tuple is always the same object, and would pass for the links that were read.
    block = given.block and given.block._replace(links=(Link(WALL, WALL),))
    if parsed.tokens == given.tokens:
        return replace(parsed, text=given.text, spans=given.spans, line=given.line, block=block)
    position = given_positions(parsed, given)
    links: dict[tuple[int, int], Link] = {}
    for left, right, label, head in parsed.links:
        if (left := position[left]) != (right := position[right]):
            links.setdefault((left, right), Link(left, right, label, head))
    parts = sorted(enumerate(parsed.spans), key=lambda part: part[1][1] - part[1][0])
    longest = {position[index + 1]: index for index, _ in parts}

    def moved(tags: tuple[str, ...]) -> tuple[str, ...]:
        tokens = range(1, len(given.spans) + 1) if tags else ()
        return tuple([tags[longest[token]] if token in longest else "" for token in tokens])

    tags = moved(parsed.categories), given.line, moved(parsed.upos), moved(parsed.relations)
    return Sentence(given.text, given.spans, tuple(sorted(links.values())), *tags, block)
