"""The prior on links: what is true of languages at large.

Likelihood alone cannot tell which of two linked words is the head, and prefers a chain of
neighbours. Which words a principle applies to, and on which side, is measured on the corpus.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from ullgram.learn.parsers.valence.chart import LATER, LEFT, RIGHT
from ullgram.learn.parsers.valence.traits import Floats, Traits


class Kinds(NamedTuple):
    """How far each tag is of each kind, from 0 to 1."""

    lean: int  # the side that function words lean on: RIGHT, in English
    opener: Floats  # a punctuation mark or the wall
    function: Floats
    affix: Floats  # a function word that nearly always leans on a content word, like an article
    modifier: Floats  # a content word that can be left out
    essential: Floats  # a content word that cannot


def kinds_of(traits: Traits) -> Kinds:
    shares, content, _, reducibility, at_edge, neighbours = traits
    function = (1 - content) * (shares > 0)
    lean = RIGHT if shares * function @ (at_edge[LEFT] - at_edge[RIGHT]) > 0 else LEFT
    facing = neighbours if lean == RIGHT else neighbours.T
    on_content = facing @ content / facing.sum(axis=1)
    weights = shares * function + 1e-12
    on_content /= np.quantile(on_content, 0.92, weights=weights, method="inverted_cdf") + 1e-9
    return Kinds(
        lean,
        opener=1.0 * (shares == 0),
        function=function,
        affix=function * _above(on_content, 0.78, steepness=25),
        modifier=content * _above(reducibility, -0.7, steepness=6),
        essential=content * (1 - _above(reducibility, -1.5, steepness=3)),
    )


def link_penalties(traits: Traits) -> Floats:
    """In nats, for each [side, head's tag, dependent's tag, FIRST or LATER]."""
    lean, opener, function, affix, modifier, essential = kinds_of(traits)
    at_edge, reducibility = traits.at_edge, traits.reducibility
    penalty = np.zeros((2, len(opener), len(opener)))
    # Affixes take no dependents, and belong to the essential word that they lean on.
    penalty += 6 * affix[:, None] + 2 * np.outer(1 - essential, affix)
    penalty[lean] += 2 * affix
    # Function words take few away from their lean, or on a side where they often end a phrase.
    penalty[1 - lean] += function[:, None]
    penalty += 3 * (function * _above(at_edge, -0.3, steepness=5))[..., None]
    # They seldom link to each other.
    penalty += 0.7 * np.outer(function, function)
    # Of two words, the one that is more easily left out is the dependent.
    more_reducible = _above(reducibility[:, None], reducibility, steepness=5)
    penalty += 2.5 * modifier[:, None] * more_reducible
    # A word that often ends a phrase does not govern one that often starts a phrase.
    ending = _above(at_edge[lean], 0.6, steepness=5) * (1 - opener)
    penalty[lean] += np.outer(ending, _above(at_edge[1 - lean], 0, steepness=3))
    # Function words have one complement, and a phrase has one root.
    by_order = np.stack([penalty, penalty], axis=-1)
    by_order[..., LATER] += (function + 2 * opener)[:, None]
    return by_order


def _above(values: Floats, threshold: Floats | float, steepness: float) -> Floats:
    return expit(steepness * (values - threshold))
