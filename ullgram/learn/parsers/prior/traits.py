"""What raw text shows about each word, in terms that mean the same in any language.

A token's `measures` are averaged over each view of it: its word, its fine and its coarse class, and
its ending. A fitted prior depends on every detail of those, of this and of `pairs`, so a change
needs a new `network.KIND` and a new fit.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import Corpus
from ullgram.learn.classes.affixes import Numbers, kinds_of, numbered
from ullgram.learn.classes.exchange import ExchangeSettings, exchange_classes
from ullgram.learn.parsers.prior.measures import (
    RAREST_SHARE,
    Text,
    Values,
    spelling_measures,
    standard,
)
from ullgram.learn.parsers.valence.posteriors import Table
from ullgram.learn.parsers.valence.words import Places, Words

TRAITS = 323  # for each word
COARSE_CLASSES = 20
COMMON_WORDS = 100  # have no ending but themselves
PAIRED_WORDS = 300  # stand for themselves in pairs, as do as many endings
SHRINKING = 3  # tokens of its class that are added to a word's own
# The measures whose means describe a token as its neighbours' neighbour.
OF_NEIGHBOURS = (
    *("frequency", "rare", "capital", "digit", "length", "family", "bridge"),
    *("opens phrase", "closes phrase", "class tells before", "class tells after"),
)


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
    used, numbers = np.unique(corpus.tokens[words.places], return_inverse=True)
    types, counts = numbers.astype(np.int32), np.bincount(numbers)
    spellings = [corpus.words[word].lower() for word in used.tolist()]
    ranks = _ranks(counts)
    affixes = np.stack(
        [numbered(word[part] for word in spellings) for part in np.s_[-1:, -2:, :2]], axis=1
    )
    endings = np.where(ranks < COMMON_WORDS, ranks, COMMON_WORDS + affixes[:, 1])[types]
    fine, coarse = (view[used][types] for view in classes)
    text = Text(corpus, words)

    ending_ranks = _ranks(np.bincount(endings))[endings].clip(max=PAIRED_WORDS)
    lexical = np.where(ranks[types] < PAIRED_WORDS, ranks[types], PAIRED_WORDS + ending_ranks)
    paired = np.stack([fine, coarse, lexical], axis=1).astype(np.int16)
    information = tuple(text.information(view) for view in paired.T)
    alike = text.likeness(fine)

    of_types = spelling_measures(spellings, counts, kinds_of(corpus)[used])
    told_by = {"class": fine, "word": types, "ending": endings, "beginning": affixes[types, 2]}
    own = {name: values.astype(np.float16)[types] for name, values in of_types.items()}
    adjacent, last_letters = information[0][..., 0], affixes[types, 0]
    own.update(text.measures(types, fine, coarse, last_letters, adjacent, told_by))
    own.update(text.symmetries(fine, alike, last_letters))

    views = [types, fine, coarse, endings.astype(np.int32)]
    tables = _view_means(views, own, text)
    common = ranks[types] < COMMON_WORDS
    cohesion = own["class with next"].astype(np.float32)
    pairing = Pairing(paired, information, alike, affixes[types], text.gaps, common, cohesion)
    return Traits(
        np.stack(list(own.values()), axis=1),
        list(zip(views, tables, strict=True)),
        _leanings(own),
        pairing,
    )


def _view_means(
    views: list[Numbers], own: dict[str, NDArray[np.float16]], text: Text
) -> list[NDArray[np.float16]]:
    """The first view is the word, which borrows from the second, its fine class."""
    counts = [np.bincount(view) for view in views]
    class_of_word = np.zeros(len(counts[0]), np.int32)
    class_of_word[views[0]] = views[1]

    def means(values: Values) -> list[NDArray[np.floating]]:
        values = values.astype(np.float64)
        sums = [np.bincount(view, values) for view in views]
        usual = values.mean()
        wide = [(s + usual) / (n + 1) for s, n in zip(sums[1:], counts[1:], strict=True)]
        of_words = (sums[0] + SHRINKING * wide[0][class_of_word]) / (counts[0] + SHRINKING)
        return [column.astype(np.float32) for column in (of_words, *wide)]

    columns = {name: means(values) for name, values in own.items()}
    for name in OF_NEIGHBOURS:
        typical = standard(columns[name][0], counts[0])[views[0]]
        for offset in (-1, 1):
            columns[f"{name} {offset}"] = means(text.beside(typical, offset, 0))
    columns["share"] = [np.log((n / n.sum()).clip(RAREST_SHARE)) / 3 + 2 for n in counts]
    return [np.stack(table, 1, dtype=np.float16) for table in zip(*columns.values(), strict=True)]


def _leanings(own: dict[str, NDArray[np.float16]]) -> Table:
    """Which way the language's common words, endings and beginnings face."""

    def lean(before: str, after: str, weights: Values | float = 1.0) -> float:
        return float(np.mean((own[before].astype(np.float32) - own[after]) * weights))

    frequency, rare = standard(own["frequency"].astype(np.float32)), own["rare"] > 0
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
