"""The default grammar: for each word class, left dependents & right dependents & head."""

from collections import Counter, defaultdict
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
from ullgram.learn.halves import LEFT, LONGEST_LIMIT, ON_WALL, RIGHT, Halves, count_halves
from ullgram.learn.names import distinct_names
from ullgram.learn.options import Positive, Share
from ullgram.learn.shapes import unknown_rules
from ullgram.learn.sums import summed
from ullgram.parallel import map_shards

MARK_LINK = "X"
LIMITS = (1, 2, 3, 5, 8, 12)


@dataclass(frozen=True)
class FactoredSettings:
    least_count: Positive = 2
    least_share: Share = 0.0002
    length_share: Share = 0.97
    least_word: Positive = 2
    least_sense: Share = 0.05
    by_head: bool = True


def factored_grammar(
    parses: Parses, tags: NDArray[np.uint16], settings: FactoredSettings = FactoredSettings()
) -> Grammar:
    """Each class's left and right dependents, counted apart."""
    wall = int(tags.max()) + 1
    halves = count_halves(parses, tags, wall)
    return build(parses.corpus, halves, _sense_counts(parses.corpus, tags, wall), settings)


def _sense_counts(corpus: Corpus, tags: NDArray[np.uint16], wall: int) -> sparse.csr_array:
    return summed(map_shards(_count_senses, corpus.shards(tags), (len(corpus.words), wall)))


def _count_senses(
    shard: tuple[NDArray[np.integer], ...], shape: tuple[int, int]
) -> sparse.csr_array:
    tokens, _, tags = shard
    return sparse.csr_array((np.ones(len(tokens)), (tokens, tags)), shape)


def build(
    corpus: Corpus, halves: Halves, senses: sparse.csr_array, settings: FactoredSettings
) -> Grammar:
    wall = senses.shape[1]
    names = [*distinct_names(corpus.words[word] for word in senses.argmax(axis=0)), WALL_CLASS]
    heads, sides, dependents, lengths, counts = halves.links.T
    by_type = np.zeros((2, wall, LONGEST_LIMIT + 1))
    np.add.at(by_type, (sides, dependents, lengths), counts)
    by_pair = np.zeros((wall + 1, 2, wall, LONGEST_LIMIT + 1), np.float32)
    np.add.at(by_pair, (heads, sides, dependents, lengths), counts)
    by_pair *= settings.by_head
    by_pair += 3 * by_type / (by_type.sum(-1, keepdims=True) + 1e-9)
    cum = by_pair.cumsum(-1)
    reach = np.searchsorted(LIMITS, (cum < settings.length_share * cum[..., -1:]).sum(-1))

    totals = Counter[tuple[int, ...]]()
    for half, count in halves.counts.items():
        totals[half[:3]] += count
    kept = defaultdict(list)
    used = defaultdict(dict)
    for half, count in sorted(halves.counts.items(), key=lambda item: (-item[1], item[0])):
        if kept[half[:3]] and count < max(
            settings.least_count, settings.least_share * totals[half[:3]]
        ):
            continue
        connectors = []
        for dependent in half.dependents:
            step = reach[half.tag, half.side, dependent]
            limit = LIMITS[step] if step < len(LIMITS) else None
            name = f"{names[dependent]}-{'LR'[half.side]}" + (f"-{limit}" if limit else "")
            used[dependent, half.side][name] = limit
            connectors.append(Connector(name, "-+"[half.side]))
        kept[half[:3]].append(Alternative(tuple(connectors), count))

    members = [{} for _ in range(wall)]
    table = senses.tocoo()
    order = np.lexsort((table.row, -table.data))
    main = senses.max(axis=1).toarray()
    rare = defaultdict(list)
    for word, tag, count in zip(
        table.row[order].tolist(),
        table.col[order].tolist(),
        table.data[order].tolist(),
        strict=True,
    ):
        rare[word].append(names[tag])
        if corpus.counts[word] >= settings.least_word and (
            count == main[word] or count >= settings.least_sense * corpus.counts[word]
        ):
            members[tag][corpus.words[word]] = int(count)

    word_classes = []
    for tag in range(wall):
        rules = []
        for place in (LEFT, RIGHT, ON_WALL):
            links = [MARK_LINK] if place == ON_WALL else sorted(used[tag, place])
            if links and kept[tag, place, LEFT]:
                head = [
                    Alternative((Connector(name, "+" if place == LEFT else "-"),), cost=0)
                    for name in links
                ]
                rules.append(Rule([kept[tag, place, LEFT], kept[tag, place, RIGHT], head]))
        if rules:
            word_classes.append(WordClass(names[tag], members[tag], rules))
    marks = [Alternative((), cost=0), Alternative((Connector(MARK_LINK, "+", multi=True),), cost=0)]
    word_classes.insert(0, WordClass(WALL_CLASS, {}, [Rule([kept[wall, RIGHT, RIGHT], marks])]))
    present = {word_class.name for word_class in word_classes}
    return Grammar(
        word_classes,
        [
            ConnectorClass(MARK_LINK),
            *(ConnectorClass(*link) for key in sorted(used) for link in sorted(used[key].items())),
        ],
        unknown_rules(
            corpus.words, corpus.counts, lambda word: [n for n in rare[word] if n in present]
        ),
        corpus.tokeniser,
    )
