"""A word's meanings, as the centres of clusters of its contexts."""

from dataclasses import dataclass

import numpy as np

from ullgram.corpus.arrays import concatenated_ranges, offsets_of
from ullgram.errors import UllgramError
from ullgram.learn.core.linear import kmeans, membership, unit_rows
from ullgram.learn.wordspace.space import Wordspace
from ullgram.learn.wordspace.vectors import Vectors
from ullgram.settings import Count, Positive, convert

MOST_CONTEXTS = 20_000  # of a commoner word, a sample is clustered


@dataclass(frozen=True, eq=False)
class Meaning:
    vector: Vectors  # can be a query
    share: float  # of the word's contexts
    example: str  # the context nearest to the centre


def find_senses(space: Wordspace, word: str, count: int = 2, seed: int = 0) -> list[Meaning]:
    """Up to `count` meanings, commonest first."""
    count, seed = convert(count, Positive, "count"), convert(seed, Count, "seed")
    corpus, number = space.corpus, space.number_of(word)
    places = np.flatnonzero(corpus.tokens == number)
    places = np.sort(np.random.default_rng(seed).permutation(places)[:MOST_CONTEXTS])
    documents = np.searchsorted(corpus.starts, places, "right")
    firsts = np.maximum(corpus.starts[documents - 1], places - space.window)
    ends = np.minimum(corpus.starts[documents], places + space.window + 1)
    tokens = corpus.tokens[concatenated_ranges(firsts, ends - firsts)]
    is_other = tokens != number
    starts = offsets_of(is_other)[offsets_of(ends - firsts)]
    contexts = space.summed_vectors(tokens[is_other], starts)
    usable = np.flatnonzero(contexts.any(axis=1))
    if not len(usable):
        raise UllgramError(f"no content-bearing word stands near {word!r}")
    labels = kmeans(contexts[usable], count, seed)
    meanings = []
    for label, centre in enumerate(unit_rows(membership(labels) @ contexts[usable])):
        own = usable[labels == label]
        nearest = own[np.argmax(contexts[own] @ centre)]
        example = " ".join(corpus.words[t] for t in corpus.tokens[firsts[nearest] : ends[nearest]])
        meanings.append(Meaning(centre.astype(np.float32), len(own) / len(usable), example))
    return sorted(meanings, key=lambda meaning: -meaning.share)
