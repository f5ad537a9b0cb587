"""Parses that need no grammar."""

from collections.abc import Callable, Iterable
from functools import cache
from math import comb

from ullgram.corpus.sentence import WALL, Link, Sentence
from ullgram.corpus.tokeniser import STOPS


def words_before_stop(sentence: Sentence) -> int:
    count = len(sentence.spans)
    while count > 1 and sentence.text[slice(*sentence.spans[count - 1])] in STOPS:
        count -= 1
    return count


def adjacent_parse(sentence: Sentence) -> Sentence:
    """Each word linked to the next, the final stop left out."""
    return Sentence(sentence.text, sentence.spans, _chain(1, words_before_stop(sentence)))


def sequential_parse(sentence: Sentence) -> Sentence:
    """The ULL project's baseline: one chain from the wall to the last token."""
    return Sentence(sentence.text, sentence.spans, _chain(WALL, len(sentence.spans)))


BASELINE_PARSERS: dict[str, Callable[[Sentence], Sentence]] = {
    "adjacent": adjacent_parse,
    "sequential": sequential_parse,
}


def expected_links(pairs: Iterable[tuple[int, int]], words: int) -> float:
    """How many of `pairs` a tree has, averaged over all non-crossing trees on `words` words."""
    chances = link_chances(words)
    return sum(chances[right - left] for left, right in pairs if left > WALL and right <= words)


@cache
def link_chances(words: int) -> list[float]:
    """By length, the share of non-crossing trees that hold a given link.

    The link cuts the circle of words in two, and on each side joins two smaller trees.
    """
    return [0.0] + [
        _trees_with_outer_link(length + 1)
        * _trees_with_outer_link(words - length + 1)
        / _trees(words)
        for length in range(1, words)
    ]


@cache
def _trees(words: int) -> int:
    return comb(3 * words - 3, words - 1) // (2 * words - 1)


@cache
def _trees_with_outer_link(words: int) -> int:
    """The sum over cuts of `_trees(cut) * _trees(words - cut)`, in closed form."""
    return comb(3 * words - 5, words - 2) // (words - 1)


@cache
def _chain(first: int, last: int) -> tuple[Link, ...]:
    return tuple(Link(left, left + 1) for left in range(first, last))
