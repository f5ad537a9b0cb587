"""Linear algebra that several methods share: truncated SVD and k-means."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array, issparse

from ullgram.parallel import serial_blas

Dense = NDArray[np.floating]

MOST_DENSE_SIDE = 2000  # up to here, a whole eigendecomposition beats iteration
KMEANS_ROUNDS = 50


def unit_rows(matrix: Any) -> Any:
    """Dense or sparse, as given. Rows of zeros stay."""
    lengths = np.sqrt((matrix * matrix).sum(axis=1))
    return diags_array(1 / np.where(lengths > 0, lengths, 1), dtype=matrix.dtype) @ matrix


@serial_blas()
def leading_components(matrix: Any, count: int) -> tuple[Dense, Dense]:
    """Up to `count` left singular vectors, as columns, and their singular values, largest first.

    Each vector's largest entry is positive.
    """
    from scipy.sparse.linalg import LinearOperator, eigsh

    tall = matrix.shape[0] > matrix.shape[1]
    wide = matrix.T if tall else matrix
    side = wide.shape[0]
    if side <= max(MOST_DENSE_SIDE, 2 * count):
        products = wide @ wide.T
        values, vectors = np.linalg.eigh(products.toarray() if issparse(products) else products)
    else:
        operator = LinearOperator((side, side), lambda row: wide @ (wide.T @ row), dtype=float)
        start = np.random.default_rng(0).random(side)
        values, vectors = eigsh(operator, count, v0=start, tol=1e-8)
    order = np.argsort(-values)[:count]
    order = order[values[order] > 1e-10 * values.max()]
    values, vectors = np.sqrt(values[order]), vectors[:, order]
    if tall:
        vectors = matrix @ vectors / values
    largest = vectors[np.abs(vectors).argmax(axis=0), np.arange(len(order))]
    return vectors * np.sign(largest), values


@serial_blas()
def kmeans(points: Dense, count: int, seed: int) -> NDArray[np.int32]:
    """Lloyd's algorithm from a k-means++ start. Clusters are numbered by their first point."""
    random = np.random.default_rng(seed)
    points = points.astype(np.float32)
    squares = (points * points).sum(axis=1)
    chosen: list[int] = []
    distances = np.ones(len(points))
    while len(chosen) < count and distances.max() > 1e-5 * squares.max():
        chosen.append(random.choice(len(points), p=distances / distances.sum()))
        new = np.maximum(squares + squares[chosen[-1]] - 2 * points @ points[chosen[-1]], 0)
        distances = np.minimum(distances, new) if len(chosen) > 1 else new.astype(float)
    centres, labels = points[chosen], np.zeros(0, np.intp)
    for _ in range(KMEANS_ROUNDS):
        nearest = (points @ centres.T - (centres * centres).sum(axis=1) / 2).argmax(axis=1)
        if np.array_equal(nearest, labels):
            break
        labels = np.unique(nearest, return_inverse=True)[1]
        centres = (membership(labels) @ points / np.bincount(labels)[:, None]).astype(np.float32)
    return numbered_in_order(labels)


def membership(labels: NDArray[np.integer]) -> csr_array:
    """Clusters by points, with a 1 for each member."""
    return csr_array((np.ones(len(labels)), (labels, np.arange(len(labels)))))


def numbered_in_order(labels: NDArray[np.integer]) -> NDArray[np.int32]:
    _, firsts, numbers = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts)).astype(np.int32)[numbers]
