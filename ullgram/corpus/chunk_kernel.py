"""Numbers the distinct chunks of a text, without the GIL."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

_FNV_OFFSET, _FNV_PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)


@njit(nogil=True, cache=True)
def scan(
    codes: NDArray[np.uint32], is_space: NDArray[np.bool_]
) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.int32]]:
    """Each chunk's number and offset, and the span where each number first stands.

    `codes` ends in a space. The hash table is open and doubles when it is a quarter full.
    """
    most = len(codes) // 2
    numbers, offsets = np.empty(most, np.int32), np.empty(most, np.int32)
    spans, hashes = np.empty((most, 2), np.int32), np.empty(most, np.int64)
    table = np.full(1 << 16, -1, np.int32)
    chunks, distinct, begin = 0, 0, 0
    hashed = _FNV_OFFSET
    for end in range(len(codes)):
        code = codes[end]
        if code >= len(is_space) or not is_space[code]:
            hashed = (hashed ^ np.uint64(code)) * _FNV_PRIME
            continue
        if begin < end:
            key = np.int64(hashed >> np.uint64(1)) ^ np.int64(hashed >> np.uint64(32))
            slot = key & (len(table) - 1)
            while table[slot] >= 0:
                number = table[slot]
                first, last = spans[number, 0], spans[number, 1]
                if hashes[number] == key and last - first == end - begin:
                    same = 0
                    while first + same < last and codes[first + same] == codes[begin + same]:
                        same += 1
                    if first + same == last:
                        break
                slot = (slot + 1) & (len(table) - 1)
            if table[slot] < 0:
                table[slot], hashes[distinct] = distinct, key
                spans[distinct, 0], spans[distinct, 1] = begin, end
                distinct += 1
            numbers[chunks], offsets[chunks] = table[slot], begin
            chunks += 1
            if 4 * distinct > len(table):
                table = _rehashed(hashes[:distinct], 2 * len(table))
        begin, hashed = end + 1, _FNV_OFFSET
    return numbers[:chunks].copy(), offsets[:chunks].copy(), spans[:distinct].copy()


@njit(nogil=True, cache=True)
def _rehashed(hashes: NDArray[np.int64], size: int) -> NDArray[np.int32]:
    table = np.full(size, -1, np.int32)
    for number, key in enumerate(hashes):
        slot = key & (size - 1)
        while table[slot] >= 0:
            slot = (slot + 1) & (size - 1)
        table[slot] = number
    return table
