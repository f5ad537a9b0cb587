"""Rare words, pooled by shape, since each says too little about itself."""

import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import Corpus
from ullgram.grammar.unknown import group_by_shape


def rare_below(corpus: Corpus) -> int:
    """A word seen fewer times than this says too little about itself."""
    return int(np.clip(np.log10(len(corpus.tokens)) - 2, 2, 5))


def pooled_units(corpus: Corpus) -> NDArray[np.int32]:
    """A number for each word, without gaps; rare words of one shape share theirs."""
    rare = np.flatnonzero(corpus.counts < rare_below(corpus))
    units = np.arange(len(corpus.words))
    for number, places in enumerate(group_by_shape([corpus.words[w] for w in rare]).values()):
        units[rare[places]] = len(units) + number
    return np.unique(units, return_inverse=True)[1].astype(np.int32)
