"""Chooses what a factored grammar keeps, by measuring on sentences that are held back.

Keep too little, and sentences have no linkage. Keep too much, and they have more than link-parser
ranks, so that it samples them and may miss the cheapest.
"""

from collections import Counter
from functools import cache
from math import inf, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ullgram.corpus.arrays import Parses, concatenated_ranges
from ullgram.learn.builders.factored.halves import (
    FARTHEST,
    FRONTED,
    KINDS,
    NEAR,
    Half,
    Tally,
    tally,
)
from ullgram.learn.builders.factored.linkages import Trie, count_linkages
from ullgram.learn.classes.exchange import likeness
from ullgram.parallel import map_shards

LINKAGE_LIMIT = 1000  # link-parser's default
NO_LIMIT = 1000
HELD_BACK = 2000
FEW_HELD_BACK = 10  # too few to choose by
LONGEST_HELD_BACK = 40
SENTENCES_IN_SHARD = 250
REACH = 6  # about how many tokens a head can choose a dependent from
LIKENESS_WEIGHT = 4
FEW_LINKS = 30  # too few to say how long links of a type get


class Pruning(NamedTuple):
    least_worth: float  # of a half: its count, over the times that it could have been used
    least_sense: float  # of a word's tokens
    length_share: float  # of a type's links, that its length limit lets through


CHOICES = (
    (0.0001, 0.0005, 0.001, 0.002, 0.003, 0.005, 0.008, 0.013, 0.02, 0.05),
    (0.03, 0.05, 0.08, 0.12, 0.17, 0.25, 0.51),
    (0.97, 0.99, 0.995),
)
START = Pruning(0.003, 0.12, 0.995)


class Outcome(NamedTuple):
    """Shares of the held-back sentences, of their tokens, and of all links."""

    unparsed: float
    sampled: float
    senses_lost: float
    links_lost: float

    @property
    def harm(self) -> float:
        """Weighted by their cost in F1; other text is sampled more than the training text."""
        return self.unparsed + self.senses_lost + 1.75 * self.sampled + 5 * self.links_lost


def worth_of_halves(counted: Tally) -> dict[Half, float]:
    """A half adds linkages wherever its dependents happen to be in reach, and is right only as
    often as it was counted. The commonest of each class, place and side is beyond price.
    """
    by_tag = counted.neighbours.sum(axis=1)
    by_role = counted.lengths.sum(axis=(1, 2))
    by_role[NEAR::KINDS] = by_tag[:-1]
    anywhere = np.minimum(1, REACH * by_role / by_tag.sum()).tolist()
    beside = [
        np.minimum(1, REACH * (table + 1e-9) / (by_tag[:, None] + 1e-9)).tolist()
        for table in (counted.neighbours.T, counted.neighbours)
    ]
    totals = Counter[tuple[int, int, int]]()
    for half, count in counted.halves.items():
        totals[half[:3]] += count
    heads = {key: sqrt(total * by_tag[key[0]]) for key, total in totals.items()}
    worth, seen, tails = {}, set(), (len(by_tag) - 1, FRONTED)
    for half, count in counted.halves.most_common():
        chances = heads[half[:3]]
        for order, role in enumerate(half.dependents):
            is_adjacent = order == 0 and half[:2] != tails and role % KINDS == NEAR
            chances *= beside[half.side][half.tag][role // KINDS] if is_adjacent else anywhere[role]
        worth[half] = count / chances if half[:3] in seen else inf
        seen.add(half[:3])
    return worth


def kept_senses(counted: Tally, least_share: float) -> sparse.csr_array:
    """Each word's commonest sense, and those with this share of its tokens.

    A sense that is like the commonest needs more, since it adds linkages but few new links.
    """
    senses = counted.senses
    words = np.repeat(np.arange(senses.shape[0]), np.diff(senses.indptr))
    commonest = np.lexsort((-senses.data, words))[senses.indptr[words]]
    alike = likeness(counted.neighbours.astype(float))[senses.indices, senses.indices[commonest]]
    keep = senses.data >= least_share * (1 + LIKENESS_WEIGHT * alike) * senses.sum(axis=1)[words]
    keep[commonest] = True
    return sparse.csr_array((senses.data[keep], (words[keep], senses.indices[keep])), senses.shape)


def length_limits(lengths: NDArray[np.int64], share: float) -> NDArray[np.int64]:
    """For each [dependent's role, side], the longest link allowed, or `NO_LIMIT`."""
    within = lengths.cumsum(axis=-1)
    limits = (within < share * within[..., -1:]).sum(axis=-1)
    return np.where((limits >= FARTHEST) | (within[..., -1] < FEW_LINKS), NO_LIMIT, limits)


def choose_pruning(
    parses: Parses,
    tags: NDArray[np.uint16],
    counted: Tally,
    worth: dict[Half, float],
    fixed: tuple[float | None, float | None, float | None],
) -> tuple[Pruning, Outcome | None]:
    """Change one setting at a time, of those not `fixed`, while fewer sentences fare badly."""
    corpus, wall = parses.corpus, counted.senses.shape[1]
    best = Pruning._make(start if v is None else v for v, start in zip(fixed, START, strict=True))
    held = np.flatnonzero(corpus.lengths <= LONGEST_HELD_BACK)
    if len(held) < 10 * FEW_HELD_BACK:
        return best, None
    held = held[:: max(10, len(held) // HELD_BACK)]
    held_tags = tags[concatenated_ranges(corpus.starts[held], corpus.lengths[held])]
    sample = parses.select(held)
    without_sample = worth.copy()
    for half, count in tally(sample, held_tags, wall).halves.items():
        left_over = 1 - count / counted.halves[half]
        without_sample[half] = worth[half] * left_over if left_over else 0
    trie = Trie.of(without_sample, wall)
    words, numbers = np.unique(sample.corpus.tokens, return_inverse=True)
    of_sample = counted._replace(senses=counted.senses[words])
    sentences = np.split(numbers + 1, sample.corpus.starts[1:-1])
    firsts = range(0, len(sentences), SENTENCES_IN_SHARD)
    shards = [sentences[first : first + SENTENCES_IN_SHARD] for first in firsts]

    @cache
    def outcome(pruning: Pruning) -> Outcome:
        senses = sense_table(kept_senses(of_sample, pruning.least_sense), wall)
        is_kept = (senses[numbers + 1] == held_tags[:, None]).any(axis=1)
        limits = length_limits(counted.lengths, pruning.length_share)
        counts = map_shards(_count_shard, shards, senses, trie, pruning.least_worth, limits)
        linkages = np.concatenate(list(counts))
        faults = linkages == 0, linkages > LINKAGE_LIMIT, ~is_kept
        lost = counted.lengths[np.arange(FARTHEST + 1) > limits[..., None]].sum()
        return Outcome._make([*map(np.mean, faults), lost / counted.lengths.sum()])

    while True:
        tried = [best]
        for name, choices, given in zip(Pruning._fields, CHOICES, fixed, strict=True):
            if given is None:
                place = choices.index(getattr(best, name))
                nearby = choices[max(0, place - 1) : place + 2]
                tried += [
                    Pruning._make((best._asdict() | {name: value}).values()) for value in nearby
                ]
        better = min(tried, key=lambda pruning: outcome(pruning).harm)
        if better == best:
            return best, outcome(best)
        best = better


def sense_table(senses: sparse.csr_array, wall: int) -> NDArray[np.int32]:
    """A row of tags for the wall, then for each word, filled up with -1."""
    sizes = np.diff(senses.indptr)
    table = np.full((len(sizes) + 1, sizes.max()), -1, np.int32)
    table[0, 0] = wall
    table[1:][np.arange(sizes.max()) < sizes[:, None]] = senses.indices
    return table


def _count_shard(
    sentences: list[NDArray[np.int64]],
    senses: NDArray[np.int32],
    trie: Trie,
    least_worth: float,
    limits: NDArray[np.int64],
) -> list[float]:
    return [count_linkages(senses[np.append(0, s)], trie, least_worth, limits) for s in sentences]
