"""Linear algebra that several methods share: truncated SVD and k-means."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array, issparse

from ullgram.parallel import serial_blas

Dense = NDArray[np.floating]

MOST_DENSE_SIDE = 2000  # up to here, a whole eigendecomposition beats iteration
TOLERANCE = 1e-4  # of a singular value that is found by iteration
NEGLIGIBLE = 1e-5  # of the largest singular value, or squared length


def unit_rows(matrix: Any) -> Any:
    """Dense or sparse, as given. Rows of zeros stay."""
    lengths = np.sqrt((matrix * matrix).sum(axis=1))
    return diags_array(1 / np.where(lengths > 0, lengths, 1), dtype=matrix.dtype) @ matrix


@serial_blas()
def leading_components(matrix: Any, count: int) -> tuple[Dense, Dense]:
    """Up to `count` left singular vectors, as columns, and their singular values, largest first.

    Each vector's largest entry is positive.
    """
    if min(matrix.shape) > max(MOST_DENSE_SIDE, 2 * count):
        from scipy.sparse.linalg import svds

        start = np.random.default_rng(0).random(min(matrix.shape))
        vectors, values, _ = svds(matrix, count, tol=TOLERANCE, v0=start)
    else:
        vectors, values = _from_shorter_side(matrix, count)
    order = np.argsort(-values)[: np.count_nonzero(values > NEGLIGIBLE * values.max())]
    vectors = vectors[:, order]
    largest = vectors[np.abs(vectors).argmax(axis=0), np.arange(len(order))]
    return vectors * np.sign(largest), values[order]


def _from_shorter_side(matrix: Any, count: int) -> tuple[Dense, Dense]:
    is_tall = matrix.shape[0] > matrix.shape[1]
    square = matrix.T @ matrix if is_tall else matrix @ matrix.T
    square = square.toarray() if issparse(square) else square
    vectors, squares, _ = np.linalg.svd(square, hermitian=True)
    vectors = vectors[:, :count]
    return unit_rows((matrix @ vectors).T).T if is_tall else vectors, np.sqrt(squares[:count])


@serial_blas()
def kmeans(points: Dense, count: int, seed: int) -> NDArray[np.int32]:
    """Up to `count` clusters, numbered by their first point."""
    from scipy.cluster import vq

    points = points.astype(np.float32)
    first = _spread_out(points, count, np.random.default_rng(seed))
    if len(first) == 1:  # scipy would take a lone number for a count
        return np.zeros(len(points), np.int32)
    centres, _ = vq.kmeans(points, points[first])
    return numbered_in_order(vq.vq(points, centres)[0])


def _spread_out(points: Dense, count: int, random: np.random.Generator) -> list[int]:
    """The k-means++ start. scipy's own takes time in the square of `count`."""
    squares = (points * points).sum(axis=1)
    chosen: list[int] = []
    distances = np.ones(len(points))
    while len(chosen) < count and distances.max() > NEGLIGIBLE * squares.max():
        chosen.append(random.choice(len(points), p=distances / distances.sum()))
        new = np.maximum(squares + squares[chosen[-1]] - 2 * points @ points[chosen[-1]], 0)
        distances = np.minimum(distances, new) if len(chosen) > 1 else new.astype(float)
    return chosen


def membership(labels: NDArray[np.integer]) -> csr_array:
    """Clusters by points, with a 1 for each member."""
    return csr_array((np.ones(len(labels)), (labels, np.arange(len(labels)))))


def numbered_in_order(labels: NDArray[np.integer]) -> NDArray[np.int32]:
    _, firsts, numbers = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts)).astype(np.int32)[numbers]
