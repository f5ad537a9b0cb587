"""A weighted link grammar whose word classes, called states here, and link types are hidden.

A state has four slots for dependents: far left, near left, near right and far right. Each slot
takes a link of some type or stays empty. The state then links to its own head by some type.
"""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ullgram.learn.core.formal import NoExactGrammar

SLOTS = 4
SPREAD = 2.0  # of the first log weights; small ones lead to poor optima
FIRST_FILLING = 1 / 6  # a slot's links against its staying empty, at the start

Floats = NDArray[np.float64]
Numbers = NDArray[np.int64]


class Tables(NamedTuple):
    words: NDArray[Any]  # [word class, state]
    heads: NDArray[Any]  # [link type, state]
    slots: NDArray[Any]  # [link type, slot and state]; the last row is for an empty slot
    roots: NDArray[Any]  # [link type]


class Extent(NamedTuple):
    classes: int
    states: int
    types: int

    @property
    def size(self) -> int:
        return (self.classes + self.types + (self.types + 1) * SLOTS) * self.states + self.types

    def tables(self, values: NDArray[Any]) -> Tables:
        """Views of an array that has a value for each weight."""
        rows = np.cumsum([self.classes, self.types, (self.types + 1) * SLOTS])
        words, heads, slots, roots = np.split(values, rows * self.states)
        words, heads = words.reshape(-1, self.states), heads.reshape(-1, self.states)
        return Tables(words, heads, slots.reshape(self.types + 1, -1), roots)

    def choices(self) -> Numbers:
        """A number for each weight. Those with the same number are alternatives, and sum to 1."""
        numbers = np.zeros(self.size, np.int64)
        words, heads, slots, roots = self.tables(numbers)
        words += np.arange(self.states)
        heads += np.arange(self.types)[:, None] + words.max() + 1
        slots += np.arange(slots.shape[1]) + heads.max() + 1
        roots += slots.max() + 1
        return numbers


def normalised(weights: Floats, choices: Numbers) -> Floats:
    return weights / (np.bincount(choices, weights) + 1e-300)[choices]


class Model(NamedTuple):
    """Expected uses can stand for the weights, which are their shares."""

    extent: Extent
    weights: Floats

    @classmethod
    def random(cls, extent: Extent, rng: np.random.Generator) -> Self:
        model = cls(extent, rng.lognormal(0, SPREAD, extent.size))
        slots = model.tables.slots
        slots[:-1] *= FIRST_FILLING / extent.types
        slots[-1] **= 0.3
        return model

    @property
    def tables(self) -> Tables:
        return self.extent.tables(self.weights)

    def regrouped(self, states: NDArray[Any], types: NDArray[Any]) -> Self:
        """Both are `[new, old]`: how much of each old state or type goes to each new one."""
        words, heads, slots, roots = self.tables
        slots = (slots.reshape(-1, self.extent.states) @ states.T).reshape(len(slots), -1)
        tables = words @ states.T, types @ heads @ states.T, types @ slots[:-1], slots[-1]
        extent = Extent(self.extent.classes, len(states), len(types))
        return type(self)(extent, np.concatenate([*tables, types @ roots], axis=None))

    def trimmed(self) -> Self:
        """Without the states and link types that have no weights left."""
        words, heads, _, _ = self.tables
        kept = words.any(axis=0) & heads.any(axis=0), heads.any(axis=1)
        if not kept[0].any():
            raise NoExactGrammar("the exact learner found no grammar; it needs more sentences")
        return self.regrouped(*(np.eye(each.size)[each] for each in kept))
