"""Inside-outside and Eisner's algorithm over split heads (Eisner and Satta, 1999).

Both run on many runs of words of one length at once. The run, or lane, is the last axis of every
array, so that each step of a recurrence is a few vector instructions. The other axes are
[side, head, width]: the head's half on that side reaches `width` tokens from it. Token 0 is the
root, so no left half reaches it.
"""

import numba
import numpy as np
from numpy.typing import NDArray

LEFT, RIGHT = 0, 1
FIRST, LATER, STOP = 0, 1, 2
CHART_TABLES = 7

Floats = NDArray[np.float64]


@numba.njit(cache=True, nogil=True, inline="always")
def heads_reaching(side: int, width: int, length: int) -> range:
    return range(0 if side == RIGHT else width + 1, length - width * side)


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def inside_outside(weights: Floats, chart: Floats) -> None:
    """Turn weights into posterior probabilities, in place.

    weights[FIRST or LATER, side, head, width]: a link, to the nearest dependent or to another
    weights[STOP, side, head, 0 or 1]: no more dependents, after none or after some. Of these,
        only the first becomes a posterior; the other's is its complement.
    chart: `CHART_TABLES` tables of scratch space
    """
    first, later, stop = weights[FIRST], weights[LATER], weights[STOP]
    length, lanes = first.shape[1], first.shape[3]
    # A half is `open_` to more dependents, `sealed` by a stop, or just `linked` to its farthest.
    open_, sealed, linked, between = chart[0], chart[1], chart[2], chart[3]
    open_out, sealed_out, linked_out = chart[4], chart[5], chart[6]
    carried = np.zeros(lanes)
    for side in range(2):
        for head in range(length):
            for lane in range(lanes):
                sealed[side, head, 0, lane] = stop[side, head, 0, lane]
                sealed_out[side, head, 0, lane] = 0

    for width in range(1, length):
        for side in range(2):
            step, back = 2 * side - 1, 1 - side
            for head in heads_reaching(side, width, length):
                far = head + step * width
                carried[:] = 0
                for near in range(1, width):
                    for lane in range(lanes):
                        carried[lane] += (
                            open_[side, head, near, lane]
                            * sealed[back, far, width - 1 - near, lane]
                        )
                for lane in range(lanes):
                    between[side, head, width, lane] = carried[lane]
                    linked[side, head, width, lane] = (
                        carried[lane] * later[side, head, width, lane]
                        + sealed[back, far, width - 1, lane] * first[side, head, width, lane]
                    )
                carried[:] = 0
                for near in range(1, width + 1):
                    last = head + step * near
                    for lane in range(lanes):
                        carried[lane] += (
                            linked[side, head, near, lane] * sealed[side, last, width - near, lane]
                        )
                for lane in range(lanes):
                    open_[side, head, width, lane] = carried[lane]
                    sealed[side, head, width, lane] = carried[lane] * stop[side, head, 1, lane]
                open_out[side, head, width] = 0
                sealed_out[side, head, width] = 0
                linked_out[side, head, width] = 0

    for lane in range(lanes):
        sealed_out[RIGHT, 0, length - 1, lane] = 1 / sealed[RIGHT, 0, length - 1, lane]
    for width in range(length - 1, 0, -1):
        for side in range(2):
            step, back = 2 * side - 1, 1 - side
            for head in heads_reaching(side, width, length):
                far = head + step * width
                for lane in range(lanes):
                    carried[lane] = (
                        open_out[side, head, width, lane]
                        + sealed_out[side, head, width, lane] * stop[side, head, 1, lane]
                    )
                for near in range(1, width + 1):
                    last, rest = head + step * near, width - near
                    for lane in range(lanes):
                        linked_out[side, head, near, lane] += (
                            carried[lane] * sealed[side, last, rest, lane]
                        )
                    for lane in range(lanes):
                        sealed_out[side, last, rest, lane] += (
                            carried[lane] * linked[side, head, near, lane]
                        )
                for lane in range(lanes):
                    as_first = linked_out[side, head, width, lane] * first[side, head, width, lane]
                    sealed_out[back, far, width - 1, lane] += as_first
                    first[side, head, width, lane] = as_first * sealed[back, far, width - 1, lane]
                for lane in range(lanes):
                    as_later = linked_out[side, head, width, lane] * later[side, head, width, lane]
                    later[side, head, width, lane] = as_later * between[side, head, width, lane]
                    carried[lane] = as_later
                for near in range(1, width):
                    rest = width - 1 - near
                    for lane in range(lanes):
                        open_out[side, head, near, lane] += (
                            carried[lane] * sealed[back, far, rest, lane]
                        )
                    for lane in range(lanes):
                        sealed_out[back, far, rest, lane] += (
                            carried[lane] * open_[side, head, near, lane]
                        )
    for side in range(2):
        for head in range(length):
            for lane in range(lanes):
                stop[side, head, 0, lane] *= sealed_out[side, head, 0, lane]


@numba.njit(cache=True, nogil=True, fastmath=True)
def best_trees(scores: Floats, chart: Floats, heads: NDArray[np.int16]) -> None:
    """Fill heads[token, lane] with the projective tree whose links have the highest total.

    scores[side, head, width]: at least 0
    """
    length, lanes = scores.shape[1], scores.shape[3]
    half, linked = chart[0], chart[1]
    best = np.zeros(lanes)
    half[:, :, 0] = 0
    for width in range(1, length):
        for side in range(2):
            step = 2 * side - 1
            for head in heads_reaching(side, width, length):
                far = head + step * width
                best[:] = 0
                for near in range(width):
                    rest = width - 1 - near
                    for lane in range(lanes):
                        total = half[side, head, near, lane] + half[1 - side, far, rest, lane]
                        best[lane] = max(best[lane], total)
                for lane in range(lanes):
                    linked[side, head, width, lane] = best[lane] + scores[side, head, width, lane]
                best[:] = 0
                for near in range(1, width + 1):
                    last, rest = head + step * near, width - near
                    for lane in range(lanes):
                        total = linked[side, head, near, lane] + half[side, last, rest, lane]
                        best[lane] = max(best[lane], total)
                for lane in range(lanes):
                    half[side, head, width, lane] = best[lane]

    # Finding each choice again is cheaper than storing them all.
    for lane in range(lanes):
        waiting = [(RIGHT, 0, length - 1)]
        while waiting:
            side, head, width = waiting.pop()
            if width == 0:
                continue
            step, reach, most = 2 * side - 1, 1, -1.0
            for near in range(1, width + 1):
                total = linked[side, head, near, lane]
                total += half[side, head + step * near, width - near, lane]
                if total > most:
                    reach, most = near, total
            dependent, inner, most = head + step * reach, 0, -1.0
            for near in range(reach):
                total = half[side, head, near, lane]
                total += half[1 - side, dependent, reach - 1 - near, lane]
                if total > most:
                    inner, most = near, total
            heads[dependent, lane] = head
            waiting.append((side, dependent, width - reach))
            waiting.append((side, head, inner))
            waiting.append((1 - side, dependent, reach - 1 - inner))
