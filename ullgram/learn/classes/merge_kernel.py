"""A table of sections that merges can rewrite, with each row's norms kept up to date.

A section is a run of slots: its word, then its connectors. A slot that is indexed is an entry of
the row that it names, in the column for the rest of its section. So the first slot is the section
itself and the others are its cross-sections. They all read the section's one count, which is why
detailed balance cannot break.
"""

from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from ullgram.learn.core.sequences import mixed

Integers = NDArray[np.int32]
Reals = NDArray[np.float64]

END = -1
SECTIONS, COLUMNS = range(2)


class Table(NamedTuple):
    filled: NDArray[np.int64]  # how many sections and columns there are
    starts: NDArray[np.int64]  # by section
    counts: Reals
    symbols: Integers  # by slot: twice the row, plus 1 for a right connector
    owners: Integers
    columns: Integers
    next_in_row: Integers
    next_in_column: Integers
    column_heads: Integers  # by column
    column_totals: Reals
    row_heads: Integers  # by row
    row_totals: Reals
    squares: Reals  # the row's dot product with itself
    marginals: Reals  # and with the sum of all rows
    codes: NDArray[np.uint64]  # a hash table of sections and columns; 0 is a free place
    numbers: Integers
    connectors: bool  # whether connectors are indexed and rewritten


@numba.njit(cache=True, nogil=True)
def _number(table: Table, run: Integers, open_slot: int) -> int:
    """The number of a column or, with no open slot, a section; the next free one if it is new."""
    code = np.uint64(open_slot + 2)
    for slot, symbol in enumerate(run):
        code = mixed(mixed(code, 0), symbol & 1 if slot == open_slot else symbol)
    code |= np.uint64(1)
    mask = len(table.codes) - 1
    place = np.int64(code >> np.uint64(1)) & mask
    while table.codes[place] != code:
        if table.codes[place] == 0:
            kind = SECTIONS if open_slot == END else COLUMNS
            table.codes[place], table.numbers[place] = code, table.filled[kind]
            table.filled[kind] += 1
        else:
            place = (place + 1) & mask
    return table.numbers[place]


@numba.njit(cache=True, nogil=True)
def _section(table: Table, run: Integers) -> int:
    known = table.filled[SECTIONS]
    section = _number(table, run, END)
    if section == known:
        start = table.starts[section]
        table.starts[section + 1] = start + len(run)
        for offset, symbol in enumerate(run):
            slot = start + offset
            table.symbols[slot], table.owners[slot] = symbol, section
            if offset == 0 or table.connectors:
                row, column = symbol >> 1, _number(table, run, offset)
                table.columns[slot] = column
                table.next_in_row[slot], table.row_heads[row] = table.row_heads[row], slot
                table.next_in_column[slot] = table.column_heads[column]
                table.column_heads[column] = slot
    return section


@numba.njit(cache=True, nogil=True)
def _indexed(table: Table, section: int) -> tuple[int, int]:
    start = table.starts[section]
    return start, table.starts[section + 1] if table.connectors else start + 1


@numba.njit(cache=True, nogil=True)
def fill(table: Table, symbols: Integers, starts: NDArray[np.int64], counts: Reals) -> None:
    for number, count in enumerate(counts):
        section = _section(table, symbols[starts[number] : starts[number + 1]])
        table.counts[section] = count
        for slot in range(*_indexed(table, section)):
            table.column_totals[table.columns[slot]] += count
    for section, count in enumerate(counts):
        for slot in range(*_indexed(table, section)):
            row = table.symbols[slot] >> 1
            table.row_totals[row] += count
            table.squares[row] += count * count
            table.marginals[row] += count * table.column_totals[table.columns[slot]]


@numba.njit(cache=True, nogil=True)
def _add_column(table: Table, column: int, factor: float, sums: Reals) -> None:
    slot = table.column_heads[column]
    while slot != END:
        sums[table.symbols[slot] >> 1] += factor * table.counts[table.owners[slot]]
        slot = table.next_in_column[slot]


@numba.njit(cache=True, nogil=True)
def _change(table: Table, section: int, amount: float) -> None:
    before = table.counts[section]
    table.counts[section] += amount
    for slot in range(*_indexed(table, section)):
        row, column = table.symbols[slot] >> 1, table.columns[slot]
        table.row_totals[row] += amount
        table.squares[row] += amount * (2 * before + amount)
        table.marginals[row] += amount * table.column_totals[column]
        if table.connectors:  # otherwise counts only move within a column
            table.column_totals[column] += amount
            _add_column(table, column, amount, table.marginals)


@numba.njit(cache=True, nogil=True)
def entries(table: Table, row: int) -> Integers:
    """The slots of a row's entries."""
    slots = []
    slot = table.row_heads[row]
    while slot != END:
        if table.counts[table.owners[slot]] > 0:
            slots.append(slot)
        slot = table.next_in_row[slot]
    return np.array(slots, np.int32)


@numba.njit(cache=True, nogil=True)
def dot_products(table: Table, row: int) -> Reals:
    products = np.zeros(len(table.row_heads))
    for slot in entries(table, row):
        _add_column(table, table.columns[slot], table.counts[table.owners[slot]], products)
    return products


@numba.njit(cache=True, nogil=True)
def move(
    table: Table, sections: Integers, amounts: Reals, is_member: NDArray[np.bool_], target: int
) -> None:
    """Move these amounts to the same sections with `target` in the place of its members."""
    for number, section in enumerate(sections):
        run = table.symbols[table.starts[section] : table.starts[section + 1]].copy()
        for offset in range(len(run) if table.connectors else 1):
            if is_member[run[offset] >> 1]:
                run[offset] = 2 * target + (run[offset] & 1)
        _change(table, section, -amounts[number])
        _change(table, _section(table, run), amounts[number])
