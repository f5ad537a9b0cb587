"""The default grammar: for each word class, the links on its left & those on its right."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import Parses
from ullgram.grammar.model import Grammar
from ullgram.learn.builders.factored.halves import tally
from ullgram.learn.builders.factored.pruning import choose_pruning, worth_of_halves
from ullgram.learn.builders.factored.rules import grammar_of
from ullgram.learn.options import Share


@dataclass(frozen=True)
class FactoredSettings:
    """The fields of `Pruning`. Those left out are chosen by measuring."""

    least_worth: Share | None = None
    least_sense: Share | None = None
    length_share: Share | None = None


def factored_grammar(
    parses: Parses, tags: NDArray[np.uint16], settings: FactoredSettings = FactoredSettings()
) -> Grammar:
    """Each class's left and right dependents, counted apart and pruned by measuring."""
    counted = tally(parses, tags, wall=int(tags.max()) + 1)
    fixed = settings.least_worth, settings.least_sense, settings.length_share
    worth = worth_of_halves(counted)
    pruning, outcome = choose_pruning(parses, tags, counted, worth, fixed)
    grammar = grammar_of(parses.corpus, counted, worth, pruning)
    for name, record in (("pruning", pruning), ("held-back", outcome)):
        if record:
            grammar.about[name] = " ".join(f"{k}={v:.3g}" for k, v in record._asdict().items())
    return grammar
