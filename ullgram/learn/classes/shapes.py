"""The shapes of rare words, which stand in for the words that a corpus lacks."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import Corpus
from ullgram.grammar.model import Shape, UnknownRule
from ullgram.grammar.shapes import shape_fits

LONGEST_ENDING = 4
SHORTEST_STEM = 3
LEAST_ENDING_SHARE = 0.01
LEAST_ENDING_WORDS = 20
RARE_WORD_SHARE = 0.5  # of the vocabulary

_BEFORE_ENDINGS = (Shape("mark"), Shape("number"), Shape("capital"), Shape("hyphen"))


def find_shapes(words: Sequence[str]) -> tuple[list[Shape], NDArray[np.int32]]:
    """The shapes, in the order they apply, and the place among them of each word's."""
    shapes = list(_BEFORE_ENDINGS)
    numbers = np.full(len(words), -1, np.int32)
    waiting = list(range(len(words)))
    for number, shape in enumerate(shapes):
        numbers[[word for word in waiting if shape_fits(shape, words[word])]] = number
        waiting = np.flatnonzero(numbers < 0).tolist()
    least = max(LEAST_ENDING_WORDS, LEAST_ENDING_SHARE * len(waiting))
    for length in range(LONGEST_ENDING, 0, -1):
        ending_in = defaultdict(list)
        for word in waiting:
            if len(words[word]) >= length + SHORTEST_STEM:
                ending_in[words[word][-length:]].append(word)
        for ending, members in sorted(ending_in.items()):
            if len(members) >= least and ending.isalpha():
                numbers[members] = len(shapes)
                shapes.append(Shape("ending", ending))
        waiting = np.flatnonzero(numbers < 0).tolist()
    numbers[waiting] = len(shapes)
    return [*shapes, Shape("any")], numbers


def rare_below(corpus: Corpus) -> int:
    """A word seen fewer times than this says too little about itself."""
    return int(np.clip(np.log10(len(corpus.tokens)) - 2, 2, 5))


def pooled_units(corpus: Corpus) -> NDArray[np.int32]:
    """A number for each word, without gaps; rare words of one shape share theirs."""
    rare = np.flatnonzero(corpus.counts < rare_below(corpus))
    units = np.arange(len(corpus.words))
    units[rare] = len(units) + find_shapes([corpus.words[word] for word in rare])[1]
    return np.unique(units, return_inverse=True)[1].astype(np.int32)


def unknown_rules(
    words: Sequence[str],
    counts: NDArray[np.integer] | NDArray[np.floating],
    class_names_of_word: Callable[[int], Iterable[str]],
    least_share: float = 0,
) -> list[UnknownRule]:
    """For each shape, the classes of the rarer half of the words that have any.

    Its commonest class stays, and those with `least_share` of its words.
    """
    classed = [word for word in range(len(words)) if any(True for _ in class_names_of_word(word))]
    if not classed:
        return []
    most = np.quantile(counts[classed], RARE_WORD_SHARE)
    rare = [word for word in classed if counts[word] <= most]
    shapes, numbers = find_shapes([words[word] for word in rare])
    tallies = [Counter[str]() for _ in shapes]
    for word, number in zip(rare, numbers.tolist(), strict=True):
        tallies[number].update(class_names_of_word(word))
    tallies[-1] = tallies[-1] or sum(tallies, Counter())

    def kept(tally: Counter[str]) -> dict[str, float | None]:
        least = min(least_share * tally.total(), max(tally.values()))
        return {name: count for name, count in tally.most_common() if count >= least}

    return [
        UnknownRule(shape, kept(tally))
        for shape, tally in zip(shapes, tallies, strict=True)
        if tally
    ]
