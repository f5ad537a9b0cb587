"""Drops the alternatives that are too rare, and all that can then never link."""

from collections.abc import Callable
from math import exp

from ullgram.lexicon.model import LINK_SHIFT, MULTI, RIGHT, Connectors, Lexicon, Weight
from ullgram.lexicon.settings import CompileSettings
from ullgram.lexicon.summary import Summary

WORDLESS = "classes without words"
UNMATED = "connectors without a mate"
UNLINKABLE = "classes left without disjuncts, whose words count as unknown"

Test = Callable[[Connectors, Weight, float], bool]  # the last is the factor's total count


def prune(lexicon: Lexicon, settings: CompileSettings, summary: Summary) -> None:
    def is_unseen(_: Connectors, weight: Weight, total: float) -> bool:
        return weight == (0, None)

    def is_rare(_: Connectors, weight: Weight, total: float) -> bool:
        return weight[0] is not None and weight[0] < settings.min_count

    def is_unlikely(_: Connectors, weight: Weight, total: float) -> bool:
        count, cost = weight
        share = count / total if count else exp(-max(cost or 0, 0))
        return share < settings.min_probability

    _drop(lexicon, is_unseen, "with a count of 0", summary)
    if settings.min_count:
        _drop(lexicon, is_rare, f"with a count under {settings.min_count:g}", summary)
    if settings.min_probability:
        reason = f"with a probability under {settings.min_probability:g}"
        _drop(lexicon, is_unlikely, reason, summary)


def drop_unlinkable(lexicon: Lexicon, guessed: set[str], summary: Summary) -> None:
    """`guessed` names the classes that unknown words may take, which need no words."""
    unused = {
        category.name
        for category in lexicon.categories
        if not (category.words or category.is_wall or category.name in guessed)
    }
    summary.drop(WORDLESS, sorted(unused))
    lexicon.categories = [each for each in lexicon.categories if each.name not in unused]

    lonely: set[int] = set()

    def is_lonely(connectors: Connectors, weight: Weight, total: float) -> bool:
        return not lonely.isdisjoint(connectors)

    while True:
        used = lexicon.connectors()
        sides = {code & ~MULTI for code in used}
        lonely = {code for code in used if (code & ~MULTI) ^ RIGHT not in sides}
        if not lonely:
            break
        names = (lexicon.links[code >> LINK_SHIFT].name for code in sorted(lonely))
        summary.drop(UNMATED, names)
        _drop(lexicon, is_lonely, "with such a connector", summary)

    empty = [category.name for category in lexicon.categories if not category.rules]
    summary.drop(UNLINKABLE, empty)
    lexicon.categories = [category for category in lexicon.categories if category.rules]


def _drop(lexicon: Lexicon, is_dropped: Test, reason: str, summary: Summary) -> None:
    for category in lexicon.categories:
        before = sum(len(factor.alternatives) for factor in category.factors())
        for factor in category.factors():
            factor.alternatives = {
                connectors: weight
                for connectors, weight in factor.alternatives.items()
                if not is_dropped(connectors, weight, factor.total)
            }
        kept = sum(len(factor.alternatives) for factor in category.factors())
        summary.drop(f"alternatives {reason}", [category.name], before - kept)
        category.rules = [
            rule for rule in category.rules if all(factor.alternatives for factor in rule)
        ]
        left = sum(len(factor.alternatives) for factor in category.factors())
        summary.drop("alternatives of a rule that lost a factor", [category.name], kept - left)
