"""The default grammar: for each word class, left dependents & right dependents & head."""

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
from ullgram.learn.factored.halves import LEFT, ON_WALL, RIGHT, Tally, tally
from ullgram.learn.factored.pruning import (
    NO_LIMIT,
    Pruning,
    choose_pruning,
    kept_halves,
    kept_senses,
    length_limits,
)
from ullgram.learn.names import distinct_names
from ullgram.learn.options import Positive, Share
from ullgram.learn.shapes import unknown_rules

MARK_LINK = "X"


@dataclass(frozen=True)
class FactoredSettings:
    """The fields of `Pruning`. Those left out are chosen by measuring."""

    least_count: Positive | None = None
    least_sense: Share | None = None
    length_share: Share | None = None


def factored_grammar(
    parses: Parses, tags: NDArray[np.uint16], settings: FactoredSettings = FactoredSettings()
) -> Grammar:
    """Each class's left and right dependents, counted apart and pruned by measuring."""
    counted = tally(parses, tags, wall=int(tags.max()) + 1)
    fixed = settings.least_count, settings.least_sense, settings.length_share
    pruning, outcome = choose_pruning(parses, tags, counted, fixed)
    grammar = grammar_of(parses.corpus, counted, pruning)
    grammar.about["pruning"] = " ".join(f"{k}={v}" for k, v in pruning._asdict().items())
    grammar.about["held-back"] = f"unparsed={outcome.unparsed:.3f} sampled={outcome.sampled:.3f}"
    return grammar


def grammar_of(corpus: Corpus, counted: Tally, pruning: Pruning) -> Grammar:
    """A link type is a dependent's class and its place beside its head, such as `the-L`."""
    wall = counted.senses.shape[1]
    members = _members(corpus, kept_senses(counted.senses, pruning.least_sense))
    names = distinct_names(next(iter(words), "unused") for words in members)
    types = [(f"{name}-L", f"{name}-R") for name in names]

    factors: defaultdict[tuple[int, int, int], list[Alternative]] = defaultdict(list)
    wanted = {(tag, ON_WALL) for tag in range(wall)}
    for half, count in kept_halves(counted.halves, pruning.least_count).items():
        if all(members[tag] for tag in half.dependents):
            links = [types[tag][half.side] for tag in half.dependents]
            connectors = tuple(Connector(link, "+" if half.side else "-") for link in links)
            factors[half[:3]].append(Alternative(connectors, count))
            wanted.update((tag, half.side) for tag in half.dependents)

    marks = [Alternative((), cost=0), Alternative((Connector(MARK_LINK, "+", multi=True),), cost=0)]
    word_classes = [WordClass(WALL_CLASS, {}, [Rule([factors[wall, RIGHT, RIGHT], marks])])]
    connector_classes = [ConnectorClass(MARK_LINK)]
    limits = length_limits(counted.lengths, pruning.length_share).tolist()
    for tag, name in enumerate(names):
        rules = []
        for place, link in enumerate([*types[tag], MARK_LINK]):
            sides = [factors[tag, place, LEFT], factors[tag, place, RIGHT]]
            if members[tag] and all(sides) and (tag, place) in wanted:
                head = Alternative((Connector(link, "+" if place == LEFT else "-"),), cost=0)
                rules.append(Rule([*sides, [head]]))
                if place != ON_WALL:
                    limit = limits[tag][place]
                    connector_classes.append(
                        ConnectorClass(link, limit if limit < NO_LIMIT else None)
                    )
        if rules:
            word_classes.append(WordClass(name, members[tag], rules))

    linkable, senses = {word_class.name for word_class in word_classes}, counted.senses

    def class_names(word: int) -> list[str]:
        tags = senses.indices[senses.indptr[word] : senses.indptr[word + 1]].tolist()
        return [names[tag] for tag in tags if names[tag] in linkable]

    unknown = unknown_rules(corpus.words, corpus.counts, class_names)
    return Grammar(word_classes, connector_classes, unknown, corpus.tokeniser)


def _members(corpus: Corpus, senses: sparse.csr_array) -> list[dict[str, float | None]]:
    """For each class, its words and their counts, commonest first."""
    members: list[dict[str, float | None]] = [{} for _ in range(senses.shape[1])]
    table = senses.tocoo()
    rows = np.stack([table.row, table.col, table.data], axis=1)
    for word, tag, count in rows[np.lexsort((table.row, -table.data))].tolist():
        members[tag][corpus.words[word]] = count
    return members
