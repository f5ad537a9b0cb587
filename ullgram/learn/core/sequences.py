"""Kernels for numbers in runs: run `r` is `values[starts[r] : starts[r + 1]]`."""

import numba
import numpy as np
from numpy.typing import NDArray


@numba.njit(cache=True, nogil=True)
def grouped(keys: NDArray[np.int32], size: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The places of `keys` in a run for each key below `size`, and where each run starts."""
    starts = np.zeros(size + 2, np.int64)
    for key in keys:
        starts[key + 2] += 1
    starts = np.cumsum(starts)
    places = np.empty(len(keys), np.int64)
    for place, key in enumerate(keys):
        places[starts[key + 1]] = place
        starts[key + 1] += 1
    return places, starts[:-1]


@numba.njit(cache=True, nogil=True)
def mixed(code: np.uint64, value: int) -> np.uint64:
    """A hash of both, by the finaliser of SplitMix64."""
    code = code + np.uint64(value) + np.uint64(0x9E3779B97F4A7C15)
    code = (code ^ (code >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    code = (code ^ (code >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return code ^ (code >> np.uint64(31))


@numba.njit(cache=True, nogil=True)
def distinct_runs(
    values: NDArray[np.int32], starts: NDArray[np.int64]
) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.int64]]:
    """Number the runs by first appearance. Also gives the distinct runs' values and starts."""
    runs = len(starts) - 1
    mask = (1 << int(np.log2(1.5 * runs + 1) + 1)) - 1
    table = np.full(mask + 1, -1, np.int32)
    numbers = np.empty(runs, np.int32)
    kept, kept_starts, count = np.empty_like(values), np.zeros(runs + 1, np.int64), 0
    for run in range(runs):
        start, size = starts[run], starts[run + 1] - starts[run]
        code = np.uint64(0)
        for offset in range(size):
            code = mixed(code, values[start + offset])
        place = np.int64(code >> np.uint64(1)) & mask
        while table[place] >= 0:
            other = kept_starts[table[place]]
            if kept_starts[table[place] + 1] - other == size:
                offset = 0
                while offset < size and kept[other + offset] == values[start + offset]:
                    offset += 1
                if offset == size:
                    break
            place = (place + 1) & mask
        if table[place] < 0:
            for offset in range(size):
                kept[kept_starts[count] + offset] = values[start + offset]
            table[place], kept_starts[count + 1] = count, kept_starts[count] + size
            count += 1
        numbers[run] = table[place]
    return numbers, kept[: kept_starts[count]].copy(), kept_starts[: count + 1].copy()
