"""Two parses of one sentence, brought onto the reference's tokens by character offsets."""

from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Sequence
from itertools import accumulate, pairwise
from unicodedata import normalize

from ullgram.corpus.sentence import WALL, Sentence
from ullgram.corpus.tokeniser import STOPS, fold_quotes

_STOPS = "".join(STOPS)


def align(test: Sentence, reference: Sentence) -> tuple[list[int], bool]:
    """The reference position where each test position starts; whether the tokens differ."""
    if test.text == reference.text:
        if test.spans == reference.spans:
            return list(range(len(test.spans) + 1)), False
        own, theirs = ([start for start, _ in parse.spans] for parse in (test, reference))
        return [WALL, *(max(1, bisect_right(theirs, start)) for start in own)], own != theirs
    (*own, _), (*theirs, end) = _offsets(test), _offsets(reference)
    # A final stop that only the test has gets a position of its own.
    positions = [bisect_right(theirs, start) + (start >= end) for start in own]
    return [WALL, *positions], own != theirs


def pair_by_text(tests: Sequence[Sentence], references: Sequence[Sentence]) -> list[int | None]:
    """For each reference, the index of the next unused test with its text, or None.

    Spaces, letter case, the style of quotes and the final stop may differ.
    """
    unused: defaultdict[str, deque[int]] = defaultdict(deque)
    for index, test in enumerate(tests):
        unused[_key(test)].append(index)
    waiting = [unused[_key(reference)] for reference in references]
    return [indexes.popleft() if indexes else None for indexes in waiting]


def _key(sentence: Sentence) -> str:
    return letters(sentence.text).rstrip(_STOPS)


def letters(text: str) -> str:
    """What two spellings of a sentence have in common."""
    return "".join(normalize("NFD", fold_quotes(text).casefold()).split())


def _offsets(sentence: Sentence) -> list[int]:
    """Where each token starts and the text ends, with spaces left out."""
    cuts = [0, *(start for start, _ in sentence.spans), len(sentence.text)]
    return list(accumulate(len(letters(sentence.text[a:b])) for a, b in pairwise(cuts)))
