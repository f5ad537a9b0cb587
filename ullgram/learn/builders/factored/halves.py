"""Counts what a factored grammar is made of: senses, link lengths, and halves of sections."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ullgram.corpus.arrays import Parses, Shard
from ullgram.learn.core.sequences import distinct_runs
from ullgram.learn.core.sums import summed
from ullgram.parallel import map_shards
from ullgram.progress import track

LEFT, RIGHT = 0, 1
# A token's place is LEFT of its head or RIGHT of it, or one of these.
ON_WALL = 2  # a punctuation mark that hangs on the wall
FRONTED = 3  # a word RIGHT of its head that takes a mark on its own right
PLACES = 4
# A dependent's role is its tag times KINDS, plus its kind. It is FAR if some of its own dependents
# lie between it and its head. That lets costs prefer short links, which they otherwise could not.
NEAR, FAR, FRONT = range(KINDS := 3)
FARTHEST = 32  # longer links count as this long


class Half(NamedTuple):
    """A token's dependents on one side. The wall has the last tag; its half leaves out marks.

    A FRONTED word's right half stops before the mark. The rest hardly depends on the word, so all
    classes share these tails, which are filed as halves of a FRONTED wall.
    """

    tag: int
    place: int
    side: int
    dependents: tuple[int, ...]  # their roles, nearest first


class Tally(NamedTuple):
    halves: Counter[Half]
    lengths: NDArray[np.int64]  # [dependent's role, its side, link length]
    senses: sparse.csr_array  # [word, tag]
    neighbours: NDArray[np.int64]  # [tag, next tag], with the wall between sentences


class _ShardTally(NamedTuple):
    runs: dict[tuple[int, ...], int]
    lengths: NDArray[np.int64]
    senses: sparse.csr_array
    neighbours: NDArray[np.int64]


def tally(parses: Parses, tags: NDArray[np.uint16], wall: int) -> Tally:
    runs, lengths = Counter[tuple[int, ...]](), np.zeros((KINDS * wall, 2, FARTHEST + 1), np.int64)
    neighbours = np.zeros((wall + 1, wall + 1), np.int64)
    shards = list(_shards(parses, tags))

    def senses_of_shards() -> Iterator[sparse.csr_array]:
        counted = map_shards(_count_shard, shards, parses.corpus.marks, wall)
        for found in track(counted, "Counting sections", len(shards)):
            runs.update(found.runs)
            lengths[:] += found.lengths
            neighbours[:] += found.neighbours
            yield found.senses

    senses = summed(senses_of_shards())
    halves = Counter({Half(run[0], run[1], run[2], run[3:]): runs[run] for run in sorted(runs)})
    return Tally(halves, lengths, senses, neighbours)


def _shards(parses: Parses, tags: NDArray[np.uint16]) -> Iterator[Shard]:
    corpus = parses.corpus
    for shard, (first, last) in zip(corpus.shards(tags), corpus.shard_ranges(), strict=True):
        starts = parses.link_starts[first : last + 1]
        span = slice(starts[0], starts[-1])
        yield *shard, starts - starts[0], parses.left[span], parses.right[span]


def _count_shard(shard: Shard, marks: NDArray[np.bool_], wall: int) -> _ShardTally:
    tokens, starts, tags, *links = shard
    heads = tree_heads(starts, *links)
    values, run_starts, lengths = _list_halves(starts, tags, marks[tokens], heads, wall)
    numbers, values, run_starts = distinct_runs(values, run_starts)
    flat, edges = tuple(values.tolist()), run_starts.tolist()
    counts = enumerate(np.bincount(numbers).tolist())
    stream, size = np.insert(tags.astype(np.int64), starts, wall), wall + 1
    return _ShardTally(
        {flat[edges[run] : edges[run + 1]]: count for run, count in counts},
        lengths,
        sparse.csr_array((np.ones(len(tokens), np.int64), (tokens, tags)), (len(marks), wall)),
        np.bincount(stream[:-1] * size + stream[1:], minlength=size * size).reshape(size, size),
    )


@numba.njit(cache=True, nogil=True)
def tree_heads(
    starts: NDArray[np.int64],
    link_starts: NDArray[np.int64],
    left: NDArray[np.int16],
    right: NDArray[np.int16],
) -> NDArray[np.int16]:
    """The position of each token's head in a tree that grows from the wall along the links.

    Links that would close a cycle are left out, and what they do not reach hangs on the wall.
    """
    heads = np.full(starts[-1], -1, np.int16)
    for sentence in range(len(starts) - 1):
        own = heads[starts[sentence] : starts[sentence + 1]]
        waiting = len(own)
        while waiting:
            before = waiting
            for link in range(link_starts[sentence], link_starts[sentence + 1]):
                has_left = left[link] == 0 or own[left[link] - 1] >= 0
                if has_left != (own[right[link] - 1] >= 0):
                    if has_left:
                        own[right[link] - 1] = left[link]
                    else:
                        own[left[link] - 1] = right[link]
                    waiting -= 1
            if waiting == before:
                own[np.argmin(own)] = 0
                waiting -= 1
    return heads


@numba.njit(cache=True, nogil=True)
def _list_halves(
    starts: NDArray[np.int64],
    tags: NDArray[np.uint16],
    is_mark: NDArray[np.bool_],
    heads: NDArray[np.int16],
    wall: int,
) -> tuple[NDArray[np.int32], NDArray[np.int64], NDArray[np.int64]]:
    """Each half as a run of numbers, where the runs start, and the links' lengths."""
    halves = 3 * (len(tags) + len(starts))
    values, run_starts = np.empty(3 * halves + len(tags), np.int32), np.zeros(halves, np.int64)
    lengths = np.zeros((KINDS * wall, 2, FARTHEST + 1), np.int64)
    roles, filled, runs = KINDS * tags.astype(np.int32), 0, 0
    for sentence in range(len(starts) - 1):
        before, length = starts[sentence] - 1, starts[sentence + 1] - starts[sentence]
        for position in range(1, length + 1):
            parent = heads[before + position]
            if parent == 0:
                continue
            at, is_right = before + parent, heads[before + parent] < parent
            if position > parent and is_right and is_mark[before + position] and not is_mark[at]:
                roles[at] = KINDS * tags[at] + FRONT
            elif (position < parent) == is_right:
                roles[at] = max(roles[at], KINDS * tags[at] + FAR)
        for head in range(length + 1):
            tag, place = wall, RIGHT
            if head:
                tag, place = tags[before + head], int(heads[before + head] < head)
                if is_mark[before + head] and heads[before + head] == 0:
                    place = ON_WALL
                elif roles[before + head] % KINDS == FRONT:
                    place = FRONTED
            for side in range(2):
                values[filled], values[filled + 1], values[filled + 2] = tag, place, side
                filled, awaits_tail = filled + 3, place == FRONTED and side == RIGHT
                for width in range(1, length - head + 1 if side else head):
                    token = before + head + (2 * side - 1) * width
                    if heads[token] == head and (head or not is_mark[token]):
                        if awaits_tail and is_mark[token]:
                            runs += 1
                            run_starts[runs] = filled
                            values[filled], values[filled + 1], values[filled + 2] = (
                                wall,
                                place,
                                side,
                            )
                            filled, awaits_tail = filled + 3, False
                        values[filled] = roles[token]
                        lengths[roles[token], side, min(width, FARTHEST)] += 1
                        filled += 1
                runs += 1
                run_starts[runs] = filled
    return values[:filled], run_starts[: runs + 1], lengths
