"""True-casing: a capital that only marks the start of a sentence or quotation is lowered."""

import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import Corpus
from ullgram.corpus.tokeniser import CAPITAL_AFTER


def true_case(corpus: Corpus) -> Corpus:
    """Lower such a capital unless, elsewhere, the word has one more often than not.

    `corpus` is changed in place, since its tokens may fill much of the memory.
    """
    words = corpus.words
    invites_capital = np.array([word in CAPITAL_AFTER for word in words], bool)

    def openings(tokens: NDArray[np.int32], starts: NDArray[np.int64]) -> NDArray[np.intp]:
        opens = np.roll(invites_capital[tokens], 1)
        opens[starts[:-1]] = True
        return np.flatnonzero(opens)

    elsewhere = corpus.counts.copy()
    for tokens, starts in corpus.shards():
        np.subtract.at(elsewhere, tokens[openings(tokens, starts)], 1)

    numbers = {word: number for number, word in enumerate(words)}
    lowered = np.arange(len(words), dtype=np.int32)
    for number, word in enumerate(words):
        if word[0].isupper():
            lower = numbers.get(word[0].lower() + word[1:])
            if lower is not None and corpus.counts[lower] >= elsewhere[number]:
                lowered[number] = lower
    for tokens, starts in corpus.shards():
        places = openings(tokens, starts)
        np.subtract.at(corpus.counts, tokens[places], 1)
        tokens[places] = lowered[tokens[places]]
        np.add.at(corpus.counts, tokens[places], 1)
    return corpus.by_frequency()
