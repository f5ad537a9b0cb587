"""Chooses the classes that an unknown word may take."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from ullgram.grammar.model import Shape, UnknownRule
from ullgram.grammar.unknown import ANY, rules_from_members
from ullgram.lexicon.costs import SenseCosts, Senses
from ullgram.lexicon.model import Lexicon
from ullgram.lexicon.settings import CompileSettings
from ullgram.lexicon.summary import Summary

MOST_CLASSES = 4
LEAST_SHARE = 0.05  # of the count of a shape's commonest class
FEW_DISJUNCTS = 5000  # a word with all of them still parses quickly
# With no entry at all, the library would refuse any sentence that has an unknown word.
UNLINKED: list[Senses] = [()]


class Guesses(NamedTuple):
    shapes: dict[Shape, Senses]  # in the order they apply
    fallback: list[Senses]  # an <UNKNOWN-WORD> entry each


def choose_guesses(
    lexicon: Lexicon, rules: list[UnknownRule], settings: CompileSettings, summary: Summary
) -> Guesses:
    large = [category for category in lexicon.categories if len(category.words) > 1]
    if settings.unknown == "none":
        return Guesses({}, UNLINKED)
    if settings.unknown == "every-class":
        return Guesses({}, [((category.name, 0.0),) for category in large] or UNLINKED)

    sense_costs = SenseCosts(lexicon, settings.costs)
    is_small = sum(category.disjunct_count() for category in large) <= FEW_DISJUNCTS
    if large and is_small and not (rules or settings.unknown_classes):
        # The few largest classes of a written grammar may make no sentence between them.
        senses = sense_costs({category.name: len(category.words) for category in large})
        return Guesses({}, [(sense,) for sense in senses])

    names = {category.name for category in lexicon.categories if not category.is_wall}

    def ranked(counts: Mapping[str, float | None]) -> Senses:
        usable = Counter({name: 1 if n is None else n for name, n in counts.items()})
        best = [(name, count) for name, count in usable.most_common() if name in names]
        best = best[: settings.unknown_classes or MOST_CLASSES]
        return sense_costs(
            {name: counts[name] for name, n in best if n >= LEAST_SHARE * best[0][1]}
        )

    shapes: dict[Shape, Senses] = {}
    for rule in rules:
        senses = ranked(rule.classes)
        if senses and ANY not in shapes and rule.shape not in shapes:
            shapes[rule.shape] = senses
            left_out = len(rule.classes) - len(senses)
            summary.drop("unlikely classes of unknown words", [], left_out)
        else:
            summary.drop("unknown-word rules that can never apply", [" ".join(rule.shape).strip()])
    fallback = shapes.pop(ANY, None) or ranked(_classes_of_rare_words(lexicon))
    return Guesses(shapes, [fallback])


def _classes_of_rare_words(lexicon: Lexicon) -> dict[str, float | None]:
    members = {category.name: category.words for category in lexicon.categories}
    rules = rules_from_members(members, by_shape=False)
    found = rules[0].classes if rules else {}
    return {name: found[name] for name in members if name in found}  # ties go to the earlier
