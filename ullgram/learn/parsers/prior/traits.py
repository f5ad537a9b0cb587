"""What raw text shows about each word, in terms that mean the same in any language.

Each token is measured in its place. The measures are then averaged over each view of it: its word,
its fine and its coarse class, and its ending. A fitted prior depends on every detail here, so a
change needs a new `network.KIND` and a new fit.
"""

import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import Corpus
from ullgram.learn.classes.affixes import Numbers, kinds_of, numbered
from ullgram.learn.classes.exchange import ExchangeSettings, exchange_classes, likeness
from ullgram.learn.parsers.valence.posteriors import Table
from ullgram.learn.parsers.valence.words import Places, Words

TRAITS = 323
COARSE_CLASSES = 20
RAREST_SHARE = 1 / 20_000  # rarer words count as this rare, so that corpora of any size compare
RARE_SHARE = 1 / 5_000
COMMON_WORDS = 100  # have no ending but themselves
PAIRED_WORDS = 300  # stand for themselves in pairs, as do as many endings
SHRINKING = 3  # tokens of its class that are added to a word's own
CHANCE = 1.0  # added to both counts of a PMI
DISTANCES = ((1,), (2,), (3, 4, 5))
# The marks in a gap between words, as bits.
COMMA, COLON, DASH, QUOTE, OPENING, CLOSING, QUESTION, EDGE = (1 << bit for bit in range(8))
# The measures whose means describe a token as its neighbours' neighbour.
OF_NEIGHBOURS = (
    *("frequency", "rare", "capital", "digit", "length", "family", "bridge"),
    *("opens phrase", "closes phrase", "class tells before", "class tells after"),
)

Measures = dict[str, NDArray[np.floating] | NDArray[np.bool_]]


class Pairing(NamedTuple):
    """What the traits of two words together are made from."""

    units: NDArray[np.int16]  # [word, view]
    information: tuple[Table, ...]  # [view][unit, later unit, distance]: PMI; unit -1 is an edge
    alike: Table  # [fine class, fine class]: how far their neighbours overlap
    affixes: Numbers  # [word, its last letter or last two or first two]
    gaps: NDArray[np.uint8]  # [word, before or after]
    common: NDArray[np.bool_]
    cohesion: Table  # of each word with the next


class Traits(NamedTuple):
    own: NDArray[np.float16]  # [word, measure]
    views: list[tuple[Numbers, NDArray[np.float16]]]  # each word's unit, and each unit's means
    language: Table
    pairing: Pairing

    def of(self, words: Places) -> Table:
        """[*words.shape, trait]"""
        gaps = np.unpackbits(self.pairing.gaps[words], axis=-1)
        language = np.broadcast_to(self.language, (*words.shape, len(self.language)))
        means = (table[units[words]] for units, table in self.views)
        return np.concatenate([language, gaps, self.own[words], *means], -1, dtype=np.float32)


def class_views(corpus: Corpus, seed: int) -> tuple[Numbers, Numbers]:
    """Fine and coarse classes, made as they were when the prior was fitted."""
    coarse = exchange_classes(corpus, ExchangeSettings(COARSE_CLASSES), seed)
    return exchange_classes(corpus, seed=seed), coarse


def measure_traits(corpus: Corpus, words: Words, classes: tuple[Numbers, Numbers]) -> Traits:
    used, types = np.unique(corpus.tokens[words.places], return_inverse=True)
    types, counts = types.astype(np.int32), np.bincount(types)
    spellings = [corpus.words[word].lower() for word in used.tolist()]
    ranks = _ranks(counts)
    affixes = np.stack(
        [numbered(word[part] for word in spellings) for part in np.s_[-1:, -2:, :2]], axis=1
    )
    endings = np.where(ranks < COMMON_WORDS, ranks, COMMON_WORDS + affixes[:, 1])[types]
    fine, coarse = (view[used][types] for view in classes)
    text = _Text(words, _gaps(corpus, words))

    ending_ranks = _ranks(np.bincount(endings))[endings].clip(max=PAIRED_WORDS)
    lexical = np.where(ranks[types] < PAIRED_WORDS, ranks[types], PAIRED_WORDS + ending_ranks)
    paired = np.stack([fine, coarse, lexical], axis=1).astype(np.int16)
    information = tuple(text.information(view) for view in paired.T)

    alike = text.likeness(fine)

    of_types = _spelling_measures(spellings, counts, kinds_of(corpus)[used])
    told_by = {"class": fine, "word": types, "ending": endings, "beginning": affixes[types, 2]}
    names, columns = [], []
    for name, values in (
        *((name, values.astype(np.float16)[types]) for name, values in of_types.items()),
        *text.measures(types, fine, coarse, affixes[types, 0], information[0][..., 0], told_by),
        *text.symmetries(fine, alike, affixes[types, 0]),
    ):
        names.append(name)
        columns.append(values)
    own = dict(zip(names, columns, strict=True))

    views = [types, fine, coarse, endings.astype(np.int32)]
    tables = _view_means(views, own, text)
    common = ranks[types] < COMMON_WORDS
    cohesion = own["class with next"].astype(np.float32)
    pairing = Pairing(paired, information, alike, affixes[types], text.gaps, common, cohesion)
    return Traits(
        np.stack(columns, axis=1, dtype=np.float16),
        list(zip(views, tables, strict=True)),
        _leanings(own),
        pairing,
    )


class _Text:
    """Words in their phrases, which are the stretches between punctuation marks."""

    def __init__(self, words: Words, gaps: NDArray[np.uint8]) -> None:
        self.gaps, self.starts = gaps, words.starts
        self.opens, self.closes = (gaps > 0).T
        self.phrases = np.cumsum(self.opens, dtype=np.int32) - 1

    def beside(self, values: NDArray[np.generic], offset: int, edge: int) -> NDArray[np.generic]:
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
        alike = _standard(likeness(counts), np.outer(shares, shares))
        alike[-1] = alike[:, -1] = 0
        return alike

    def symmetries(
        self, fine: Numbers, alike: Table, last_letters: Numbers
    ) -> Iterator[tuple[str, NDArray[np.float16]]]:
        """A conjunction stands between words that are alike."""
        far_before, before, after, far_after = (self.beside(fine, n, -1) for n in (-2, -1, 1, 2))
        rhyming = self.beside(last_letters, -1, -1) == self.beside(last_letters, 1, -2)
        for name, values in (
            ("between likes", alike[before, after]),
            ("between like pairs", (alike[far_before, after] + alike[before, far_after]) / 2),
            ("between rhymes", _standard(rhyming)),
            ("like previous", alike[before, fine]),
            ("like next", alike[fine, after]),
        ):
            yield name, values.astype(np.float16)

    def measures(
        self,
        types: Numbers,
        fine: Numbers,
        coarse: Numbers,
        last_letters: Numbers,
        adjacent: Table,
        told_by: dict[str, Numbers],
    ) -> Iterator[tuple[str, NDArray[np.float16]]]:
        def small(**measures: NDArray[np.generic]) -> Iterator[tuple[str, NDArray[np.float16]]]:
            for name, values in measures.items():
                yield name.replace("_", " "), values.astype(np.float16)

        far_before, before, after, far_after = (self.beside(fine, n, -1) for n in (-2, -1, 1, 2))
        yield from small(
            class_with_previous=adjacent[before, fine],
            class_with_next=adjacent[fine, after],
            # How well the text joins up if this word is left out, alone or with a neighbour.
            bridge=adjacent[before, after],
            bridge_with_previous=adjacent[far_before, after] * ~self.opens,
            bridge_with_next=adjacent[before, far_after] * ~self.closes,
            repeats=adjacent[fine, fine],
        )
        collocation = _token_pmi(types, np.roll(types, -1)) * ~self.closes
        yield from small(word_with_previous=np.roll(collocation, 1), word_with_next=collocation)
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

        yield from small(
            opens_phrase=_standard(self.opens),
            closes_phrase=_standard(self.closes),
            opens_sentence=_standard(position == 0),
            closes_sentence=_standard(position == run_lengths - 1),
            position=4 * (position + 0.5) / run_lengths - 2,
            phrase_length=_standard(np.log(phrase_lengths)),
            sentence_length=_standard(np.log(run_lengths)),
            crowds_phrase=crowding(self.phrases, phrase_lengths),
            crowds_sentence=crowding(np.repeat(np.arange(len(lengths)), lengths), run_lengths),
            after_comma=_standard(self.gaps[:, 0] & COMMA > 0).clip(max=6),
        )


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


def _spelling_measures(spellings: list[str], counts: Places, kinds: Numbers) -> Measures:
    shares, known = counts / counts.sum(), set(spellings)
    stems = numbered(word[: max(3, len(word) - 2)] for word in spellings)
    suffixed = [any(w[:-n] in known for n in (1, 2, 3) if n < len(w) - 1) for w in spellings]
    prefixed = [any(w[n:] in known for n in (1, 2, 3) if n < len(w) - 2) for w in spellings]
    return {
        "frequency": np.log(shares.clip(RAREST_SHARE) / RAREST_SHARE) / 2 - 1,
        "rare": 2.0 * (shares < RARE_SHARE) - 1,
        "capital": 2.0 * (kinds == 1),
        "digit": 2.0 * (kinds == 2),
        "length": _standard(np.log([len(word) for word in spellings]), counts),
        "family": _standard(np.log(np.bincount(stems)[stems]), counts),
        "suffixed": _standard(np.array(suffixed), counts),
        "prefixed": _standard(np.array(prefixed), counts),
    }


def _view_means(
    views: list[Numbers], own: dict[str, NDArray[np.float16]], text: _Text
) -> list[NDArray[np.float16]]:
    """The first view is the word, which borrows from the second, its fine class."""
    counts = [np.bincount(view) for view in views]
    class_of_word = np.zeros(len(counts[0]), np.int32)
    class_of_word[views[0]] = views[1]

    def means(values: NDArray[np.generic]) -> list[NDArray[np.floating]]:
        values = values.astype(np.float64)
        sums = [np.bincount(view, values) for view in views]
        usual = values.mean()
        wide = [(s + usual) / (n + 1) for s, n in zip(sums[1:], counts[1:], strict=True)]
        of_words = (sums[0] + SHRINKING * wide[0][class_of_word]) / (counts[0] + SHRINKING)
        return [column.astype(np.float32) for column in (of_words, *wide)]

    columns = {name: means(values) for name, values in own.items()}
    for name in OF_NEIGHBOURS:
        typical = _standard(columns[name][0], counts[0])[views[0]]
        for offset in (-1, 1):
            columns[f"{name} {offset}"] = means(text.beside(typical, offset, 0))
    columns["share"] = [np.log((n / n.sum()).clip(RAREST_SHARE)) / 3 + 2 for n in counts]
    return [np.stack(table, 1, dtype=np.float16) for table in zip(*columns.values(), strict=True)]


def _leanings(own: dict[str, NDArray[np.float16]]) -> Table:
    """Which way the language's common words, endings and beginnings face."""

    def lean(before: str, after: str, weights: NDArray[np.floating] | float = 1.0) -> float:
        return float(np.mean((own[before].astype(np.float32) - own[after]) * weights))

    frequency, rare = _standard(own["frequency"].astype(np.float32)), own["rare"] > 0
    leanings = [
        lean("opens phrase", "closes phrase", frequency),
        lean("opens sentence", "closes sentence", frequency),
        *(3 * lean(f"{n} tells before", f"{n} tells after", rare) for n in ("ending", "beginning")),
        3 * lean("class tells before", "class tells after", frequency),
        3 * lean("word tells before", "word tells after", rare),
    ]
    # A language that ends its clauses with the verb has few ways to end them.
    for name in ("class", "ending"):
        for unit in ("phrase", "sentence"):
            opening = own[f"{name} tells before"][own[f"opens {unit}"] >= 0]
            closing = own[f"{name} tells after"][own[f"closes {unit}"] >= 0]
            leanings.append((opening.mean(dtype=float) - closing.mean(dtype=float)) / 2)
    return 3 * np.array(leanings, np.float32)


def _ranks(counts: Places) -> Numbers:
    return np.argsort(np.argsort(-counts, kind="stable")).astype(np.int32)


def _standard(values: NDArray[np.generic], weights: Places | None = None) -> Table:
    centred = values - np.average(values, weights=weights)
    return (centred / np.sqrt(np.average(centred**2, weights=weights) + 1e-6)).astype(np.float32)


def _pmi(counts: NDArray[np.number], expected: NDArray[np.floating]) -> Table:
    """Less the occurrence in hand, which in a small corpus would make every pair look tight."""
    return np.log(((counts - 1).clip(0) + CHANCE) / (expected + CHANCE)).astype(np.float32)


def _occurrences(first: Numbers, second: Numbers) -> Places:
    """How often each token's pair of values occurs."""
    size = int(second.max()) + 1
    cells = first.astype(np.int64) * size + second
    if size > 2 * COARSE_CLASSES:
        cells = np.unique(cells, return_inverse=True)[1]
    return np.bincount(cells)[cells]


def _token_pmi(first: Numbers, second: Numbers) -> Table:
    expected = (np.bincount(first) - 1)[first] * (np.bincount(second) / len(second))[second]
    return _pmi(_occurrences(first, second), expected)
