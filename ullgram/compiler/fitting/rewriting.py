"""Puts the chosen halves, length limits and senses in place of a plan's own."""

from collections.abc import Callable
from functools import cache
from math import exp

import numpy as np

from ullgram.compiler.fitting.choosing import Gates
from ullgram.compiler.fitting.halves import Halves
from ullgram.compiler.fitting.roles import Endings, Numbers
from ullgram.compiler.fitting.usage import Floats
from ullgram.lexicon.costs import Senses
from ullgram.lexicon.model import LINK_SHIFT, MULTI, Category, Factor, Lexicon, Link
from ullgram.lexicon.plan import Plan
from ullgram.lexicon.unknown import Guesses
from ullgram.parser.automata import LONGEST, NONE

LEAST_SENSE_SHARE = 0.15  # of a word's tokens
ROLE_WEIGHT = 20  # in tokens: how much its role says about the halves of an ending


def likely_senses(plan: Plan) -> Callable[[Senses], Senses]:
    totals = {
        category.name: 1 + sum(count or 1 for count in category.words.values())
        for category in plan.lexicon.categories
    }

    @cache
    def likely(senses: Senses) -> Senses:
        weights = [totals[name] * exp(-cost) for name, cost in senses]
        least = min(LEAST_SENSE_SHARE * sum(weights), max(weights, default=0))
        return tuple(each for each, weight in zip(senses, weights, strict=True) if weight >= least)

    return likely


def rewrite(
    plan: Plan,
    endings: Endings,
    roles: Numbers,
    counts: Numbers,
    halves: Halves,
    gates: Gates,
    used: Floats,
) -> None:
    """`counts` says how often each ending occurred, and `used` how often with each half."""
    links = []
    for link, limit in enumerate(gates.limits.tolist()):
        name = endings.names[np.argmax((roles == link // 2) * counts)]
        stem = name.rstrip("0123456789")
        name = f"{stem}-far{name[len(stem) :]}" if link % 2 else name
        links.append(Link(name, max(limit, 1) if limit < LONGEST - 1 else None))
    rules = _rules(roles, halves, gates, used)
    categories = [Category(each.name, each.words, []) for each in plan.lexicon.categories]
    for ending, rule in rules.items():
        categories[endings.classes[ending]].rules.append(rule)

    likely, (shapes, fallback) = likely_senses(plan), plan.guesses
    plan.lexicon = Lexicon([category for category in categories if category.rules], links)
    names = {category.name for category in plan.lexicon.categories}

    @cache
    def kept(senses: Senses) -> Senses:
        return tuple(sense for sense in likely(senses) if sense[0] in names)

    # A word of a class that the samples never use is better guessed than left unlinked.
    guess, senses = kept(fallback[0]), plan.vocabulary.senses
    plan.vocabulary.senses = {word: kept(each) or guess for word, each in senses.items()}
    plan.guesses = Guesses(
        {s: kept(each) or guess for s, each in shapes.items()}, list(map(kept, fallback))
    )


def _rules(roles: Numbers, halves: Halves, gates: Gates, used: Floats) -> dict[int, list[Factor]]:
    """A head pays for its dependents' link types, and each of those for its class and halves."""
    limits = gates.limits
    paths = {half: halves.path(half) for half in np.flatnonzero(np.isfinite(gates.halves)).tolist()}
    connectors = {
        half: tuple(
            link << LINK_SHIFT | side | MULTI * (side and link == 2 * halves.cut) for link in path
        )
        for (half, path), side in zip(
            paths.items(), halves.sides[list(paths)].tolist(), strict=True
        )
        if limits[path].all()
    }
    kept = np.array(list(connectors), np.int64)
    overall = used.sum(axis=0) + 0.1 * halves.counts
    is_inner = (halves.links != NONE) & (halves.head_sides[halves.links] == halves.sides)
    rules = {}
    for ending in np.flatnonzero((roles != NONE) & np.isfinite(gates.endings)).tolist():
        own = kept[halves.roles[kept] == roles[ending]]
        inner, is_far, sides = is_inner[own], halves.links[own] % 2, halves.sides[own]
        if len(set(sides.tolist())) < 2:
            continue
        seen = used[ending, own] + ROLE_WEIGHT * overall[own] / overall[own].sum()
        # The head has chosen near or far, so an inner half competes with those of the whole role.
        of_type = np.bincount(is_far, overall[own] * inner, 2)[is_far]
        costs = np.log(np.where(inner, of_type, np.bincount(sides, seen)[sides]) / seen).round(2)
        rule = rules[ending] = [Factor({}, 0), Factor({}, 0)]
        for half, side, cost in zip(own.tolist(), sides.tolist(), costs.tolist(), strict=True):
            rule[side].alternatives[connectors[half]] = None, cost
    return rules
