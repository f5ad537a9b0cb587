"""Joins a fronted phrase, as in "In the end, he left", to the clause that follows it."""

import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import Corpus, Shard
from ullgram.corpus.sentence import WALL
from ullgram.learn.parsers.valence.kernels import Heads, Tags
from ullgram.parallel import map_shards

ALONE, FIRST, LATER = range(3)  # where a phrase stands in its sentence
CLAUSE_ODDS = 0.86  # of standing alone, against the average phrase


def join_fronted(corpus: Corpus, tags: Tags, heads: Heads) -> None:
    """Change `heads`, each token's head's position, in place.

    The root of a clause is of a class whose phrases often make a whole sentence. If a sentence's
    first phrase has no such root and its second has, the first root takes the second, and the mark
    between them.
    """
    size = int(tags.max()) + 1
    counted = map_shards(_count_roots, corpus.shards(tags, heads), corpus.marks, size)
    counts = sum(counted, np.ones((3, size), np.int64))

    def odds_of_standing_alone(among: NDArray[np.int64]) -> NDArray[np.float64]:
        return among[ALONE] / among.sum(axis=0) / (among[ALONE].sum() / among.sum())

    is_fronted = odds_of_standing_alone(counts[:LATER]) < CLAUSE_ODDS
    is_clause = odds_of_standing_alone(counts) > CLAUSE_ODDS
    for shard in corpus.shards(tags, heads):
        tokens, _, shard_tags, shard_heads = shard
        roots, places, walls = _roots(shard, corpus.marks)
        chosen = np.flatnonzero(places == FIRST)
        first, second, wall = roots[chosen], roots[chosen + 1], walls[chosen]
        mark = wall + shard_heads[second]
        joins = is_fronted[shard_tags[first]] & is_clause[shard_tags[second]]
        joins &= (mark > first) & ~corpus.marks[tokens[mark - 1]]
        first, second, wall, mark = first[joins], second[joins], wall[joins], mark[joins]
        shard_heads[mark] = shard_heads[second] = first - wall


def _roots(shard: Shard, marks: NDArray[np.bool_]) -> tuple[NDArray[np.int64], ...]:
    """Where each phrase's root is among the tokens, the phrase's place, and where its wall is."""
    tokens, starts, _, heads = shard
    walls, is_mark = np.repeat(starts[:-1] - 1, np.diff(starts)), marks[tokens]
    roots = np.flatnonzero(~is_mark & ((heads == WALL) | is_mark[walls + heads]))
    walls = walls[roots]
    is_first = np.diff(walls, prepend=-2) > 0
    places = np.where(is_first, np.where(np.roll(is_first, -1), ALONE, FIRST), LATER)
    return roots, places, walls


def _count_roots(shard: Shard, marks: NDArray[np.bool_], size: int) -> NDArray[np.int64]:
    """[place, tag]"""
    roots, places, _ = _roots(shard, marks)
    return np.bincount(places * size + shard[2][roots], minlength=3 * size).reshape(3, size)
