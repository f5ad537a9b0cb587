"""The rules, link types and states of a grammar, as some trees call for them.

A *role* is a relation to a head and the side that the head is on. A class has a rule for each of
its roles. A link type is a role and, if that is common enough, the dependent's class. Each side of
a rule has a state for no dependent yet, and one for each sort of dependent that came last.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import numbered, tallied
from ullgram.learn.builders.factored.trees import Trees
from ullgram.learn.core.linear import kmeans
from ullgram.parser.automata import LEFT, NONE, RIGHT

Numbers = NDArray[np.int64]

ON_WALL = 2  # a third place for a head, beside LEFT and RIGHT
PLACES = 3
FIRST, LATER, GROUPS = 0, 1, 2  # a side's states: then one for each group of link types

KINDS = 24  # of classes, where no parts of speech say which behave alike
SIBLING_GROUPS = 8
LEAST_STATE_COUNT = 50
LEAST_RULE_SHARE = 0.003  # of its class's tokens
LEAST_TYPE_COUNT = 20
MOST_TYPES = 600


@dataclass(frozen=True)
class Inventory:
    """The wall has the last class, kind and rule. A stop counts as the last link type."""

    kinds: Numbers  # by class: which behave alike
    rule_of: Numbers  # [class, role]; NONE if it is too rare
    classes: Numbers  # by rule
    roles: Numbers  # relation * PLACES + place
    types: Numbers
    counts: NDArray[np.float64]
    type_roles: Numbers  # by link type
    type_kinds: Numbers
    groups: Numbers
    state_of: Numbers  # [rule, side, FIRST or LATER or GROUPS + group]

    @classmethod
    def of(cls, trees: Trees, class_count: int, kinds: Numbers | None, seed: int) -> Self:
        words = trees.words != NONE
        kinds = _kinds(trees, class_count, seed) if kinds is None else kinds
        kinds = np.append(kinds[:class_count], kinds.max() + 1)
        roles = _roles(trees)[words]
        seen = tallied(
            (class_count, (roles.max() // PLACES + 1) * PLACES), trees.classes[words], roles
        )
        totals = seen.sum(axis=1, keepdims=True)
        seen[seen < np.minimum(LEAST_RULE_SHARE * totals, seen.max(axis=1, keepdims=True))] = 0
        # Any word may hang on the wall, so that every sentence has a linkage.
        root = ON_WALL + PLACES * seen[:, ON_WALL::PLACES].sum(axis=0).argmax()
        seen[:, root] = np.maximum(seen[:, root], 0.1 * (totals[:, 0] > 0))
        classes, roles = np.nonzero(seen)
        counts = seen[classes, roles]
        rule_of = np.full((class_count + 1, seen.shape[1]), NONE)
        rule_of[classes, roles], rule_of[-1] = np.arange(len(classes)), len(classes)

        least = max(LEAST_TYPE_COUNT, np.sort(counts)[-MOST_TYPES:][0])
        types = numbered(roles, kinds[classes], np.where(counts >= least, classes, NONE))
        examples = np.unique(types, return_index=True)[1]
        inventory = cls(
            kinds,
            rule_of,
            np.append(classes, class_count),
            np.append(roles, ON_WALL),
            np.append(types, len(examples)),
            np.append(counts, len(trees.starts) - 1),
            roles[examples],
            kinds[classes[examples]],
            np.zeros(len(examples) + 1, np.int64),
            np.zeros((len(classes) + 1, 2, GROUPS + SIBLING_GROUPS), np.int64),
        )
        inventory._choose_states(trees, seed)
        return inventory

    @property
    def stop(self) -> int:
        return len(self.type_roles)

    @property
    def type_sides(self) -> Numbers:
        """The side of its head that a link of each type is on."""
        return np.where(self.type_roles % PLACES == RIGHT, LEFT, RIGHT)

    def choices(self, trees: Trees, rules: Numbers) -> tuple[Numbers, Numbers, Numbers, Numbers]:
        """Each time that a head takes a dependent or stops: its rule, the side, the link type that
        it took before (a stop if none), and the one that it takes.
        """
        types = np.append(np.where(rules == NONE, NONE, self.types[rules]), self.stop)
        inner, outermost = trees.siblings()
        words = np.flatnonzero(trees.offsets)
        stops = np.full(len(rules), self.stop)
        columns = (
            (rules[trees.heads[words]], rules, rules),
            (trees.offsets[words] < 0, np.full_like(stops, LEFT), np.full_like(stops, RIGHT)),
            (types[inner[words]], *types[outermost]),
            (types[words], stops, stops),
        )
        table = np.stack([np.concatenate(parts) for parts in columns])
        rules, sides, before, taken = table[:, (table != NONE).all(axis=0)]
        return rules, sides, before, taken

    def rules_in(self, trees: Trees) -> Numbers:
        return self.rule_of[trees.classes, _roles(trees)]

    def states_after(self, rules: Numbers, sides: Numbers, types: Numbers) -> Numbers:
        slots = np.where(types == self.stop, FIRST, GROUPS + self.groups[types])
        return self.state_of[rules, sides, slots]

    def _choose_states(self, trees: Trees, seed: int) -> None:
        """Link types share a group if like things follow them."""
        rules, sides, before, taken = self.choices(trees, self.rules_in(trees))
        later = before != self.stop
        rules, sides, before, taken = (each[later] for each in (rules, sides, before, taken))
        sorts = np.append(numbered(self.type_roles, self.type_kinds), self.stop)
        follows = tallied((self.stop, self.stop + 1), before, sorts[taken])
        for side in LEFT, RIGHT:
            own = np.flatnonzero((self.type_sides == side) & (follows.sum(axis=1) > 0))
            if len(own):
                usual = follows[own].sum(axis=0) / follows[own].sum()
                profiles = (follows[own] + LEAST_TYPE_COUNT * usual)[:, usual > 0]
                profiles = np.sqrt(profiles / profiles.sum(axis=1, keepdims=True))
                self.groups[own] = kmeans(profiles, SIBLING_GROUPS, seed)
        used = tallied(self.state_of.shape, rules, sides, GROUPS + self.groups[before])
        exists = (used >= LEAST_STATE_COUNT) | (np.arange(used.shape[2]) < GROUPS)
        numbers = exists.cumsum().reshape(exists.shape) - 1
        self.state_of[:] = np.where(exists, numbers, numbers[:, :, LATER, None])


def _roles(trees: Trees) -> Numbers:
    places = np.where(trees.words[trees.heads] == NONE, ON_WALL, trees.offsets > 0)
    return np.maximum(trees.relations, 0) * PLACES + places


def _kinds(trees: Trees, class_count: int, seed: int) -> Numbers:
    """Classes that stand beside the same classes."""
    stream = trees.classes % (class_count + 1)
    bigrams = tallied((class_count + 1,) * 2, stream[:-1], stream[1:]) + 1e-3
    sides = [counts / counts.sum(axis=1, keepdims=True) for counts in (bigrams, bigrams.T)]
    return kmeans(np.sqrt(np.hstack(sides))[:-1], KINDS, seed).astype(np.int64)
