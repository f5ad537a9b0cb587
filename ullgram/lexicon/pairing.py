"""Finds the one pair of classes that a connector to a word or a word class stands for.

A word of several senses could mean several pairs, and writing them all would multiply the
disjuncts of its neighbours. Those pairs share one link type instead, which loses no linkage. In a
large learned grammar that chains on until nearly all types are one; there, a connector takes its
word's likeliest sense.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable

from ullgram.errors import UllgramError
from ullgram.grammar.model import Connector, Target, WordClass
from ullgram.lexicon.summary import Summary

LONGEST_CHAIN = 64  # of pairs that share a link type
MAX_OPTIONS = 10_000_000  # over all classes' connectors, of the senses that each could mean

Pair = tuple[int, int]  # the left class and the right one
Options = dict[Pair, float]  # with the count of the named word in the class at the far end


def pair_classes(
    classes: list[WordClass], held: list[list[Connector]], all_senses: bool, summary: Summary
) -> list[dict[Connector, Pair]]:
    """`held` lists each class's connectors. Those that nothing points back to get no pair."""
    candidates = _mutual_options(classes, held)
    leaders = _leaders(options for each in candidates for options in each.values())
    chained = {leader for leader, n in Counter(leaders.values()).items() if n > LONGEST_CHAIN}
    if chained and not all_senses:
        tangled = {pair for pair, leader in leaders.items() if leader in chained}
        adoptions = _narrow(candidates, tangled, summary)
        leaders = _leaders([*(pairs for each in candidates for pairs in each.values()), *adoptions])
    shared = sum(pair != leader for pair, leader in leaders.items())
    summary.change("link types shared between the senses of a word", [], shared)
    return [
        {connector: leaders[next(iter(options))] for connector, options in each.items() if options}
        for each in candidates
    ]


def _mutual_options(
    classes: list[WordClass], held: list[list[Connector]]
) -> list[dict[Connector, Options]]:
    """For each connector that names a word or a class, the pairs whose other end points back."""
    named: dict[tuple[Target, str], dict[int, float]] = defaultdict(dict)
    for number, word_class in enumerate(classes):
        if (Target.WORD_CLASS, word_class.name) in named:
            raise UllgramError(f"the grammar has two classes named {word_class.name!r}")
        named[Target.WORD_CLASS, word_class.name][number] = 0
        for word, count in word_class.words.items():
            named[Target.WORD, word][number] = count or 0
    meant = (named.get((each.target, each.name), ()) for connectors in held for each in connectors)
    if sum(map(len, meant)) > MAX_OPTIONS:
        raise UllgramError(
            f"connectors that name words could mean over {MAX_OPTIONS:,} pairs of classes; "
            "put words in fewer classes, or name the classes instead"
        )
    candidates = [
        {
            connector: {
                (number, other) if connector.direction == "+" else (other, number): count
                for other, count in named[connector.target, connector.name].items()
            }
            for connector in connectors
            if connector.target is not Target.CONNECTOR_CLASS
        }
        for number, connectors in enumerate(held)
    ]
    offered = _offered(candidates)
    one_sided = offered["+"] ^ offered["-"]
    for each in candidates:
        for options in each.values():
            for pair in one_sided.intersection(options):
                del options[pair]
    return candidates


def _offered(candidates: list[dict[Connector, Options]]) -> dict[str, set[Pair]]:
    offered: dict[str, set[Pair]] = {"+": set(), "-": set()}
    for each in candidates:
        for connector, options in each.items():
            offered[connector.direction].update(options)
    return offered


def _narrow(
    candidates: list[dict[Connector, Options]], tangled: set[Pair], summary: Summary
) -> list[tuple[Pair, Pair]]:
    """Leave connectors among `tangled` their likeliest pairs, and return those that must join.

    A pair that only one end still offers joins the one that its best mate took instead.
    """
    given_up: dict[tuple[Pair, str], tuple[float, Pair]] = {}
    narrowed = []
    for each in candidates:
        for connector, options in each.items():
            if len(options) > 1 and not tangled.isdisjoint(options):
                best = max(options, key=options.__getitem__)
                others = [pair for pair, count in options.items() if count < options[best]]
                narrowed += [connector.name] if others else []
                for pair in others:
                    key, mate = (pair, connector.direction), (options.pop(pair), best)
                    given_up[key] = max(given_up.get(key, mate), mate)
    summary.change(
        "words that neighbours link to in their likeliest sense", dict.fromkeys(narrowed)
    )
    offered = _offered(candidates)
    return [
        (pair, given_up[pair, lacking][1])
        for having, lacking in (("+", "-"), ("-", "+"))
        for pair in offered[having] - offered[lacking]
    ]


def _leaders(groups: Iterable[Iterable[Pair]]) -> dict[Pair, Pair]:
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
