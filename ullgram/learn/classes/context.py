"""Word senses: each token's class, chosen in its context by a hidden Markov model.

The model starts from one class for each word. A word gains the few other classes that its
neighbours suggest, and EM then keeps those that it really uses.
"""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import Corpus, Shard, offsets_of
from ullgram.errors import UllgramError
from ullgram.learn.classes.affixes import pooled_units
from ullgram.learn.classes.context_kernel import forward_backward, suggested_classes
from ullgram.learn.classes.exchange import MOST_CLASSES, count_bigrams, likeness
from ullgram.learn.options import Positive, Range, Share
from ullgram.parallel import map_shards
from ullgram.progress import track

SAMPLED_CONTEXTS = 200  # for each word
UNITS_IN_SHARD = 2000
OWN_CLASS_WEIGHT = 2  # beside 1 for all that its neighbours suggest; less makes classes impure
LEAST_SENSE_COUNT = 2
GENTLE_ROUNDS = 3  # a new sense needs a few rounds to reach its share


@dataclass(frozen=True)
class ContextSettings:
    senses: Annotated[int, Range(1, 16)] = 4  # the most for one word
    least_share: Share = 0.05  # of a word's tokens, for a sense to be kept
    most_alike: Share = 0.6  # classes more alike than this count as one sense
    rounds: Positive = 6


def context_tags(
    corpus: Corpus,
    classes: NDArray[np.int32],
    settings: ContextSettings = ContextSettings(),
    seed: int = 0,
) -> NDArray[np.uint16]:
    """A word class for each token, chosen in context. Punctuation has classes of its own."""
    classes = np.unique(2 * classes + corpus.marks, return_inverse=True)[1].astype(np.int32)
    size = int(classes.max()) + 1
    if size > 2 * MOST_CLASSES:
        raise UllgramError(f"{size} word classes are too many; the limit is {2 * MOST_CLASSES}")
    if settings.senses == 1:
        return classes.astype(np.uint16)[corpus.tokens]

    units = pooled_units(corpus)
    transitions = count_bigrams(corpus, classes).toarray()
    senses, counts = _first_senses(corpus, classes, units, transitions, settings, seed)
    tags = np.empty(len(corpus.tokens), np.uint16)
    for done in track(range(settings.rounds), "Finding word senses"):
        order = np.argsort(-counts, axis=1, kind="stable")
        senses, counts = np.take_along_axis(senses, order, 1), np.take_along_axis(counts, order, 1)
        strictness = min(1, (done + 1) / (GENTLE_ROUNDS + 1))
        least = np.maximum(LEAST_SENSE_COUNT, settings.least_share * counts.sum(axis=1))
        counts[:, 1:] *= counts[:, 1:] >= strictness * least[:, None]
        totals = np.bincount(senses.ravel(), counts.ravel(), size)
        emissions = counts / (totals[senses] + 1e-9)
        moves = (transitions + 0.1) / (transitions + 0.1).sum(axis=1, keepdims=True)
        counts, transitions, filled = np.zeros_like(counts), np.zeros_like(transitions), 0
        for found in map_shards(_tag_shard, corpus.shards(), units, senses, emissions, moves):
            tags[filled : filled + len(found[0])] = found[0]
            filled += len(found[0])
            counts += found[1]
            transitions += found[2]
    return tags


def _tag_shard(
    shard: Shard,
    units: NDArray[np.int32],
    senses: NDArray[np.int32],
    emissions: NDArray[np.float64],
    moves: NDArray[np.float64],
) -> tuple[NDArray[np.uint16], NDArray[np.float64], NDArray[np.float64]]:
    tokens, starts = shard
    return forward_backward(units[tokens], starts, senses, emissions, moves)


def _first_senses(
    corpus: Corpus,
    classes: NDArray[np.int32],
    units: NDArray[np.int32],
    bigrams: NDArray[np.float64],
    settings: ContextSettings,
    seed: int,
) -> tuple[NDArray[np.int32], NDArray[np.float64]]:
    """For each unit, its likeliest classes and a first count for each."""
    size, unit_counts = len(bigrams) - 1, np.bincount(units, corpus.counts)
    random = np.random.default_rng(seed)
    sampled = []
    for tokens, starts in corpus.shards():
        chosen = random.random(len(tokens)) * unit_counts[units[tokens]] < SAMPLED_CONTEXTS
        before, after = np.roll(classes[tokens], 1), np.roll(classes[tokens], -1)
        before[starts[:-1]] = after[starts[1:] - 1] = size
        sampled.append(np.stack([units[tokens][chosen], before[chosen], after[chosen]], axis=1))
    contexts = np.concatenate(sampled)
    contexts = contexts[np.argsort(contexts[:, 0], kind="stable")]
    offsets = offsets_of(np.bincount(contexts[:, 0], minlength=len(unit_counts)))

    own = np.zeros(len(unit_counts), np.int32)
    own[units] = classes
    of_marks = np.bincount(classes, corpus.marks) > 0
    prior = np.bincount(own, minlength=size) * ~of_marks  # classes with many words take more
    totals = (bigrams + 0.5).sum(axis=1)
    affinity = (bigrams + 0.5) * totals.sum() / np.outer(totals, totals)
    tables = np.ascontiguousarray([affinity[:, :size], affinity.T[:, :size]], np.float32)

    def shard(first: int) -> Shard:
        edges = offsets[first : first + UNITS_IN_SHARD + 1]
        return edges - edges[0], contexts[edges[0] : edges[-1]], own[first : first + UNITS_IN_SHARD]

    alike = likeness(bigrams)[:size, :size] > settings.most_alike
    shards = map(shard, range(0, len(own), UNITS_IN_SHARD))
    found = list(map_shards(_best_classes, shards, tables, prior, of_marks, alike, settings.senses))
    senses, shares = (np.concatenate(column) for column in zip(*found, strict=True))
    return senses, shares * unit_counts[:, None]


def _best_classes(
    shard: Shard,
    tables: NDArray[np.float32],
    prior: NDArray[np.int64],
    of_marks: NDArray[np.bool_],
    alike: NDArray[np.bool_],
    most: int,
) -> tuple[NDArray[np.int32], NDArray[np.float64]]:
    offsets, contexts, own = shard
    shares = suggested_classes(offsets, contexts, tables, prior.astype(np.float32))
    shares[of_marks[own]] = 0
    shares[np.arange(len(own)), own] += OWN_CLASS_WEIGHT
    # Senses in classes that behave alike would add ambiguity and change no link, so they merge.
    best, kept = np.zeros((len(own), most), np.int32), np.zeros((len(own), most))
    for sense in range(most):
        best[:, sense] = shares.argmax(axis=1)
        merged = alike[best[:, sense]] | (np.arange(len(alike)) == best[:, sense, None])
        kept[:, sense] = (shares * merged).sum(axis=1)
        shares[merged] = 0
    return best, kept / kept.sum(axis=1, keepdims=True)
