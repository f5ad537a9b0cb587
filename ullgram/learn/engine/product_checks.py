"""Checks on what a stage returns. Kernels trust their indexes, so a plugin's must be right."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ullgram.corpus.arrays import Parses
from ullgram.errors import UllgramError
from ullgram.grammar.model import Grammar
from ullgram.learn.core.clustering import NO_CLASS, Clustering
from ullgram.learn.engine.registry import Stage
from ullgram.learn.engine.source import Source

_DUTIES = {
    "counter": "a csr_array of counts, with a row and a column for each word and the wall",
    "parser": "Parses of its corpus, with 0 <= left < right <= the sentence's length",
    "clusterer": f"a class number or {NO_CLASS} for each word, or a Clustering",
    "builder": "a Grammar",
}


def as_clustering(made: Any, source: Source) -> Any:
    """Labels as a `Clustering`; anything else as it is. A matrix's last row is not a word."""
    counts = source.vocabulary.counts
    if isinstance(made, Clustering) or np.shape(made) not in ((len(counts),), (len(counts) + 1,)):
        return made
    labels = np.asarray(made)[: len(counts)]
    return Clustering.from_labels(labels, counts) if labels.dtype.kind in "iu" else made


def check_product(stage: Stage, made: Any, source: Source) -> None:
    size = len(source.vocabulary.words)
    match stage.kind:
        case "counter":
            is_sound = isinstance(made, csr_array) and made.shape == (size + 1, size + 1)
        case "parser":
            is_sound = isinstance(made, Parses) and _links_fit(made, source)
        case "clusterer":
            is_sound = isinstance(made, Clustering) and _senses_fit(made, size)
        case _:
            is_sound = stage.kind != "builder" or isinstance(made, Grammar)
    if not is_sound:
        raise UllgramError(f"the {stage.kind} {stage.name!r} must return {_DUTIES[stage.kind]}")


def _links_fit(parses: Parses, source: Source) -> bool:
    sizes = np.diff(parses.link_starts)
    return bool(
        parses.corpus.words == source.corpus.words
        and len(sizes) == len(parses.corpus)
        and (parses.link_starts[0], sizes.min(initial=0)) == (0, 0)
        and parses.link_starts[-1] == len(parses.left) == len(parses.right)
        and np.all((parses.left >= 0) & (parses.left < parses.right))
        and np.all(parses.right <= np.repeat(parses.corpus.lengths, sizes))
    )


def _senses_fit(clustering: Clustering, size: int) -> bool:
    return bool(
        len(clustering.words) == len(clustering.classes) == len(clustering.weights)
        and np.all((clustering.words >= 0) & (clustering.words < size) & (clustering.classes >= 0))
    )
