"""A network of one hidden layer, which gives the probability that a word is in each entry."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit, logit

from ullgram.extending.clues import Clues
from ullgram.progress import track

HIDDEN = 128
BATCH = 256
EPOCHS = 8
LEAST_STEPS = 200  # for a small dictionary
RATE = 0.05  # AdaGrad's
DROPOUT = 0.3  # of the clues
# A word that the dictionary lacks often lacks its relatives too, which is rare in a listed word.
WITHOUT_RELATIVES = 0.4

Floats = NDArray[np.float32]


class _Weights:
    def __init__(self, values: NDArray[np.float64]) -> None:
        self.values: Floats = values.astype(np.float32)
        self._squares = np.full_like(self.values, 0.1)

    def descend(self, gradient: Floats, rows: NDArray[np.integer] | slice = slice(None)) -> None:
        self._squares[rows] = squares = self._squares[rows] + gradient * gradient
        self.values[rows] -= RATE * gradient / np.sqrt(squares)


def entry_probabilities(clues: Clues, listed: NDArray[np.bool_], seed: int) -> Floats:
    """`listed` marks the entries of the first words. The result has a row for each later word."""
    random, (known, entries) = np.random.default_rng(seed), listed.shape
    features = sparse.hstack(clues, format="csr")
    first = _Weights(random.normal(0, 0.05, (features.shape[1], HIDDEN)))
    second = _Weights(random.normal(0, 0.05, (HIDDEN, entries)))
    bias = _Weights(logit((listed.sum(axis=0) + 1) / (known + 2)))

    def forward(rows: sparse.csr_array) -> tuple[Floats, Floats]:
        hidden = np.maximum(rows @ first.values, 0)
        return hidden, expit(hidden @ second.values + bias.values)

    batches = -(-known // BATCH)
    for _ in track(range(max(EPOCHS, LEAST_STEPS // batches)), "Learning the entries"):
        for batch in np.array_split(random.permutation(known), batches):
            rows = _thinned(features[batch], clues.in_text.shape[1], random)
            hidden, probabilities = forward(rows)
            error = probabilities - listed[batch]
            hidden_error = (error @ second.values.T) * (hidden > 0)
            columns = rows.T.tocsr()
            used = np.flatnonzero(np.diff(columns.indptr))
            first.descend(columns[used] @ hidden_error, used)
            second.descend(hidden.T @ error)
            bias.descend(error.sum(axis=0))
    return forward(features[known:])[1]


def _thinned(
    rows: sparse.csr_array, first_relative: int, random: np.random.Generator
) -> sparse.csr_array:
    is_alone = (random.random(rows.shape[0]) < WITHOUT_RELATIVES).repeat(np.diff(rows.indptr))
    dropped = (random.random(rows.nnz) < DROPOUT) | (is_alone & (rows.indices >= first_relative))
    rows.data *= ~dropped / np.float32(1 - DROPOUT)
    rows.eliminate_zeros()
    return rows
