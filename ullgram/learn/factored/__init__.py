"""The default grammar: for each word class, the links on its left & those on its right."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ullgram.corpus.arrays import Corpus, Parses
from ullgram.grammar.model import (
    WALL_CLASS,
    Alternative,
    Connector,
    ConnectorClass,
    Grammar,
    Rule,
    WordClass,
)
from ullgram.learn.factored.halves import LEFT, ON_WALL, PLACES, RIGHT, Half, Tally, tally
from ullgram.learn.factored.pruning import (
    NO_LIMIT,
    Pruning,
    choose_pruning,
    kept_senses,
    length_limits,
    worth_of_halves,
)
from ullgram.learn.names import distinct_names
from ullgram.learn.options import Share
from ullgram.learn.shapes import unknown_rules

MARK_LINK = "X"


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


def grammar_of(
    corpus: Corpus, counted: Tally, worth: dict[Half, float], pruning: Pruning
) -> Grammar:
    """A link type is a dependent's class and its place beside its head, such as `the-L`.

    The letter is doubled if the dependent's own dependents lie under the link: `dog-RR`.
    """
    wall = counted.senses.shape[1]
    members = _members(corpus, kept_senses(counted.senses, pruning.least_sense))
    names = distinct_names(next(iter(words), "unused") for words in members)
    types = [(f"{name}-{'L' * far}", f"{name}-{'R' * far}") for name in names for far in (1, 2)]
    offers = [(Connector(left, "-"), Connector(right, "+")) for left, right in types]
    to_head = [(Connector(left, "+"), Connector(right, "-")) for left, right in types]

    kept = [half for half, value in worth.items() if value >= pruning.least_worth]
    halves = _linkable(kept, {tag for tag, words in enumerate(members) if words} | {wall})
    factors: defaultdict[tuple[int, int, int], list[Alternative]] = defaultdict(list)
    for half in halves:
        connectors = [offers[role][half.side] for role in half.dependents]
        if half.place == ON_WALL and half.side == LEFT:
            connectors.append(Connector(MARK_LINK, "-"))
        elif link := _head_link(half):
            connectors.append(to_head[link[0]][link[1]])
        factors[half[:3]].append(Alternative(tuple(connectors), counted.halves[half]))

    marks = [Alternative((), cost=0), Alternative((Connector(MARK_LINK, "+", multi=True),), cost=0)]
    word_classes = [WordClass(WALL_CLASS, {}, [Rule([factors[wall, RIGHT, RIGHT], marks])])]
    for tag, name in enumerate(names):
        sides = [[factors[tag, place, LEFT], factors[tag, place, RIGHT]] for place in range(PLACES)]
        if rules := [Rule(both) for both in sides if all(both)]:
            word_classes.append(WordClass(name, members[tag], rules))
    limits = length_limits(counted.lengths, pruning.length_share).tolist()
    connector_classes = [ConnectorClass(MARK_LINK)]
    for role, place in sorted(set(filter(None, map(_head_link, halves)))):
        limit = limits[role][place]
        connector_classes.append(
            ConnectorClass(types[role][place], limit if limit < NO_LIMIT else None)
        )

    linkable, senses = {word_class.name for word_class in word_classes}, counted.senses

    def class_names(word: int) -> list[str]:
        tags = senses.indices[senses.indptr[word] : senses.indptr[word + 1]].tolist()
        return [names[tag] for tag in tags if names[tag] in linkable]

    unknown = unknown_rules(corpus.words, corpus.counts, class_names)
    return Grammar(word_classes, connector_classes, unknown, corpus.tokeniser)


def _head_link(half: Half) -> tuple[int, int] | None:
    """The role and place of the link to the head, if that lies on this half's side."""
    if half.place == ON_WALL or half.side == half.place:
        return None
    return 2 * half.tag + bool(half.dependents), half.place


def _linkable(halves: list[Half], tags: set[int]) -> list[Half]:
    """Those of these tags whose every connector has a mate, and that have an opposite half."""
    wall = max(tags)
    halves = [half for half in halves if half.tag in tags and (half.tag, half.side) != (wall, LEFT)]
    while True:
        offered = {(role, half.side) for half in halves for role in half.dependents}
        taken = set(map(_head_link, halves))
        sides = {half[:3] for half in halves} | {(wall, RIGHT, LEFT)}
        usable = [
            half
            for half in halves
            if (half.tag, half.place, 1 - half.side) in sides
            and ((link := _head_link(half)) is None or link in offered)
            and all((role, half.side) in taken for role in half.dependents)
        ]
        if len(usable) == len(halves):
            return usable
        halves = usable


def _members(corpus: Corpus, senses: sparse.csr_array) -> list[dict[str, float | None]]:
    """For each class, its words and their counts, commonest first."""
    members: list[dict[str, float | None]] = [{} for _ in range(senses.shape[1])]
    table = senses.tocoo()
    rows = np.stack([table.row, table.col, table.data], axis=1)
    for word, tag, count in rows[np.lexsort((table.row, -table.data))].tolist():
        members[tag][corpus.words[word]] = count
    return members
