"""Learns unknown-word rules for a grammar that has none, from its own vocabulary."""

from collections import Counter, defaultdict
from dataclasses import replace

import numpy as np

from ullgram.grammar.model import Grammar
from ullgram.learn.classes.shapes import unknown_rules


def with_unknown_rules(grammar: Grammar) -> Grammar:
    """Without counts, every word is taken for a rare one."""
    classes, counts = defaultdict(list), Counter[str]()
    for word_class in grammar.word_classes:
        counts.update({word: count or 0 for word, count in word_class.words.items()})
        for word in word_class.words:
            classes[word].append(word_class.name)
    words = list(classes)
    seen = np.array([counts[word] for word in words], float)
    return replace(grammar, unknown=unknown_rules(words, seen, lambda word: classes[words[word]]))
