"""A process in the tree chart: the sum over a sentence's trees, and its likeliest tree."""

from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ullgram.errors import UllgramError
from ullgram.judging.process import Floats, Numbers, Process
from ullgram.limits import MAX_PARSED_TOKENS
from ullgram.parser.automata import FORBIDDEN, LONGEST, NAT, NONE, Draft, packed
from ullgram.parser.grid import as_costs, grid_of, weights_of
from ullgram.parser.search import Sentences
from ullgram.parser.tree_chart import NO_LEANINGS, cheapest_trees, total_weights

SHRINK = 2.0  # taken off each word's log weight in the chart, so that no long sentence overflows


def costs_of(weights: Floats) -> Numbers:
    """In the parser's units, but not rounded to its ticks."""
    logs = np.log(np.where(weights > 0, weights, 1))
    return np.where(weights > 0, np.rint(-NAT * logs).astype(np.int64), FORBIDDEN)


class TreeModel:
    """Sentences come with a weight for each sense, where the parser has a cost."""

    longest = MAX_PARSED_TOKENS - 1

    def __init__(self, process: Process, has_words: NDArray[np.bool_]) -> None:
        self.wall: int | None = int(process.rule_classes[0])
        self.class_numbers = np.arange(len(has_words))
        self._process, self._total = process, process.chance_of_sentence(has_words)
        if not self._total:
            raise UllgramError("the grammar has no sentence")
        automata = packed(_draft(process, len(has_words)))[0]
        if not (grid := grid_of(automata)):
            raise UllgramError("the grammar has too many parts and link types for probabilities")
        self._grid, self._costs = grid, weights_of(automata, grid, as_costs)
        self._weights = weights_of(automata, grid, lambda costs: np.exp(-costs / NAT))

    def log_weights(self, sentences: Sentences) -> Floats:
        shrunk = sentences.with_costs(sentences.words.costs * np.exp(-SHRINK))
        with np.errstate(divide="ignore"):
            logs = np.log(total_weights(self._grid, self._weights, shrunk) / self._total)
        return logs + SHRINK * np.diff(sentences.starts)

    def places(self, sentences: Sentences) -> list[int | None]:
        """The word that the likeliest tree explains worst, if worse than its frequency does.

        A word answers for its link to its head, its rule, and its stop on each side.
        """
        process, words = self._process, sentences.words
        costed = sentences.with_costs(as_costs(costs_of(words.costs)))
        trees = cheapest_trees(self._grid, self._costs, costed, NO_LEANINGS)
        rules, linked = self._grid.blocks[trees.closings], np.flatnonzero(trees.offsets)
        states, links = process.rule_states[rules].tolist(), process.rule_links[rules].tolist()
        chances, offsets = process.rule_shares[rules], trees.offsets.tolist()
        for word in linked[np.argsort(np.abs(trees.offsets[linked]))].tolist():
            head, side = states[word + offsets[word]], offsets[word] < 0
            share, head[side] = self._choices[head[side], links[word]]
            chances[word] *= share
        chances *= process.stops[np.array(states)].prod(axis=1)
        owners = np.repeat(np.arange(len(rules)), np.diff(words.edges))
        chances *= np.bincount(
            owners, words.costs * (words.classes == trees.classes[owners]), len(rules)
        )
        places: list[int | None] = []
        for wall, end in pairwise(sentences.starts.tolist()):
            chances[end - 1] *= chances[wall]  # the last word answers for the sentence's end
            worst = int(chances[wall + 1 : end].argmin())
            places.append(worst if offsets[wall + 1] and chances[wall + 1 + worst] < 1 else None)
        return places

    @cached_property
    def _choices(self) -> dict[tuple[int, int], tuple[float, int]]:
        process = self._process
        keys = zip(process.sources.tolist(), process.links.tolist(), strict=True)
        values = zip(process.shares.tolist(), process.targets.tolist(), strict=True)
        return dict(zip(keys, values, strict=True))


def _draft(process: Process, class_count: int) -> Draft:
    """A stop on the head's side makes the link to it, and leads to a last state of the rule."""
    rules, owners = np.arange(len(process.rule_links)), process.state_rules
    states, lasts = np.arange(len(owners)), len(owners) + rules
    head_sides = process.head_sides[process.rule_links]
    ends = (process.state_sides != head_sides[owners]) | (owners == 0)
    moves = (
        (process.sources, states, lasts),
        (
            process.links,
            np.where(ends, NONE, process.rule_links[owners]),
            np.full_like(rules, NONE),
        ),
        (process.targets, np.where(ends, owners, lasts[owners]), rules),
    )
    sources, links, targets = (np.concatenate(column).astype(np.int32) for column in moves)
    return Draft(
        sources,
        links,
        targets,
        costs_of(np.concatenate([process.shares, process.stops, process.rule_shares])),
        process.rule_classes[np.append(owners, rules)].astype(np.int32),
        np.append(process.state_sides, head_sides).astype(np.int8),
        process.rule_states.ravel().astype(np.int32),
        process.head_sides.astype(np.int8),
        np.zeros(len(process.head_sides), np.int32),
        np.zeros((1, LONGEST), np.int64),
        class_count,
        is_rooted=True,
    )
