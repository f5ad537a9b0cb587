"""The published form of a grammar: each word class lists its whole disjuncts."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ullgram.corpus.arrays import offsets_of
from ullgram.errors import UllgramError
from ullgram.grammar.model import (
    WALL_CLASS,
    Alternative,
    Connector,
    Grammar,
    Rule,
    Target,
    WordClass,
)
from ullgram.grammar.unknown import unknown_rules
from ullgram.learn.builders.names import distinct_names
from ullgram.learn.core.clustering import NO_CLASS, Clustering
from ullgram.learn.core.sections import Sections
from ullgram.learn.core.sequences import distinct_runs
from ullgram.learn.options import Amount, Checked
from ullgram.learn.published.summary import summarise

DECIMALS = 3  # of the counts that merging leaves


@dataclass(frozen=True)
class DisjunctSettings(Checked):
    """With `classes`, a connector names the main class of its word, as in ULL's dictionaries."""

    connectors: Literal["words", "classes"] = "words"
    min_count: Amount = 1  # of a disjunct in a class


def disjunct_grammar(
    sections: Sections, clustering: Clustering, settings: DisjunctSettings
) -> Grammar:
    """Whole disjuncts, whose connectors name words, for the compiler to turn into link types."""
    wall = len(sections.words) - 1
    table = clustering.sections or _pooled(sections, clustering)
    first_row = 0 if clustering.sections else wall + 1
    has_sections = table.word_totals[clustering.classes + first_row] > 0
    words, weights = clustering.words[has_sections], clustering.weights[has_sections]
    rows, classes = np.unique(clustering.classes[has_sections] + first_row, return_inverse=True)
    if not len(rows):
        raise UllgramError("no class has any sections; give more text, trim less or cut lower")
    senses = Clustering(words, classes.astype(np.int32), weights)
    members: list[dict[str, float | None]] = [{} for _ in rows]
    for sense in np.lexsort((words, -weights)).tolist():
        members[classes[sense]][sections.words[words[sense]]] = _rounded(weights[sense])
    names = [*distinct_names(next(iter(its_words)) for its_words in members), WALL_CLASS]
    rows = np.append(rows, wall)

    # What each row is called in a connector: a word's number, or past those, a class's.
    targets = np.full(len(table.words), NO_CLASS, np.int32)
    if settings.connectors == "words":
        targets[words] = words
    else:
        targets[words] = wall + senses.main_classes(wall, gaps=True)[words]
    is_named_as_class = rows >= wall
    targets[rows[is_named_as_class]] = wall + np.flatnonzero(is_named_as_class)
    counts, disjuncts = _renamed(table, rows, targets, settings.min_count)
    alternatives = _alternatives(counts, *disjuncts, sections.words[:wall], names)

    names_of_word: list[list[str]] = [[] for _ in range(wall)]
    for word, number in zip(words.tolist(), classes.tolist(), strict=True):
        if len(members[number]) > 1:  # a class of one word is not open to new ones
            names_of_word[word].append(names[number])
    word_classes = [
        WordClass(name, its_words, [Rule([its_alternatives])] if its_alternatives else [])
        for name, its_words, its_alternatives in zip(
            names, [*members, {}], alternatives, strict=True
        )
        if its_words or table.word_totals[wall]
    ]
    unknown = unknown_rules(sections.words[:wall], sections.word_totals, names_of_word.__getitem__)
    about = {"mi": f"{summarise(table.counts[rows]).mi:.2f}"}
    return Grammar(word_classes, [], unknown, sections.tokeniser, about)


def _pooled(sections: Sections, clustering: Clustering) -> Sections:
    """Add a row for each class. A word's sections are shared among its senses by their weights."""
    totals = np.bincount(clustering.words, clustering.weights)[clustering.words]
    size = len(sections.words)
    shares = np.append(clustering.weights / np.where(totals > 0, totals, 1), 1)
    places = np.append(size + clustering.classes, size - 1), np.append(clustering.words, size - 1)
    counts = csr_array((shares, places), (size + clustering.class_count, size)) @ sections.counts
    words = sections.words + [""] * clustering.class_count
    return Sections(words, counts, sections.connectors, sections.starts, sections.tokeniser)


def _renamed(
    table: Sections, rows: NDArray[np.integer], targets: NDArray[np.int32], min_count: float
) -> tuple[csr_array, tuple[NDArray[np.int32], NDArray[np.int64]]]:
    """The counts of `rows` by renamed disjunct, without those that name a word with no class."""
    renamed = 2 * targets[table.connectors >> 1] + (table.connectors & 1)
    numbers, connectors, starts = distinct_runs(renamed, table.starts)
    old = table.counts[rows].tocoo()
    counts = csr_array((old.data, (old.row, numbers[old.col])), (len(rows), len(starts) - 1))
    is_broken = np.diff(offsets_of(connectors < 0)[starts]) > 0
    counts.data[is_broken[counts.indices] | (counts.data < max(min_count, 10**-DECIMALS))] = 0
    counts.eliminate_zeros()
    return counts, (connectors, starts)


def _alternatives(
    counts: csr_array,
    connectors: NDArray[np.int32],
    starts: NDArray[np.int64],
    words: list[str],
    class_names: list[str],
) -> list[list[Alternative]]:
    """For each row, commonest first. Left connectors turn round, since nearer words come first."""
    named = {}
    for connector in np.flatnonzero(np.bincount(connectors[connectors >= 0])).tolist():
        number = connector >> 1
        is_word = number < len(words)
        named[connector] = Connector(
            words[number] if is_word else class_names[number - len(words)],
            "+" if connector & 1 else "-",
            Target.WORD if is_word else Target.WORD_CLASS,
        )
    used, columns = np.unique(counts.indices, return_inverse=True)
    middles = starts[:-1] + np.diff(offsets_of(1 - (connectors & 1))[starts])
    disjuncts = []
    for start, middle, end in np.column_stack(
        [starts[used], middles[used], starts[used + 1]]
    ).tolist():
        in_order = connectors[start:middle].tolist()[::-1] + connectors[middle:end].tolist()
        disjuncts.append(tuple(map(named.__getitem__, in_order)))
    alternatives = []
    for start, end in pairwise(counts.indptr):
        order = start + np.argsort(-counts.data[start:end], kind="stable")
        entries = zip(columns[order].tolist(), counts.data[order].tolist(), strict=True)
        alternatives.append([Alternative(disjuncts[at], _rounded(count)) for at, count in entries])
    return alternatives


def _rounded(count: float) -> float:
    return int(count) if count.is_integer() else max(round(float(count), DECIMALS), 10**-DECIMALS)
