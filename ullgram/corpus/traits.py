"""What each distinct chunk shows about where sentences end."""

import re
from collections import defaultdict
from itertools import count, filterfalse
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from ullgram.corpus.tokeniser import is_mark

# How a chunk starts, marks aside.
OTHER, SMALL, CAPITAL, DIGIT = range(4)

LEAST_CASED = 0.02  # the share of chunks that start with a capital, and of those that do not

_CITATION = r"(?:\[[\w,–-]{1,12}\]|[⁰¹²³⁴-⁹]+)"
_CITED = re.compile(rf"(?P<word>.*?\w)?(?P<marks>\W*?)(?:{_CITATION}){{1,20}}")
_WORD_BACKWARDS = regex.compile(r"[\w.'’-]+")
_LONGEST_ENDING = 120  # characters; bounds the search in a chunk of any length


class Block(NamedTuple):
    """Paragraph `p` is `chunks[starts[p] : starts[p + 1]]`."""

    chunks: NDArray[np.int32]
    starts: NDArray[np.int64]


class Traits:
    """Arrays with an entry for each chunk, but for `words` and their counts.

    A chunk ends in a word and then a tail of marks: `Mr` and `.` in `so—Mr.`. Citations after
    those are passed over.
    """

    def __init__(self, chunks: list[str], counts: NDArray[np.int64]) -> None:
        characters = set("".join(filterfalse(str.isalnum, chunks)))
        marks = "".join(c for c in characters if is_mark(c) or c == "|")  # | is typed for a danda
        bodies = [chunk.rstrip(marks) for chunk in chunks]
        self.chunks, self.cores = chunks, [body.lstrip(marks) for body in bodies]
        last_words, last_marks = self.cores.copy(), list(map(str.removeprefix, chunks, bodies))
        for at in [at for at, core in enumerate(self.cores) if not core.isalpha()]:
            last_words[at], last_marks[at] = _ending(chunks[at], last_words[at], last_marks[at])
        words: defaultdict[str, int] = defaultdict(count().__next__)
        tails: defaultdict[str, int] = defaultdict(count().__next__)
        self.word = np.fromiter(map(words.__getitem__, last_words), np.int32)
        self.tail = np.fromiter(map(tails.__getitem__, last_marks), np.int32)
        self.words, self.tails = list(words), list(tails)

        self.is_stopped = self.of_tails([t[:1] == "." and t[:2] != ".." for t in self.tails])
        self.is_stopped &= self.of_words(list(map(bool, self.words)))
        self.has_comma = self.of_tails([tail.endswith((",", ";", ":")) for tail in self.tails])
        self.is_small_number = self.of_words([w.isdecimal() and len(w) < 4 for w in self.words])
        self.word_counts = np.bincount(self.word, counts, len(words))
        self.stopped_counts = np.bincount(self.word, counts * self.is_stopped, len(words))

        letters = [core[:1] for core in self.cores]
        kinds = {letter: _start(letter) for letter in set(letters)}
        self.start = np.array([kinds[letter] for letter in letters], np.int8)
        shares = np.bincount(self.start, counts, 4) / max(counts.sum(), 1)
        self.is_cased = bool(min(shares[SMALL], shares[CAPITAL]) >= LEAST_CASED)

        # A capital on a word that is usually without one says that a sentence starts.
        lowered = np.array([words.get(word.lower(), -1) for word in self.words], np.int32)
        is_usually_small = (lowered >= 0) & (self.word_counts[lowered] >= self.word_counts)
        self.is_opener = (self.start == CAPITAL) & is_usually_small[self.word]
        self.is_opener &= self.of_words([len(word) > 1 and word.istitle() for word in self.words])

    def of_words(self, values: list[bool]) -> NDArray[np.bool_]:
        return np.array(values, bool)[self.word]

    def of_tails(self, values: list[bool]) -> NDArray[np.bool_]:
        return np.array(values, bool)[self.tail]


def _ending(chunk: str, core: str, tail: str) -> tuple[str, str]:
    if chunk[-1] in "]⁰¹²³⁴⁵⁶⁷⁸⁹" and (cited := _CITED.fullmatch(chunk[-_LONGEST_ENDING:])):
        core, tail = cited["word"] or "", cited["marks"] or "]"
    if not tail:
        return core, tail
    last = _WORD_BACKWARDS.match(core.rpartition("--")[2][::-1])
    return last[0][::-1] if last else core, tail


def _start(letter: str) -> int:
    if letter.islower():
        # Georgian letters count as lower case, but no sentence starts with a capital.
        return SMALL if letter.title() != letter or letter == "ß" else OTHER
    return CAPITAL if letter.isupper() else DIGIT if letter.isdecimal() else OTHER
