"""The inner loops that choose word senses."""

import numba
import numpy as np
from numpy.typing import NDArray

MIXTURE_ROUNDS = 10
TINY = 1e-300


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def suggested_classes(
    offsets: NDArray[np.int64],
    contexts: NDArray[np.int32],
    affinity: NDArray[np.float32],
    prior: NDArray[np.float32],
) -> NDArray[np.float32]:
    """For each word, the sparse mixture of classes that best explains its contexts.

    contexts[offsets[word] : offsets[word + 1]]: rows of (word, class before, class after)
    affinity[before or after, neighbour's class, class]: how much likelier than chance they meet
    """
    size = len(prior)
    mixtures = np.zeros((len(offsets) - 1, size), np.float32)
    support = np.zeros(size, np.float32)
    for word in range(len(offsets) - 1):
        rows = contexts[offsets[word] : offsets[word + 1]]
        fits = np.empty((len(rows), size), np.float32)
        for row in range(len(rows)):
            before, after = affinity[0, rows[row, 1]], affinity[1, rows[row, 2]]
            for tag in range(size):
                fits[row, tag] = before[tag] * after[tag]
        mixture = mixtures[word]
        mixture[:] = prior
        for _ in range(MIXTURE_ROUNDS):
            support[:] = 0
            for row in range(len(rows)):
                total = np.float32(1e-30)
                for tag in range(size):
                    total += fits[row, tag] * mixture[tag]
                scale = np.float32(1) / total
                for tag in range(size):
                    support[tag] += fits[row, tag] * scale
            for tag in range(size):
                count = mixture[tag] * support[tag]
                # The discount starves classes that explain only a fraction of a context.
                mixture[tag] = count * count / (count + np.float32(0.5)) + 1e-9 * prior[tag]
            mixture /= mixture.sum() + np.float32(1e-30)
    return mixtures


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def forward_backward(
    words: NDArray[np.int32],
    starts: NDArray[np.int64],
    senses: NDArray[np.int32],
    emissions: NDArray[np.float64],
    moves: NDArray[np.float64],
) -> tuple[NDArray[np.uint16], NDArray[np.float64], NDArray[np.float64]]:
    """Each token's likeliest class; the expected counts of senses; those of moves.

    senses[word, n], emissions[word, n]: its classes and P(word | class), any zeros last
    moves[class, next class]: probabilities, in which the last class is the sentence boundary
    """
    boundary, most = len(moves) - 1, senses.shape[1]
    tags = np.empty(len(words), np.uint16)
    sense_counts, move_counts = np.zeros_like(emissions), np.zeros_like(moves)
    longest = np.max(starts[1:] - starts[:-1]) + 2
    # A sentence's places run from the boundary before it to the one after it.
    options, sizes = np.full((longest, most), boundary, np.int32), np.ones(longest, np.int64)
    forward, arriving = np.ones((longest, most)), np.ones((longest, most))
    posterior = np.ones((longest, most))
    for sentence in range(len(starts) - 1):
        start, end = starts[sentence] - 1, starts[sentence + 1] - starts[sentence] + 1
        for place in range(1, end + 1):
            word, size, total = words[start + min(place, end - 1)], 0, TINY
            while size < (most if place < end else 1) and (size == 0 or emissions[word, size] > 0):
                tag = senses[word, size] if place < end else boundary
                weight = TINY
                for earlier in range(sizes[place - 1]):
                    weight += forward[place - 1, earlier] * moves[options[place - 1, earlier], tag]
                options[place, size], arriving[place, size] = tag, weight
                forward[place, size] = weight * (emissions[word, size] + 1e-30)
                total += forward[place, size]
                size += 1
            sizes[place] = size
            for option in range(size):
                forward[place, option] /= total
                posterior[place, option] = place == end
        for place in range(end, 0, -1):
            best = 0
            for option in range(sizes[place]):
                tag = options[place, option]
                scale = posterior[place, option] / arriving[place, option]
                for earlier in range(sizes[place - 1]):
                    before = options[place - 1, earlier]
                    joint = scale * forward[place - 1, earlier] * moves[before, tag]
                    posterior[place - 1, earlier] += joint
                    move_counts[before, tag] += joint
                if place < end:
                    sense_counts[words[start + place], option] += posterior[place, option]
                    best = option if posterior[place, option] > posterior[place, best] else best
            if place < end:
                tags[start + place] = options[place, best]
    return tags, sense_counts, move_counts
