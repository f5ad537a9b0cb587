"""A grammar's counts as a random process that grows a tree from the wall.

On each side a word draws link types, nearest first, until it stops. Each link type draws the rule
of the dependent. Costs and length limits, which only rank linkages, play no part.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ullgram.corpus.arrays import offsets_of
from ullgram.grammar.model import WALL_CLASS, Alternative, Connector, Grammar, Rule, Target

Numbers = NDArray[np.int64]
Floats = NDArray[np.float64]

LEFT, RIGHT = 0, 1  # as in the parser's automata, which need numba
SETTLED = 1e-12
MOST_ROUNDS = 20_000

_SIDES = {"-": LEFT, "+": RIGHT}
_STOP = [Alternative(())]


class Process(NamedTuple):
    """The wall has the first rule, under a link type of its own. A state belongs to one rule."""

    head_sides: Numbers  # by link type: the side of the dependent that the head is on
    rule_links: Numbers
    rule_classes: Numbers
    rule_states: Numbers  # [rule, side]: the first state
    rule_shares: Floats  # of all that is under its link type
    state_rules: Numbers
    state_sides: Numbers
    stops: Floats  # by state
    sources: Numbers  # by choice of a link type, in rising order
    links: Numbers
    targets: Numbers
    shares: Floats

    @property
    def choice_starts(self) -> Numbers:
        return offsets_of(np.bincount(self.sources, minlength=len(self.stops)))

    def steps(self) -> tuple[Numbers, Numbers, sparse.csr_array]:
        """Each state and next state that a choice joins, with its shares by link type."""
        size = len(self.stops)
        pairs, rows = np.unique(self.sources * size + self.targets, return_inverse=True)
        shape = len(pairs), len(self.head_sides)
        return (
            pairs // size,
            pairs % size,
            sparse.csr_array((self.shares, (rows, self.links)), shape),
        )

    def chance_of_sentence(self, has_words: NDArray[np.bool_]) -> float:
        """That the tree has a word, comes to an end, and needs no class or link that is empty."""
        (sources, targets, shares), ends = self.steps(), self.stops
        rule_shares = self.rule_shares * has_words[self.rule_classes]
        for _ in range(MOST_ROUNDS):
            whole = rule_shares * ends[self.rule_states[:, LEFT]] * ends[self.rule_states[:, RIGHT]]
            by_step = shares @ np.bincount(self.rule_links, whole, len(self.head_sides))
            ends, before = (
                self.stops + np.bincount(sources, by_step * ends[targets], len(ends)),
                ends,
            )
            if (ends - before).max() < SETTLED:
                break
        return float((ends - self.stops)[self.rule_states[0, RIGHT]])


class _OtherFormError(Exception):
    pass


def process_of(grammar: Grammar) -> Process | None:
    """None unless the grammar has the form that the default learner writes."""
    try:
        return _Builder().build(grammar)
    except _OtherFormError:
        return None


def _require(condition: object) -> None:
    if not condition:
        raise _OtherFormError


def _count(alternative: Alternative) -> float:
    _require(alternative.count is not None or alternative.cost is None)
    return 1.0 if alternative.count is None else alternative.count


class _Builder:
    def __init__(self) -> None:
        self.link_numbers = {"": 0}  # the wall's
        self.head_sides = [LEFT]
        self.rules: list[tuple[int, int, int, int, float]] = []
        self.states: list[tuple[int, int, float]] = []
        self.choices: list[tuple[int, int, int, float]] = []

    def build(self, grammar: Grammar) -> Process:
        classes = sorted(enumerate(grammar.word_classes), key=lambda c: c[1].name != WALL_CLASS)
        _require(classes and classes[0][1].name == WALL_CLASS and len(classes[0][1].rules) == 1)
        for number, word_class in classes:
            for rule in word_class.rules:
                _require(rule.under or not self.rules)
                heads = [(each.connectors[0], _count(each)) for each in rule.under]
                unders = [(self._link(c, _SIDES[c.direction]), n) for c, n in heads if n]
                for link, count in unders if self.rules else [(0, 1.0)]:
                    left, right = (self._side(rule, word_class.parts, s) for s in (LEFT, RIGHT))
                    self.rules.append((link, number, left, right, count))
        _require(self.choices and self.states[0][2] == 1)  # the wall takes nothing on its left
        rules, states, choices = (np.array(x).T for x in (self.rules, self.states, self.choices))
        links, owners, *firsts = rules[:-1].astype(np.int64)
        return Process._make(
            [
                np.array(self.head_sides),
                *(links, owners, np.c_[*firsts], rules[-1] / np.bincount(links, rules[-1])[links]),
                *(*states[:-1].astype(np.int64), states[-1]),
                *(*choices[:-1].astype(np.int64), choices[-1]),
            ]
        )

    def _link(self, connector: Connector, head_side: int) -> int:
        number = self.link_numbers.setdefault(connector.name, len(self.head_sides))
        if number == len(self.head_sides):
            self.head_sides.append(head_side)
        is_plain = connector.target is Target.CONNECTOR_CLASS and not connector.multi
        _require(is_plain and self.head_sides[number] == head_side)
        return number

    def _side(self, rule: Rule, parts: dict[str, list[Alternative]], side: int) -> int:
        """Add the states of one side of a rule, and return the first."""
        factors = [
            factor
            for factor in rule.factors
            if any(_SIDES[c.direction] == side for each in factor for c in each.connectors)
        ]
        _require(len(factors) <= 1)
        first, waiting, numbers = len(self.states), factors or [_STOP], dict[str, int]()
        for state, factor in enumerate(waiting, first):
            counts, stop, taken = list(map(_count, factor)), 0.0, set[int]()
            total = sum(counts) or 1
            for alternative, count in zip(factor, counts, strict=True):
                if not alternative.connectors:
                    stop += count
                elif count:
                    connector, *rest = alternative.connectors
                    link = self._link(connector, 1 - side)
                    _require(_SIDES[connector.direction] == side and link not in taken)
                    _require(not rest or rest[0].target is Target.PART)
                    taken.add(link)
                    if (then := rest[0].name if rest else "") not in numbers:
                        numbers[then] = first + len(waiting)
                        waiting.append(parts[then] if rest else _STOP)
                    self.choices.append((state, link, numbers[then], count / total))
            self.states.append((len(self.rules), side, stop / total))
        return first
