"""Link Grammar has no crossing links and no two links between the same words."""

from dataclasses import replace

import numba
import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import Parses, offsets_of
from ullgram.limits import MAX_SENTENCE_TOKENS


def uncrossed(parses: Parses) -> Parses:
    """Of two links that cross, the longer goes. If that cuts a sentence in two, the link is moved
    to where the two parts touch.
    """
    left, right = parses.left.copy(), parses.right.copy()
    kept = _uncross(parses.link_starts, left, right)
    return replace(
        parses,
        link_starts=offsets_of(kept)[parses.link_starts],
        left=left[kept],
        right=right[kept],
        heads=None if parses.heads is None else parses.heads[kept],
        labels=None if parses.labels is None else parses.labels[kept],
    )


@numba.njit(cache=True, nogil=True)
def _uncross(
    starts: NDArray[np.int64], left: NDArray[np.int16], right: NDArray[np.int16]
) -> NDArray[np.bool_]:
    kept = np.zeros(len(left), np.bool_)
    for sentence in range(len(starts) - 1):
        own = slice(starts[sentence], starts[sentence + 1])
        links = starts[sentence] + np.argsort(right[own] - left[own], kind="mergesort")
        for place, link in enumerate(links):
            kept[link] = True
            for other in links[:place]:
                repeats = left[link] == left[other] and right[link] == right[other]
                if kept[other] and (
                    repeats
                    or left[link] < left[other] < right[link] < right[other]
                    or left[other] < left[link] < right[other] < right[link]
                ):
                    kept[link] = False
        if kept[own].all():
            continue
        parts = np.arange(MAX_SENTENCE_TOKENS + 1)
        for link in links[kept[links]]:
            parts[parts == parts[left[link]]] = parts[right[link]]
        words = np.unique(np.concatenate((left[own], right[own])))
        # A moved link may join other parts than it did. Links that are then spare mend the rest.
        for is_spare in False, True:
            for link in links[~kept[links]]:
                gaps = np.flatnonzero(parts[words[:-1]] != parts[words[1:]])
                if not len(gaps) or (parts[left[link]] == parts[right[link]] and not is_spare):
                    continue
                gap = gaps[max(0, np.sum(words[gaps] < right[link]) - 1)]
                left[link], right[link], kept[link] = words[gap], words[gap + 1], True
                parts[parts == parts[left[link]]] = parts[right[link]]
    return kept
