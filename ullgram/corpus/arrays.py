"""A corpus and its parses as flat arrays, which every stage of the learner works on."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count, pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.tokeniser import Tokeniser, is_punctuation

SHARD_TOKENS = 250_000

Shard = tuple[NDArray[Any], ...]


def offsets_of(lengths: NDArray[np.integer] | Sequence[int]) -> NDArray[np.int64]:
    """Where each of consecutive runs starts, then where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def concatenated_ranges(
    starts: NDArray[np.integer], lengths: NDArray[np.integer]
) -> NDArray[np.int64]:
    offsets = offsets_of(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])


def numbered(*columns: NDArray[np.integer]) -> NDArray[np.int64]:
    """A number for each distinct row, without gaps."""
    shape = [int(column.max(initial=0)) + 2 for column in columns]
    keys = np.ravel_multi_index([column + 1 for column in columns], shape)
    return np.unique(keys, return_inverse=True)[1]


def tallied(shape: tuple[int, ...], *columns: NDArray[Any]) -> NDArray[np.float64]:
    """How often each row of the columns occurs, as a table of this shape."""
    keys = np.ravel_multi_index(columns, shape)
    return np.bincount(keys, minlength=np.prod(shape)).reshape(shape).astype(float)


def count_ids(ids: NDArray[np.integer], size: int) -> NDArray[np.int64]:
    """`np.bincount`, without its 64-bit copy of a large corpus."""
    counts = np.zeros(size, np.int64)
    step = max(size, 1 << 22)
    for start in range(0, len(ids), step):
        counts += np.bincount(ids[start : start + step], minlength=size)
    return counts


@dataclass(frozen=True, eq=False)
class Corpus:
    """Sentence `s` is `tokens[starts[s] : starts[s + 1]]`, each an index into `words`."""

    words: list[str]  # commonest first
    tokens: NDArray[np.int32]
    starts: NDArray[np.int64]
    tokeniser: Tokeniser = field(default_factory=Tokeniser)
    skipped: int = 0  # sentences that were past a limit

    @classmethod
    def from_sentences(cls, sentences: Iterable[Sequence[str]]) -> Self:
        """Take sentences that are already split into tokens, as they are."""
        index: defaultdict[str, int] = defaultdict(count().__next__)
        tokens, lengths = array("i"), array("i")
        for sentence in sentences:
            tokens.extend(map(index.__getitem__, sentence))
            lengths.append(len(sentence))
        return cls(list(index), np.array(tokens, np.int32), offsets_of(lengths)).by_frequency()

    def __len__(self) -> int:
        return len(self.starts) - 1

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        return count_ids(self.tokens, len(self.words))

    @cached_property
    def marks(self) -> NDArray[np.bool_]:
        """Which words are punctuation."""
        return np.array([is_punctuation(word) for word in self.words], bool)

    @property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.starts)

    def sentence(self, number: int) -> list[str]:
        return [self.words[t] for t in self.tokens[self.starts[number] : self.starts[number + 1]]]

    def select(self, sentences: NDArray[np.integer]) -> Self:
        """These sentences, with the same word numbers."""
        lengths = self.starts[sentences + 1] - self.starts[sentences]
        tokens = self.tokens[concatenated_ranges(self.starts[sentences], lengths)]
        return replace(self, tokens=tokens, starts=offsets_of(lengths))

    def by_frequency(self) -> Self:
        """Renumber the words, commonest first and ties by spelling; drop those never used."""
        counts = self.counts.tolist()
        order = sorted(np.flatnonzero(self.counts).tolist(), key=self.words.__getitem__)
        order.sort(key=counts.__getitem__, reverse=True)
        numbers = np.zeros(len(self.words), np.int32)
        numbers[order] = np.arange(len(order))
        return replace(self, words=[self.words[w] for w in order], tokens=numbers[self.tokens])

    def shard_ranges(self) -> Iterator[tuple[int, int]]:
        """The first sentence of each shard, and the one after its last."""
        cuts = np.searchsorted(self.starts, np.arange(0, len(self.tokens), SHARD_TOKENS))
        return pairwise(np.unique(np.append(cuts, len(self))).tolist())

    def shards(self, *by_token: NDArray[Any]) -> Iterator[Shard]:
        """Runs of whole sentences: `(tokens, starts, *by_token)`, starts counted from the run's."""
        for first, last in self.shard_ranges():
            starts = self.starts[first : last + 1]
            span = slice(starts[0], starts[-1])
            yield self.tokens[span], starts - starts[0], *(values[span] for values in by_token)


@dataclass(frozen=True, eq=False)
class Parses:
    """Sentence `s` has the links `link_starts[s] : link_starts[s + 1]`.

    Positions and heads are as in `sentence.Link`: 0 is the wall, and `left < right`.
    """

    corpus: Corpus
    link_starts: NDArray[np.int64]
    left: NDArray[np.int16]
    right: NDArray[np.int16]
    heads: NDArray[np.int8] | None = None
    labels: NDArray[np.int32] | None = None  # indexes into `label_names`
    label_names: Sequence[str] = ()
    upos: NDArray[np.int16] | None = None  # by token, into `upos_names`; -1 if it is not known
    upos_names: Sequence[str] = ()

    def select(self, sentences: NDArray[np.integer]) -> Self:
        sizes = self.link_starts[sentences + 1] - self.link_starts[sentences]
        links = concatenated_ranges(self.link_starts[sentences], sizes)
        tokens = concatenated_ranges(self.corpus.starts[sentences], self.corpus.lengths[sentences])
        return replace(
            self,
            corpus=self.corpus.select(sentences),
            link_starts=offsets_of(sizes),
            left=self.left[links],
            right=self.right[links],
            heads=None if self.heads is None else self.heads[links],
            labels=None if self.labels is None else self.labels[links],
            upos=None if self.upos is None else self.upos[tokens],
        )
