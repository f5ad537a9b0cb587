"""The connector-class pass: gives each connector exactly one link type.

A connector that names a word class gets the type of that pair of classes. One that names a word
of several senses could mean several pairs; writing them all would multiply the disjuncts of the
word's neighbours. Those pairs share one type instead, so no linkage is lost and nothing multiplies.
"""

from collections import defaultdict
from collections.abc import Iterable

from ullgram.compiler.lexicon import (
    LINK_SHIFT,
    MULTI,
    RIGHT,
    Category,
    Connectors,
    Factor,
    Lexicon,
    Link,
    Weight,
    gathered,
)
from ullgram.compiler.summary import Summary
from ullgram.errors import UllgramError
from ullgram.grammar.model import WALL_CLASS, Alternative, Connector, Grammar, Target, WordClass

Pair = tuple[int, int]  # the left class and the right one


def assign_links(grammar: Grammar, summary: Summary) -> Lexicon:
    classes = grammar.word_classes
    held = [_connectors_of(word_class) for word_class in classes]
    candidates = _candidate_pairs(classes, held)
    leaders = _leaders(pairs for options in candidates for pairs in options.values())
    lengths = {link.name: link.max_length for link in grammar.connector_classes}

    links: list[Link] = []
    numbers: dict[Pair | tuple[Target, str], int] = {}
    categories = []
    for word_class, connectors, options in zip(classes, held, candidates, strict=True):
        codes = {}
        for connector in connectors:
            pairs = options.get(connector)
            key = leaders[pairs[0]] if pairs else (connector.target, connector.name)
            if pairs == []:  # nothing points back; each side gets a type of its own
                key = (connector.target, connector.name + connector.direction)
            if key not in numbers:
                numbers[key] = len(links)
                if pairs:
                    names = (_short_name(classes[end]) for end in leaders[pairs[0]])
                    links.append(Link("-".join(names), derived=True))
                else:
                    links.append(Link(connector.name, lengths.get(connector.name)))
            flags = MULTI * connector.multi | RIGHT * (connector.direction == "+")
            codes[connector] = numbers[key] << LINK_SHIFT | flags
        categories.append(_category(word_class, codes))
    shared = [pair for pair, leader in leaders.items() if pair != leader]
    summary.change("link types shared between the senses of a word", [], len(shared))
    return Lexicon(categories, links)


def merge_alike(lexicon: Lexicon, summary: Summary) -> None:
    """Merge derived link types that, at one end, can stand for each other in every disjunct.

    The language stays the same, and the counts of disjuncts that become equal add up.
    """
    multi = {code >> LINK_SHIFT for code in lexicon.connectors() if code & MULTI}
    free = {n for n, link in enumerate(lexicon.links) if link.derived and n not in multi}
    side, idle_sides = RIGHT, 0
    while free and idle_sides < 2:
        renamed = _alike(lexicon, {link << LINK_SHIFT | side for link in free})
        renamed |= {old ^ RIGHT: new ^ RIGHT for old, new in renamed.items()}
        for factor in lexicon.factors() if renamed else ():
            factor.alternatives = gathered(
                (tuple(map(renamed.get, connectors, connectors)), weight)
                for connectors, weight in factor.alternatives.items()
            )
        names = [lexicon.links[code >> LINK_SHIFT].name for code in renamed if code & RIGHT]
        summary.change("link types merged into one that behaves alike", names)
        side, idle_sides = side ^ RIGHT, 1 if renamed else idle_sides + 1


def _alike(lexicon: Lexicon, codes: set[int]) -> dict[int, int]:
    """Map connectors to the first other one that has just the same contexts."""
    uses = defaultdict(list)
    for number, factor in enumerate(lexicon.factors()):
        for connectors, (_, cost) in factor.alternatives.items():
            use = (number, connectors, cost)
            for code in codes.intersection(connectors):
                uses[code].append(use)
    # Few connectors agree even in the factors and lengths of their uses; only those are compared.
    rivals = defaultdict(list)
    for code, found in sorted(uses.items()):
        rivals[len(found), found[0][0], found[-1][0], sum(len(use[1]) for use in found)].append(
            code
        )
    renamed = {}
    for group in rivals.values():
        firsts: dict[frozenset[object], int] = {}
        for code in group if len(group) > 1 else ():
            contexts = frozenset(
                (number, connectors[:place], connectors[place + 1 :], cost)
                for number, connectors, cost in uses[code]
                for place, other in enumerate(connectors)
                if other == code
            )
            if firsts.setdefault(contexts, code) != code:
                renamed[code] = firsts[contexts]
    return renamed


def _connectors_of(word_class: WordClass) -> list[Connector]:
    factors = (factor for rule in word_class.rules for factor in rule.factors)
    return list({each: None for factor in factors for option in factor for each in option[0]})


def _candidate_pairs(
    classes: list[WordClass], held: list[list[Connector]]
) -> list[dict[Connector, list[Pair]]]:
    """For each connector that names a word or a class, the pairs whose other end points back."""
    named = defaultdict(list)
    for number, word_class in enumerate(classes):
        if (Target.WORD_CLASS, word_class.name) in named:
            raise UllgramError(f"the grammar has two classes named {word_class.name!r}")
        named[Target.WORD_CLASS, word_class.name].append(number)
        for word in word_class.words:
            named[Target.WORD, word].append(number)
    candidates = [
        {
            connector: [
                (number, other) if connector.direction == "+" else (other, number)
                for other in named.get((connector.target, connector.name), ())
            ]
            for connector in connectors
            if connector.target is not Target.CONNECTOR_CLASS
        }
        for number, connectors in enumerate(held)
    ]
    offered: dict[str, set[Pair]] = {"+": set(), "-": set()}
    for options in candidates:
        for connector, pairs in options.items():
            offered[connector.direction].update(pairs)
    mutual = offered["+"] & offered["-"]
    for options in candidates:
        for pairs in options.values():
            pairs[:] = filter(mutual.__contains__, pairs)
    return candidates


def _leaders(groups: Iterable[list[Pair]]) -> dict[Pair, Pair]:
    """Union-find: map each pair to the least of those that a chain of groups joins it to."""
    parents: dict[Pair, Pair] = {}

    def leader(pair: Pair) -> Pair:
        while (parent := parents.setdefault(pair, pair)) != pair:
            parents[pair] = parents[parent]
            pair = parents[pair]
        return pair

    for group in groups:
        found = set(map(leader, group))
        if len(found) > 1:
            parents.update(dict.fromkeys(found, min(found)))
    return {pair: leader(pair) for pair in parents}


def _short_name(word_class: WordClass) -> str:
    return "wall" if word_class.name == WALL_CLASS else word_class.name


def _category(word_class: WordClass, codes: dict[Connector, int]) -> Category:
    def coded(alternative: Alternative) -> tuple[Connectors, Weight]:
        connectors, count, cost = alternative
        ordered = tuple(sorted(map(codes.__getitem__, connectors), key=RIGHT.__and__))
        return ordered, (1.0 if count is None and cost is None else count, cost)

    rules = [
        [_factor(gathered(map(coded, factor))) for factor in rule.factors]
        for rule in word_class.rules
        if rule.factors
    ]
    class_total = sum(rule[0].total for rule in rules)
    for rule in rules:  # so the first factor also carries the rule's share of the class
        rule[0].total = class_total
    return Category(word_class.name, word_class.words, rules)


def _factor(alternatives: dict[Connectors, Weight]) -> Factor:
    return Factor(alternatives, sum(count or 0 for count, _ in alternatives.values()))
