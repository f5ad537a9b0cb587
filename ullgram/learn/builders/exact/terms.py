"""Finds the terms of a forest: which entries of the chart can be above 0, and how they add up."""

from typing import Any, NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from ullgram.learn.builders.exact.model import SLOTS, Model, Tables
from ullgram.learn.builders.exact.strings import Strings

# A node is a string in one of these roles, as in the chart. Each is made from earlier ones.
WORD, HEADED, LINKED, FILLED, HALF, SENTENCE = range(6)
ONE = 0  # the node whose value is 1; the weights that are not 0 come next, then the sentences
MAX_TERMS = 30_000_000

Bits = NDArray[np.int64]
Terms = NDArray[np.int32]  # rows: a node, and three whose product it gains


class Possible(NamedTuple):
    """Which entries of the chart are above 0, as `[word or string, part, block of 64]`."""

    words: Bits
    headed: Bits
    linked: Bits
    filled: Bits
    halves: Bits


def terms_of(strings: Strings, model: Model) -> tuple[Terms, int]:
    """In the order of their sums. Also the number of nodes, or 0 if there are too many terms."""
    alive = model.weights > 0
    words, heads, slots, _ = model.extent.tables(alive)
    words = np.vstack([words, words.any(axis=0)])[:, None]
    slots = slots.reshape(len(slots), SLOTS, -1)
    possible = _possible(strings, _packed(words), _packed(heads.T), _packed(slots))
    nodes = model.extent.tables(alive.cumsum() * alive)
    return _terms(strings, nodes, 1 + int(alive.sum()), possible)


def _packed(flags: NDArray[np.bool_]) -> Bits:
    """The last axis as bit sets."""
    padding = [(0, 0)] * (flags.ndim - 1) + [(0, -flags.shape[-1] % 64)]
    packed = np.packbits(np.pad(flags, padding), axis=-1, bitorder="little")
    return np.ascontiguousarray(packed).view("<i8")


@numba.njit(cache=True, nogil=True, inline="always")
def _has(bits: Bits, string: Any, part: Any, member: Any) -> bool:
    return bits[string, part, member >> 6] >> (member & 63) & 1 == 1


@numba.njit(cache=True, nogil=True)
def _possible(strings: Strings, words: Bits, heads: Bits, slots: Bits) -> Possible:
    size, blocks = len(strings.words), words.shape[2]
    headed, linked = (
        np.zeros((size, 1, blocks), np.int64),
        np.zeros((size, 1, heads.shape[1]), np.int64),
    )
    filled, halves = (
        np.zeros((size, SLOTS, blocks), np.int64),
        np.zeros((size, 2, blocks), np.int64),
    )
    filled[0] = slots[-1]
    for width in range(len(strings.starts) - 1):
        for string in range(strings.starts[width], strings.starts[width + 1]):
            for head in range(width):
                left, right = strings.prefixes[string, head], strings.suffixes[string, head + 1]
                for block in range(blocks):
                    word = words[strings.words[string, head], 0, block]
                    headed[string, 0, block] |= (
                        halves[left, 0, block] & word & halves[right, 1, block]
                    )
            for state in range(len(heads)):
                if _has(headed, string, 0, state):
                    for block in range(heads.shape[1]):
                        linked[string, 0, block] |= heads[state, block]
            for kind in range(len(slots) - 1):
                if _has(linked, string, 0, kind):
                    for slot in range(SLOTS):
                        for block in range(blocks):
                            filled[string, slot, block] |= slots[kind, slot, block]
            for cut in range(width + 1):
                left, right = strings.prefixes[string, cut], strings.suffixes[string, cut]
                for side in range(2):
                    for block in range(blocks):
                        first = filled[left, 2 * side, block]
                        halves[string, side, block] |= first & filled[right, 2 * side + 1, block]
    return Possible(words, headed, linked, filled, halves)


@numba.njit(cache=True, nogil=True)
def _terms(strings: Strings, weights: Tables, first: int, possible: Possible) -> tuple[Terms, int]:
    """From the sentences down, so that every node is in some linkage. `first` is their node."""
    types, states = weights.heads.shape
    words, headed, linked, filled, halves = possible
    nodes = [(SENTENCE, np.int64(string), 0) for string in strings.sentences]
    numbers = {(SENTENCE, 0, 0): 0}
    terms, ranks = np.empty((MAX_TERMS, 4), np.int32), np.empty(MAX_TERMS, np.int16)
    widths = np.searchsorted(strings.starts, np.arange(len(headed)), side="right") - 1

    def node(role: int, string: Any, index: Any) -> int:
        key: Any = role, np.int64(string), np.int64(index)
        if key not in numbers:
            numbers[key] = first + len(nodes)
            nodes.append(key)
        return numbers[key]

    size = done = 0
    while done < len(nodes):
        if size + types + states + len(words) + len(strings.starts) > MAX_TERMS:
            return terms[:0], 0
        role, string, index = nodes[done]
        before, width = size, widths[string]
        if role == WORD:  # any word, in the state `index`
            for weight in weights.words[:, index]:
                if weight:
                    terms[size, 1:] = weight, ONE, ONE
                    size += 1
        elif role == HEADED:
            for head in range(width):
                left, right = strings.prefixes[string, head], strings.suffixes[string, head + 1]
                word = strings.words[string, head]
                has_halves = _has(halves, left, 0, index) and _has(halves, right, 1, index)
                if has_halves and _has(words, word, 0, index):
                    is_any = word == len(weights.words)
                    weight = node(WORD, 0, index) if is_any else weights.words[word, index]
                    sides = node(HALF, left, index), node(HALF, right, states + index)
                    terms[size, 1:] = sides[0], sides[1], weight
                    size += 1
        elif role == LINKED:
            for state in range(states):
                if weights.heads[index, state] and _has(headed, string, 0, state):
                    terms[size, 1:] = weights.heads[index, state], node(HEADED, string, state), ONE
                    size += 1
        elif role == HALF:
            side, state = divmod(index, states)
            slot = 2 * side * states + state
            for cut in range(width + 1):
                left, right = strings.prefixes[string, cut], strings.suffixes[string, cut]
                if _has(filled, left, 2 * side, state) and _has(filled, right, 2 * side + 1, state):
                    sides = node(FILLED, left, slot), node(FILLED, right, slot + states)
                    terms[size, 1:] = sides[0], sides[1], ONE
                    size += 1
        elif width == 0:
            terms[size, 1:] = weights.slots[-1, index], ONE, ONE
            size += 1
        else:
            for kind in range(types):
                if _has(linked, string, 0, kind):
                    weight = weights.slots[kind, index] if role == FILLED else weights.roots[kind]
                    if weight:
                        terms[size, 1:] = weight, node(LINKED, string, kind), ONE
                        size += 1
        terms[before:size, 0], ranks[before:size] = first + done, (SENTENCE + 1) * width + role
        done += 1
    return terms[np.argsort(ranks[:size], kind="mergesort")], first + len(nodes)
