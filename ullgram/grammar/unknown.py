"""The one maker of unknown-word rules: an unknown word acts as the rare words of its shape do."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import median_low
from typing import Any

from ullgram.grammar.model import Shape, UnknownRule
from ullgram.grammar.shapes import shape_fits

LONGEST_ENDING = 4
SHORTEST_STEM = 3
LEAST_ENDING_SHARE = 0.01
LEAST_ENDING_WORDS = 20

ANY = Shape("any")
_BEFORE_ENDINGS = (Shape("mark"), Shape("number"), Shape("capital"), Shape("hyphen"))


def group_by_shape(
    words: Sequence[str], least_share: float = LEAST_ENDING_SHARE
) -> dict[Shape, list[int]]:
    """The shapes in the order they apply, each with the places of its words. `ANY` is last."""
    groups: dict[Shape, list[int]] = {shape: [] for shape in _BEFORE_ENDINGS}
    waiting: list[int] = []
    for place, word in enumerate(words):
        fitting = (groups[shape] for shape in _BEFORE_ENDINGS if shape_fits(shape, word))
        next(fitting, waiting).append(place)
    least = max(LEAST_ENDING_WORDS, least_share * len(waiting))
    for length in range(LONGEST_ENDING, 0, -1):
        ending_in = defaultdict(list)
        for place in waiting:
            if len(words[place]) >= length + SHORTEST_STEM:
                ending_in[words[place][-length:]].append(place)
        taken = set()
        for ending, places in sorted(ending_in.items()):
            if len(places) >= least and ending.isalpha():
                groups[Shape("ending", ending)] = places
                taken.update(places)
        waiting = [place for place in waiting if place not in taken]
    return groups | {ANY: waiting}


def unknown_rules(
    words: Sequence[str],
    counts: Any,  # a list or an array, with a number for each word
    class_names_of_word: Callable[[int], Iterable[str]],
    least_share: float = 0,
    by_shape: bool = True,
) -> list[UnknownRule]:
    """For each shape, the classes of the rarer half of the words that have any.

    Its commonest class stays, and those with `least_share` of its words.
    """
    classed = [word for word in range(len(words)) if any(True for _ in class_names_of_word(word))]
    most = median_low([counts[word] for word in classed] or [0])
    rare = [word for word in classed if counts[word] <= most]
    groups = group_by_shape([words[w] for w in rare]) if by_shape else {ANY: range(len(rare))}
    tallies = {
        shape: Counter(name for place in places for name in class_names_of_word(rare[place]))
        for shape, places in groups.items()
    }
    tallies[ANY] = tallies[ANY] or sum(tallies.values(), Counter())

    def kept(tally: Counter[str]) -> dict[str, float | None]:
        least = min(least_share * tally.total(), max(tally.values()))
        return {name: count for name, count in tally.most_common() if count >= least}

    return [UnknownRule(shape, kept(tally)) for shape, tally in tallies.items() if tally]


def rules_from_members(
    members: Mapping[str, Mapping[str, float | None]], by_shape: bool = True
) -> list[UnknownRule]:
    """From each class's words and counts. Without counts, every word is taken for a rare one."""
    classes, counts = defaultdict(list), defaultdict[str, float](float)
    for name, its_words in members.items():
        for word, count in its_words.items():
            classes[word].append(name)
            counts[word] += count or 0
    names = list(classes.values())
    return unknown_rules(list(classes), list(counts.values()), names.__getitem__, by_shape=by_shape)
