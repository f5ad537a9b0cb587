"""Counts each token's left and right dependents, as sequences of word classes."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import Parses
from ullgram.learn.sequences import distinct_runs
from ullgram.parallel import map_shards
from ullgram.progress import track

LEFT, RIGHT = 0, 1
# Where a token is: left of its head, right of it, or a punctuation mark on the wall.
ON_WALL = 2
LONGEST_LIMIT = 32  # links at least this long count alike


class Half(NamedTuple):
    tag: int
    place: int
    side: int
    dependents: tuple[int, ...]  # their tags, nearest first


class Halves(NamedTuple):
    """The wall has the last tag. Its right half leaves out punctuation."""

    counts: Counter[Half]
    links: NDArray[np.int64]  # rows of (head's tag, side, dependent's tag, length, count)


def count_halves(parses: Parses, tags: NDArray[np.uint16], wall: int) -> Halves:
    runs, links = Counter[tuple[int, ...]](), Counter[int]()
    shards = list(_shards(parses, tags))
    for values, starts, counts, link_codes, link_counts in track(
        map_shards(_count_shard, shards, parses.corpus.marks, wall),
        "Counting sections",
        len(shards),
    ):
        for start, end, count in zip(starts, starts[1:], counts, strict=False):
            runs[values[start:end]] += count
        links.update(dict(zip(link_codes, link_counts, strict=True)))
    columns = np.unravel_index(list(links), (wall + 1, 2, wall + 1, LONGEST_LIMIT + 1))
    return Halves(
        Counter({Half(*run[:3], run[3:]): count for run, count in runs.items()}),
        np.stack([*columns, list(links.values())], axis=1),
    )


def _shards(parses: Parses, tags: NDArray[np.uint16]) -> Iterator[tuple[NDArray[np.integer], ...]]:
    corpus = parses.corpus
    for shard, (first, last) in zip(corpus.shards(tags), corpus.shard_ranges(), strict=True):
        starts = parses.link_starts[first : last + 1]
        span = slice(starts[0], starts[-1])
        yield *shard, starts - starts[0], parses.left[span], parses.right[span]


def _count_shard(
    shard: tuple[NDArray[np.integer], ...], marks: NDArray[np.bool_], wall: int
) -> tuple[tuple[int, ...], list[int], list[int], list[int], list[int]]:
    tokens, starts, tags, *links = shard
    heads = tree_heads(starts, *links)
    values, run_starts, link_codes = _list_halves(starts, tags, marks[tokens], heads, wall)
    numbers, values, run_starts = distinct_runs(values, run_starts)
    codes, counts = np.unique(link_codes, return_counts=True)
    return (
        tuple(values.tolist()),
        run_starts.tolist(),
        np.bincount(numbers).tolist(),
        codes.tolist(),
        counts.tolist(),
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
    """Each half as a run of numbers, and a code for each link's tags, side and length."""
    halves = 2 * (len(tags) + len(starts))
    values, run_starts = np.empty(3 * halves + len(tags), np.int32), np.zeros(halves, np.int64)
    codes = np.empty(len(tags), np.int64)
    filled = runs = links = 0
    for sentence in range(len(starts) - 1):
        before, length = starts[sentence] - 1, starts[sentence + 1] - starts[sentence]
        for head in range(length + 1):
            tag, place = wall, RIGHT
            if head:
                tag, place = tags[before + head], int(heads[before + head] < head)
                if is_mark[before + head] and heads[before + head] == 0:
                    place = ON_WALL
            for side in range(2):
                values[filled], values[filled + 1], values[filled + 2] = tag, place, side
                filled += 3
                for width in range(1, length - head + 1 if side else head):
                    token = before + head + (2 * side - 1) * width
                    if heads[token] == head and (head or not is_mark[token]):
                        values[filled] = tags[token]
                        code = (tag * 2 + side) * (wall + 1) + tags[token]
                        codes[links] = code * (LONGEST_LIMIT + 1) + min(width, LONGEST_LIMIT)
                        filled, links = filled + 1, links + 1
                runs += 1
                run_starts[runs] = filled
    return values[:filled], run_starts[: runs + 1], codes[:links]
