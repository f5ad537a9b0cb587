"""The costs of a fitted dictionary's halves: counted, and then corrected to rank as is wanted."""

import numpy as np

from ullgram.compiler.fitting.roles import Numbers
from ullgram.compiler.fitting.trial import Costs, Trial
from ullgram.compiler.fitting.usage import ANY, WANTED, Floats
from ullgram.parser.automata import NONE

COUNTED_TOKENS = 100_000
ROLE_WEIGHT = 20  # in tokens: how much its role says about the halves of a closing
STEPS = 10
STEP_TOKENS = 8000
RATE = 0.7
DOUBT = 3.0  # added to both counts, so that what is rare moves slowly


def costs_of_halves(trial: Trial, kept: Costs, roles: Numbers) -> Floats:
    """[closing, half], infinite where it has none.

    A head pays for its dependents' link types, and each of those for its class and its halves.
    """
    halves = trial.halves
    used = trial.usage(kept, COUNTED_TOKENS, harmless=1, by_closing=True).by_group
    overall = (used.sum(axis=0) + 0.1 * halves.counts + 1e-9) * np.isfinite(kept.halves)
    is_inner = (halves.links != NONE) & (halves.head_sides[halves.links] == halves.sides)
    # The head has chosen near or far, so an inner half competes with those of its link type.
    rivals = np.where(
        is_inner, 2 * halves.roles.max() + 2 + halves.links, 2 * halves.roles + halves.sides
    )
    of_rivals, of_roles = (np.bincount(key, overall)[key] + 1e-9 for key in (rivals, halves.roles))
    seen = (
        (used + ROLE_WEIGHT * overall / of_roles) * (roles[:, None] == halves.roles) * (overall > 0)
    )
    shares = seen.sum(axis=1) / np.bincount(roles + 1, seen.sum(axis=1))[roles + 1].clip(1e-9)

    with np.errstate(divide="ignore"):
        coarse = Costs(-np.log(overall / of_rivals), kept.lengths, kept.closings - np.log(shares))
        totals = np.where(is_inner, of_rivals, (seen @ ~is_inner)[:, None] + 1e-9)
        is_wall = halves.roles == 0
        costs = -np.log(seen / np.where(is_wall, of_rivals, totals))
    for _ in range(STEPS):
        usage = trial.usage(coarse, STEP_TOKENS)
        of_halves, of_closings = (
            RATE * np.log((counts[ANY] + DOUBT) / (counts[WANTED] + DOUBT))
            for counts in (usage.moves, usage.senses)
        )
        coarse.halves += of_halves
        coarse.closings += of_closings
        costs += of_halves + np.outer(of_closings, is_inner)
    return costs + kept.closings[:, None]
