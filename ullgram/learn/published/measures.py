"""The similarity measures of Vepstas, Language Learning Diary, Part Two (2021).

A measure takes a matrix of counts with a row for each word and two lists of its rows, and gives
the similarity of each of `rows` to each of `others`. Logarithms are base 2.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ullgram.learn.options import Checked, Range
from ullgram.learn.published.measure_kernel import MINIMUM, PRODUCT, RATIOS, over_shared

Rows = NDArray[np.integer]
Table = NDArray[np.float64]
Function = TypeVar("Function", bound=Callable[..., Table])


@dataclass(frozen=True)
class Scale:
    """Decorates a measure whose values are not to be read as they stand."""

    distance: bool = False  # lower is closer
    logs: bool = False  # the separation table averages its logarithms

    def __call__(self, function: Function) -> Function:
        function.__dict__["scale"] = self
        return function


@dataclass(frozen=True)
class MiSettings(Checked):
    """The diary's s and t: the powers of a word's counts and of a disjunct's total."""

    word_power: Annotated[float, Range(0, 8)] = 1
    total_power: Annotated[float, Range(0, 8)] = 1


def mutual_information(vectors: csr_array, rows: Rows, others: Rows, settings: MiSettings) -> Table:
    """The MI of two words, taking their dot product as a joint probability."""
    return _information(vectors, rows, others, settings)[0]


def joint_probability(vectors: csr_array, rows: Rows, others: Rows) -> Table:
    """The log of that joint probability over the two words' frequencies."""
    frequencies = _log(vectors.sum(axis=1) / vectors.sum())
    joint = _information(vectors, rows, others)[1]
    return joint - np.add.outer(frequencies[rows], frequencies[others])


@Scale(distance=True)
def variation_of_information(vectors: csr_array, rows: Rows, others: Rows) -> Table:
    """Joint entropy less MI; lower is closer."""
    information, joint = _information(vectors, rows, others)
    return -joint - information


def normalised_variation(vectors: csr_array, rows: Rows, others: Rows) -> Table:
    """MI over joint entropy, which is 1 less the normalised variation of information."""
    information, joint = _information(vectors, rows, others)
    return np.divide(information, -joint, out=information, where=np.isfinite(joint) & (joint < 0))


def cosine(vectors: csr_array, rows: Rows, others: Rows) -> Table:
    """The cosine of the angle between two words' counts."""
    lengths = np.sqrt(_powered(vectors, 2).sum(axis=1))
    return over_shared(vectors, rows, others, PRODUCT) / np.outer(lengths[rows], lengths[others])


def log_cosine(vectors: csr_array, rows: Rows, others: Rows) -> Table:
    """The log of the cosine."""
    return _log(cosine(vectors, rows, others))


@Scale(logs=True)
def overlap(vectors: csr_array, rows: Rows, others: Rows) -> Table:
    """Disjuncts that both words have, over those that either has."""
    shared, sizes = (
        over_shared(_powered(vectors, 0), rows, others, PRODUCT),
        np.diff(vectors.indptr),
    )
    return shared / (np.add.outer(sizes[rows], sizes[others]) - shared)


@Scale(logs=True)
def conditional_jaccard(vectors: csr_array, rows: Rows, others: Rows) -> Table:
    """Summed minima over summed maxima of P(disjunct | word)."""
    minima = over_shared(_conditional(vectors), rows, others, MINIMUM)
    return minima / (2 - minima)


@Scale(logs=True)
def probability_jaccard(vectors: csr_array, rows: Rows, others: Rows) -> Table:
    """The chance that consistent samples of two words' disjuncts agree."""
    return over_shared(_conditional(vectors), rows, others, RATIOS)


def _information(
    vectors: csr_array, rows: Rows, others: Rows, settings: MiSettings | None = None
) -> tuple[Table, Table]:
    """MI, and the log of the joint probability."""
    settings = settings or MiSettings()
    totals = vectors.sum(axis=0)
    totals = np.where(totals > 0, totals**settings.total_power, 0)
    vectors, whole = _powered(vectors, settings.word_power), totals @ totals
    joint = _log(over_shared(vectors, rows, others, PRODUCT) / whole)
    marginals = _log(vectors @ totals / whole)
    return joint - np.add.outer(marginals[rows], marginals[others]), joint


def _powered(vectors: csr_array, power: float) -> csr_array:
    return csr_array((vectors.data**power, vectors.indices, vectors.indptr), vectors.shape)


def _conditional(vectors: csr_array) -> csr_array:
    shares = vectors.data / np.repeat(vectors.sum(axis=1), np.diff(vectors.indptr))
    return csr_array((shares, vectors.indices, vectors.indptr), vectors.shape)


def _log(values: Table) -> Table:
    with np.errstate(divide="ignore"):
        return np.log2(values)
