"""One corpus's scores, and every way to break them down, each worked out when asked for."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from ullgram.corpus.sentence import WALL, Sentence, onto_tokens
from ullgram.evaluate.attachments import Attachments, Stretch, attachment_scores
from ullgram.evaluate.baselines import expected_links, link_chances, words_before_stop
from ullgram.evaluate.matching import MISSING, ScoredSentence
from ullgram.evaluate.settings import OTHER_GROUP, ScoreSettings
from ullgram.evaluate.statistics import (
    ClassScores,
    Counts,
    Interval,
    bootstrap_intervals,
    class_scores,
    harmonic_mean,
    pooled,
    share,
)
from ullgram.tables import Cell, Table, filled

LINK_LENGTHS = (1, 2, 3, 4, 5, 7, 11)  # where each range starts
SENTENCE_LENGTHS = (1, 6, 11, 16, 21, 31, 41)

_SUBTYPE = re.compile(r"(?<=^[a-z])-.*")  # Link Grammar's `v-d` is a `v`


class Recall(NamedTuple):
    matched: int
    expected: int

    @property
    def recall(self) -> float:
        return share(self.matched, self.expected)


class ProducedType(NamedTuple):
    produced: int
    matches: dict[str, int]  # by the reference's type, commonest first

    @property
    def precision(self) -> float:
        return share(sum(self.matches.values()), self.produced)


class Judgements(NamedTuple):
    """Of a `.batch` file. A time-out or a crash neither accepts nor rejects."""

    grammatical: int
    accepted: int
    starred: int
    rejected: int
    undecided: int

    @property
    def accept_rate(self) -> float:
        return share(self.accepted, self.grammatical)

    @property
    def reject_rate(self) -> float:
        return share(self.rejected, self.starred)


class Averages(NamedTuple):
    """The ULL project's metrics: means over sentences."""

    precision: float
    recall: float
    f1: float
    parse_ability: float
    wholly_linked: float
    wholly_unlinked: float
    links: float
    missing: float
    extra: float
    ignored: float
    ignored_in_reference: float


@dataclass
class CorpusScore:
    name: str
    settings: ScoreSettings
    scored: list[ScoredSentence] = field(default_factory=list, repr=False)
    skipped: Counter[str] = field(default_factory=Counter)  # by reason
    reference: str = ""
    reference_outcomes: Counter[str] = field(default_factory=Counter)
    unpaired: int = 0  # test parses of sentences that the reference lacks
    judgements: Judgements | None = None
    is_prose: bool = False
    left_out: Counter[str] = field(default_factory=Counter)  # lines of the corpus, by reason
    stretches: list[Stretch] | None = field(default=None, repr=False)  # if sentences do not pair
    builtin: "CorpusScore | None" = None  # the built-in parser's, if this is link-parser's

    @property
    def sentences(self) -> int:
        return len(self.scored) + self.skipped.total()

    @cached_property
    def counts(self) -> Counts:
        return pooled([each.counts for each in self.scored])

    @property
    def precision(self) -> float:
        return self.counts.precision

    @property
    def recall(self) -> float:
        return self.counts.recall

    @property
    def f1(self) -> float:
        return self.counts.f1

    @cached_property
    def intervals(self) -> dict[str, Interval]:
        counts = [each.counts for each in self.scored]
        return bootstrap_intervals(counts, self.settings.resamples, self.settings.seed)

    @property
    def different(self) -> int:
        return sum(min(each.counts) != max(each.counts) for each in self.scored)

    @property
    def words(self) -> int:
        return sum(len(each.reference.spans) for each in self.scored)

    @cached_property
    def vocabulary(self) -> int:
        return len({token for each in self.scored for token in each.reference.tokens})

    @cached_property
    def outcomes(self) -> Counter[str]:
        """Each scored sentence has one status, and may also have any of three flags."""
        outcomes = Counter(each.status for each in self.scored)
        outcomes["sampled"] = sum(each.sampled for each in self.scored)
        outcomes["retokenised"] = sum(each.retokenised for each in self.scored)
        outcomes["with unknown words"] = sum(each.has_unknown for each in self.scored)
        return outcomes

    @property
    def failed(self) -> int:
        return sum(not each.test.spans for each in self.scored)

    @cached_property
    def baselines(self) -> dict[str, Counts]:
        """On the same sentences. The random one is an exact mean, so its counts are fractions."""
        adjacent, random = [], []
        for each in self.scored:
            words, ignored = words_before_stop(each.reference), each.ignored_positions
            counted = [word for word in range(1, words + 1) if word not in ignored]
            chain = {(a, b) for a, b in pairwise(counted) if b == a + 1}
            adjacent.append(
                Counts(len(chain & each.expected.keys()), len(chain), len(each.expected))
            )
            produced: float = words - 1
            if len(counted) < words:
                chances = link_chances(words)
                produced = sum(chances[b - a] for a in counted for b in counted if a < b)
            random.append(
                Counts(expected_links(each.expected, words), produced, len(each.expected))
            )
        return {"adjacent": pooled(adjacent), "random": pooled(random)}

    @cached_property
    def by_type(self) -> dict[str, Recall]:
        """Recall for each of the reference's link types, commonest first."""
        expected = Counter(kind for each in self.scored for kind in each.expected.values())
        matched = Counter[str]()
        for produced_type in self.by_produced_type.values():
            matched.update(produced_type.matches)
        return {kind: Recall(matched[kind], count) for kind, count in _ranked(expected).items()}

    @cached_property
    def by_group(self) -> dict[str, Recall]:
        groups = dict.fromkeys([*self.settings.groups, OTHER_GROUP], Recall(0, 0))
        for kind, (matched, expected) in self.by_type.items():
            so_far = groups[group := self.settings.group_of(kind)]
            groups[group] = Recall(so_far.matched + matched, so_far.expected + expected)
        return groups

    @cached_property
    def by_produced_type(self) -> dict[str, ProducedType]:
        """Precision for each of the test's link types, and the reference types that it meets."""
        produced = Counter[str]()
        matches: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for (kind, theirs), count in Counter(
            (kind, each.expected.get(pair))
            for each in self.scored
            for pair, kind in each.produced.items()
        ).items():
            produced[kind] += count
            matches[kind].update({theirs: count} if theirs else {})
        return {k: ProducedType(n, _ranked(matches[k])) for k, n in _ranked(produced).items()}

    @cached_property
    def by_link_length(self) -> dict[str, Counts]:
        matched, produced, expected = (
            Counter(right - left for each in self.scored for left, right in links(each))
            for links in _MATCHED_PRODUCED_EXPECTED
        )
        counts = [(n, Counts(matched[n], produced[n], expected[n])) for n in produced | expected]
        return _by_range(counts, LINK_LENGTHS)

    @cached_property
    def by_sentence_length(self) -> dict[str, Counts]:
        counts = [(len(each.reference.spans), each.counts) for each in self.scored]
        return _by_range(counts, SENTENCE_LENGTHS)

    @cached_property
    def word_classes(self) -> ClassScores | None:
        """None unless both sides give their words categories."""
        tokens = Counter[tuple[str, str]]()
        for each in self.scored:
            theirs, seen = each.reference.categories, WALL
            for position, word_class in zip(each.positions[1:], each.test.categories, strict=False):
                if word_class and seen < position <= len(theirs) and theirs[position - 1]:
                    commonest = word_class.partition("/")[0]  # our subscripts list several classes
                    tokens[commonest, _SUBTYPE.sub("", theirs[position - 1])] += 1
                seen = position
        return class_scores(tokens) if tokens else None

    @cached_property
    def attachments(self) -> dict[str, Attachments]:
        """UAS, LAS and tagging accuracy, by subset; none unless the reference is a treebank."""

        def tested(each: ScoredSentence) -> list[Sentence]:
            if self.settings.gold_tokens and not each.test.spans:
                return [onto_tokens(each.test, each.reference)]
            return [] if each.status == MISSING else [each.test]

        if not all(each.reference.heads for each in self.scored):
            return {}
        return attachment_scores(
            self.stretches or ((tested(s), [s.reference]) for s in self.scored)
        )

    @cached_property
    def averages(self) -> Averages:
        def mean(value: Callable[[ScoredSentence], float]) -> float:
            return share(sum(map(value, self.scored)), len(self.scored))

        linked = {each.index: _linked_share(each) for each in self.scored}
        precision = mean(lambda each: each.counts.precision)
        recall = mean(lambda each: each.counts.recall)
        return Averages(
            precision,
            recall,
            harmonic_mean(precision, recall),
            mean(lambda each: linked[each.index]),
            mean(lambda each: linked[each.index] == 1),
            mean(lambda each: linked[each.index] == 0),
            mean(lambda each: each.counts.expected),
            mean(lambda each: each.counts.expected - each.counts.matched),
            mean(lambda each: len(each.produced) - each.counts.matched if each.expected else 0),
            mean(lambda each: len(each.test.links) - len(each.produced)),
            mean(lambda each: len(each.reference.links) - len(each.expected)),
        )

    def worst(self, count: int) -> list[ScoredSentence]:
        """The sentences with the lowest F1; of equals, those with more links go first."""
        wrong = [each for each in self.scored if min(each.counts) != max(each.counts)]
        return sorted(wrong, key=lambda each: each.merit)[:count]

    def _repr_html_(self) -> str:
        from ullgram.display.pages import notebook_html

        return notebook_html(tables=filled([scores_table([self])]))

    def as_json(self) -> dict[str, Any]:
        def table(rows: dict[str, Any], *properties: str) -> dict[str, Any]:
            return {name: _record(row, *properties) for name, row in rows.items()}

        return {
            "name": self.name,
            "reference": self.reference,
            "sentences": self.sentences,
            **self.counts.as_json(),
            "intervals": self.intervals,
            "baselines": {name: counts.as_json() for name, counts in self.baselines.items()},
            "attachments": {
                subset: table(measures._asdict(), "precision", "recall", "f1")
                for subset, measures in self.attachments.items()
            },
            "prose": self.is_prose,
            "left_out": dict(self.left_out),
            "scored": len(self.scored),
            "skipped": dict(self.skipped),
            "failed": self.failed,
            "unpaired": self.unpaired,
            "different": self.different,
            "words": self.words,
            "vocabulary": self.vocabulary,
            "outcomes": dict(self.outcomes),
            "reference_outcomes": dict(self.reference_outcomes),
            "groups": table(self.by_group, "recall"),
            "types": table(self.by_type, "recall"),
            "produced_types": table(self.by_produced_type, "precision"),
            "link_lengths": table(self.by_link_length, "precision", "recall", "f1"),
            "sentence_lengths": table(self.by_sentence_length, "precision", "recall", "f1"),
            "word_classes": _record(self.word_classes),
            "averages": _record(self.averages),
            "judgements": _record(self.judgements, "accept_rate", "reject_rate"),
            "builtin": self.builtin and self.builtin.as_json(),
        }


def scores_table(scores: list[CorpusScore]) -> Table:
    columns = ["Corpus", "P", "R", "F1", "95% interval", "Built-in", "Adjacent", "Random"]
    table = Table(
        "Links, pooled", [*columns, "Matched", "Produced", "Expected"], optional=["Built-in"]
    )
    for score in scores:
        main: list[Cell] = [score.precision, score.recall, score.f1, score.intervals["f1"]]
        main += [score.builtin.f1 if score.builtin else None]
        main += [counts.f1 for counts in score.baselines.values()]
        table.rows.append([score.name, *main, *score.counts])
    table.note = "Adjacent, Random: F1 of linking each word to the next, and of a random tree."
    return table


_MATCHED_PRODUCED_EXPECTED: Sequence[Callable[[ScoredSentence], Any]] = (
    lambda each: each.produced.keys() & each.expected.keys(),
    lambda each: each.produced,
    lambda each: each.expected,
)


def _record(row: Any, *properties: str) -> dict[str, Any] | None:
    return (
        None if row is None else {name: getattr(row, name) for name in properties} | row._asdict()
    )


def _ranked(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))


def _by_range(counts: list[tuple[int, Counts]], starts: Sequence[int]) -> dict[str, Counts]:
    ranges = {}
    for start, end in pairwise([*starts, 0]):
        name = f"{start}+" if not end else f"{start}-{end - 1}" if end > start + 1 else f"{start}"
        if inside := [each for size, each in counts if start <= size and (size < end or not end)]:
            ranges[name] = pooled(inside)
    return ranges


def _linked_share(each: ScoredSentence) -> float:
    linked = {position for link in each.test.links for position in link[:2]}
    counted = [
        word in linked
        for word, position in enumerate(each.positions)
        if word != WALL and position not in each.ignored_positions
    ]
    return share(sum(counted), len(counted))
