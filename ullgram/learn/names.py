"""Names for word classes that a reader of a grammar or a diagram can follow."""

from collections.abc import Iterable

from ullgram.grammar.model import WALL_CLASS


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
