"""From parses whose words have senses and whose links have types, to a grammar."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ullgram.corpus.arrays import Corpus, Parses
from ullgram.grammar.model import WALL_CLASS, ConnectorClass, Grammar, Shape, UnknownRule, WordClass
from ullgram.grammar.unknown import group_by_shape
from ullgram.learn.builders.names import distinct_names
from ullgram.learn.builders.senses.disjuncts import Disjuncts
from ullgram.learn.builders.senses.graph import Graph, graph_of
from ullgram.learn.builders.senses.table import DisjunctTable
from ullgram.learn.builders.senses.training import Training
from ullgram.learn.options import Range, Share

RARE_COUNT = 2  # words seen this often at most stand in for unknown ones
NOVEL_WEIGHT = 2.0  # in tokens, for each sense that a word was seen in
TIER_STEP = 3.0
UNKNOWN_STRICTNESS = 0.5
LENGTH_SLACK = 3.0  # a limit that rests on n links is wider by this over the root of n

Mixture = NDArray[np.float64]  # a share for each sense


@dataclass(frozen=True)
class SensesSettings:
    count: Annotated[int, Range(2, 1000)] | None = None  # of senses; by default by corpus size
    link_types: Annotated[int, Range(1, 1000)] | None = None  # each label has one at least
    min_sense_share: Share = 0.003  # of a word's tokens, for one of its senses
    min_disjunct_share: Share = 0.001  # of a word's tokens, for one of its disjuncts
    length_share: Share = 0.999  # of a link type's links, that its length limit lets through


def senses_grammar(
    parses: Parses, classes: NDArray[np.int32], settings: SensesSettings, seed: int
) -> Grammar:
    """Word senses and link types that explain the parses, with whole disjuncts for each sense."""
    graph, labels = graph_of(parses)
    scale = len(graph.words) ** 0.5
    training = Training(graph, classes, seed)
    training.grow(
        settings.count or int(np.clip(scale / 4, 32, 400)),
        settings.link_types or int(np.clip(scale / 14, 12, 96)),
    )
    return build_grammar(parses.corpus, graph, labels, *training.decode(), settings)


def build_grammar(
    corpus: Corpus,
    graph: Graph,
    labels: list[str],
    senses: NDArray[np.int32],
    types: NDArray[np.int32],
    settings: SensesSettings,
) -> Grammar:
    types = np.unique(types, return_inverse=True)[1].astype(np.int32)
    links = _link_types(corpus, graph, labels, types, settings.length_share)
    disjuncts = Disjuncts(graph, types, [link.name for link in links])
    is_wall, linked = graph.words == len(corpus.words), senses >= 0
    tokens = np.flatnonzero(linked & ~is_wall)
    used, token_senses = np.unique(senses[tokens], return_inverse=True)
    seen = sparse.csr_array(
        (np.ones(len(tokens)), (graph.words[tokens], token_senses)),
        shape=(len(corpus.words), len(used) + 1),  # the wall is the last sense
    )
    by_sense = tokens[np.argsort(token_senses, kind="stable")]
    groups = [*np.split(by_sense, np.bincount(token_senses).cumsum()[:-1]), linked & is_wall]
    table = DisjunctTable(disjuncts, [disjuncts.of_nodes[group] for group in groups])

    least = settings.min_disjunct_share
    classes = list(_known_classes(corpus, seen, table, settings))
    guessing = {
        shape: table.word_class(
            f"unknown-{shape.ending or shape.kind}", {}, mixture, least * UNKNOWN_STRICTNESS
        )
        for shape, mixture in _unknown_mixtures(corpus, seen)
    }
    classes += guessing.values()
    for word_class, name in zip(classes, distinct_names(c.name for c in classes), strict=True):
        word_class.name = name
    if groups[-1].any():
        classes.insert(0, table.word_class(WALL_CLASS, {}, np.eye(len(groups))[-1], least))
    unknown = [UnknownRule(shape, {each.name: None}) for shape, each in guessing.items()]
    return Grammar(classes, links, unknown, corpus.tokeniser)


def _known_classes(
    corpus: Corpus, seen: sparse.csr_array, table: DisjunctTable, settings: SensesSettings
) -> Iterator[WordClass]:
    """A sense `x` gives the class `x`, and `like-x` for the other senses that its words may have.

    A word that seldom has a sense joins `x-minor1` or later, with ever fewer of its disjuncts.
    """
    totals, by_sense = seen.sum(axis=1), seen.tocsc()
    novelty = NOVEL_WEIGHT * np.diff(seen.indptr)
    novelty /= np.maximum(1, novelty + totals)
    own, like = np.eye(seen.shape[1]), _other_senses(seen)
    names = distinct_names(corpus.words[word] for word in seen.argmax(axis=0)[:-1])
    for sense, name in enumerate(names):
        column = slice(*by_sense.indptr[sense : sense + 2])
        order = np.argsort(-by_sense.data[column], kind="stable")
        members, counts = by_sense.indices[column][order], by_sense.data[column][order]
        for title, mixture, weights in (
            (name, own[sense], counts * (1 - novelty[members])),
            (f"like-{name}", like[sense], counts * novelty[members]),
        ):
            shares = weights / totals[members]
            tiers = np.floor(-np.log(shares) / np.log(TIER_STEP)).astype(int)
            for tier in np.unique(tiers[shares >= settings.min_sense_share]).tolist():
                chosen = zip(members[tiers == tier], weights[tiers == tier].tolist(), strict=True)
                words = {corpus.words[word]: float(f"{weight:.3g}") for word, weight in chosen}
                least = settings.min_disjunct_share * TIER_STEP ** (tier + 0.5)
                yield table.word_class(title + f"-minor{tier}" * (tier > 0), words, mixture, least)


def _other_senses(seen: sparse.csr_array) -> NDArray[np.float64]:
    """For each sense, the senses of another token of the same word; every word weighs the same."""
    totals = seen.sum(axis=1)
    weighted = sparse.diags_array((totals > 1) / np.maximum(totals * (totals - 1), 1)) @ seen
    pairs = (weighted.T @ seen).toarray() - np.diag(weighted.sum(axis=0))
    pairs = np.maximum(pairs, 0) + 0.1 * np.eye(len(pairs))
    return pairs / pairs.sum(axis=1, keepdims=True)


def _unknown_mixtures(corpus: Corpus, seen: sparse.csr_array) -> Iterator[tuple[Shape, Mixture]]:
    totals = seen.sum(axis=1)
    rare = np.flatnonzero((totals > 0) & (totals <= max(RARE_COUNT, totals[totals > 0].min())))
    for shape, places in group_by_shape([corpus.words[word] for word in rare]).items():
        members = rare[places]
        if len(members) or shape.kind == "any":
            found = seen[members if len(members) else rare].sum(axis=0)
            yield shape, found / found.sum()


def _link_types(
    corpus: Corpus, graph: Graph, labels: list[str], types: NDArray[np.int32], length_share: float
) -> list[ConnectorClass]:
    """Each is named after its label or, without one, after the commonest word at either end."""
    words, others = [*corpus.words, "wall"], graph.nodes[graph.mates]
    rightwards = np.flatnonzero(graph.nodes < others)
    order = rightwards[np.argsort(types[rightwards], kind="stable")]
    names, limits = [], []
    for ends in np.split(order, np.bincount(types[order]).cumsum()[:-1]):
        lefts, rights = graph.nodes[ends], others[ends]
        commonest = (np.bincount(graph.words[nodes]).argmax() for nodes in (lefts, rights))
        names.append(labels[graph.labels[ends[0]]] or "-".join(words[word] for word in commonest))
        usual = np.quantile(rights - lefts, length_share, method="higher")
        limit = int(usual * (1 + LENGTH_SLACK / len(ends) ** 0.5))
        limits.append(limit if length_share < 1 else None)
    return list(map(ConnectorClass, distinct_names(names), limits))
