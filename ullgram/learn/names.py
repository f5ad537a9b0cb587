"""Names for word classes that a reader of a grammar or a diagram can follow."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from ullgram.grammar.model import WALL_CLASS


def class_names(
    words: Sequence[str], counts: NDArray[np.integer], classes: NDArray[np.integer]
) -> list[str]:
    """Name each class after its commonest word. A negative class is none."""
    commonest = ["empty"] * (int(classes.max(initial=-1)) + 1)
    for word in np.argsort(-counts, kind="stable")[::-1].tolist():
        if classes[word] >= 0:
            commonest[classes[word]] = words[word]
    return distinct_names(commonest)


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
