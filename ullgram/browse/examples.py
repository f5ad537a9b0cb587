"""Chooses and parses the page's example sentences."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from random import Random

from ullgram.corpus.sentence import Sentence
from ullgram.lexicon.plan import Plan
from ullgram.parser.builtin import BuiltinParser
from ullgram.parser.model import Model
from ullgram.parser.results import ParseSettings, Text
from ullgram.progress import track

MOST_PARSED, MOST_KEPT = 5000, 2000
EASY_LENGTHS = range(5, 12)  # in words: enough to show something, and few enough to take in
LONGEST = 30
ENOUGH = 6  # examples of a class or link type


def choose_examples(plan: Plan, texts: Iterable[Text]) -> list[Sentence]:
    """Complete linkages, with the grammar's own names, that show as much of it as they can."""
    distinct = {(t if isinstance(t, str) else " ".join(t)): t for t in texts}
    lengths = {text: len(text.split()) for text in distinct}
    usable = [text for text in distinct if lengths[text] <= LONGEST]
    Random(0).shuffle(usable)
    usable.sort(key=lambda t: max(0, EASY_LENGTHS[0] - lengths[t], lengths[t] - EASY_LENGTHS[-1]))
    chosen = [distinct[text] for text in usable[:MOST_PARSED]]

    model = Model.of_plan(plan)
    names = replace(
        model.names,
        classes=[each.name for each in plan.lexicon.categories],
        links=[each.name for each in plan.lexicon.links],
    )
    parser = BuiltinParser(replace(model, names=names), ParseSettings(nulls=False))
    results = track(parser.parse_all(chosen), "Parsing examples", len(chosen))
    parsed = [result.sentence for result in results if result.accepted and result.sentence.links]

    # First those that add to a class or link type, then any with a new sense of a word.
    kept, seen = set[int](), Counter[object]()
    for by_word in False, True:
        for number, each in enumerate(parsed):
            kinds = {*each.categories, *((link.label,) for link in each.links)}
            senses = set(zip(each.tokens, each.categories, strict=True))
            wanted, enough = (senses, 1) if by_word else (kinds, ENOUGH)
            if len(kept) < MOST_KEPT and any(seen[key] < enough for key in wanted):
                kept.add(number)
                seen.update([*kinds, *senses])
    return [parsed[number] for number in sorted(kept)]
