"""Word classes, as any clusterer gives them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from ullgram.learn.core.sections import Sections

NO_CLASS = -1


class Vocabulary(NamedTuple):
    """The words of a corpus or of a saved matrix, and how often each was seen."""

    words: list[str]
    counts: NDArray[np.number]


@dataclass(frozen=True, eq=False)
class Clustering:
    """Word `words[m]` has a sense in class `classes[m]`, seen `weights[m]` times.

    A word may have several senses, or none. A clusterer that moves counts between rows also gives
    `sections`, in which row `c` is class `c`; otherwise a class has all the sections of its words.
    """

    words: NDArray[np.int32]
    classes: NDArray[np.int32]
    weights: NDArray[np.float64]
    sections: "Sections | None" = None
    labels: Sequence[str] = ()  # by class, if a user named any; "" for one without

    @classmethod
    def from_labels(cls, labels: NDArray[np.integer], counts: NDArray[np.number]) -> Self:
        """One sense for each word whose label is not `NO_CLASS`."""
        words = np.flatnonzero(np.asarray(labels) != NO_CLASS).astype(np.int32)
        classes = np.asarray(labels, np.int32)[words]
        return cls(words, classes, np.asarray(counts, np.float64)[words])

    @property
    def class_count(self) -> int:
        return int(self.classes.max(initial=-1)) + 1

    def main_classes(self, word_count: int, gaps: bool = False) -> NDArray[np.int32]:
        """The class of each word's commonest sense, renumbered to leave no `gaps`.

        Words with no class share a further one.
        """
        order = np.lexsort((self.classes, -self.weights, self.words))
        words, firsts = np.unique(self.words[order], return_index=True)
        labels = np.full(word_count, self.class_count, np.int32)
        labels[words] = self.classes[order[firsts]]
        return labels if gaps else np.unique(labels, return_inverse=True)[1].astype(np.int32)
