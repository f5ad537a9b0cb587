"""A sparse model as a grammar: a word class for each state, and a factor for each slot."""

from math import log

import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import Corpus
from ullgram.grammar.model import (
    WALL_CLASS,
    Alternative,
    Connector,
    Direction,
    Grammar,
    Rule,
    WordClass,
)
from ullgram.learn.builders.exact.model import SLOTS, Floats, Model, normalised
from ullgram.learn.builders.names import distinct_names

NEAR_FIRST = (1, 0, 2, 3)  # the slots, in the order of a disjunct's connectors
STOP_LINK = "stop"

Choices = list[tuple[Connector, ...]]


def grammar_of(
    model: Model, corpus: Corpus, classes: NDArray[np.int32], stop: int | None
) -> Grammar:
    """A link type becomes two, for phrases that stand before their head and after it."""
    extent = model.extent
    words, heads, slots, roots = extent.tables(normalised(model.weights, extent.choices()))
    slots = slots.reshape(len(slots), SLOTS, -1)
    counts = _word_counts(words, corpus, classes)
    commonest = [corpus.words[word] for word in counts.argmax(axis=0)]
    stop_name, *names = distinct_names([STOP_LINK, *commonest])
    phrases = distinct_names(commonest[state] for state in heads.argmax(axis=1))

    def connectors(side: str, direction: Direction) -> Choices:
        return [(Connector(f"{phrase}-{side}", direction),) for phrase in phrases]

    to_dependent = [*connectors("before", "-"), ()], [*connectors("after", "+"), ()]
    to_head = connectors("before", "+") + connectors("after", "-")
    is_wanted = np.append(slots[:-1, :2].any(axis=(1, 2)), slots[:-1, 2:].any(axis=(1, 2)))
    is_wanted[extent.types :] |= roots > 0
    wall = [_factor(to_dependent[1], roots)]
    word_classes = [WordClass(WALL_CLASS, {}, [Rule(wall)])]
    for state, name in enumerate(names):
        used = [slot for slot in NEAR_FIRST if slots[:-1, slot, state].any()]
        factors = [_factor(to_dependent[slot // 2], slots[:, slot, state]) for slot in used]
        factors.append(_factor(to_head, is_wanted * np.tile(heads[:, state], 2)))
        word_classes.append(WordClass(name, _members(corpus, counts[:, state]), [Rule(factors)]))
    if stop is not None:
        wall.append([Alternative((Connector(STOP_LINK, "+"),))])
        rule = Rule([[Alternative((Connector(STOP_LINK, "-"),))]])
        members = _members(corpus, corpus.counts * (classes == stop))
        word_classes.append(WordClass(stop_name, members, [rule]))
    return Grammar(word_classes, tokeniser=corpus.tokeniser)


def _word_counts(words: Floats, corpus: Corpus, classes: NDArray[np.int32]) -> Floats:
    """`[word, state]`: the model's shares of each state, scaled to a rough count of its tokens."""
    class_counts = np.bincount(classes, corpus.counts)
    state_counts = class_counts @ (words / (words.sum(axis=1, keepdims=True) + 1e-300))
    return words[classes] * (corpus.counts / class_counts[classes])[:, None] * state_counts


def _factor(choices: Choices, shares: Floats) -> list[Alternative]:
    likeliest = np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)]
    return [Alternative(choices[n], None, abs(round(log(shares[n]), 2))) for n in likeliest]


def _members(corpus: Corpus, counts: Floats) -> dict[str, float | None]:
    return {corpus.words[word]: float(f"{counts[word]:.3g}") for word in np.flatnonzero(counts)}
