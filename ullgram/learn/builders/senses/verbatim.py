"""A grammar that remembers its parses."""

from itertools import pairwise

import numpy as np

from ullgram.corpus.arrays import Parses
from ullgram.grammar.model import WALL_CLASS, Grammar, WordClass
from ullgram.learn.builders.names import distinct_names
from ullgram.learn.builders.senses.disjuncts import Disjuncts
from ullgram.learn.builders.senses.graph import graph_of


def verbatim_grammar(parses: Parses) -> Grammar:
    """A class for each word and a link type for each pair of words: it only repeats its parses."""
    graph, labels = graph_of(parses)
    words = [*parses.corpus.words, "wall"]
    others = graph.nodes[graph.mates]
    left, right = (graph.words[end(graph.nodes, others)] for end in (np.minimum, np.maximum))
    keys = (left.astype(np.int64) * len(words) + right) * len(labels) + graph.labels
    _, examples, types = np.unique(keys, return_index=True, return_inverse=True)
    names = distinct_names(
        labels[graph.labels[end]] or f"{words[left[end]]}-{words[right[end]]}"
        for end in examples.tolist()
    )
    disjuncts = Disjuncts(graph, types.astype(np.int32), names)
    linked = graph.valence.any(axis=1)
    sections, counts = np.unique(
        np.column_stack([graph.words, disjuncts.of_nodes])[linked], axis=0, return_counts=True
    )
    starts = np.searchsorted(sections[:, 0], np.arange(len(words) + 1)).tolist()
    classes = []
    class_names = [*distinct_names(words[:-1]), WALL_CLASS]
    for word, name, (first, last) in zip(words, class_names, pairwise(starts), strict=True):
        if total := int(counts[first:last].sum()):
            lefts, rights = sections[first:last, 1:].T
            rule = disjuncts.rule(lefts, rights, counts[first:last] / total)
            classes.append(WordClass(name, {} if name == WALL_CLASS else {word: total}, [rule]))
    return Grammar(classes, tokeniser=parses.corpus.tokeniser)
