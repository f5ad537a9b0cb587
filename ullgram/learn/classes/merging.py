"""Merging words into classes, so that no count is gained or lost.

From Vepstas, Language Learning Diary, Part Two (2021): "Projection Merge" and "Connector merging,
with counts".
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ullgram.corpus.arrays import concatenated_ranges, offsets_of
from ullgram.learn.classes import merge_kernel as kernel
from ullgram.learn.classes.merge_kernel import END, SECTIONS, Integers, Reals, Table
from ullgram.learn.core.clustering import Clustering
from ullgram.learn.core.sections import Sections
from ullgram.learn.core.sequences import distinct_runs
from ullgram.learn.published.counting import section_slots

Runs = tuple[Integers, NDArray[np.int64], Reals]  # sections' slots, starts and counts


class Merger:
    """Rows are those of `sections`, then the classes. What a word does not give up stays its own.

    With `connectors`, rows also hold cross-sections, and a merge rewrites the connectors that name
    a member to name its class.
    """

    def __init__(self, sections: Sections, most_classes: int, connectors: bool = False) -> None:
        self._sections, self._connectors = sections, connectors
        self.first_class = len(sections.words)
        self.size = self.first_class + most_classes
        self.members: dict[int, dict[int, float]] = {}  # by class: each word's weight in it
        self._next_class = self.first_class
        by_column = np.argsort(sections.counts.indices, kind="stable")  # for the cache's sake
        self._build(_chosen(*section_slots(sections), sections.counts.data, by_column), 0)

    @property
    def totals(self) -> Reals:
        return self._table.row_totals

    @property
    def squares(self) -> Reals:
        return self._table.squares

    @property
    def marginals(self) -> Reals:
        return self._table.marginals

    def dot_products(self, row: int) -> Reals:
        return kernel.dot_products(self._table, row)

    def vector(self, row: int) -> tuple[Integers, Reals]:
        """The columns and counts of a row. Columns keep their numbers until the next merge."""
        slots = kernel.entries(self._table, row)
        return self._table.columns[slots], self._table.counts[self._table.owners[slots]]

    def merge(self, rows: Sequence[int], share: float, noise: float, votes: int = 2) -> int:
        """Merge into the first class among `rows`, or else a new one, and return its row.

        A count moves whole if `votes` of the rows have its column, if it is at most `noise`, or
        if it is a class's. Of any other, `share` moves.
        """
        target = next((row for row in rows if row in self.members), self._next_class)
        self._next_class += target == self._next_class
        members = self.members.setdefault(target, {})
        donors = [row for row in rows if row != target]
        sections, amounts = self._moves(rows, target, share, noise, votes)
        table = self._table
        words = table.symbols[table.starts[sections]] >> 1
        for donor in donors:
            for word, weight in self.members.pop(donor, {donor: 0.0}).items():
                members[word] = members.get(word, 0) + weight
        is_member = np.zeros(self.size, bool)
        is_member[[*members, *donors]] = True
        given = np.bincount(words, amounts, self.size)[: self.first_class]
        for word in np.flatnonzero(given * is_member[: self.first_class]).tolist():
            members[word] += float(given[word])
        kernel.move(table, sections, amounts, is_member, target)
        return target

    def sections(self) -> Sections:
        """The table as it stands. Classes are rows after the words, in order of their founding."""
        slots, starts, counts = self._runs()
        rows = slots[starts[:-1]] >> 1
        disjuncts = np.delete(slots, starts[:-1]), starts - np.arange(len(starts))
        columns, connectors, disjunct_starts = distinct_runs(*disjuncts)
        names = [f"<class {row}>" for row in range(self._next_class - self.first_class)]
        matrix = csr_array((counts, (rows, columns)), (self._next_class, len(disjunct_starts) - 1))
        words = self._sections.words + names
        return Sections(words, matrix, connectors, disjunct_starts, self._sections.tokeniser)

    def clustering(self, singletons: float, remainders: float | None) -> Clustering:
        """The classes, and one for each word that is in none and has a total of `singletons`.

        A member whose remainder has a total of `remainders` keeps it as a sense of its own.
        """
        merged = self.sections()
        senses = [
            (word, row, weight)
            for row, members in self.members.items()
            for word, weight in members.items()
            if weight > 0
        ]
        least = np.full(self.first_class - 1, singletons, float)
        least[[word for word, _, _ in senses]] = np.inf if remainders is None else remainders
        left = merged.word_totals[: len(least)]
        senses += [(w, w, left[w]) for w in np.flatnonzero((left >= least) & (left > 0)).tolist()]
        words, rows, weights = np.array(senses).reshape(-1, 3).T.copy()
        return Clustering(words.astype(np.int32), rows.astype(np.int32), weights, merged)

    def _moves(
        self, rows: Sequence[int], target: int, share: float, noise: float, votes: int
    ) -> tuple[Integers, Reals]:
        """A section moves by the largest share that any of its slots calls for."""
        table = self._table
        slots = np.concatenate([kernel.entries(table, row) for row in rows])
        columns, holders = table.columns[slots], table.symbols[slots] >> 1
        is_voted = np.bincount(columns)[columns] >= votes
        slots, is_voted, holders = (part[holders != target] for part in (slots, is_voted, holders))
        owners = table.owners[slots]
        is_whole = is_voted | (table.counts[owners] <= noise) | (holders >= self.first_class)
        sections = np.unique(owners if share else owners[is_whole])
        needed = int((table.starts[sections + 1] - table.starts[sections]).sum())
        if table.starts[table.filled[SECTIONS]] + needed > len(table.symbols):
            self._build(self._runs(), needed)
            return self._moves(rows, target, share, noise, votes)
        shares = np.full(len(sections), share, float)
        shares[np.searchsorted(sections, owners[is_whole])] = 1
        return sections, shares * table.counts[sections]

    def _runs(self) -> Runs:
        table = self._table
        return _chosen(table.symbols, table.starts, table.counts, np.flatnonzero(table.counts > 0))

    def _build(self, runs: Runs, spare_slots: int) -> None:
        """A table with room to grow. Building it afresh also sheds the emptied sections."""
        slots = 2 * (len(runs[0]) + spare_slots)
        sections = slots // 2  # each has a word and a connector
        columns = slots if self._connectors else sections
        places = 2 << (sections + columns).bit_length()
        self._table = Table(
            filled=np.zeros(2, np.int64),
            starts=np.zeros(sections + 1, np.int64),
            counts=np.zeros(sections),
            symbols=np.zeros(slots, np.int32),
            owners=np.zeros(slots, np.int32),
            columns=np.zeros(slots, np.int32),
            next_in_row=np.zeros(slots, np.int32),
            next_in_column=np.zeros(slots, np.int32),
            column_heads=np.full(columns, END, np.int32),
            column_totals=np.zeros(columns),
            row_heads=np.full(self.size, END, np.int32),
            row_totals=np.zeros(self.size),
            squares=np.zeros(self.size),
            marginals=np.zeros(self.size),
            codes=np.zeros(places, np.uint64),
            numbers=np.zeros(places, np.int32),
            connectors=self._connectors,
        )
        kernel.fill(self._table, *runs)


def information(products: Reals, one: float, others: Reals, whole: float) -> Reals:
    """The MI of one row with others, from their dot products and marginals."""
    values = np.full(len(products), -np.inf)
    shared = (products > 0) & (one * others > 0)
    values[shared] = np.log2(products[shared] * whole / (one * others[shared]))
    return values


def _chosen(
    slots: Integers, starts: NDArray[np.int64], counts: Reals, chosen: NDArray[np.intp]
) -> Runs:
    sizes = starts[chosen + 1] - starts[chosen]
    return slots[concatenated_ranges(starts[chosen], sizes)], offsets_of(sizes), counts[chosen]
