"""Where sentences end."""

import re
import unicodedata
from collections.abc import Collection

import numpy as np
import regex
from numpy.typing import NDArray

from ullgram.corpus.abbreviations import SHORT_OR_DOTTED
from ullgram.corpus.tokeniser import DOUBLE_QUOTES, STOPS
from ullgram.corpus.traits import CAPITAL, DIGIT, SMALL, Block, Traits

# What a chunk's last marks do.
(
    NOTHING,
    FULL_STOP,  # ends the sentence
    OPEN_STOP,  # ends it unless a small letter follows: "Who?" asked the cook.
    SHORT_STOP,  # may belong to an abbreviation that is not known: et al. found
    NUMBER_STOP,  # may belong to an ordinal, or to the number of an item
    INITIAL,  # may belong to a name: John F. Kennedy
    ABBREVIATION,  # ends it only if another plainly starts: at 5 p.m. The dog
) = range(7)

MOST_TRAILING_MARKS = 8

_OPEN_STOPS = "?!…؟"
_DOUBLE_QUOTE = re.compile(f"[{DOUBLE_QUOTES}]")
_TERMINAL = regex.compile(r"\p{Sentence_Terminal}")
# Stops that are typed as other marks, in the scripts where they are. Composing text also turns
# Greek's own question mark into a semicolon.
_STAND_INS = {
    ";": (regex.compile(r"\p{Greek}{2}"), "?"),
    ":": (regex.compile(r"\p{Armenian}"), "։"),
    "|": (regex.compile(r"[\p{Devanagari}\p{Bengali}\p{Gurmukhi}\p{Oriya}]"), "।"),
}


class Boundaries:
    def __init__(self, traits: Traits, abbreviations: Collection[str]) -> None:
        self._traits = traits
        self._kind = np.array(list(map(_kind_of_tail, traits.tails)), np.int8)[traits.tail]
        self._mark_stand_ins()
        self._mark_short_words(abbreviations)
        bare = traits.of_words([not word for word in traits.words])
        self._trails = bare & traits.of_tails(list(map(_trails, traits.tails)))
        self._trails |= bare & (self._kind != NOTHING)
        self._is_comma = bare & traits.has_comma & (self._kind == NOTHING)
        self._is_quote = bare & traits.of_tails([tail == '"' for tail in traits.tails])
        self._quotes = np.zeros(len(bare), np.int32)
        if self._is_quote.any():
            self._quotes[:] = [len(_DOUBLE_QUOTE.findall(chunk)) for chunk in traits.chunks]
        self._is_short = traits.of_words(
            [len(word) <= 2 or word.istitle() for word in traits.words]
        )

    def sentence_starts(self, block: Block) -> NDArray[np.int64]:
        """Where each sentence starts among the chunks, and then where the last one ends."""
        chunks, starts = block
        is_start = np.zeros(len(chunks) + 1, bool)
        is_start[starts] = True
        stops = np.flatnonzero(self._kind[chunks])
        first = starts[np.searchsorted(starts, stops, "right") - 1]
        after = self._past_trailing_marks(block, stops + 1, first, is_start)
        is_start[after[self._ends(chunks, stops, after, first)]] = True
        return np.flatnonzero(is_start)

    def _ends(
        self,
        chunks: NDArray[np.int32],
        stops: NDArray[np.intp],
        after: NDArray[np.intp],
        first: NDArray[np.int64],
    ) -> NDArray[np.bool_]:
        """Which `stops` end a sentence. `first` is where each one's paragraph starts."""
        traits, this, following = self._traits, chunks[stops], chunks.take(after, mode="clip")
        kind, previous = self._kind[this], chunks[np.maximum(stops - 1, first)]
        small, opener = traits.start[following] == SMALL, traits.is_opener[following]
        # In text without capitals, a small letter says nothing.
        goes_on = small & (traits.start[chunks[first]] != SMALL) & traits.is_cased
        numbered = (traits.start[following] == DIGIT) & self._is_short[this]
        in_name = (traits.start[previous] == CAPITAL) | (self._kind[following] == INITIAL)
        in_name |= traits.stopped_counts[traits.word[this]] == traits.word_counts[traits.word[this]]
        ends = np.select(
            [kind == each for each in (OPEN_STOP, SHORT_STOP, NUMBER_STOP, INITIAL, ABBREVIATION)],
            [
                ~small,
                ~(goes_on | numbered),
                ~(goes_on | (stops == first)),
                (opener & (stops > first)) | ~(goes_on | numbered | in_name),
                opener,
            ],
            ~(small & (after > stops + 1)),
        )
        return ends & ~self._is_comma[following]

    def _past_trailing_marks(
        self,
        block: Block,
        after: NDArray[np.intp],
        first: NDArray[np.int64],
        is_start: NDArray[np.bool_],
    ) -> NDArray[np.intp]:
        """Closing marks stay with their sentence. A straight quote closes if one is open."""
        quotes = np.append(0, self._quotes[block.chunks].cumsum()) if self._is_quote.any() else None
        moving = np.arange(len(after))
        for _ in range(MOST_TRAILING_MARKS):
            moving = moving[~is_start[after[moving]]]
            chunks = block.chunks[after[moving]]
            trails = self._trails[chunks]
            if quotes is not None:
                is_open = (quotes[after[moving]] - quotes[first[moving]]) % 2 == 1
                trails |= self._is_quote[chunks] & is_open
            moving = moving[trails]
            after[moving] += 1
        return after

    def _mark_stand_ins(self) -> None:
        traits = self._traits
        commonest = " ".join(traits.words[w] for w in np.argsort(-traits.word_counts)[:10])
        for mark, (script, stop) in _STAND_INS.items():
            for chunk in np.flatnonzero(traits.of_tails([mark in tail for tail in traits.tails])):
                if script.search(traits.words[traits.word[chunk]] or commonest):
                    tail = traits.tails[traits.tail[chunk]]
                    self._kind[chunk] = _kind_of_tail(tail.replace(mark, stop))

    def _mark_short_words(self, abbreviations: Collection[str]) -> None:
        traits = self._traits
        titles = {word.upper() for word in abbreviations if word[0].isupper()}
        for chunk in np.flatnonzero(traits.is_stopped & (self._kind != NOTHING)).tolist():
            number = traits.word[chunk]
            word, is_alone = traits.words[number], traits.tails[traits.tail[chunk]] == "."
            stopped = f"{word}."
            if stopped in abbreviations or stopped[0].lower() + stopped[1:] in abbreviations:
                is_title = stopped in abbreviations and word.istitle() and "." not in word
                if is_alone:
                    self._kind[chunk] = NOTHING if is_title else ABBREVIATION
            elif not is_alone:
                continue
            elif len(word) > 1 and (stopped if traits.is_cased else stopped.upper()) in titles:
                self._kind[chunk] = NOTHING  # MR. SMITH
            elif traits.is_small_number[chunk]:
                self._kind[chunk] = NUMBER_STOP
            elif len(word) == 1 and word.isupper():
                self._kind[chunk] = INITIAL
            elif 2 * traits.stopped_counts[number] > traits.word_counts[number]:
                self._kind[chunk] = SHORT_STOP if SHORT_OR_DOTTED.fullmatch(word) else FULL_STOP


def _kind_of_tail(tail: str) -> int:
    tail = tail.replace("፡፡", "።").replace("...", "…")
    stops = [mark for mark in tail if mark in STOPS or _TERMINAL.match(mark)]
    if not stops or tail[-1] in ",;:":
        return NOTHING
    return FULL_STOP if stops == [tail[-1]] and tail[-1] not in _OPEN_STOPS else OPEN_STOP


def _trails(marks: str) -> bool:
    """Whether marks that stand alone close something."""
    return bool(marks) and unicodedata.category(marks[0]) in ("Pe", "Pf")
