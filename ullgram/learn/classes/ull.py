"""The clusterers of the ULL project's Grammar Learner, and agglomeration by any measure.

Each gives a word one class, which takes all of its sections.
"""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from scipy.cluster import hierarchy
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform

from ullgram.learn.core.clustering import NO_CLASS
from ullgram.learn.core.linear import (
    kmeans,
    leading_components,
    membership,
    numbered_in_order,
    unit_rows,
)
from ullgram.learn.core.sections import Sections
from ullgram.learn.core.sequences import distinct_runs
from ullgram.learn.options import Checked, Positive, Range
from ullgram.learn.published.measure_kernel import PRODUCT, over_shared
from ullgram.learn.published.pairs import pair_information
from ullgram.learn.published.similarity import MOST_COMPARED_WORDS, Measure

Labels = NDArray[np.int32]


@dataclass(frozen=True)
class TreeSettings(Checked):
    """Only the commonest `words` are agglomerated; each other word joins the nearest class."""

    classes: Positive = 50
    words: Annotated[int, Range(2, MOST_COMPARED_WORDS)] = 3000


@dataclass(frozen=True)
class AleSettings(TreeSettings):
    features: Literal["connectors", "disjuncts"] = "connectors"
    counts: bool = False  # ULL asks only whether a word has a feature
    unit_length: bool = False  # compare directions, so that frequency does not decide


@dataclass(frozen=True)
class ByMeasureSettings(TreeSettings):
    measure: str = "overlap"
    method: Literal["average", "complete", "single"] = "average"

    def __post_init__(self) -> None:
        super().__post_init__()
        Measure(self.measure)


@dataclass(frozen=True)
class KmeansSettings(Checked):
    classes: Positive = 50
    dimensions: Positive = 100


def identical_entries(sections: Sections) -> Labels:
    """ULL's ILE: words with the very same disjuncts share a class."""
    rows = sections.commonest()
    vectors = sections.counts[rows]
    runs = vectors.indices.astype(np.int32), vectors.indptr.astype(np.int64)
    return _labels(sections, rows, distinct_runs(*runs)[0])


def agglomerative_entries(sections: Sections, settings: AleSettings) -> Labels:
    """ULL's ALE: Ward's agglomeration of words by the connectors that they have."""
    rows = sections.commonest()
    vectors = sections.counts[rows]
    if settings.features == "connectors":
        uses = np.ones(len(sections.connectors)), sections.connectors, sections.starts
        vectors = vectors @ csr_array(uses, (vectors.shape[1], 2 * len(sections.words)))
    vectors = vectors if settings.counts else vectors.sign()
    vectors = unit_rows(vectors) if settings.unit_length else vectors
    common = np.arange(min(settings.words, len(rows)))
    products = over_shared(vectors, common, common, PRODUCT)
    squares = products.diagonal()
    distances = np.sqrt(np.maximum(0, np.add.outer(squares, squares) - 2 * products))
    labels = _cut_tree(distances, "ward", settings.classes)
    centres = membership(labels) @ vectors[common] / np.bincount(labels)[:, None]
    nearness = (vectors[len(common) :] @ centres.T).toarray() - (centres * centres).sum(axis=1) / 2
    return _labels(sections, rows, np.append(labels, nearness.argmax(axis=1)))


def agglomerate_by_measure(sections: Sections, settings: ByMeasureSettings) -> Labels:
    """Agglomeration by any similarity measure."""
    rows, measure = sections.commonest(), Measure(settings.measure)
    common = rows[: settings.words]

    def distances(some: NDArray[np.intp]) -> NDArray[np.float64]:
        return measure(sections.counts, some, common) * (1 if measure.scale.distance else -1)

    table = distances(common)
    finite = table[np.isfinite(table)]
    table = np.minimum(table, farthest := finite.max()) - finite.min()
    labels = _cut_tree(table, settings.method, settings.classes)
    means = (membership(labels) / np.bincount(labels)[:, None]).T
    nearest = [
        (np.minimum(distances(rows[start : start + len(common)]), farthest) @ means).argmin(axis=1)
        for start in range(len(common), len(rows), len(common))
    ]
    return _labels(sections, rows, np.concatenate([labels, *nearest]))


def svd_kmeans(sections: Sections, settings: KmeansSettings, seed: int) -> Labels:
    """ULL's DRK: positive MI of word and disjunct, truncated SVD, then k-means."""
    rows = sections.commonest()
    positive = csr_array(pair_information(sections.counts[rows]), dtype=float).maximum(0)
    if not positive.nnz:
        return _labels(sections, rows, np.zeros(len(rows), np.int32))
    vectors, values = leading_components(positive, settings.dimensions)
    return _labels(sections, rows, kmeans(unit_rows(vectors * values**0.5), settings.classes, seed))


def _cut_tree(distances: NDArray[np.float64], method: str, classes: int) -> Labels:
    """Make the first merges only, so that ties cannot leave fewer classes than were asked for."""
    size = len(distances)
    if size <= classes:
        return np.arange(size, dtype=np.int32)
    merges = hierarchy.linkage(squareform(distances, checks=False), method)
    merges[:, 2] = np.arange(size - 1)  # a merge's height becomes its turn
    return numbered_in_order(hierarchy.fcluster(merges, size - classes - 1, "distance"))


def _labels(sections: Sections, rows: NDArray[np.intp], labels: NDArray[np.integer]) -> Labels:
    everyone = np.full(len(sections.words), NO_CLASS, np.int32)
    everyone[rows] = labels
    return everyone
