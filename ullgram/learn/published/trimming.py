"""Cutting the rare and the unlinkable from a word-by-disjunct matrix."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ullgram.corpus.arrays import offsets_of
from ullgram.errors import UllgramError
from ullgram.learn.core.sections import Sections
from ullgram.learn.options import Amount, Checked
from ullgram.settings import make_options

LEVELS = {
    "micro": (500, 10, 10),
    "mini": (40, 5, 5),
    "large": (8, 3, 3),
    "huge": (3, 1, 1),
    "full": (0, 0, 0),
}
LEAST_WORDS = 1000

Level = Literal["micro", "mini", "large", "huge", "full"]


@dataclass(frozen=True)
class TrimSettings(Checked):
    """A section stays if its word's total, its disjunct's total and its own count are all higher.

    A threshold that is not given is the level's. The levels were made for tens of millions of
    words, so `auto` is the first one, from `heaviest` on, that leaves `LEAST_WORDS`.
    """

    level: Literal[Level, "auto"] = "full"
    words: Amount | None = None
    disjuncts: Amount | None = None
    sections: Amount | None = None
    linkable: bool = True
    heaviest: Level = "micro"
    whole_up_to: Amount = 0  # `auto` is `full` for a matrix of no more sections


def trim_sections(untrimmed: Sections, settings: TrimSettings) -> Sections:
    """Drop rare words, disjuncts and sections, and then whatever can no longer link."""
    heaviest = settings.heaviest if untrimmed.counts.nnz > settings.whole_up_to else "full"
    lighter = list(LEVELS)[list(LEVELS).index(heaviest) :]
    given = (settings.words, settings.disjuncts, settings.sections)
    for level in lighter if settings.level == "auto" else [settings.level]:
        words, disjuncts, own = (
            usual if threshold is None else threshold
            for threshold, usual in zip(given, LEVELS[level], strict=True)
        )
        kept = untrimmed.counts.data > own
        kept &= (untrimmed.word_totals > words)[untrimmed.section_words]
        kept &= (untrimmed.disjunct_totals > disjuncts)[untrimmed.counts.indices]
        sections = untrimmed if kept.all() else untrimmed.keeping(kept)
        if settings.linkable:
            sections = linkable_part(sections)
        if np.count_nonzero(sections.word_totals) >= LEAST_WORDS:
            break
    if not untrimmed.counts.nnz:
        raise UllgramError("no two words are linked; give sentences of more than one word")
    if not sections.counts.nnz:
        raise UllgramError(
            f"no section is left after trimming at {words:g}, {disjuncts:g} and {own:g} "
            "observations; give more text, or trim less"
        )
    return sections


def trim_settings(spelling: str) -> TrimSettings:
    """From a level's name, or three thresholds: `40,8,5`."""
    parts = re.split("[,-]", spelling)
    names = ("words", "disjuncts", "sections")
    values = dict(zip(names, parts, strict=True)) if len(parts) == 3 else {"level": spelling}
    return make_options(TrimSettings, "trim", values)


def trimmed(sections: Sections, spelling: str | None) -> Sections:
    return trim_sections(sections, trim_settings(spelling)) if spelling else sections


def linkable_part(sections: Sections) -> Sections:
    """Keep the words that have sections and that some connector names, until nothing changes."""
    while True:
        named = sections.connectors >> 1
        qualifies = np.zeros(len(sections.words), bool)
        qualifies[named] = True
        qualifies &= sections.word_totals > 0
        if np.array_equal(qualifies, sections.word_totals > 0) and qualifies[named].all():
            return sections
        is_whole = np.diff(offsets_of(~qualifies[named])[sections.starts]) == 0
        sections = sections.keeping(
            qualifies[sections.section_words] & is_whole[sections.counts.indices]
        )
