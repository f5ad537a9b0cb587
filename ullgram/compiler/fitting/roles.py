"""Groups a grammar's closings, each a class under one link type, into a few *roles*.

link-parser must be given few ways to link a sentence, and yet some way. Only coarse rules do both.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import xlogy

from ullgram.corpus.arrays import numbered, tallied
from ullgram.lexicon.model import Lexicon
from ullgram.parser.automata import NONE
from ullgram.parser.grid import Grid
from ullgram.parser.tree_chart import Heads

Numbers = NDArray[np.int64]

WALL, DEPENDENT, TOP, CUT = 0, 1, 3, 4  # places; a dependent has one for each side
PARTNER_WEIGHT = 0.3  # which classes it links to says less than how it links
MOST_PARTNERS = 60  # the rarer classes count as one


class Closings(NamedTuple):
    """The grammar's, and two more for each class: as the top of a phrase, and as a cutting mark."""

    classes: Numbers
    places: Numbers  # only those of one place can share a role
    names: list[str]  # of the link to the head
    first_added: int

    @classmethod
    def of(cls, grid: Grid, lexicon: Lexicon) -> Self:
        numbers = np.arange(2 * len(lexicon.categories))
        classes, sides = divmod(np.repeat(numbers, np.diff(grid.closing_starts)), 2)
        places = np.where(grid.links == NONE, WALL, DEPENDENT + sides)
        names = [lexicon.links[link].name for link in grid.links.tolist()]
        names += [name for each in lexicon.categories for name in (f"{each.name}-W", "X")]
        return cls(
            np.append(classes, numbers // 2),
            np.append(places, TOP + numbers % 2),
            names,
            len(classes),
        )

    def role_of_cuts(self, roles: Numbers) -> int:
        return int(roles[self.places == CUT].max())


def roles_of(found: Heads, places: Numbers, most: int) -> Numbers:
    """A role for each closing, or NONE. The wall's is 0.

    Roles are merged in pairs, each time losing the least likelihood of their heads and dependents.
    """
    used, closings = np.unique(found.closings, return_inverse=True)
    words = np.flatnonzero(found.offsets)
    offsets = found.offsets[words]
    heads, ways = words + offsets, 2 * (offsets > 0) + (np.abs(offsets) > 1)
    ranks = np.argsort(np.argsort(-np.bincount(found.classes + 1), kind="stable"))
    partners = np.minimum(ranks[found.classes + 1], MOST_PARTNERS)
    valence = np.minimum(tallied((2, len(closings)), offsets < 0, heads), 2).astype(np.int64)
    tables = [
        (1, closings[words], np.minimum(np.abs(offsets), 4)),
        (1, closings, numbered(*valence)),
        (PARTNER_WEIGHT, closings[words], numbered(ways, partners[heads])),
        (PARTNER_WEIGHT, closings[heads], numbered(ways, partners[words])),
    ]
    profiles = [w * tallied((len(used), seen.max() + 1), own, seen) for w, own, seen in tables]
    roles, places = np.full(len(places), NONE), places[used]
    roles[used] = numbered(places, np.where(places == CUT, 0, _merged(profiles, places, most)))
    return roles


def _merged(profiles: list[NDArray[np.float64]], places: Numbers, most: int) -> Numbers:
    def likelihood(rows: list[NDArray[np.float64]]) -> NDArray[np.float64]:
        return sum(xlogy(r, r).sum(axis=-1) - xlogy(r.sum(axis=-1), r.sum(axis=-1)) for r in rows)  # type: ignore[return-value]

    def compare(one: int) -> None:
        others = np.flatnonzero((places == places[one]) & (groups == np.arange(len(groups))))
        others = others[others != one]
        together = likelihood([profile[others] + profile[one] for profile in profiles])
        losses[one, others] = losses[others, one] = alone[one] + alone[others] - together

    groups, alone = np.arange(len(places)), likelihood(profiles)
    losses = np.full((len(places),) * 2, np.inf)
    for one in range(len(places)):
        compare(one)
    for _ in range(len(places) - max(most, CUT + 1)):
        kept, gone = divmod(int(losses.argmin()), len(places))
        groups[groups == gone], losses[gone], losses[:, gone] = kept, np.inf, np.inf
        for profile in profiles:
            profile[kept] += profile[gone]
        alone[kept] = likelihood([profile[kept] for profile in profiles])
        compare(kept)
    return groups
