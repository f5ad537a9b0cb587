"""Measures of each token in its place, which mean the same in any language."""

import unicodedata
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import Corpus
from ullgram.learn.classes.affixes import Numbers, numbered
from ullgram.learn.classes.exchange import likeness
from ullgram.learn.parsers.valence.posteriors import Table
from ullgram.learn.parsers.valence.words import Places, Words

RAREST_SHARE = 1 / 20_000  # rarer words count as this rare, so that corpora of any size compare
RARE_SHARE = 1 / 5_000
MOST_DENSE = 40  # values, for pairs with them to be counted in a full table
CHANCE = 1.0  # added to both counts of a PMI
DISTANCES = ((1,), (2,), (3, 4, 5))
# The marks in a gap between words, as bits.
COMMA, COLON, DASH, QUOTE, OPENING, CLOSING, QUESTION, EDGE = (1 << bit for bit in range(8))

Values = NDArray[Any]
Measure = tuple[str, NDArray[np.float16]]


class Text:
    """Words in their phrases, which are the stretches between punctuation marks."""

    def __init__(self, corpus: Corpus, words: Words) -> None:
        self.gaps, self.starts = _gaps(corpus, words), words.starts
        self.opens, self.closes = (self.gaps > 0).T
        self.phrases = np.cumsum(self.opens, dtype=np.int32) - 1

    def beside(self, values: Values, offset: int, edge: int) -> Values:
        """The value so many words on, or `edge` if that is outside the phrase."""
        inside = np.roll(self.phrases, -offset) == self.phrases
        return np.where(inside, np.roll(values, -offset), edge)

    def information(self, units: NDArray[np.integer]) -> Table:
        units, edge = units.astype(np.int32), int(units.max()) + 1
        size = edge + 1
        tables = []
        for distances in DISTANCES:
            counts = np.zeros((size, size))
            for distance in distances:
                cells = units * size + self.beside(units, distance, edge)
                counts += np.bincount(cells, minlength=size * size).reshape(size, size)
            if distances == (1,):
                counts[edge] = np.bincount(units[self.opens], minlength=size)
            else:
                counts[:, edge] = 0
            expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / max(counts.sum(), 1)
            tables.append(_pmi(counts, expected))
        return np.stack(tables, axis=-1)

    def likeness(self, classes: Numbers) -> Table:
        """Standardised over the pairs of tokens. The edge, class -1, is like nothing."""
        size = int(classes.max()) + 2
        counts = np.zeros((size, size))
        np.add.at(counts, (classes, self.beside(classes, 1, -1)), 1)
        counts[-1] = np.bincount(classes[self.opens], minlength=size)
        shares = np.bincount(classes, minlength=size)
        alike = standard(likeness(counts), np.outer(shares, shares))
        alike[-1] = alike[:, -1] = 0
        return alike

    def symmetries(self, fine: Numbers, alike: Table, last_letters: Numbers) -> Iterator[Measure]:
        """A conjunction stands between words that are alike."""
        far_before, before, after, far_after = (self.beside(fine, n, -1) for n in (-2, -1, 1, 2))
        rhyming = self.beside(last_letters, -1, -1) == self.beside(last_letters, 1, -2)
        return _named(
            between_likes=alike[before, after],
            between_like_pairs=(alike[far_before, after] + alike[before, far_after]) / 2,
            between_rhymes=standard(rhyming),
            like_previous=alike[before, fine],
            like_next=alike[fine, after],
        )

    def measures(
        self,
        types: Numbers,
        fine: Numbers,
        coarse: Numbers,
        last_letters: Numbers,
        adjacent: Table,
        told_by: dict[str, Numbers],
    ) -> Iterator[Measure]:
        far_before, before, after, far_after = (self.beside(fine, n, -1) for n in (-2, -1, 1, 2))
        yield from _named(
            class_with_previous=adjacent[before, fine],
            class_with_next=adjacent[fine, after],
            # How well the text joins up if this word is left out, alone or with a neighbour.
            bridge=adjacent[before, after],
            bridge_with_previous=adjacent[far_before, after] * ~self.opens,
            bridge_with_next=adjacent[before, far_after] * ~self.closes,
            repeats=adjacent[fine, fine],
        )
        collocation = _token_pmi(types, np.roll(types, -1)) * ~self.closes
        yield from _named(word_with_previous=np.roll(collocation, 1), word_with_next=collocation)
        for name, units in told_by.items():
            for side, offset in (("before", -1), ("after", 1)):
                told = _token_pmi(units, self.beside(coarse, offset, -1) + 1)
                yield f"{name} tells {side}", told.astype(np.float16)
        chance = (np.bincount(last_letters) / len(types))[last_letters]
        for side, offset, edge in (("previous", -1, self.opens), ("next", 1, self.closes)):
            agrees = (np.roll(last_letters, -offset) == last_letters) - chance
            yield f"ends like {side}", (3 * agrees * ~edge).astype(np.float16)

        lengths = np.diff(self.starts)
        run_lengths = np.repeat(lengths, lengths)
        position = np.arange(len(types)) - np.repeat(self.starts[:-1], lengths)
        phrase_lengths = np.bincount(self.phrases)[self.phrases]
        shares = (np.bincount(coarse) / len(types))[coarse]

        def crowding(groups: Numbers, sizes: Places) -> NDArray[np.floating]:
            """Whether its class comes again in the group: a clause has many nouns but one verb."""
            expected = (sizes - 1) * shares
            return ((_occurrences(groups, coarse) - 1 - expected) / np.sqrt(expected + 0.2)).clip(
                max=4
            )

        yield from _named(
            opens_phrase=standard(self.opens),
            closes_phrase=standard(self.closes),
            opens_sentence=standard(position == 0),
            closes_sentence=standard(position == run_lengths - 1),
            position=4 * (position + 0.5) / run_lengths - 2,
            phrase_length=standard(np.log(phrase_lengths)),
            sentence_length=standard(np.log(run_lengths)),
            crowds_phrase=crowding(self.phrases, phrase_lengths),
            crowds_sentence=crowding(np.repeat(np.arange(len(lengths)), lengths), run_lengths),
            after_comma=standard(self.gaps[:, 0] & COMMA > 0).clip(max=6),
        )


def _named(**measures: Values) -> Iterator[Measure]:
    for name, values in measures.items():
        yield name.replace("_", " "), values.astype(np.float16)


def _gaps(corpus: Corpus, words: Words) -> NDArray[np.uint8]:
    bits = np.zeros(len(corpus.words), np.uint8)
    marks = np.flatnonzero(corpus.marks)
    bits[marks] = [_mark_bit(corpus.words[mark][0]) for mark in marks]
    places = np.flatnonzero(corpus.marks[corpus.tokens])
    sentences = np.searchsorted(corpus.starts, places, "right") - 1
    following = np.searchsorted(words.places, places)
    gaps = np.zeros((len(words.places), 2), np.uint8)
    for side in range(2):
        word = (following - side).clip(0, len(gaps) - 1)
        place = words.places[word]
        beside = (corpus.starts[sentences] <= place) & (place < corpus.starts[sentences + 1])
        beside &= word == following - side
        np.bitwise_or.at(gaps[:, side], word[beside], bits[corpus.tokens[places[beside]]])
    gaps[words.starts[:-1], 0] |= EDGE
    gaps[words.starts[1:] - 1, 1] |= EDGE
    return gaps


def _mark_bit(mark: str) -> int:
    name = unicodedata.name(mark, "")
    if "COMMA" in name:
        return COMMA
    if mark in "\"'" or "CORNER" in name:
        return QUOTE
    if "QUESTION" in name or "EXCLAMATION" in name:
        return QUESTION
    return {"Pd": DASH, "Ps": OPENING, "Pe": CLOSING}.get(unicodedata.category(mark), COLON)


def spelling_measures(spellings: list[str], counts: Places, kinds: Numbers) -> dict[str, Values]:
    shares, known = counts / counts.sum(), set(spellings)
    stems = numbered(word[: max(3, len(word) - 2)] for word in spellings)
    suffixed = [any(w[:-n] in known for n in (1, 2, 3) if n < len(w) - 1) for w in spellings]
    prefixed = [any(w[n:] in known for n in (1, 2, 3) if n < len(w) - 2) for w in spellings]
    return {
        "frequency": np.log(shares.clip(RAREST_SHARE) / RAREST_SHARE) / 2 - 1,
        "rare": 2.0 * (shares < RARE_SHARE) - 1,
        "capital": 2.0 * (kinds == 1),
        "digit": 2.0 * (kinds == 2),
        "length": standard(np.log([len(word) for word in spellings]), counts),
        "family": standard(np.log(np.bincount(stems)[stems]), counts),
        "suffixed": standard(np.array(suffixed), counts),
        "prefixed": standard(np.array(prefixed), counts),
    }


def standard(values: Values, weights: Places | None = None) -> Table:
    centred = values - np.average(values, weights=weights)
    return (centred / np.sqrt(np.average(centred**2, weights=weights) + 1e-6)).astype(np.float32)


def _pmi(counts: NDArray[np.number], expected: NDArray[np.floating]) -> Table:
    """Less the occurrence in hand, which in a small corpus would make every pair look tight."""
    return np.log(((counts - 1).clip(0) + CHANCE) / (expected + CHANCE)).astype(np.float32)


def _occurrences(first: Numbers, second: Numbers) -> Places:
    """How often each token's pair of values occurs."""
    size = int(second.max()) + 1
    cells = first.astype(np.int64) * size + second
    if size > MOST_DENSE:
        cells = np.unique(cells, return_inverse=True)[1]
    return np.bincount(cells)[cells]


def _token_pmi(first: Numbers, second: Numbers) -> Table:
    expected = (np.bincount(first) - 1)[first] * (np.bincount(second) / len(second))[second]
    return _pmi(_occurrences(first, second), expected)
