"""What each distinct chunk shows about where sentences end."""

import re
from collections import defaultdict
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.chunks import Spellings

# How a chunk starts, marks aside.
OTHER, SMALL, CAPITAL, DIGIT = range(4)

LEAST_CASED = 0.02  # the share of chunks that start with a capital, and of those that do not

_CITATION = r"(?:\[[\w,–-]{1,12}\]|[⁰¹²³⁴-⁹]+)"
_CITED = re.compile(rf"(?P<word>.*?\w)?(?P<marks>\W*?)(?:{_CITATION}){{1,20}}")
_LAST_WORD = re.compile(r"(?<![\w.'’-])[\w.'’-]*$")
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

    def __init__(self, spellings: Spellings, counts: NDArray[np.int64]) -> None:
        words: defaultdict[str, int] = defaultdict(count().__next__)
        tails: defaultdict[str, int] = defaultdict(count().__next__)
        endings = [
            (core, tail) if core.isalpha() else _ending(chunk, core, tail)
            for chunk, core, (_, tail) in zip(
                spellings.chunks, spellings.cores, spellings.edges, strict=True
            )
        ]
        self.word = np.array([words[word] for word, _ in endings], np.int32)
        self.tail = np.array([tails[tail] for _, tail in endings], np.int32)
        self.words, self.tails = list(words), list(tails)

        self.is_stopped = self.of_tails([t[:1] == "." and t[:2] != ".." for t in self.tails])
        self.is_stopped &= self.of_words(list(map(bool, self.words)))
        self.has_comma = self.of_tails([tail.endswith((",", ";", ":")) for tail in self.tails])
        self.is_small_number = self.of_words([w.isdecimal() and len(w) < 4 for w in self.words])
        self.word_counts = np.bincount(self.word, counts, len(words))
        self.stopped_counts = np.bincount(self.word, counts * self.is_stopped, len(words))

        letters = [core[:1] for core in spellings.cores]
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
    last = _LAST_WORD.search(core[-_LONGEST_ENDING:].rpartition("--")[2])
    return (last[0] if last else "") or core, tail


def _start(letter: str) -> int:
    if letter.islower():
        # Georgian letters count as lower case, but no sentence starts with a capital.
        return SMALL if letter.title() != letter or letter == "ß" else OTHER
    return CAPITAL if letter.isupper() else DIGIT if letter.isdecimal() else OTHER
