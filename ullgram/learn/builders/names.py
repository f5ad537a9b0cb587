"""Names for word classes that a reader of a grammar or a diagram can follow."""

from collections.abc import Iterable
from itertools import islice

from ullgram.grammar.model import WALL_CLASS

TRIED_WORDS = 3


def names_from_words(classes: Iterable[Iterable[str]]) -> list[str]:
    """Name each class after the commonest of its words that no earlier class is named after."""
    names, taken = [], set()
    for words in classes:
        tried = list(islice(words, TRIED_WORDS)) or ["unused"]
        names.append(next((word for word in tried if word.lower() not in taken), tried[0]))
        taken.add(names[-1].lower())
    return distinct_names(names)


def distinct_names(names: Iterable[str]) -> list[str]:
    """Number the repeats: that, that-2, that-3."""
    taken = {WALL_CLASS: 1}
    result = []
    for name in names:
        unique = name
        while unique in taken:
            taken[name] += 1
            unique = f"{name}-{taken[name]}"
        taken[unique] = 1
        result.append(unique)
    return result
