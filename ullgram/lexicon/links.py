"""The connector-class pass: gives each connector exactly one link type, then merges types."""

from collections import Counter, defaultdict
from math import log

from ullgram.grammar.model import (
    WALL_CLASS,
    Alternative,
    Connector,
    ConnectorClass,
    Grammar,
    Target,
    WordClass,
)
from ullgram.lexicon.model import (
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
    part_code,
)
from ullgram.lexicon.pairing import Pair, pair_classes
from ullgram.lexicon.summary import Summary


def assign_links(grammar: Grammar, summary: Summary, all_senses: bool = False) -> Lexicon:
    classes = grammar.word_classes
    held = [_connectors_of(word_class) for word_class in classes]
    pairings = pair_classes(classes, held, all_senses, summary)
    declared = {link.name: link for link in grammar.connector_classes}

    links: list[Link] = []
    numbers: dict[Pair | tuple[str, str], int] = {}
    categories = []
    for word_class, connectors, pairs in zip(classes, held, pairings, strict=True):
        codes = {}
        for connector in connectors:
            pair = pairs.get(connector)
            is_declared = connector.target is Target.CONNECTOR_CLASS
            # If nothing points back, each direction gets a type of its own, which has no mate.
            key = pair or (connector.name, "" if is_declared else connector.direction)
            if key not in numbers:
                numbers[key] = len(links)
                if pair:
                    name = "-".join(_short_name(classes[end]) for end in pair)
                    links.append(Link(name, derived=True))
                else:
                    said = declared.get(connector.name) or ConnectorClass(connector.name)
                    links.append(
                        Link(said.name, said.max_length, False, said.length_costs, said.relation)
                    )
            flags = MULTI * connector.multi | RIGHT * (connector.direction == "+")
            codes[connector] = numbers[key] << LINK_SHIFT | flags
        categories.append(_category(word_class, codes))
    lexicon = Lexicon(categories, links)
    _settle_heads(lexicon)
    return lexicon


def _settle_heads(lexicon: Lexicon) -> None:
    """A link to a head costs its share of all that is under that link type."""
    unders = [factor.alternatives for factor in lexicon.factors() if factor.is_under]
    totals = Counter[Connectors]()
    for alternatives in unders:
        totals.update({key: count or 0 for key, (count, _) in alternatives.items()})
    for alternatives in unders:
        for key, (count, cost) in alternatives.items():
            lexicon.links[key[0] >> LINK_SHIFT].head_side = key[0] & RIGHT
            if count and cost is None:
                alternatives[key] = count, log(totals[key] / count)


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
    factors = word_class.factors()
    used = {each: None for factor in factors for option in factor for each in option[0]}
    return [connector for connector in used if connector.target is not Target.PART]


def _short_name(word_class: WordClass) -> str:
    return "wall" if word_class.name == WALL_CLASS else word_class.name


def _category(word_class: WordClass, codes: dict[Connector, int]) -> Category:
    for number, name in enumerate(word_class.parts):
        codes[Connector(name, "-", Target.PART)] = part_code(number, 0)
        codes[Connector(name, "+", Target.PART)] = part_code(number, RIGHT)

    def coded(alternative: Alternative) -> tuple[Connectors, Weight]:
        connectors, count, cost = alternative
        ordered = tuple(sorted(map(codes.__getitem__, connectors), key=RIGHT.__and__))
        return ordered, (1.0 if count is None and cost is None else count, cost)

    def factor(listed: list[Alternative], is_under: bool = False) -> Factor:
        alternatives = gathered(map(coded, listed))
        return Factor(alternatives, sum(count or 0 for count, _ in alternatives.values()), is_under)

    rules = [
        [*map(factor, rule.factors), *([factor(rule.under, True)] if rule.under else [])]
        for rule in word_class.rules
        if rule.factors
    ]
    free = [rule for rule in rules if not rule[-1].is_under]
    class_total = sum(rule[0].total for rule in free)
    for rule in free:  # so the first factor also carries the rule's share of the class
        rule[0].total = class_total
    parts = list(map(factor, word_class.parts.values()))
    return Category(word_class.name, word_class.words, rules, parts, word_class.tag)
