"""The default grammar: for each word class and role, its left and its right dependents."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import Parses
from ullgram.grammar.model import Grammar
from ullgram.learn.builders.factored.inventory import Inventory
from ullgram.learn.builders.factored.rules import grammar_of
from ullgram.learn.builders.factored.samples import sample_sentences
from ullgram.learn.builders.factored.sharpening import Lexicon, sharpen
from ullgram.learn.builders.factored.tables import Tables
from ullgram.learn.builders.factored.trees import Trees
from ullgram.learn.builders.factored.upos import (
    AMPLE_TOKENS,
    UNIVERSAL_TAGS,
    split_by_upos,
    user_labels,
)
from ullgram.learn.builders.factored.words import WordSenses
from ullgram.learn.core.clustering import Clustering
from ullgram.learn.options import Checked, Count
from ullgram.parser.automata import NONE

MOST_PASSES = 3  # over a small corpus


@dataclass(frozen=True)
class FactoredSettings(Checked):
    training: Count = 200_000  # tokens to train the costs on; with 0 they are the counts'


def factored_grammar(
    parses: Parses,
    tags: NDArray[np.uint16],
    settings: FactoredSettings = FactoredSettings(),
    seed: int = 0,
    clustering: Clustering | None = None,
) -> Grammar:
    """Each class's left and right dependents, counted apart, with costs trained to discriminate."""
    if parses.upos is not None:
        return build(parses, *split_by_upos(parses, parses.upos, tags, seed), settings, seed)
    labels = user_labels(clustering, parses.corpus, tags) if clustering else []
    return build(parses, tags, (), settings, seed, labels)


def build(
    parses: Parses,
    tags: NDArray[np.uint16],
    names: Sequence[str],
    settings: FactoredSettings,
    seed: int,
    labels: Sequence[str] = (),
) -> Grammar:
    """`names` has a part of speech for each class, or is empty. `labels` are a class file's."""
    trees = Trees.of(parses, tags)
    kinds = np.unique(names, return_inverse=True)[1] if names else None
    inventory = Inventory.of(trees, int(tags.max()) + 1, kinds, seed)
    usable = (inventory.rule_of[:-1] != NONE).any(axis=1)
    senses = WordSenses.of(parses.corpus, tags, usable, bool(names))
    senses = senses.opened() if names and len(tags) < AMPLE_TOKENS else senses
    tables = Tables.of(trees, inventory)
    tokens = min(settings.training, MOST_PASSES * len(trees.words))
    sharpen(tables, trees, Lexicon(*senses.as_if_new()), tokens, seed)
    upos = labels if labels and UNIVERSAL_TAGS.issuperset(filter(None, labels)) else names
    grammar = grammar_of(parses.corpus, senses, tables, upos, names or labels, parses.label_names)
    grammar.samples = sample_sentences(parses.corpus, trees, senses.known, seed)
    return grammar
