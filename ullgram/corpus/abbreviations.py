"""Finds the words of a corpus that keep their stop, by counting, with no list for any language."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.traits import CAPITAL, DIGIT, SMALL, Block, Traits

MOSTLY = 0.8
LEAST_COUNT = 3
LEAST_LOWER_CASE_COUNT = 10  # in verb-final text, a rare verb is also always before a stop
MOST_AT_PARAGRAPH_END = 0.05
LEAST_CONTINUED = 0.2  # the share of uses where the sentence plainly goes on
LEAST_MISSED_ENDS = 4  # by chance, a word that ends sentences would end this many paragraphs
LEAST_ORDINALS = 5
DAYS = range(1, 32)

# Each Korean character is a whole syllable, so that four of them are no short word.
SHORT_OR_DOTTED = re.compile(r"[^\W\d_가-힣]{1,4}|([^\W\d_]{1,2}\.)+[^\W\d_]{1,2}")
_WITHOUT_VOWELS = re.compile("(?![AEIOUY])[A-Z](?:(?![aeiouy])[a-z])+")  # as Dr: one use shows it


class _Stops(NamedTuple):
    """For each full stop in the corpus, the chunk that holds it and the chunk after it."""

    chunks: NDArray[np.int32]
    following: NDArray[np.int32]
    is_first: NDArray[np.bool_]  # in its paragraph
    is_last: NDArray[np.bool_]


def find_abbreviations(traits: Traits, blocks: Iterable[Block]) -> frozenset[str]:
    """Abbreviations, and ordinals such as `13.` in a language that writes them so."""
    parts, openers = [], []
    for block in blocks:
        places = np.flatnonzero(traits.is_stopped[block.chunks])
        following = block.chunks.take(places + 1, mode="clip")
        edges = np.isin(places, block.starts), np.isin(places + 1, block.starts)
        parts.append((block.chunks[places], following, *edges))
        openers.append(block.chunks[block.starts[:-1]])
    if not parts:
        return frozenset()
    stops = _Stops(*map(np.concatenate, zip(*parts, strict=True)))
    words = _shortened_words(traits, stops) + _ordinals(traits, stops, np.concatenate(openers))
    return frozenset(f"{word}." for word in words)


def _shortened_words(traits: Traits, stops: _Stops) -> list[str]:
    """Short words that nearly always have a stop, and show that it does not end the sentence."""

    def per_word(wanted: NDArray[np.bool_]) -> NDArray[np.intp]:
        return np.bincount(traits.word[stops.chunks[wanted]], minlength=len(traits.words))

    inside = ~stops.is_last
    goes_on = inside & np.isin(traits.start[stops.following], (SMALL, DIGIT))
    continued = per_word(goes_on | traits.has_comma[stops.chunks])
    before_opener = per_word(inside & traits.is_opener[stops.following])
    last, stopped = per_word(stops.is_last), traits.stopped_counts
    expected_last = stopped * stops.is_last.sum() / max(len(inside), 1)
    shuns_ends = (expected_last >= LEAST_MISSED_ENDS) & (last <= expected_last / 10)
    likely = stopped >= MOSTLY * traits.word_counts
    found = []
    for number in np.flatnonzero(likely & (last <= MOST_AT_PARAGRAPH_END * stopped)):
        word, count = traits.words[number], stopped[number]
        least = 1 if _WITHOUT_VOWELS.fullmatch(word) else LEAST_COUNT
        if count < least or not SHORT_OR_DOTTED.fullmatch(word):
            continue
        if "." in word:
            is_shortened = True
        elif word[0].isupper() and (traits.is_cased or not word.isupper()):
            is_shortened = 2 * before_opener[number] < count
        else:
            is_continued = traits.is_cased and continued[number] >= LEAST_CONTINUED * count
            is_shortened = count >= LEAST_LOWER_CASE_COUNT and (is_continued or shuns_ends[number])
        found += [word] * bool(is_shortened)
    return found


def _ordinals(traits: Traits, stops: _Stops, openers: NDArray[np.int32]) -> list[str]:
    """Small numbers, if what follows their stop is mostly no way to start a sentence."""
    numbers = traits.is_small_number[stops.chunks] & ~stops.is_first
    other_stops = len(numbers) - numbers.sum()  # something must end the sentences
    if not (traits.is_cased and LEAST_ORDINALS <= numbers.sum() <= 4 * other_stops):
        return []
    following = stops.following[numbers & ~stops.is_last]
    elsewhere = np.append(openers, stops.following[~numbers & ~stops.is_last])
    words, size = traits.word[following], len(traits.words)
    after_numbers = np.bincount(words, minlength=size)[words]
    opening = np.bincount(traits.word[elsewhere], minlength=size)[words]
    is_bound = (traits.start[following] == CAPITAL) & (after_numbers > np.maximum(opening, 1))
    if 2 * (is_bound | (traits.start[following] == SMALL)).sum() <= numbers.sum():
        return []
    seen = np.unique(traits.word[stops.chunks[numbers]])
    return [*map(str, DAYS), *(traits.words[number] for number in seen)]
