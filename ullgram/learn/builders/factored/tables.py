"""How often each state of a rule takes each link type or stops, smoothed by states like it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import numbered, tallied
from ullgram.learn.builders.factored.inventory import (
    FIRST,
    ON_WALL,
    PLACES,
    Inventory,
    Numbers,
)
from ullgram.learn.builders.factored.trees import Trees
from ullgram.learn.core.linear import membership
from ullgram.parser.automata import LEFT, LONGEST, NONE, RIGHT, Draft, cost_units, length_curve

Floats = NDArray[np.float64]

BANDS = np.array([1, 2, 3, 4, 5, 7, 10, 15, 25])  # the shortest link of each band of lengths
NOVELTY = 3.0  # how many tokens the backoff counts as, for each distinct thing that was seen
LEAST_COUNT = 0.2  # smoothed; a rarer choice is kept only if it is this likely:
LIKELY = 0.01
LEAST_SHARE = 0.0002
LENGTH_SHARE = 0.999  # of a type's links, that are within half of its length limit
LEAST_LIMIT = 12
LENGTH_WEIGHT = 0.5  # lengths repeat much of what the choices say


@dataclass(frozen=True)
class Tables:
    """A *choice* is a state and the link type that it takes next, or a stop."""

    inventory: Inventory
    rules: Numbers  # by state
    sides: Numbers
    slots: Numbers
    states: Numbers  # by choice, in rising order
    types: Numbers
    counts: Floats
    limits: Numbers  # by link type: its longest link
    # All that training may change, in one array: by choice, by rule, and by link type and band.
    costs: Floats

    @classmethod
    def of(cls, trees: Trees, inventory: Inventory) -> Self:
        firsts = np.unique(inventory.state_of, return_index=True)[1]
        rules, sides, slots = np.unravel_index(firsts, inventory.state_of.shape)
        *context, taken = inventory.choices(trees, inventory.rules_in(trees))
        seen = tallied((len(rules), inventory.stop + 1), inventory.states_after(*context), taken)
        shares = _smoothed(seen, inventory, rules, sides, slots)
        counts = shares * np.maximum(seen.sum(axis=1, keepdims=True), 1)
        kept = ((counts >= LEAST_COUNT) & (shares >= LEAST_SHARE)) | (shares >= LIKELY)
        kept[:, -1] = True
        on_wall = np.append(inventory.type_roles % PLACES == ON_WALL, False)
        kept |= on_wall & ((rules == rules[-1]) & (sides == RIGHT))[:, None]
        states, types = np.nonzero(kept)
        counts = counts[kept]

        lengths = tallied((inventory.stop, LONGEST), *_lengths(trees, inventory))
        limits = 2 * (lengths.cumsum(axis=1) < LENGTH_SHARE * lengths.sum(axis=1)[:, None]).sum(1)
        limits = np.where(on_wall[:-1], LONGEST, np.clip(limits, LEAST_LIMIT, LONGEST))
        of_types = np.bincount(inventory.types, inventory.counts)
        costs = (
            np.log(np.bincount(states, counts)[states] / counts),
            np.log(of_types[inventory.types] / inventory.counts),
            _length_costs(lengths, inventory).ravel(),
        )
        return cls(inventory, rules, sides, slots, states, types, counts, limits, np.hstack(costs))

    def split(self, values: NDArray[np.generic]) -> tuple[Floats, Floats, Floats]:
        """`costs`, or anything of its size, as its three parts."""
        choices, rules, lengths = np.split(
            values, np.cumsum([len(self.states), len(self.inventory.classes)])
        )
        return choices, rules, lengths.reshape(-1, len(BANDS))

    @cached_property
    def targets(self) -> Numbers:
        """For each choice but a stop, the state that it leads to."""
        rules, sides = self.rules[self.states], self.sides[self.states]
        return self.inventory.states_after(rules, sides, self.types)

    def uses(self, trees: Trees, rules: Numbers) -> Floats:
        """How often trees that the grammar gave, with these rules, pay each of `costs`."""
        inventory, words = self.inventory, trees.offsets != 0
        *context, taken = inventory.choices(trees, rules)
        wanted = inventory.states_after(*context) * (inventory.stop + 1) + taken
        lengths = inventory.types[rules[words]] * len(BANDS) + band_of(np.abs(trees.offsets[words]))
        lengths += len(self.states) + len(inventory.classes)
        paid = np.searchsorted(self._keys, wanted), len(self.states) + rules, lengths
        return np.bincount(np.concatenate(paid), minlength=len(self.costs)).astype(float)

    @cached_property
    def _keys(self) -> Numbers:
        return self.states * (self.inventory.stop + 1) + self.types

    def draft(self) -> Draft:
        """The automata: a move for each choice, and then one that ends each rule under its head."""
        inventory, rules, sides = self.inventory, self.rules[self.states], self.sides[self.states]
        choice_costs, rule_costs, length_costs = self.split(self.costs)
        count, every_rule = len(self.rules), np.arange(len(inventory.classes))
        head_sides = np.where(inventory.roles % PLACES == RIGHT, RIGHT, LEFT)
        stops = self.types == inventory.stop
        ends = stops & ((sides != head_sides[rules]) | (rules == every_rule[-1]))
        links = np.where(ends, NONE, np.where(stops, inventory.types[rules], self.types))
        targets = np.where(ends, rules, np.where(stops, count + rules, self.targets))
        owners = np.append(self.rules, every_rule)
        curves = [
            length_curve(limit, dict(zip(BANDS.tolist(), costs, strict=True)))
            for limit, costs in zip(self.limits.tolist(), length_costs.tolist(), strict=True)
        ]
        return Draft(
            np.append(self.states, count + every_rule).astype(np.int32),
            np.append(links, np.full_like(every_rule, NONE)).astype(np.int32),
            np.append(targets, every_rule).astype(np.int32),
            cost_units(np.append(choice_costs, rule_costs)),
            inventory.classes[owners].astype(np.int32),
            np.append(self.sides, head_sides).astype(np.int8),
            np.flatnonzero(self.slots == FIRST).astype(np.int32),
            (1 - inventory.type_sides).astype(np.int8),
            np.arange(inventory.stop, dtype=np.int32),
            np.array(curves),
            len(inventory.kinds),
            is_rooted=True,
        )


def band_of(lengths: NDArray[np.integer]) -> Numbers:
    return np.searchsorted(BANDS, lengths, "right") - 1


def _lengths(trees: Trees, inventory: Inventory) -> tuple[Numbers, Numbers]:
    """The type and length of each link."""
    rules = inventory.rules_in(trees)
    linked = (rules != NONE) & (trees.offsets != 0)
    return inventory.types[rules[linked]], np.abs(trees.offsets[linked]).astype(np.int64)


def _backed_off(seen: Floats, groups: Numbers, backoff: Floats) -> Floats:
    """For each row, the shares of its group, mixed with its backoff as by Witten and Bell."""
    pooled = membership(groups) @ seen
    weights = NOVELTY * np.maximum(1, np.count_nonzero(pooled, axis=1))
    totals = pooled.sum(axis=1) + weights
    return (pooled / totals[:, None])[groups] + (weights / totals)[groups, None] * backoff


def _smoothed(
    seen: Floats, inventory: Inventory, rules: Numbers, sides: Numbers, slots: Numbers
) -> Floats:
    """A state takes after its class in any role, and after its role in any class of its kind."""
    classes, roles, later = inventory.classes[rules], inventory.roles[rules], slots != FIRST
    is_wall = rules == rules[-1]
    fits = (inventory.type_sides == sides[:, None]) & (
        (inventory.type_roles % PLACES == ON_WALL) == is_wall[:, None]
    )
    usual = np.c_[fits * np.bincount(inventory.types, inventory.counts)[:-1], np.ones(len(rules))]
    usual[:, -1] += usual.sum(axis=1)
    usual /= usual.sum(axis=1, keepdims=True)
    kinds = inventory.kinds[classes]
    of_kind = _backed_off(seen, numbered(kinds, sides, later), usual)
    of_role = _backed_off(seen, numbered(kinds, roles, sides, slots), of_kind)
    both = of_role * _backed_off(seen, numbered(classes, sides, later), of_kind)
    both /= np.maximum(of_kind, 1e-300)
    return _backed_off(seen, np.arange(len(rules)), both / both.sum(axis=1, keepdims=True))


def _length_costs(lengths: Floats, inventory: Inventory) -> Floats:
    banded = np.add.reduceat(lengths, BANDS, axis=1)
    usual = (banded.sum(axis=0) + 1) / (banded.sum() + len(BANDS))
    of_sort = _backed_off(banded, numbered(inventory.type_roles, inventory.type_kinds), usual)
    shares = _backed_off(banded, np.arange(len(banded)), of_sort)
    costs = -LENGTH_WEIGHT * np.log(shares / np.diff(BANDS, append=2 * BANDS[-1]))
    return costs - costs.min(axis=1, keepdims=True)
