"""What the prior makes of each sentence, over all its tokens. Position 0 is the wall."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import Corpus, concatenated_ranges
from ullgram.learn.parsers.prior.network import STRENGTH, Convention, Prior, as_weights
from ullgram.learn.parsers.prior.traits import Traits
from ullgram.learn.parsers.valence.posteriors import Model, Table, posteriors
from ullgram.learn.parsers.valence.words import Places, Words

PAIRS_IN_BATCH = 100_000


class Evidence(NamedTuple):
    """For sentences of one length."""

    places: Places  # [sentence, position] among the corpus's tokens; the wall's is -1
    states: NDArray[np.float16]  # [sentence, position, value]; 0 for the wall and for marks
    links: Table  # [sentence, head, dependent]: probabilities; likewise

    def select(self, sentences: Places) -> "Evidence":
        return Evidence(self.places[sentences], self.states[sentences], self.links[sentences])


def batches(corpus: Corpus, sentences: Places) -> Iterator[Places]:
    """These sentences, in groups of one length."""
    lengths = corpus.lengths[sentences]
    for length in np.unique(lengths).tolist():
        alike = sentences[lengths == length]
        count = -(-len(alike) * length * max(length, 16) // PAIRS_IN_BATCH)
        yield from np.array_split(alike, min(count, len(alike)))


@dataclass(frozen=True)
class Reader:
    prior: Prior
    corpus: Corpus
    words: Words
    traits: Traits

    def evidence(self, sentences: Places, heads: Convention) -> Evidence:
        firsts, words = self.corpus.starts[sentences], self.words
        size = int(self.corpus.starts[sentences[0] + 1] - firsts[0]) + 1
        places = firsts[:, None] + np.arange(-1, size - 1)
        places[:, 0] = -1
        width = sum(len(network.word.weights) for network in self.prior.networks)
        states = np.zeros((*places.shape, width), np.float16)
        links = np.zeros((*places.shape, size), np.float32)

        edges = np.searchsorted(words.places, [firsts, firsts + size - 1])
        first_runs, last_runs = np.searchsorted(words.starts, edges)
        runs = concatenated_ranges(first_runs, last_runs - first_runs)
        owners = np.repeat(np.arange(len(firsts)), last_runs - first_runs)
        lengths = words.starts[runs + 1] - words.starts[runs]
        for length in np.unique(lengths).tolist():
            numbers = words.starts[runs[lengths == length], None] + np.arange(length)
            rows = owners[lengths == length, None]
            positions = words.places[numbers] - firsts[rows] + 1
            states[rows, positions], scores = self.prior.read(numbers, self.traits, heads)
            ends = np.pad(positions, ((0, 0), (1, 0)))
            weights, untagged = as_weights(scores, STRENGTH), np.zeros(ends.shape, np.uint16)
            found = posteriors(untagged, weights, Model.filled(1, 1), Model.filled(1, 0))
            links[rows[..., None], ends[:, :, None], ends[:, None]] = found.links
        return Evidence(places, states, links)

    def closest_convention(self, sentences: Places, heads: NDArray[np.int16]) -> Convention:
        """The one under which the prior expects most of the tokens' known `heads`."""

        def agreement(convention: Convention) -> float:
            total = 0.0
            for batch in batches(self.corpus, sentences):
                places, _, links = self.evidence(batch, convention)
                wanted = np.append(heads, -1)[places]
                total += links[np.arange(places.shape[1])[:, None] == wanted[:, None]].sum()
            return total

        conventions: tuple[Convention, ...] = get_args(Convention)
        return max(conventions, key=agreement)
