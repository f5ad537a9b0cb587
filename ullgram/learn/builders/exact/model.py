"""A weighted link grammar whose senses and link types are hidden.

A sense has four slots for dependents: far left, near left, near right and far right. Each slot
takes a link of some type or stays empty. The sense then links to its own head by some type.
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
    words: NDArray[Any]  # [word class, sense]
    heads: NDArray[Any]  # [link type, sense]
    slots: NDArray[Any]  # [link type, slot and sense]; the last row is for an empty slot
    roots: NDArray[Any]  # [link type]


class Shape(NamedTuple):
    classes: int
    senses: int
    types: int

    @property
    def size(self) -> int:
        return (self.classes + self.types + (self.types + 1) * SLOTS) * self.senses + self.types

    def tables(self, values: NDArray[Any]) -> Tables:
        """Views of an array that has a value for each weight."""
        rows = np.cumsum([self.classes, self.types, (self.types + 1) * SLOTS])
        words, heads, slots, roots = np.split(values, rows * self.senses)
        words, heads = words.reshape(-1, self.senses), heads.reshape(-1, self.senses)
        return Tables(words, heads, slots.reshape(self.types + 1, -1), roots)

    def choices(self) -> Numbers:
        """A number for each weight. Those with the same number are alternatives, and sum to 1."""
        numbers = np.zeros(self.size, np.int64)
        words, heads, slots, roots = self.tables(numbers)
        words += np.arange(self.senses)
        heads += np.arange(self.types)[:, None] + words.max() + 1
        slots += np.arange(slots.shape[1]) + heads.max() + 1
        roots += slots.max() + 1
        return numbers


def normalised(weights: Floats, choices: Numbers) -> Floats:
    return weights / (np.bincount(choices, weights) + 1e-300)[choices]


class Model(NamedTuple):
    """Expected uses can stand for the weights, which are their shares."""

    shape: Shape
    weights: Floats

    @classmethod
    def random(cls, shape: Shape, rng: np.random.Generator) -> Self:
        model = cls(shape, rng.lognormal(0, SPREAD, shape.size))
        slots = model.tables.slots
        slots[:-1] *= FIRST_FILLING / shape.types
        slots[-1] **= 0.3
        return model

    @property
    def tables(self) -> Tables:
        return self.shape.tables(self.weights)

    def regrouped(self, senses: NDArray[Any], types: NDArray[Any]) -> Self:
        """Both are `[new, old]`: how much of each old sense or type goes to each new one."""
        words, heads, slots, roots = self.tables
        slots = (slots.reshape(-1, self.shape.senses) @ senses.T).reshape(len(slots), -1)
        tables = words @ senses.T, types @ heads @ senses.T, types @ slots[:-1], slots[-1]
        shape = Shape(self.shape.classes, len(senses), len(types))
        return type(self)(shape, np.concatenate([*tables, types @ roots], axis=None))

    def trimmed(self) -> Self:
        """Without the senses and link types that have no weights left."""
        words, heads, _, _ = self.tables
        kept = words.any(axis=0) & heads.any(axis=0), heads.any(axis=1)
        if not kept[0].any():
            raise NoExactGrammar("the exact learner found no grammar; it needs more sentences")
        return self.regrouped(*(np.eye(each.size)[each] for each in kept))
