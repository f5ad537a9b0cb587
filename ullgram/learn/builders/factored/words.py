"""The classes of each word, and of unknown words."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ullgram.corpus.arrays import SHARD_TOKENS, Corpus
from ullgram.grammar.model import Shape
from ullgram.grammar.unknown import ANY, LEAST_ENDING_SHARE, group_by_shape
from ullgram.learn.core.sums import summed
from ullgram.parser.automata import cost_units
from ullgram.parser.chart import Words

RARE_COUNT = 2  # words seen this often at most stand in for unknown ones
LEAST_SENSE_SHARE = 0.01  # of a word's tokens
LEAST_GUESS_SHARE = 0.05  # of the count of a shape's commonest class
MOST_GUESSES = 4
# Classes with a part of speech are narrower, so guesses are more, and by rarer endings.
TAGGED_GUESSES, TAGGED_ENDING_SHARE = 8, 0.002
NOVELTY = 0.5  # the count, in all, that a rare word may give to the classes of its shape
FEW_WORDS = 10  # too few to say how words of a shape behave; a mark is its own kind all the same


@dataclass(frozen=True)
class WordSenses:
    known: sparse.csr_array  # [word, class]: counts
    shapes: list[Shape]
    guesses: sparse.csr_array  # [shape, class]
    shape_of: NDArray[np.int64]  # for each rare word; -1 for the others

    @classmethod
    def of(
        cls, corpus: Corpus, tags: NDArray[np.integer], usable: NDArray[np.bool_], is_tagged: bool
    ) -> Self:
        """`usable` says which classes have rules."""
        size = len(corpus.words), len(usable)
        pieces = (
            slice(start, start + 8 * SHARD_TOKENS)
            for start in range(0, len(tags), 8 * SHARD_TOKENS)
        )
        counts = summed(
            sparse.csr_array((usable[tags[piece]] * 1.0, (corpus.tokens[piece], tags[piece])), size)
            for piece in pieces
        )
        totals = counts.sum(axis=1)
        counts.data *= counts.data >= LEAST_SENSE_SHARE * np.repeat(totals, np.diff(counts.indptr))
        counts.eliminate_zeros()

        rare = np.flatnonzero((totals > 0) & (totals <= max(RARE_COUNT, totals[totals > 0].min())))
        most = TAGGED_GUESSES if is_tagged else MOST_GUESSES
        share = TAGGED_ENDING_SHARE if is_tagged else LEAST_ENDING_SHARE
        groups = group_by_shape([corpus.words[word] for word in rare.tolist()], share)
        groups = {
            shape: places
            for shape, places in groups.items()
            if len(places) >= (1 if shape.kind == "mark" else FEW_WORDS) or shape == ANY
        }
        shape_of, guesses = np.full(size[0], -1), np.zeros((len(groups), size[1]))
        shape_of[rare] = len(groups) - 1
        for number, places in enumerate(groups.values()):
            shape_of[rare[places]] = number
            seen = counts[
                rare[places] if len(places) >= FEW_WORDS or number + 1 < len(groups) else rare
            ].sum(axis=0)
            least = max(LEAST_GUESS_SHARE * seen.max(), np.sort(seen)[-most:][0])
            guesses[number] = seen * (seen >= least)
        return cls(counts, list(groups), sparse.csr_array(guesses), shape_of)

    def opened(self) -> Self:
        """A rare word also gets a little of each class that its shape suggests."""
        rare = np.flatnonzero(self.shape_of >= 0)
        shapes = self.shape_of[rare]
        weights = NOVELTY / self.guesses.sum(axis=1)[shapes]
        shares = sparse.csr_array((weights, (rare, shapes)), (len(self.shape_of), len(self.shapes)))
        added = shares @ self.guesses
        added.data = added.data.round(2)
        added.eliminate_zeros()
        return replace(self, known=self.known + added)

    def as_if_new(self) -> tuple[Words, NDArray[np.int64]]:
        """The senses of some entries, and each word's entry, the wall's last.

        A word that was seen once is taken for unknown, as it would be in other text.
        """
        words, classes = self.known.shape
        wall = sparse.csr_array(([1.0], ([0], [classes])), (1, classes + 1))
        table = sparse.vstack([self.known, self.guesses], "csr")
        table.resize(table.shape[0], classes + 1)
        table = sparse.vstack([table, wall], "csr")
        totals = np.append(self.known.sum(axis=0), 1)
        costs = cost_units(np.log(np.maximum(totals[table.indices], 1) / table.data))
        is_new = (self.known.sum(axis=1) < 2) & (self.shape_of >= 0)
        entries = np.where(is_new, words + self.shape_of, np.arange(words))
        senses = Words(table.indptr.astype(np.int64), table.indices.astype(np.int32), costs)
        return senses, np.append(entries, table.shape[0] - 1)
