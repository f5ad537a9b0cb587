"""Questions for any similarity measure: neighbours, top pairs, and how well it parts groups."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.tokeniser import fold_quotes
from ullgram.errors import InputError, UllgramError
from ullgram.files import StrPath, read_text
from ullgram.learn.core.sections import Sections
from ullgram.learn.engine.registry import find_stage
from ullgram.learn.published.counting import word_vectors
from ullgram.learn.published.measures import Rows, Scale, Table
from ullgram.settings import Positive, convert, make_options

MOST_COMPARED_WORDS = 20_000  # all their pairs fill 3 GB


class Measure:
    """A registered measure with its options: `Measure("mi", {"word_power": 0.5})`."""

    def __init__(self, name: str = "mi", options: Mapping[str, object] | None = None) -> None:
        self.name, self._stage = name, find_stage(name, "measure")
        self.scale: Scale = getattr(self._stage.function, "scale", Scale())
        settings: object = make_options(self._stage.options, name, options or {})
        self._settings = {"settings": settings} if "settings" in self._stage.parameters else {}

    def __call__(self, vectors: object, rows: Rows, others: Rows) -> Table:
        if len(rows) * len(others) > MOST_COMPARED_WORDS**2:
            raise UllgramError(f"at most {MOST_COMPARED_WORDS:,} words are compared pair by pair")
        return self._stage.function(vectors, rows, others, **self._settings)

    def closest(self, values: NDArray[np.float64], count: int) -> NDArray[np.intp]:
        """The places of the best values, best first. Words with nothing in common are left out."""
        count = convert(count, Positive, "count")
        distances = values if self.scale.distance else -values
        finite = np.flatnonzero(np.isfinite(distances))
        if count < len(finite):
            finite = finite[distances[finite] <= np.partition(distances[finite], count)[count]]
        return finite[np.argsort(distances[finite], kind="stable")[:count]]


@dataclass(frozen=True)
class Spread:
    pairs: int
    mean: float
    deviation: float


@dataclass(frozen=True)
class Separation:
    """The distance between the two means, in units of the larger deviation."""

    within: Spread
    between: Spread
    separation: float


class Similarities:
    """The words of a matrix, compared by their sections and, with `shapes`, cross-sections."""

    def __init__(self, sections: Sections, shapes: bool = False) -> None:
        self.sections, self.vectors = sections, word_vectors(sections, shapes)

    def neighbours(
        self, word: str, measure: Measure, count: int = 20, among: int | None = None
    ) -> list[tuple[str, float]]:
        """The closest to `word` of the `among` commonest words."""
        row, others = self.sections.row_of(fold_quotes(word)), self.sections.commonest(among)
        others = others[others != row]
        [values] = measure(self.vectors, np.array([row]), others)
        words = self.sections.words
        return [(words[others[at]], float(values[at])) for at in measure.closest(values, count)]

    def top_pairs(
        self, measure: Measure, count: int = 20, among: int = 2000
    ) -> list[tuple[str, str, float]]:
        rows = self.sections.commonest(among)
        table = measure(self.vectors, rows, rows)
        table[np.tri(len(rows), dtype=bool)] = np.nan
        words = [self.sections.words[row] for row in rows]
        best = (divmod(place, len(rows)) for place in measure.closest(table.ravel(), count))
        return [(words[one], words[other], float(table[one, other])) for one, other in best]

    def separation(self, groups: Mapping[str, Sequence[str]], measure: Measure) -> Separation:
        """Words that the matrix lacks, and pairs whose value is infinite, are left out."""
        numbers = self.sections.numbers
        members = [
            (group, numbers[word])
            for group, words in enumerate(groups.values())
            for word in words
            if word in numbers
        ]
        labels, rows = np.array(members, np.int64).reshape(-1, 2).T
        table = measure(self.vectors, rows, rows)
        with np.errstate(divide="ignore"):
            table = np.log2(table) if measure.scale.logs else table
        counted = np.isfinite(table) & np.less.outer(rows, rows)
        same = np.equal.outer(labels, labels)
        if not (counted & same).any() or not (counted & ~same).any():
            raise UllgramError("the matrix has too few of these words with a disjunct in common")
        within, between = (
            Spread(len(values), float(values.mean()), float(values.std()))
            for values in (table[counted & same], table[counted & ~same])
        )
        gap = (between.mean - within.mean) * (1 if measure.scale.distance else -1)
        deviation = max(within.deviation, between.deviation)
        return Separation(within, between, gap / deviation if deviation else 0.0)


def read_groups(path: StrPath) -> dict[str, list[str]]:
    """A group on each line: its name, a colon or tab, and its words. `#` starts a comment line."""
    groups: dict[str, list[str]] = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        name, *rest = re.split(r"[:\t]", line.strip(), maxsplit=1)
        words = re.split(r"(?<=\w),(?=\s|\w\w)\s*|\s+", fold_quotes("".join(rest)).strip())
        if not any(words):
            raise InputError("expected a group's name, a colon and its words", path, number)
        groups[name] = list(dict.fromkeys([*groups.get(name, []), *filter(None, words)]))
    if len(groups) < 2:
        raise InputError("give at least two groups of words", path)
    return groups
