"""The words of each sentence, which are parsed with its punctuation stepped over."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import Corpus, concatenated_ranges

LONGEST_RUN = 64  # words; a longer sentence is cut evenly, and each part hangs on the one before
PAIRS_IN_BATCH = 200_000

Places = NDArray[np.int64]


class Words(NamedTuple):
    """Run `r`, nearly always a whole sentence, has the words `starts[r] : starts[r + 1]`."""

    places: Places  # of each word among the corpus's tokens
    starts: Places

    @classmethod
    def of(cls, corpus: Corpus) -> "Words":
        places = np.flatnonzero(~corpus.marks[corpus.tokens])
        edges = np.searchsorted(places, corpus.starts)
        lengths = np.diff(edges)
        cuts = -(-lengths // LONGEST_RUN)
        sentence = np.repeat(np.arange(len(cuts)), cuts)
        within = concatenated_ranges(np.zeros_like(cuts), cuts)
        starts = edges[sentence] + within * lengths[sentence] // cuts[sentence]
        return cls(places, np.append(starts, len(places)))

    def batches(self, pairs: int = PAIRS_IN_BATCH) -> Iterator[Places]:
        """The numbers of all words, as tables [run, position] of runs of one length."""
        lengths = np.diff(self.starts)
        for length in np.unique(lengths).tolist():
            firsts = self.starts[:-1][lengths == length]
            count = -(-len(firsts) * length * max(length, 16) // pairs)
            for part in np.array_split(firsts, min(count, len(firsts))):
                yield part[:, None] + np.arange(length)


def spread_sample(corpus: Corpus, tokens: int) -> Places:
    """The numbers of evenly spread sentences, with about so many tokens in all."""
    count = min(len(corpus), max(1, len(corpus) * tokens // len(corpus.tokens)))
    return np.arange(count) * len(corpus) // count
