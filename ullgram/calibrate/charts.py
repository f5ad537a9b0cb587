"""Kernels over a phrase grammar: weigh linkages by length, draw them, count a sentence's own."""

import numba
import numpy as np
from numpy.typing import NDArray

from ullgram.calibrate.phrases import EMPTY, Rules

Floats = NDArray[np.float64]


@numba.njit(cache=True, nogil=True)
def weigh_by_length(rules: Rules, weights: Floats, block_weights: Floats, longest: int) -> Floats:
    """The total weight of each symbol's derivations, as `[symbol, length]`."""
    totals = np.zeros((len(rules.order), longest + 2))
    totals[EMPTY, 0] = 1.0
    for block in range(len(block_weights)):
        totals[block + 1, 1] = block_weights[block]
    for length in range(longest + 1):
        for symbol in rules.order:
            total = 0.0
            for rule in range(rules.starts[symbol], rules.starts[symbol + 1]):
                first, second = rules.first[rule], rules.second[rule]
                for cut in range(length + 1):
                    total += weights[rule] * totals[first, cut] * totals[second, length - cut]
            totals[symbol, length] += total
    return totals


@numba.njit(cache=True, nogil=True)
def used_symbols(rules: Rules, totals: Floats, sentence: int, longest: int) -> NDArray[np.bool_]:
    """Whether some sentence of at most `longest` tokens has each symbol in a derivation."""
    used = np.zeros(totals.shape, np.bool_)
    used[sentence] = totals[sentence] > 0
    for length in range(longest, 0, -1):
        for symbol in rules.order[::-1]:
            if not used[symbol, length]:
                continue
            for rule in range(rules.starts[symbol], rules.starts[symbol + 1]):
                first, second = rules.first[rule], rules.second[rule]
                for cut in range(length + 1):
                    if totals[first, cut] and totals[second, length - cut]:
                        used[first, cut] = used[second, length - cut] = True
    return used[:, : longest + 1].sum(axis=1) > 0


@numba.njit(cache=True, nogil=True)
def draw_linkages(
    rules: Rules,
    weights: Floats,
    totals: Floats,
    sentence: int,
    blocks: NDArray[np.int32],
    seed: int,
) -> None:
    """Fill each row of `blocks` with those of one linkage, drawn in proportion to its weight."""
    np.random.seed(seed)
    for row in blocks:
        position, stack = 0, [(np.int64(sentence), len(row))]
        while stack:
            symbol, length = stack.pop()
            if rules.starts[symbol] == rules.starts[symbol + 1]:
                row[position] = symbol - 1
                position += 1
                continue
            remaining = np.random.random() * totals[symbol, length]
            chosen = chosen_cut = 0
            for rule in range(rules.starts[symbol], rules.starts[symbol + 1]):
                first, second = rules.first[rule], rules.second[rule]
                for cut in range(length + 1):
                    share = weights[rule] * totals[first, cut] * totals[second, length - cut]
                    if share > 0.0 and remaining >= 0.0:
                        chosen, chosen_cut = rule, cut
                        remaining -= share
                if remaining < 0.0:
                    break
            if chosen_cut < length:
                stack.append((np.int64(rules.second[chosen]), length - chosen_cut))
            if chosen_cut > 0:
                stack.append((np.int64(rules.first[chosen]), chosen_cut))


@numba.njit(cache=True, nogil=True)
def count_linkages(
    sentences: NDArray[np.int32], rules: Rules, fits: NDArray[np.bool_], sentence: int
) -> Floats:
    """How many linkages each row of word kinds has, where `fits[kind, block]`."""
    length = sentences.shape[1]
    counts = np.zeros(len(sentences))
    chart = np.zeros((length + 1, length + 1, len(rules.order)))
    # Bit sets of where each symbol was found to end or begin: most rules need no more than these.
    ends = np.zeros((length + 1, len(rules.order)), np.int64)
    begins = np.zeros_like(ends)
    for number, kinds in enumerate(sentences):
        ends[:], begins[:] = 0, 0
        for width in range(length + 1):
            for begin in range(length - width + 1):
                end = begin + width
                for symbol in rules.order:
                    total = 0.0
                    if symbol == EMPTY:
                        total = 1.0 * (width == 0)
                    elif symbol <= fits.shape[1]:
                        total = 1.0 * (width == 1 and fits[kinds[begin], symbol - 1])
                    for rule in range(rules.starts[symbol], rules.starts[symbol + 1]):
                        first, second = rules.first[rule], rules.second[rule]
                        cuts = ends[begin, first] & begins[end, second]
                        if cuts:
                            for cut in range(begin, end + 1):
                                if cuts >> cut & 1:
                                    total += chart[begin, cut, first] * chart[cut, end, second]
                    chart[begin, end, symbol] = total
                    if total:
                        ends[begin, symbol] |= 1 << end
                        begins[end, symbol] |= 1 << begin
        counts[number] = chart[0, length, sentence]
    return counts
