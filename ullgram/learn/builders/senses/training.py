"""Hidden senses and link types by EM, grown by splitting each in two and undoing the idle splits.

After Petrov, Barrett, Thibaux and Klein's split-merge method, but on links and without heads.
"""

from itertools import count

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import xlogy

from ullgram.corpus.arrays import offsets_of
from ullgram.learn.builders.senses.beliefs import Counts, Model, Table, propagate
from ullgram.learn.builders.senses.graph import LENGTH_BOUNDS, MOST_LINKS, ROLES, Graph
from ullgram.parallel import map_shards
from ullgram.progress import track

FIRST_SENSES = 16
FIRST_TYPES = 8
OWN_UNIT_COUNT = 4  # a word seen this often has senses of its own; rarer ones have their class's
MOST_UNITS = 20_000
CLASS_WEIGHT = 2.0  # in tokens: how much a word's class says about its senses
LEAST_SENSE_SHARE = 0.002
BATCH_TOKENS = 40_000
SHARDS = 2  # of a batch
STEPS = 16  # batches after each split
STEP_SIZE = 0.7
NOISE = 0.3
GROWTH = 1.6  # of the senses, in a round
LABEL_SPLITS = 1.0  # link types for each label, at least
SMOOTHING = 0.01

_NOTHING = np.zeros(0, np.int32)


class Training:
    def __init__(self, graph: Graph, classes: NDArray[np.int32], seed: int) -> None:
        self.graph, self.rng = graph, np.random.default_rng(seed)
        word_counts = np.bincount(graph.words, minlength=len(classes) + 1)
        classes = np.append(classes, classes.max() + 1)  # the wall's
        own = word_counts >= max(OWN_UNIT_COUNT, np.sort(word_counts)[-MOST_UNITS:][0])
        keys = np.where(own, np.arange(len(classes)), len(classes) + classes)
        _, examples, units = np.unique(keys, return_index=True, return_inverse=True)
        self.units, self.unit_classes = units.astype(np.int32), classes[examples]
        self.unit_counts = np.bincount(units, word_counts).astype(np.float32)[:, None]
        label_count = int(graph.labels.max()) + 1
        self.type_labels = np.repeat(np.arange(label_count), max(1, FIRST_TYPES // label_count))
        blank = _blank_counts(len(examples), FIRST_SENSES, len(self.type_labels))
        self.counts = Counts(*(self.jitter(table + 1) for table in blank))
        leaning = self.jitter(np.ones((classes.max() + 1, FIRST_SENSES), np.float32))
        self.counts.words[:] = leaning[self.unit_classes] * 1e-3

    def jitter(self, table: Table) -> Table:
        return table * (1 + NOISE * (2 * self.rng.random(table.shape, np.float32) - 1))

    def grow(self, senses: int, types: int) -> None:
        rounds = next(n for n in count(1) if FIRST_SENSES * GROWTH**n >= senses)
        first_types = len(self.type_labels)
        types = max(types, round(LABEL_SPLITS * first_types))
        self.train(2 * STEPS)
        for number in track(range(1, rounds + 1), "Finding senses and link types"):
            self.split()
            self.train(STEPS)
            self.merge(
                round(FIRST_SENSES * (senses / FIRST_SENSES) ** (number / rounds)),
                round(first_types * (types / first_types) ** (number / rounds)),
            )
            self.train(STEPS // 4)
        self.train(STEPS, STEP_SIZE / 2)
        self.train(STEPS, STEP_SIZE / 4)

    def train(self, steps: int, step_size: float = STEP_SIZE) -> None:
        sentence_count = len(self.graph.node_starts) - 1
        share = min(1.0, BATCH_TOKENS / len(self.graph.words))
        size, rate = max(1, round(share * sentence_count)), max(step_size, share)
        for _ in range(steps):
            shards = np.array_split(self.rng.choice(sentence_count, size, replace=False), SHARDS)
            model = self.model()
            for table in self.counts[1:]:
                table *= 1 - rate
            # A rare word forgets only as fast as it is seen again.
            words = self.counts.words
            words *= 1 - np.minimum(rate, self.unit_counts * share / 20 + share)
            for found in map_shards(_expected_counts, shards, self.graph, model):
                words += found.words
                for table, addition in zip(self.counts[1:], found[1:], strict=True):
                    table += addition * np.float32(rate / share)

    def word_counts(self) -> Table:
        return _shares(self.counts.words) * self.unit_counts

    def model(self) -> Model:
        words = self.word_counts()
        members = _gathering(self.unit_classes)
        words += (
            CLASS_WEIGHT
            * _shares(members @ np.minimum(words, 20 * _shares(words)))[self.unit_classes]
        )
        shares = _shares(words)
        units, senses = np.nonzero(shares >= np.minimum(LEAST_SENSE_SHARE, 1 / shares.shape[1]))
        counts = self.counts
        type_shares = _shares(counts.lengths.sum(axis=0) + 1e-3)
        return Model(
            self.units,
            offsets_of(np.bincount(units, minlength=len(shares))),
            senses.astype(np.int32),
            shares[units, senses],
            _shares(counts.valence + SMOOTHING),
            _shares(counts.types + SMOOTHING * type_shares),
            np.ascontiguousarray(_shares(counts.lengths.T + SMOOTHING).T / type_shares),
            offsets_of(np.bincount(self.type_labels)),
        )

    def split(self) -> None:
        words, valence, types, lengths = self.counts
        self.counts = Counts(
            np.repeat(words / 2, 2, axis=1),
            self.jitter(np.repeat(valence / 2, 2, axis=0)),
            self.jitter(np.repeat(np.repeat(types / 4, 2, axis=0), 2, axis=2)),
            np.repeat(lengths / 2, 2, axis=1),
        )
        self.counts.words[:] = self.jitter(self.counts.words)
        self.type_labels = np.repeat(self.type_labels, 2)

    def merge(self, senses: int, types: int) -> None:
        """Join the twins that differ least, until this many senses and link types are left."""
        words, valence, by_type, lengths = self.counts
        sense_starts = _kept_apart(_gains(by_type) + _gains(valence), senses)
        type_starts = _kept_apart(_gains(by_type.reshape(-1, 1, by_type.shape[2]).T), types)
        self.counts = Counts(
            np.add.reduceat(words, sense_starts, axis=1),
            np.add.reduceat(valence, sense_starts),
            np.add.reduceat(np.add.reduceat(by_type, sense_starts), type_starts, axis=2),
            np.add.reduceat(lengths, type_starts, axis=1),
        )
        self.type_labels = self.type_labels[type_starts]

    def decode(self) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """The likeliest sense of each node (-1 if it has no link) and type of each end."""
        graph = self.graph
        sentences = np.arange(len(graph.node_starts) - 1)
        shards = np.array_split(sentences, min(len(sentences), 4 * SHARDS))
        found = list(map_shards(_likeliest, shards, graph, self.model()))
        senses, types = (np.concatenate(parts) for parts in zip(*found, strict=True))
        return senses, types


def _blank_counts(units: int, senses: int, types: int) -> Counts:
    shapes = (
        (units, senses),
        (senses, 2, MOST_LINKS + 1),
        (senses, 2 * ROLES, types),
        (len(LENGTH_BOUNDS) + 1, types),
    )
    return Counts(*(np.zeros(shape, np.float32) for shape in shapes))


def _expected_counts(
    sentences: NDArray[np.int64],
    graph: Graph,
    model: Model,
    senses: NDArray[np.int32] = _NOTHING,
    types: NDArray[np.int32] = _NOTHING,
) -> Counts:
    counts = _blank_counts(len(model.sense_starts) - 1, len(model.types), model.types.shape[2])
    propagate(sentences, graph, model, counts, senses, types)
    return counts


def _likeliest(
    sentences: NDArray[np.int64], graph: Graph, model: Model
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    senses, types = np.full(len(graph.words), -1, np.int32), np.zeros(len(graph.nodes), np.int32)
    _expected_counts(sentences, graph, model, senses, types)
    first, last = graph.node_starts[[sentences[0], sentences[-1] + 1]]
    return senses[first:last].copy(), types[graph.end_starts[first] : graph.end_starts[last]].copy()


def _shares(table: Table) -> Table:
    return table / np.maximum(table.sum(axis=-1, keepdims=True), np.float32(1e-30))


def _gathering(groups: NDArray[np.integer]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(groups), np.float32), (groups, np.arange(len(groups)))))


def _gains(table: Table) -> NDArray[np.float64]:
    """For rows 2n and 2n + 1, the log-likelihood of their last axes lost by joining them."""

    def fit(counts: Table) -> NDArray[np.float64]:
        return xlogy(counts, _shares(counts) + 1e-30).sum(axis=(1, 2), dtype=np.float64)

    return fit(table[::2]) + fit(table[1::2]) - fit(table[::2] + table[1::2])


def _kept_apart(gains: NDArray[np.float64], wanted: int) -> NDArray[np.int64]:
    """The first row of each group, when only the twins that gain most stay two."""
    apart = np.argsort(-gains, kind="stable")[: max(0, wanted - len(gains))]
    return np.sort(np.concatenate([2 * np.arange(len(gains)), 2 * apart + 1]))
