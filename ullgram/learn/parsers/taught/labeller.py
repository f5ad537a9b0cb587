"""A logistic model over hashed features and the prior's states, for tags and for relations."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from ullgram.learn.classes.affixes import Numbers
from ullgram.learn.parsers.taught.features import Keys
from ullgram.learn.parsers.valence.posteriors import Table
from ullgram.learn.parsers.valence.words import Places

SLOTS = 1 << 22
BATCH = 64
FEATURE_RATE, STATE_RATE = 0.3, 0.015
FEWEST_PASSES, MOST_PASSES, TRAINED_TOKENS = 2, 6, 150_000


def passes_over(tokens: int) -> int:
    return int(np.clip(TRAINED_TOKENS // max(tokens, 1), FEWEST_PASSES, MOST_PASSES))


class Examples(NamedTuple):
    keys: Keys  # [example, template]
    states: NDArray[np.float16]  # [token, value]
    tokens: Places  # [example, each token whose state it sees]

    def inputs(self, chosen: Places | slice) -> Table:
        states = self.states[self.tokens[chosen]]
        return states.reshape(len(states), -1).astype(np.float32)


class Labeller(NamedTuple):
    rows: Numbers  # for each slot of a key; row 0, for keys that were never seen, stays 0
    of_features: Table  # [row, label]
    of_states: Table

    @classmethod
    def trained(cls, examples: Examples, labels: Numbers, seed: int) -> Self:
        """By AdaGrad, on the examples whose label is not negative."""
        known, random = np.flatnonzero(labels >= 0), np.random.default_rng(seed)
        rows, seen = np.zeros(SLOTS, np.int32), np.unique(examples.keys[known] % SLOTS)
        rows[seen] = np.arange(len(seen)) + 1
        count, width = max(int(labels.max()) + 1, 1), examples.inputs(np.s_[:1]).shape[1]
        model = cls(rows, *(np.zeros((size, count), np.float32) for size in (len(seen) + 1, width)))
        squares = np.full(len(seen) + 1, 0.01, np.float32), np.ones_like(model.of_states)
        for _ in range(passes_over(len(known)) if count > 1 else 0):
            for batch in np.array_split(random.permutation(known), -(-len(known) // BATCH)):
                used, inputs = rows[examples.keys[batch] % SLOTS], examples.inputs(batch)
                errors = -softmax(model._scores(used, inputs), axis=1)
                errors[np.arange(len(batch)), labels[batch]] += 1
                distinct, places = np.unique(used, return_inverse=True)
                uses = np.zeros((len(distinct), len(batch)), np.float32)
                uses[places, np.arange(len(batch))[:, None]] = 1
                gradient = uses @ errors
                squares[0][distinct] += (gradient**2).mean(axis=1)
                gradient *= FEATURE_RATE / np.sqrt(count * squares[0][distinct, None])
                model.of_features[distinct] += gradient
                gradient = inputs.T @ errors
                squares[1][:] += gradient**2
                model.of_states[:] += STATE_RATE * gradient / np.sqrt(squares[1])
        return model

    def labels(self, examples: Examples, chosen: Places | slice = np.s_[:]) -> Numbers:
        scores = self._scores(self.rows[examples.keys[chosen] % SLOTS], examples.inputs(chosen))
        return scores.argmax(axis=1).astype(np.int32)

    def _scores(self, rows: Numbers, inputs: Table) -> Table:
        scores = inputs @ self.of_states
        for column in rows.T:
            scores += self.of_features[column]
        return scores
