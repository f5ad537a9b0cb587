"""Puts the chosen halves, length limits and senses in place of a plan's own."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from math import exp

import numpy as np

from ullgram.compiler.fitting.halves import Halves
from ullgram.compiler.fitting.roles import Closings, Numbers
from ullgram.compiler.fitting.usage import Floats
from ullgram.lexicon.costs import Senses
from ullgram.lexicon.model import LINK_SHIFT, MULTI, Category, Connectors, Factor, Lexicon, Link
from ullgram.lexicon.plan import Plan
from ullgram.lexicon.unknown import Guesses
from ullgram.parser.automata import LONGEST

LEAST_SENSE_SHARE = 0.15  # of a word's tokens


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
    closings: Closings,
    roles: Numbers,
    counts: Numbers,
    halves: Halves,
    limits: Numbers,
    costs: Floats,
) -> None:
    """`counts` says how often each closing occurred, and `costs` what each half costs it."""
    links = []
    for link, limit in enumerate(limits.tolist()):
        name = closings.names[np.argmax((roles == link // 2) * counts)]
        stem = name.rstrip("0123456789")
        name = f"{stem}-far{name[len(stem) :]}" if link % 2 else name
        links.append(Link(name, max(limit, 1) if limit < LONGEST - 1 else None))
    rules = _rules(halves, limits, costs)
    categories = [Category(each.name, each.words, []) for each in plan.lexicon.categories]
    for closing, rule in rules.items():
        categories[closings.classes[closing]].rules.append(rule)

    likely, (shapes, fallback) = likely_senses(plan), plan.guesses
    plan.lexicon = Lexicon([category for category in categories if category.rules], links)
    names = {category.name for category in plan.lexicon.categories}
    unused = [category.name for category in categories if not category.rules]
    plan.summary.drop("classes that the samples do not need, whose words are guessed", unused)

    @cache
    def kept(senses: Senses) -> Senses:
        return tuple(sense for sense in likely(senses) if sense[0] in names)

    # A word of a class that the samples never use is better guessed than left unlinked.
    guess, senses = kept(fallback[0]), plan.vocabulary.senses
    plan.vocabulary.senses = {word: kept(each) or guess for word, each in senses.items()}
    plan.guesses = Guesses(
        {s: kept(each) or guess for s, each in shapes.items()}, list(map(kept, fallback))
    )


def _rules(halves: Halves, limits: Numbers, costs: Floats) -> dict[int, list[Factor]]:
    @cache
    def connectors(half: int) -> Connectors | None:
        side, path = int(halves.sides[half]), halves.path(half)
        codes = (
            link << LINK_SHIFT | side | MULTI * (side and link == 2 * halves.cut) for link in path
        )
        return tuple(codes) if limits[path].all() else None

    rules = defaultdict[int, list[Factor]](lambda: [Factor({}, 0), Factor({}, 0)])
    closings, kept = np.nonzero(np.isfinite(costs))
    columns = closings, kept, halves.sides[kept], costs[closings, kept].round(2)
    for closing, half, side, cost in zip(*(column.tolist() for column in columns), strict=True):
        if (key := connectors(half)) is not None:
            rules[closing][side].alternatives[key] = None, cost
    return {closing: rule for closing, rule in rules.items() if all(f.alternatives for f in rule)}
