"""The summary report of a matrix of counts, and its principal components."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.sparse import csr_array

from ullgram.learn.core.linear import Dense, leading_components, unit_rows


@dataclass(frozen=True)
class MatrixSummary:
    """Only rows and columns with counts are counted. Entropies and MI are in bits."""

    rows: int
    columns: int
    sections: int
    observations: float
    sparsity: float  # log2 of cells over sections
    entropy: float
    left_entropy: float  # summed over the left index, so it is the columns'
    right_entropy: float
    mi: float


def summarise(counts: csr_array) -> MatrixSummary:
    rows, columns, cells = (
        values[values > 0] for values in (counts.sum(axis=1), counts.sum(axis=0), counts.data)
    )
    total = float(cells.sum())
    entropy, left, right = (
        float(values @ np.log2(total / values)) / total for values in (cells, columns, rows)
    )
    sparsity = float(np.log2(len(rows) * len(columns) / len(cells)))
    sizes = len(rows), len(columns), len(cells)
    return MatrixSummary(*sizes, total, sparsity, entropy, left, right, left + right - entropy)


def principal_components(
    counts: csr_array, of: Literal["frequency", "cosine"] = "frequency", count: int = 1
) -> tuple[Dense, Dense]:
    """The leading eigenvalues of M·Mᵀ, and its eigenvectors as columns, with a row for each word.

    M is the matrix of frequencies or, for `cosine`, the matrix with rows of unit length.
    """
    matrix = unit_rows(counts) if of == "cosine" else counts / counts.sum()
    vectors, singular_values = leading_components(matrix, count)
    return singular_values**2, vectors
