"""Probabilities from a small grammar of any form: a length, and then a linkage by its cost."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ullgram.errors import UllgramError
from ullgram.grammar import Grammar
from ullgram.judging.process import Floats
from ullgram.judging.sampling import LONGEST_BY_COST, length_shares
from ullgram.judging.trees import costs_of
from ullgram.lexicon.plan import make_plan
from ullgram.lexicon.settings import CompileSettings
from ullgram.lexicon.summary import Summary
from ullgram.parser.automata import NAT, NONE, TICK, packed
from ullgram.parser.chart import DONE, Words
from ullgram.parser.drafting import drafted
from ullgram.parser.forest import edge_weights, inside_outside
from ullgram.parser.search import (
    Search,
    Sentences,
    cheapest_linkages,
    search_one,
    sentence_words,
    with_edges,
)

MOST_ALTERNATIVES = 5000
MOST_STEPS = 10_000_000  # to sum all the sentences of one length
TOO_LARGE = (
    "the grammar is too large to sum over all its sentences; only the default learner's grammars "
    "have probabilities at any size"
)


class LinkageModel:
    """Sentences come with a weight for each sense, where the parser has a cost."""

    longest = LONGEST_BY_COST

    def __init__(self, grammar: Grammar, has_words: NDArray[np.bool_]) -> None:
        if sum(len(each) for c in grammar.word_classes for each in c.factors()) > MOST_ALTERNATIVES:
            raise UllgramError(TOO_LARGE)
        lexicon = make_plan(grammar, CompileSettings(), Summary()).lexicon
        numbers = {each.name: number for number, each in enumerate(lexicon.categories)}
        self.class_numbers = np.array([numbers.get(c.name, NONE) for c in grammar.word_classes])
        self.wall = next((numbers[c.name] for c in lexicon.categories if c.is_wall), None)
        self._automata, self._walls = packed(drafted(lexicon))[0], int(self.wall is not None)
        classes = self.class_numbers[has_words & (self.class_numbers != NONE)].tolist()

        def any_words(length: int) -> Words:
            senses = np.array([self.wall] * self._walls + classes * length, np.int32)
            edges = np.cumsum([0] + [1] * self._walls + [len(classes)] * length)
            return Words(edges, senses, np.zeros(len(senses), np.int64))

        longest_first = range(self.longest, 0, -1)  # so that a refusal comes at once
        totals = np.array([self._log_weight(any_words(n)) for n in longest_first])[::-1]
        if not (has_any := np.isfinite(totals)).any():
            raise UllgramError(f"the grammar has no sentence of up to {self.longest} tokens")
        self._by_length = np.zeros(self.longest)
        self._by_length[has_any] = np.log(length_shares(np.flatnonzero(has_any))) - totals[has_any]

    def log_weights(self, sentences: Sentences) -> Floats:
        costed, lengths = _costed(sentences), np.diff(sentences.starts) - self._walls
        logs = [self._log_weight(sentence_words(costed, n)) for n in range(len(lengths))]
        return np.array(logs) + self._by_length[lengths - 1]

    def places(self, sentences: Sentences) -> list[int | None]:
        """The first word that the best linkage leaves out; if that is the wall, the last word."""
        classes = cheapest_linkages(self._automata, _costed(sentences), Search()).classes
        places: list[int | None] = []
        for start, end in pairwise(sentences.starts.tolist()):
            nulls = np.flatnonzero(np.roll(classes[start:end], -self._walls) == NONE).tolist()
            places.append(min(nulls[0], end - start - self._walls - 1) if nulls else None)
        return places

    def _log_weight(self, words: Words) -> float:
        search = Search(False, MOST_STEPS)
        root, chart = with_edges(lambda chart: search_one(chart, self._automata, words, search))
        if chart.cursor[0]["verdict"] != DONE:
            raise UllgramError(TOO_LARGE)
        if root == NONE:
            return -np.inf
        cheapest = chart.nodes[root]["cost"] // TICK / (NAT // TICK)
        return float(np.log(inside_outside(chart, root, edge_weights(chart, 1.0))) - cheapest)


def _costed(sentences: Sentences) -> Sentences:
    return sentences.with_costs((costs_of(sentences.words.costs) + TICK // 2) // TICK * TICK)
