"""Whether two samples come from one distribution, when many of its outcomes are impossible."""

from math import log, sqrt

import numba
import numpy as np
from numpy.typing import NDArray

UNSEEN = 0.1  # the count given to an outcome that a sample lacks


@numba.njit(cache=True, nogil=True)
def differences(
    table: NDArray[np.float64], others: NDArray[np.float64]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Compare `table[view, outcome]` with each of `others`.

    Views are different aspects of the same observations. The first result is the largest
    deviation in any view, in standard deviations of a G test; the second is the log-likelihood
    ratio of the table under each other table against under itself.
    """
    deviations, fits = np.zeros(len(others)), np.zeros(len(others))
    size = table[0].sum()
    for number, other in enumerate(others):
        their_size = other[0].sum()
        share = size / (size + their_size)
        for view in range(len(table)):
            statistic = freedom = 0.0
            for outcome in range(table.shape[1]):
                own, theirs = table[view, outcome], other[view, outcome]
                both = own + theirs
                if own:
                    chance = (theirs + UNSEEN) / (their_size + UNSEEN * table.shape[1])
                    fits[number] += own * log(chance * size / own)
                    statistic += 2 * own * log(own / (both * share))
                if theirs:
                    statistic += 2 * theirs * log(theirs / (both * (1 - share)))
                if both:
                    # A rare outcome adds less than a degree of freedom, and a thin one more.
                    expected = both * min(share, 1 - share)
                    weight = 1.2 if expected > 0.4 else 2 * expected * (0.6 - log(expected))
                    freedom += weight * (1 - both / (size + their_size))
            freedom = max(freedom, 1.0)
            spread = 2 / (9 * freedom)  # Wilson and Hilferty's normal approximation
            deviation = ((max(statistic, 0.0) / freedom) ** (1 / 3) - 1 + spread) / sqrt(spread)
            deviations[number] = max(deviations[number], deviation)
    return deviations, fits
