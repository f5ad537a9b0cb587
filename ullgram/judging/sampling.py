"""Sentences drawn by their probabilities, among those whose words the grammar lists."""

from bisect import bisect
from collections.abc import Iterator
from functools import cache
from random import Random

import numpy as np
from scipy import sparse

from ullgram.errors import UllgramError
from ullgram.judging.process import LEFT, RIGHT, Floats, Numbers, Process
from ullgram.judging.words import Vocabulary
from ullgram.limits import MAX_SENTENCE_TOKENS

PATIENCE = 10_000  # trees in a row that give no sentence
FREE = -1  # in place of a number of words
# For grammars whose counts say nothing about the lengths of sentences:
END_CHANCE = 0.1  # after each word
LONGEST_BY_COST = 30

Task = str | tuple[int, int]  # a word to write, or a state with the words that it must yield


def length_shares(lengths: Numbers) -> Floats:
    weights = (1 - END_CHANCE) ** lengths
    return weights / weights.sum()


class Sampler:
    def __init__(self, process: Process, vocabulary: Vocabulary, longest: int = 0) -> None:
        """`longest` is the greatest length that will be asked for."""
        self._process, self._words = process, vocabulary.words
        self._members = vocabulary.counts[: len(self._words)].T.tocsr()
        listed = self._members.sum(axis=1) / np.where(
            vocabulary.class_totals, vocabulary.class_totals, 1
        )
        rules, links = np.arange(len(process.rule_links)), len(process.head_sides)
        shares = process.rule_shares * listed[process.rule_classes]
        self._rules = sparse.csr_array((shares, (process.rule_links, rules)), (links, len(rules)))
        self._starts, self._firsts = process.choice_starts.tolist(), process.rule_states.tolist()
        self._sums = cache(self._running_sums)
        self._by_state, self._by_link = self._by_size(longest)

    def draw(self, count: int, length: int | None, seed: int) -> Iterator[str]:
        """None at all, if no sentence has that length."""
        random, wall = Random(f"{seed} {length}"), self._firsts[0][RIGHT]
        for _ in range(count if length is None or self._by_state[wall, length] else 0):
            tries = (self._grown(wall, length or FREE, random) for _ in range(PATIENCE))
            if not (words := next(filter(None, tries), None)):
                raise UllgramError("the grammar's rules hardly ever come to an end; give a length")
            yield " ".join(words)

    def _by_size(self, longest: int) -> tuple[Floats, Floats]:
        """For each state and each link type, the chance that it yields each number of words."""
        process, (sources, targets, shares) = self._process, self._process.steps()
        states = np.zeros((longest + 1, len(process.stops)))
        links = np.zeros((longest + 1, len(process.head_sides)))
        steps, rests = np.zeros((2, longest + 1, len(sources)))
        states[0], rests[0] = process.stops, process.stops[targets]
        for size in range(1, longest + 1):
            left, right = (states[:size, firsts] for firsts in process.rule_states.T)
            links[size] = self._rules @ np.einsum("kr,kr->r", left, right[::-1])
            steps[size] = shares @ links[size]
            joined = np.einsum("ks,ks->s", steps[1 : size + 1], rests[:size][::-1])
            states[size] = np.bincount(sources, joined, len(process.stops))
            rests[size] = states[size, targets]
        return states.T.copy(), links.T.copy()

    def _running_sums(self, kind: str, row: int) -> tuple[list[int], list[float]]:
        if kind == "state":
            choices = range(self._starts[row], self._starts[row + 1])
            return list(choices), self._process.shares[choices].cumsum().tolist()
        table = self._rules if kind == "link" else self._members
        cells = slice(table.indptr[row], table.indptr[row + 1])
        sums = table.data[cells].cumsum()
        return table.indices[cells].tolist(), (sums if kind == "link" else sums / sums[-1]).tolist()

    def _pick(self, kind: str, row: int, random: Random) -> int | None:
        """None takes what the shares leave over: a stop, or a word that is not listed."""
        options, sums = self._sums(kind, row)
        place = bisect(sums, random.random())
        return options[place] if place < len(options) else None

    def _grown(self, wall: int, length: int, random: Random) -> list[str]:
        """Empty if the tree needs a word that is not listed, or grows past the limit."""
        process, words, grown = self._process, [], 0
        waiting: list[Task] = [(wall, length)]
        while waiting:
            if isinstance(task := waiting.pop(), str):
                words.append(task)
                continue
            state, size = task
            if size != FREE:
                if not size:
                    continue
                choice, rule, *sizes = self._sized_step(state, size, random)
            elif (free_choice := self._pick("state", state, random)) is None:
                continue
            elif (free_rule := self._pick("link", process.links[free_choice], random)) is None:
                return []
            else:
                choice, rule, sizes = free_choice, free_rule, [FREE] * 3
            if (grown := grown + 1) > MAX_SENTENCE_TOKENS:
                return []
            word = self._words[self._pick("class", process.rule_classes[rule], random) or 0]
            left, right, rest = zip(
                [*self._firsts[rule], process.targets[choice]], sizes, strict=True
            )
            phrase: list[Task] = [right, word, left]  # the last is written first
            waiting += [*phrase, rest] if process.state_sides[state] == LEFT else [rest, *phrase]
        return words

    def _sized_step(self, state: int, size: int, random: Random) -> tuple[int, int, int, int, int]:
        """A choice; a rule; how many words its phrase has on each side, and how many remain."""
        process, choices = self._process, slice(self._starts[state], self._starts[state + 1])
        weights = self._by_link[process.links[choices], 1 : size + 1]
        weights *= self._by_state[process.targets[choices], size - 1 :: -1]
        place, inner = _cell(weights * process.shares[choices, None], random)
        link = process.links[choices.start + place]
        cells = slice(self._rules.indptr[link], self._rules.indptr[link + 1])
        firsts = process.rule_states[self._rules.indices[cells]]
        weights = self._by_state[firsts[:, LEFT], : inner + 1]
        weights *= self._by_state[firsts[:, RIGHT], inner::-1]
        rule, left = _cell(weights * self._rules.data[cells, None], random)
        rule = self._rules.indices[cells.start + rule]
        return choices.start + place, rule, left, inner - left, size - 1 - inner


def _cell(weights: Floats, random: Random) -> tuple[int, int]:
    sums = weights.cumsum()
    return divmod(int(sums.searchsorted((1 - random.random()) * sums[-1])), weights.shape[1])
