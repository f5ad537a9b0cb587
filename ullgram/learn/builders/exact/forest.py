"""The linkages of some sentences under a sparse model, as one circuit of sums and products."""

import numba
import numpy as np

from ullgram.learn.builders.exact.model import Floats, Model
from ullgram.learn.builders.exact.strings import Strings
from ullgram.learn.builders.exact.terms import ONE, Terms, terms_of
from ullgram.learn.core.formal import NoExactGrammar


class Forest:
    """Does what `Chart` does, for only those weights that are not 0."""

    def __init__(self, strings: Strings, model: Model) -> None:
        self.terms, size = terms_of(strings, model)
        if not size:
            raise NoExactGrammar(
                "the text is too varied for the exact learner, which is for small formal "
                "languages; use --preset default, or lower exact.sentences"
            )
        self.first = 1 + np.count_nonzero(model.weights)  # the first sentence's node
        self.sentences = slice(self.first, self.first + len(strings.sentences))
        self.values = np.zeros(size)

    def totals(self, weights: Floats) -> Floats:
        self.values[ONE], self.values[1 : self.first], self.values[self.first :] = 1, weights, 0
        _add_up(self.terms, self.values)
        return self.values[self.sentences].copy()

    def gradient(self, seeds: Floats) -> Floats:
        pulls = np.zeros_like(self.values)
        pulls[self.sentences] = seeds
        _pull_back(self.terms, self.values, pulls)
        return pulls[1 : self.first]


@numba.njit(cache=True, nogil=True)
def _add_up(terms: Terms, values: Floats) -> None:
    for term in range(len(terms)):
        product = values[terms[term, 1]] * values[terms[term, 2]] * values[terms[term, 3]]
        values[terms[term, 0]] += product


@numba.njit(cache=True, nogil=True)
def _pull_back(terms: Terms, values: Floats, pulls: Floats) -> None:
    for term in range(len(terms) - 1, -1, -1):
        pull = pulls[terms[term, 0]]
        first, second, third = terms[term, 1], terms[term, 2], terms[term, 3]
        pulls[first] += pull * values[second] * values[third]
        pulls[second] += pull * values[first] * values[third]
        if third != ONE:
            pulls[third] += pull * values[first] * values[second]
