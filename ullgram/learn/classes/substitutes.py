"""Word classes by substitutability: two words share a class unless their contexts differ."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import Corpus
from ullgram.learn.classes.homogeneity import differences
from ullgram.learn.core.formal import NoExactGrammar
from ullgram.learn.options import Amount, Checked, Range

OFFSETS = (-4, -3, -2, -1, 1, 2, 3, 4)
MAX_VOCABULARY = 5000
CONTEXT_WORDS = 200  # the commonest; all others are one more context, and the boundary another


@dataclass(frozen=True)
class SubstitutesSettings(Checked):
    threshold: Amount = 4.5  # standard deviations at which contexts differ
    max_classes: Annotated[int, Range(1, 5000)] = 300


def substitute_classes(corpus: Corpus, settings: SubstitutesSettings) -> NDArray[np.int32]:
    """Classes of words that no test of their contexts tells apart.

    A word with several senses joins only words with the same senses. The first pass takes words
    as contexts; the second takes the first's classes, which makes its tests sharper.
    """
    if len(corpus.words) > MAX_VOCABULARY:
        raise NoExactGrammar(
            f"the text has {len(corpus.words):,} different words, and the exact learner takes "
            f"{MAX_VOCABULARY:,}; use --preset default for natural text"
        )
    classes = np.arange(len(corpus.words), dtype=np.int32)
    for _ in range(2):
        classes = _classes_by_context(corpus, np.minimum(classes, CONTEXT_WORDS), settings)
    return classes


def _classes_by_context(
    corpus: Corpus, contexts: NDArray[np.int32], settings: SubstitutesSettings
) -> NDArray[np.int32]:
    boundary, reach = int(contexts.max()) + 1, max(OFFSETS)
    stream = np.insert(contexts[corpus.tokens], np.repeat(corpus.starts, reach), boundary)
    places = np.arange(len(corpus.tokens))
    places += reach * np.repeat(np.arange(1, len(corpus) + 1), corpus.lengths)
    places = places[np.argsort(corpus.tokens, kind="stable")]

    tables = np.zeros((settings.max_classes, len(OFFSETS), boundary + 1))
    cells = np.arange(len(OFFSETS)) * (boundary + 1)
    classes, found = np.zeros(len(corpus.words), np.int32), 0
    for word, own in enumerate(np.split(places, corpus.counts.cumsum()[:-1])):
        neighbours = stream[own[:, None] + np.array(OFFSETS)] + cells
        table = np.bincount(neighbours.ravel(), minlength=tables[0].size).astype(float)
        table = table.reshape(tables[0].shape)
        deviations, fits = differences(table, tables[:found])
        alike = deviations < settings.threshold
        if alike.any():
            classes[word] = np.where(alike, fits, -np.inf).argmax()
        elif found == settings.max_classes:
            classes[word] = fits.argmax()
        else:
            classes[word], found = found, found + 1
        tables[classes[word]] += table
    return classes
