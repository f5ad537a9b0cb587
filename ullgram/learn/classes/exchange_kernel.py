"""One pass of exchange clustering (Kneser and Ney, 1993) over a sparse table of word bigrams."""

import numba
import numpy as np
from numpy.typing import NDArray

SHORTLIST = 6
BEFORE, AFTER = 0, 1
LEAST_GAIN = 1e-6

Integers = NDArray[np.int32]
Counts = NDArray[np.float64]


@numba.njit(cache=True, nogil=True, inline="always")
def _growth(count: float, added: float) -> float:
    """How much x log x grows from `count` to `count + added`."""
    total = count + added
    return total * np.log(total + 1e-30) - count * np.log(count + 1e-30)


@numba.njit(cache=True, nogil=True, fastmath=True)
def exchange_pass(
    offsets: NDArray[np.int64],
    neighbours: Integers,
    counts: Counts,
    classes: Integers,
    pairs: Counts,
    movable: Integers,
    exact_above: float,
    affixes: Integers,
    affix_fits: NDArray[np.float32],
    own_fits: Counts,
    weights: Counts,
) -> int:
    """Move each `movable` word to the class that most raises the class-bigram likelihood.

    offsets[BEFORE or AFTER, word]: where the word's `neighbours` and their `counts` start
    pairs[BEFORE or AFTER, neighbour's class, class]: bigram counts, kept up to date
    affixes[word]: its rows in affix_fits[affix, class], the log chance that a word of the class
        is spelled so. For its own class, own_fits[word] has their sum, with the word left out.
    weights[word]: how much its spelling counts
    The last class is the sentence boundary's and takes no words. A word seen at most `exact_above`
    times barely changes a class, so only the classes that predict its neighbours best are tried.
    """
    size = pairs.shape[1]
    totals = pairs[BEFORE].sum(axis=0)
    log_pairs = np.log(pairs + 0.2).astype(np.float32)
    log_totals = np.log(totals + 0.2).astype(np.float32)
    context = np.zeros((2, size))
    seen = np.zeros((2, size), np.int32)
    seen_count = np.zeros(2, np.int32)
    fit, spelling = np.zeros(size, np.float32), np.zeros(size, np.float32)
    moves = 0
    for word in movable:
        own, total, repeats = classes[word], 0.0, 0.0
        for side in range(2):
            seen_count[side] = 0
            for place in range(offsets[side, word], offsets[side, word + 1]):
                total += counts[place] / 2
                if neighbours[place] == word:
                    repeats += counts[place] / 2
                    continue
                other = classes[neighbours[place]]
                if context[side, other] == 0:
                    seen[side, seen_count[side]] = other
                    seen_count[side] += 1
                context[side, other] += counts[place]

        spelling[:] = 0
        for affix in affixes[word]:
            for candidate in range(size):
                spelling[candidate] += np.float32(weights[word]) * affix_fits[affix, candidate]
        for candidate in range(size):
            fit[candidate] = spelling[candidate] - 2 * np.float32(total) * log_totals[candidate]
        for side in range(2):
            for other in seen[side, : seen_count[side]]:
                weight = np.float32(context[side, other])
                for candidate in range(size):
                    fit[candidate] += weight * log_pairs[side, other, candidate]
        fit[own] = fit[size - 1] = -1e30

        _shift(pairs, totals, own, context, seen, seen_count, repeats, total, -1.0)
        best = own
        best_gain = _gain(pairs, totals, own, context, seen, seen_count, repeats, total)
        best_gain += weights[word] * own_fits[word] + LEAST_GAIN
        for _ in range(size - 2 if total > exact_above else min(SHORTLIST, size - 2)):
            candidate = int(np.argmax(fit))
            fit[candidate] = -1e30
            gain = _gain(pairs, totals, candidate, context, seen, seen_count, repeats, total)
            gain += spelling[candidate]
            if gain > best_gain:
                best, best_gain = candidate, gain
        _shift(pairs, totals, best, context, seen, seen_count, repeats, total, 1.0)

        if best != own:
            classes[word] = best
            moves += 1
            for changed in (own, np.int32(best)):
                log_totals[changed] = np.log(totals[changed] + 0.2)
                for side in range(2):
                    for other in seen[side, : seen_count[side]]:
                        logarithm = np.log(pairs[side, other, changed] + 0.2)
                        log_pairs[side, other, changed] = logarithm
                        log_pairs[1 - side, changed, other] = logarithm
        for side in range(2):
            for other in seen[side, : seen_count[side]]:
                context[side, other] = 0
    return moves


@numba.njit(cache=True, nogil=True, fastmath=True)
def _gain(
    pairs: Counts,
    totals: Counts,
    target: int,
    context: Counts,
    seen: Integers,
    seen_count: Integers,
    repeats: float,
    total: float,
) -> float:
    within = context[BEFORE, target] + context[AFTER, target] + repeats
    gain = _growth(pairs[BEFORE, target, target], within) - 2 * _growth(totals[target], total)
    for side in range(2):
        for place in range(seen_count[side]):
            other = seen[side, place]
            if other != target:
                gain += _growth(pairs[1 - side, target, other], context[side, other])
    return gain


@numba.njit(cache=True, nogil=True)
def _shift(
    pairs: Counts,
    totals: Counts,
    target: int,
    context: Counts,
    seen: Integers,
    seen_count: Integers,
    repeats: float,
    total: float,
    sign: float,
) -> None:
    totals[target] += sign * total
    for side in range(2):
        pairs[side, target, target] += sign * repeats
        for place in range(seen_count[side]):
            other = seen[side, place]
            pairs[side, other, target] += sign * context[side, other]
            pairs[1 - side, target, other] += sign * context[side, other]
