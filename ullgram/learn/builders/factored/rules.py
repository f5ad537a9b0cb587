"""Writes counted halves as a grammar's classes, link types and rules."""

from collections import defaultdict
from math import log

import numpy as np
from scipy import sparse

from ullgram.corpus.arrays import Corpus
from ullgram.grammar.model import (
    WALL_CLASS,
    Alternative,
    Connector,
    ConnectorClass,
    Grammar,
    Rule,
    WordClass,
)
from ullgram.learn.builders.factored.halves import (
    FAR,
    FRONT,
    FRONTED,
    KINDS,
    LEFT,
    NEAR,
    ON_WALL,
    PLACES,
    RIGHT,
    Half,
    Tally,
)
from ullgram.learn.builders.factored.pruning import NO_LIMIT, Pruning, kept_senses, length_limits
from ullgram.learn.builders.names import names_from_words
from ullgram.learn.classes.shapes import unknown_rules

MARK_LINK = "X"
MARK_COST = 0.5  # about -ln of the chance that the wall takes one more mark
LEAST_UNKNOWN_SHARE = 0.15  # of the rare words of a shape, for unknown words to take their class
ENDINGS = (("L", "LL", ""), ("R", "RR", "F"))  # of a link type's name: [side, kind]

Factors = defaultdict[tuple[int, int, int], list[Alternative]]  # by tag, place and side


def grammar_of(
    corpus: Corpus, counted: Tally, worth: dict[Half, float], pruning: Pruning
) -> Grammar:
    """A link type is a dependent's role and side, such as `the-L`, `dog-RR` or `when-F`."""
    wall = counted.senses.shape[1]
    members = _members(corpus, kept_senses(counted, pruning.least_sense))
    names = names_from_words(members)
    kept = [half for half, value in worth.items() if value >= pruning.least_worth]
    halves = _linkable(kept, {tag for tag, words in enumerate(members) if words} | {wall})

    limits = length_limits(counted.lengths, pruning.length_share).tolist()
    connector_classes, offers, to_head = [ConnectorClass(MARK_LINK)], {}, {}
    for role, side in sorted(set(filter(None, map(_head_link, halves)))):
        name, limit = f"{names[role // KINDS]}-{ENDINGS[side][role % KINDS]}", limits[role][side]
        connector_classes.append(ConnectorClass(name, limit if limit < NO_LIMIT else None))
        offers[role, side] = Connector(name, "+" if side == RIGHT else "-")
        to_head[role, side] = Connector(name, "-" if side == RIGHT else "+")
    factors: Factors = defaultdict(list)
    for half in halves:
        connectors = [offers[role, half.side] for role in half.dependents]
        if half.place == ON_WALL and half.side == LEFT:
            connectors.append(Connector(MARK_LINK, "-"))
        elif link := _head_link(half):
            connectors.append(to_head[link])
        factors[half[:3]].append(Alternative(tuple(connectors), counted.halves[half]))

    marks = [Alternative((), cost=0), Alternative((Connector(MARK_LINK, "+", multi=True),), cost=0)]
    word_classes = [WordClass(WALL_CLASS, {}, [Rule([factors[wall, RIGHT, RIGHT], marks])])]
    for name, words, rules in zip(names, members, _rules(factors, wall), strict=True):
        if rules:
            word_classes.append(WordClass(name, words, rules))
    linkable, senses = {word_class.name for word_class in word_classes}, counted.senses

    def class_names(word: int) -> list[str]:
        tags = senses.indices[senses.indptr[word] : senses.indptr[word + 1]].tolist()
        return [names[tag] for tag in tags if names[tag] in linkable]

    unknown = unknown_rules(corpus.words, corpus.counts, class_names, LEAST_UNKNOWN_SHARE)
    return Grammar(word_classes, connector_classes, unknown, corpus.tokeniser)


def _rules(factors: Factors, wall: int) -> list[list[Rule]]:
    """For each tag, a rule for each of its places.

    The compiler charges a rule its share of the class, but the head has already paid for choosing
    the place, so a last factor refunds that. Marks on the wall instead pay for their class.
    """
    counts = np.zeros((wall, PLACES))
    for tag, place in np.ndindex(wall, PLACES):
        counts[tag, place] = sum(each.count or 0 for each in factors[tag, place, LEFT])
    rules: list[list[Rule]] = [[] for _ in range(wall)]
    for tag, place in np.argwhere(counts).tolist():
        parts = [factors[tag, place, LEFT], factors[tag, place, RIGHT]]
        cost = log(counts[tag, place] / counts[tag].sum())
        if place == FRONTED:
            parts.append(factors[wall, FRONTED, RIGHT])
        if place == ON_WALL:
            cost += MARK_COST - log(counts[tag, place] / counts[:, place].sum())
        rules[tag].append(Rule([*parts, [Alternative((), cost=round(cost, 2) + 0.0)]]))
    return rules


def _head_link(half: Half) -> tuple[int, int] | None:
    """The role and side of the link to the head, if that lies on this half's side."""
    side = RIGHT if half.place == FRONTED else half.place
    if half.place == ON_WALL or half.side == side:
        return None
    kind = FRONT if half.place == FRONTED else FAR if half.dependents else NEAR
    return KINDS * half.tag + kind, side


def _linkable(halves: list[Half], tags: set[int]) -> list[Half]:
    """Those of these tags whose every connector has a mate, and that have their other parts."""
    wall = max(tags)
    halves = [half for half in halves if half.tag in tags and (half.tag, half.side) != (wall, LEFT)]
    while True:
        offered = {(role, half.side) for half in halves for role in half.dependents}
        taken, present = set(map(_head_link, halves)), {half[:3] for half in halves}
        usable = [
            half
            for half in halves
            if (half.tag == wall or (half.tag, half.place, 1 - half.side) in present)
            and (half.place != FRONTED or (wall, FRONTED, RIGHT) in present)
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
