"""Writes a model's tables as a grammar's classes, rules and link types."""

from collections.abc import Sequence
from itertools import pairwise
from string import ascii_lowercase

import numpy as np
from scipy import sparse

from ullgram.corpus.arrays import Corpus
from ullgram.grammar.model import (
    WALL_CLASS,
    Alternative,
    Connector,
    ConnectorClass,
    Direction,
    Grammar,
    Rule,
    Target,
    UnknownRule,
    WordClass,
)
from ullgram.learn.builders.factored.inventory import FIRST, PLACES
from ullgram.learn.builders.factored.tables import BANDS, Tables
from ullgram.learn.builders.factored.words import WordSenses
from ullgram.learn.builders.names import distinct_names, names_from_words
from ullgram.parser.automata import LEFT, LONGEST, RIGHT

PLACE_LETTERS = "RLW"  # where the dependent is: right of its head, left of it, or on the wall
DIRECTIONS: tuple[Direction, Direction] = "-", "+"


def grammar_of(
    corpus: Corpus,
    senses: WordSenses,
    tables: Tables,
    tags: Sequence[str],
    labels: Sequence[str],
    relations: Sequence[str],
) -> Grammar:
    """Each class has a part of speech in `tags`, and in `labels` the start of its name, or none."""
    members = _listed(senses.known.T.tocsr(), corpus.words)
    names = names_from_words(members)
    if labels:
        names = distinct_names(
            f"{label}-{name}" if label else name for label, name in zip(labels, names, strict=True)
        )
    classes = [
        WordClass(name, words, [], tag=tags[number] if tags else "")
        for number, (name, words) in enumerate(zip(names, members, strict=True))
    ]
    classes.append(WordClass(WALL_CLASS, {}, []))
    links = _link_types(tables, names, relations)
    _add_rules(classes, tables, [link.name for link in links])
    unknown = list(map(UnknownRule, senses.shapes, _listed(senses.guesses, names)))
    used = [each for each in (classes[-1], *classes[:-1]) if each.rules]
    return Grammar(used, links, unknown, corpus.tokeniser)


def _listed(table: sparse.csr_array, names: Sequence[str]) -> list[dict[str, float | None]]:
    """For each row, the names of its columns with their counts, commonest first."""
    rows = np.repeat(np.arange(table.shape[0]), np.diff(table.indptr))
    order = np.lexsort((table.indices, -table.data, rows))
    items = list(
        zip(
            map(names.__getitem__, table.indices[order].tolist()),
            table.data[order].tolist(),
            strict=True,
        )
    )
    return [dict(items[start:end]) for start, end in pairwise(table.indptr.tolist())]


def _link_types(tables: Tables, names: list[str], relations: Sequence[str]) -> list[ConnectorClass]:
    """`dog-L` has a dependent of the class `dog` on the left; `nsubj-L2` is one sort of subject."""
    inventory = tables.inventory
    by_count = np.argsort(-inventory.counts[:-1], kind="stable")
    commonest = by_count[np.unique(inventory.types[by_count], return_index=True)[1]]
    links, numbers = [], dict[str, int]()
    rows = zip(
        commonest.tolist(), tables.limits.tolist(), tables.split(tables.costs)[2], strict=True
    )
    for rule, limit, costs in rows:
        relation, place = divmod(int(inventory.roles[rule]), PLACES)
        label = relations[relation] if relations else ""
        name = f"{label.replace(':', '-') or names[inventory.classes[rule]]}-{PLACE_LETTERS[place]}"
        numbers[name] = numbers.get(name, 0) + 1
        name += str(numbers[name]) if label else ""
        bands = zip(BANDS.tolist(), costs.round(2).tolist(), strict=True)
        length_costs = {length: cost + 0.0 for length, cost in bands if length <= limit}
        links.append(ConnectorClass(name, limit if limit < LONGEST else None, length_costs, label))
    return links


def _add_rules(classes: list[WordClass], tables: Tables, links: list[str]) -> None:
    inventory = tables.inventory
    choice_costs, rule_costs, _ = (part.round(2) + 0.0 for part in tables.split(tables.costs))
    first_rules = np.searchsorted(inventory.classes, inventory.classes)
    first_states = inventory.state_of[tables.rules, tables.sides, FIRST]
    parts = [  # `left2b` is the second rule's left side, after its second sort of dependent
        Connector(
            f"{('left', 'right')[side]}{rule + 1}{ascii_lowercase[order - 1]}",
            DIRECTIONS[side],
            Target.PART,
        )
        for side, rule, order in zip(
            tables.sides.tolist(),
            (tables.rules - first_rules[tables.rules]).tolist(),
            (np.arange(len(first_states)) - first_states).tolist(),
            strict=True,
        )
    ]
    sides = inventory.type_sides.tolist()
    downward = [Connector(name, DIRECTIONS[side]) for name, side in zip(links, sides, strict=True)]

    order = np.lexsort((-tables.counts, tables.states))
    factors: list[list[Alternative]] = [[] for _ in parts]
    columns = tables.states, tables.types, tables.targets, tables.counts, choice_costs
    for state, link, target, count, cost in zip(*(c[order].tolist() for c in columns), strict=True):
        connectors = () if link == inventory.stop else (downward[link], parts[target])
        factors[state].append(Alternative(connectors, _rounded(count), cost))

    reached = set(tables.targets[tables.types != inventory.stop].tolist())
    for state in sorted(reached):
        classes[inventory.classes[tables.rules[state]]].parts[parts[state].name] = factors[state]
    for rule, (left, right) in enumerate(inventory.state_of[:-1, :, FIRST].tolist()):
        link = inventory.types[rule]
        head = Connector(links[link], DIRECTIONS[LEFT if sides[link] == RIGHT else RIGHT])
        under = Alternative((head,), float(inventory.counts[rule]), float(rule_costs[rule]))
        classes[inventory.classes[rule]].rules.append(
            Rule([factors[left], factors[right]], [under])
        )
    classes[-1].rules.append(Rule([factors[inventory.state_of[-1, RIGHT, FIRST]]]))


def _rounded(count: float) -> float:
    return round(count) if count >= 100 else float(f"{count:.2g}")
