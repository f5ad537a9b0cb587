"""Sums over the columns that two rows of a sparse matrix share, for many pairs of rows."""

import numba
import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ullgram.parallel import map_shards

PRODUCT, MINIMUM, RATIOS = range(3)
SHARD_ROWS = 128

Compressed = tuple[NDArray[np.int64], NDArray[np.int32], NDArray[np.float64]]


def over_shared(
    vectors: csr_array, rows: NDArray[np.integer], others: NDArray[np.integer], kind: int
) -> NDArray[np.float64]:
    """The sum of products or minima, or for rows that sum to 1 the probability Jaccard index."""
    symmetric = np.array_equal(rows, others)
    own = vectors[rows]
    matrices = _compressed(own), _compressed((own if symmetric else vectors[others]).tocsc())
    shards = range(0, len(rows), SHARD_ROWS)
    parts = map_shards(_shard_sums, shards, *matrices, len(others), kind, symmetric)
    table = np.concatenate([np.zeros((0, len(others))), *parts])
    return table + np.tril(table, -1).T if symmetric else table


def _compressed(matrix: csr_array) -> Compressed:
    return (
        matrix.indptr.astype(np.int64),
        matrix.indices.astype(np.int32),
        matrix.data.astype(float),
    )


def _shard_sums(
    first: int, own: Compressed, columns: Compressed, width: int, kind: int, lower_half: bool
) -> NDArray[np.float64]:
    rows = np.arange(first, min(first + SHARD_ROWS, len(own[0]) - 1))
    limits = rows + 1 if lower_half else np.full(len(rows), width)
    table = np.zeros((len(rows), width))
    if kind == RATIOS:
        _probability_jaccard(rows, limits, own, columns, table)
    else:
        _sums(rows, limits, own, columns, kind == MINIMUM, table)
    return table


@numba.njit(cache=True, nogil=True)
def _sums(
    rows: NDArray[np.int64],
    limits: NDArray[np.int64],
    own: Compressed,
    columns: Compressed,
    minima: bool,
    table: NDArray[np.float64],
) -> None:
    (row_starts, row_columns, row_values), (column_starts, holders, values) = own, columns
    for number, row in enumerate(rows):
        for entry in range(row_starts[row], row_starts[row + 1]):
            value, column = row_values[entry], row_columns[entry]
            for held in range(column_starts[column], column_starts[column + 1]):
                if holders[held] >= limits[number]:
                    break
                term = min(value, values[held]) if minima else value * values[held]
                table[number, holders[held]] += term


@numba.njit(cache=True, nogil=True)
def _probability_jaccard(
    rows: NDArray[np.int64],
    limits: NDArray[np.int64],
    own: Compressed,
    columns: Compressed,
    table: NDArray[np.float64],
) -> None:
    """Σ_d 1 / Σ_c max(x_c/x_d, y_c/y_d). Sorting by x/y settles every maximum at once."""
    (row_starts, row_columns, row_values), (column_starts, holders, values) = own, columns
    for number, row in enumerate(rows):
        limit = limits[number]
        ends = np.zeros(limit + 1, np.int64)
        for column in row_columns[row_starts[row] : row_starts[row + 1]]:
            for held in range(column_starts[column], column_starts[column + 1]):
                if holders[held] >= limit:
                    break
                ends[holders[held] + 1] += 1
        ends = np.cumsum(ends)
        mine, theirs = np.empty(ends[-1]), np.empty(ends[-1])
        for entry in range(row_starts[row], row_starts[row + 1]):
            column = row_columns[entry]
            for held in range(column_starts[column], column_starts[column + 1]):
                if holders[held] >= limit:
                    break
                place = ends[holders[held]]
                mine[place], theirs[place] = row_values[entry], values[held]
                ends[holders[held]] += 1
        ratios, start = mine / theirs, 0
        for other in range(limit):
            if ends[other] == start:
                continue
            my_rest, their_past = 1.0, 1.0 - theirs[start : ends[other]].sum()
            for offset in np.argsort(ratios[start : ends[other]]):
                my_share, their_share = mine[start + offset], theirs[start + offset]
                table[number, other] += 1 / (my_rest / my_share + their_past / their_share)
                my_rest, their_past = my_rest - my_share, their_past + their_share
            start = ends[other]
