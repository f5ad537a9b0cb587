"""Sentences for the compiler to fit a dictionary on, so that a grammar need not quote its text."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ullgram.corpus.arrays import Corpus
from ullgram.corpus.tokeniser import is_chunk
from ullgram.learn.builders.factored.trees import Trees

MOST_TOKENS = 150_000
LONGEST = 60
REDRAWS = 3  # of each sentence of a small corpus


def sample_sentences(
    corpus: Corpus, trees: Trees, senses: sparse.csr_array, seed: int
) -> list[str]:
    """Real sequences of classes, with each word drawn anew from its class."""
    random, sizes = np.random.default_rng(seed), np.diff(trees.starts)
    numbers = np.flatnonzero(sizes <= max(LONGEST, sizes.min()))
    numbers = np.concatenate([random.permutation(numbers) for _ in range(REDRAWS)])
    chosen = trees.select(numbers[: 1 + np.searchsorted(sizes[numbers].cumsum(), MOST_TOKENS)])
    members = senses.T.tocsr()
    ends: NDArray[np.float64] = np.append(0, members.data.cumsum())
    first, last = ends[members.indptr[chosen.classes]], ends[members.indptr[chosen.classes + 1]]
    drawn = np.searchsorted(ends, first + random.random(len(first)) * (last - first), "right") - 1
    words = members.indices[np.minimum(drawn, members.nnz - 1)]
    sentences = np.split(words, chosen.starts[1:-1])
    spelled = ([corpus.words[word] for word in sentence[1:].tolist()] for sentence in sentences)
    return [" ".join(tokens) for tokens in spelled if all(map(is_chunk, tokens))]
