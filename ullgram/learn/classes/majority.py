"""In-group clustering: a group of similar words votes, disjunct by disjunct, on what it shares.

As in OpenCog's `learn` project (Vepstas, 2021).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numba
import numpy as np
from numpy.typing import NDArray

from ullgram.learn.classes.greedy import MergeSettings
from ullgram.learn.classes.merge_kernel import Reals
from ullgram.learn.classes.merging import Merger
from ullgram.learn.core.clustering import Clustering
from ullgram.learn.core.sections import Sections
from ullgram.learn.options import Positive, Share
from ullgram.progress import track

ADDED_EACH_ROUND = 2
LEAST_MEMBER_MI = 1.0
AGREEING_SHARE = 0.7
SLACK_STEP, SLACK_STEPS = 0.1, 85
LARGEST_GROUP = 12
JUMP, JUMP_STEPS = 3, 10


@dataclass(frozen=True)
class MajoritySettings(MergeSettings):
    quorum: Share = 0.7
    commonality: Share = 0.2
    cut: float = 4  # the MI that a group's first pair must exceed
    words: Positive = 200  # the commonest, which are compared at first
    rounds: Positive = 500


def majority(sections: Sections, settings: MajoritySettings) -> Clustering:
    """Each round, a group forms around the best pair and merges what a quorum of it has."""
    merger = Merger(sections, settings.rounds, settings.connectors)
    products = np.zeros((0, 0))
    rows: list[int] = []

    def refresh(changed: Sequence[int]) -> None:
        nonlocal products
        rows.extend(row for row in changed if row not in rows)
        products = np.pad(products, (0, len(rows) - len(products)))
        for row in changed:
            place = rows.index(row)
            products[place] = products[:, place] = merger.dot_products(row)[rows]

    queue = sections.commonest().tolist()
    refresh(queue[: settings.words])
    del queue[: settings.words]
    for _ in track(range(settings.rounds), "Merging groups"):
        shares = merger.marginals[rows] / np.sqrt(merger.marginals.sum())
        order = np.argsort(-merger.totals[rows], kind="stable")
        group = in_group(products, shares, order, settings.cut)
        members = shrunk({rows[at]: merger.vector(rows[at]) for at in group}, settings)
        if members:
            votes = votes_needed(len(members), settings.quorum)
            members.append(merger.merge(members, 0, settings.noise, votes))
        elif not queue:
            break
        refresh(list(dict.fromkeys(members + queue[:ADDED_EACH_ROUND])))
        del queue[:ADDED_EACH_ROUND]
    return merger.clustering(settings.singletons, settings.remainders)


def votes_needed(size: int, quorum: float) -> int:
    return 2 if size == 2 else round(quorum * size)


def shrunk(
    vectors: dict[int, tuple[NDArray[np.int32], Reals]], settings: MajoritySettings
) -> list[int]:
    """Eject members until enough of the group's disjuncts have a quorum."""
    members = list(vectors)
    held = {row: columns[counts > settings.noise] for row, (columns, counts) in vectors.items()}

    def commonality(group: list[int]) -> float:
        votes = np.unique(np.concatenate([held[row] for row in group]), return_counts=True)[1]
        return np.sum(votes >= votes_needed(len(group), settings.quorum)) / max(1, len(votes))

    while len(members) > 2 and (reached := commonality(members)) < settings.commonality:
        smaller = [[row for row in members if row != out] for out in members]
        values = np.array([commonality(group) for group in smaller])
        if values.max() < reached:
            break
        enough = values > settings.commonality
        members = smaller[int((enough if enough.any() else values).argmax())]
    return members


@numba.njit(cache=True, nogil=True)
def in_group(products: Reals, shares: Reals, order: NDArray[np.intp], cut: float) -> list[int]:
    """The pair of highest ranked MI and those near it, or none if no pair's MI is over `cut`.

    Two items' MI is the log of their dot product over the product of their `shares`. The group
    grows, in `order`, under a widening slack, until it would be large or grow suddenly.
    """
    best, first, second, floor = 0.0, 0, 0, 2.0**cut
    for one in range(len(shares)):
        for other in range(one):
            product, expected = products[one, other], shares[one] * shares[other]
            if product > floor * expected > 0 and product * product > best * expected:
                best, first, second = product * product / expected, other, one
    group = [first, second]
    if not best:
        return group[:0]

    def mi(one: int, other: int) -> float:
        product, expected = products[one, other], shares[one] * shares[other]
        return np.log2(product / expected) if product > 0 and expected > 0 else -np.inf

    candidates = [
        item
        for item in order
        if item != first and item != second
        if min(mi(item, first), mi(item, second)) >= LEAST_MEMBER_MI
    ]
    sizes = [2]
    for step in range(1, SLACK_STEPS + 1):
        grown, near = [first, second], mi(first, second) - step * SLACK_STEP
        for item in candidates:
            agreeing, least = 0, np.inf
            for member in grown:
                value = mi(item, member)
                agreeing, least = agreeing + (value >= near), min(least, value)
            needed = 2 if len(grown) == 2 else round(AGREEING_SHARE * len(grown))
            if least >= LEAST_MEMBER_MI and agreeing >= needed and len(grown) < LARGEST_GROUP:
                grown.append(item)
        if len(grown) >= min(LARGEST_GROUP, sizes[max(0, step - JUMP_STEPS)] + JUMP):
            break
        group = grown
        sizes.append(len(grown))
    return group
