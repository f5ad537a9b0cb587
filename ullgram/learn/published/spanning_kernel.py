"""Non-crossing links of great weight.

`weights[left, distance - 1]` is the weight of the link from point `left`, or minus infinity if
there may be none. Each function appends links to `links` from row `filled` and returns the new end.
"""

import numba
import numpy as np
from numpy.typing import NDArray

GREEDY, EXACT, PLANAR = range(3)

Weights = NDArray[np.float32]
Links = NDArray[np.int16]


@numba.njit(cache=True, nogil=True)
def link_sentences(
    weights: Weights, starts: NDArray[np.int64], algorithm: int, loops_above: float
) -> tuple[NDArray[np.int64], Links]:
    """The number of each sentence's links, and their two ends. Uses up `weights`."""
    sizes = np.zeros(len(starts) - 1, np.int64)
    links = np.empty((2 * len(weights), 2), np.int16)
    filled = 0
    for sentence in range(len(sizes)):
        band, before = weights[starts[sentence] : starts[sentence + 1]], filled
        if algorithm == EXACT:
            filled = _best_tree(band, links, filled)
        else:
            filled = _greedy_tree(band, links, filled)
        if algorithm == PLANAR:
            filled = _add_loops(band, loops_above, links, filled)
            filled = _join_islands(len(band), links, before, filled)
        sizes[sentence] = filled - before
    return sizes, links[:filled]


@numba.njit(cache=True, nogil=True)
def _link(weights: Weights, left: int, right: int, links: Links, filled: int) -> int:
    """Add a link, and forbid it and all that would cross it from now on."""
    reach = weights.shape[1]
    weights[left, right - left - 1] = -np.inf
    for inside in range(left + 1, right):
        for outside in range(max(0, inside - reach), left):
            weights[outside, inside - outside - 1] = -np.inf
        for step in range(right - inside, reach):
            weights[inside, step] = -np.inf
    links[filled, 0], links[filled, 1] = left, right
    return filled + 1


@numba.njit(cache=True, nogil=True)
def _greedy_tree(weights: Weights, links: Links, filled: int) -> int:
    """Start with the best link, then add the best one that joins a further word."""
    size, reach = weights.shape
    in_tree = np.zeros(size, np.bool_)
    offer = np.full(size, -np.inf, np.float32)  # each outside point's best link into the tree
    partner = np.zeros(size, np.int64)
    joined = int(np.argmax(weights)) // reach
    while True:
        in_tree[joined], offer[joined] = True, -np.inf
        for point in range(max(0, joined - reach), min(size, joined + reach + 1)):
            if not in_tree[point]:
                weight = weights[min(point, joined), abs(point - joined) - 1]
                if weight > offer[point]:
                    offer[point], partner[point] = weight, joined
        while True:
            joined = int(np.argmax(offer))
            if offer[joined] == -np.inf:
                return filled
            left, right = min(joined, partner[joined]), max(joined, partner[joined])
            if weights[left, right - left - 1] > -np.inf:
                break
            offer[joined] = -np.inf  # a later link crossed its offer
            for point in range(max(0, joined - reach), min(size, joined + reach + 1)):
                if in_tree[point]:
                    weight = weights[min(point, joined), abs(point - joined) - 1]
                    if weight > offer[joined]:
                        offer[joined], partner[joined] = weight, point
        filled = _link(weights, left, right, links, filled)


@numba.njit(cache=True, nogil=True)
def _add_loops(weights: Weights, above: float, links: Links, filled: int) -> int:
    reach = weights.shape[1]
    flat = weights.ravel()
    candidates = np.flatnonzero(flat > above)
    for candidate in candidates[np.argsort(-flat[candidates], kind="mergesort")]:
        left, step = divmod(candidate, reach)
        if weights[left, step] > -np.inf:
            filled = _link(weights, left, left + step + 1, links, filled)
    return filled


@numba.njit(cache=True, nogil=True)
def _join_islands(size: int, links: Links, first: int, filled: int) -> int:
    """Link neighbours that no path joins; such a link crosses nothing."""
    parents = np.arange(size)
    given = filled - first
    for number in range(given + size - 1):
        if number < given:
            left, right = np.int64(links[first + number, 0]), np.int64(links[first + number, 1])
        else:
            left, right = np.int64(number - given), np.int64(number - given + 1)
        one, other = left, right
        while parents[one] != one:
            one = parents[one]
        while parents[other] != other:
            other = parents[other]
        parents[max(one, other)] = min(one, other)
        if one != other and number >= given:
            links[filled, 0], links[filled, 1] = left, right
            filled += 1
    return filled


@numba.njit(cache=True, nogil=True)
def _best_tree(weights: Weights, links: Links, filled: int) -> int:
    """The heaviest non-crossing spanning tree, in time linear in the sentence's length.

    A tree is its first point's longest link, with what lies under it, and then another tree. Under
    a link lie two trees. Forbidden links, where there is no other way, are used and left out.
    """
    size, reach = weights.shape
    forbidden = -size * (1 + 2 * np.abs(np.where(weights > -np.inf, weights, 0)).max())
    tree, arch = np.zeros((size, size)), np.zeros((size, reach + 1))  # by first point and width
    longest, cuts = np.zeros((size, size), np.int64), np.zeros((size, reach + 1), np.int64)
    for first in range(size - 2, -1, -1):
        for width in range(1, size - first):
            if width <= reach:
                best = -np.inf
                for cut in range(width):
                    weight = tree[first, cut] + tree[first + cut + 1, width - cut - 1]
                    if weight > best:
                        best, cuts[first, width] = weight, cut
                arch[first, width] = best + max(forbidden, weights[first, width - 1])
            elif first + width < size - 1:
                continue
            best = -np.inf
            for step in range(1, min(width, reach) + 1):
                weight = arch[first, step] + tree[first + step, width - step]
                if weight > best:
                    best, longest[first, width] = weight, step
            tree[first, width] = best
    trees = [(0, size - 1)]
    while trees:
        first, width = trees.pop()
        if width > 0:
            step = longest[first, width]
            cut = cuts[first, step]
            if weights[first, step - 1] > -np.inf:
                links[filled, 0], links[filled, 1] = first, first + step
                filled += 1
            trees.append((first, cut))
            trees.append((first + cut + 1, step - cut - 1))
            trees.append((first + step, width - step))
    return filled


@numba.njit(cache=True, nogil=True)
def look_up_weights(
    points: NDArray[np.int32],
    starts: NDArray[np.int64],
    places: NDArray[np.int64],
    word_starts: NDArray[np.int64],
    pair_starts: NDArray[np.int64],
    right_words: NDArray[np.int32],
    pair_weights: Weights,
    reach: int,
) -> Weights:
    """Goes word by word, so that a word's pairs are in the cache while it is looked up."""
    ends = np.repeat(starts[1:], np.diff(starts))
    weights = np.full((len(points), reach), -np.inf, np.float32)
    spread = np.full(len(word_starts), -np.inf, np.float32)
    for word in range(len(word_starts) - 1):
        own = places[word_starts[word] : word_starts[word + 1]]
        known = right_words[pair_starts[word] : pair_starts[word + 1]]
        known_weights = pair_weights[pair_starts[word] : pair_starts[word + 1]]
        spreading = len(known) < 32 * reach * len(own)  # else searching is quicker
        if spreading:
            for entry in range(len(known)):
                spread[known[entry]] = known_weights[entry]
        for place in own:
            for step in range(min(reach, ends[place] - place - 1)):
                right = points[place + step + 1]
                if spreading:
                    weights[place, step] = spread[right]
                    continue
                entry = np.searchsorted(known, right)
                if entry < len(known) and known[entry] == right:
                    weights[place, step] = known_weights[entry]
        if spreading:
            for right in known:
                spread[right] = -np.inf
    return weights
