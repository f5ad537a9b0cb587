"""Whole corpora: perplexity, starred sentences against plain ones, and grammars ranked."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import exp, fsum, sqrt
from typing import Any, NamedTuple

import numpy as np

from ullgram.errors import UllgramError
from ullgram.evaluate.corpora import Corpora, load_corpora, short_names
from ullgram.files import StrPath
from ullgram.grammar import Grammar
from ullgram.judging.judge import Judge, Judgement
from ullgram.judging.reports import Report, Z
from ullgram.progress import track
from ullgram.tables import Cell, Percent, Table, counted

LARGEST_LOG = 700.0  # of a number that a float holds


class Separation(NamedTuple):
    plain: int
    starred: int
    auc: float  # the chance that a plain sentence scores above a starred one; a tie counts half
    interval: tuple[float, float] | None


@dataclass(frozen=True)
class JudgedCorpus:
    name: str
    judgements: list[Judgement]  # in the order of the files
    is_starred: list[bool]

    def judged(self, starred: bool = False) -> list[Judgement]:
        marked = zip(self.judgements, self.is_starred, strict=True)
        return [each for each, star in marked if star == starred and each.score is not None]

    @cached_property
    def tokens(self) -> int:
        return sum(len(each.tokens) for each in self.judged())

    @cached_property
    def log_probability(self) -> float:
        return fsum(each.log_probability or 0 for each in self.judged())

    @property
    def perplexity(self) -> float | None:
        """Of the plain sentences. The end of each counts as a token."""
        events = self.tokens + len(self.judged())
        return _exp(-self.log_probability / events) if events else None

    @property
    def separation(self) -> Separation | None:
        """The interval is DeLong's."""
        plain, starred = (np.sort([x.score or 0 for x in self.judged(s)]) for s in (False, True))
        if not (len(plain) and len(starred)):
            return None
        wins, losses = (
            (others.searchsorted(own) + others.searchsorted(own, "right")) / 2 / len(others)
            for own, others in ((plain, starred), (starred, plain))
        )
        auc, interval = float(wins.mean()), None
        if min(len(plain), len(starred)) > 1 and wins.var() + losses.var():
            half = Z * sqrt(sum(each.var(ddof=1) / len(each) for each in (wins, losses)))
            interval = max(0.0, auc - half), min(1.0, auc + half)
        return Separation(len(plain), len(starred), auc, interval)

    def as_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "sentences": len(self.judged()),
            "skipped": sum(each.score is None for each in self.judgements),
            "tokens": self.tokens,
            "unknown": sum(len(each.unknown) for each in self.judged()),
            "log_probability": self.log_probability,
            "perplexity": self.perplexity,
            "separation": self.separation and self.separation._asdict(),
        }


@dataclass(frozen=True)
class JudgedCorpora(Report):
    corpora: list[JudgedCorpus]

    def tables(self) -> list[Table]:
        columns = ["Corpus", "Sentences", "Skipped", "Tokens", "Unknown", "Perplexity"]
        sizes = Table("", columns, optional=["Skipped"])
        stars = Table("Starred sentences", ["Corpus", "Plain", "Starred", "AUC", "95% interval"])
        stars.note = "AUC: how often a plain sentence scores above a starred one. Chance is 0.5."
        for corpus in self.corpora:
            name, sentences, skipped, tokens, unknown, *_ = corpus.as_json().values()
            share = Percent(unknown / max(tokens, 1))
            sizes.rows.append([name, sentences, skipped or None, tokens, share, corpus.perplexity])
            if skipped:
                sizes.note = "Skipped: sentences that are empty or too long to judge."
            if separation := corpus.separation:
                stars.rows.append([name, *separation])
        return [sizes, stars]

    def as_json(self) -> dict[str, Any]:
        return {"corpora": [corpus.as_json() for corpus in self.corpora]}


def judge_corpora(
    dictionary: StrPath | Grammar | Judge, corpora: Corpora, places: bool = True, **reading: Any
) -> JudgedCorpora:
    """`reading` is `encoding`, `layout` and `column`, as for `evaluate_dictionary`."""
    named = [] if isinstance(dictionary, Grammar | Judge) else [dictionary]
    judge, judged = Judge.of(dictionary), []
    for corpus in load_corpora(corpora, dictionaries=named, **reading):
        sentences, starred = corpus.with_starred(), set(map(id, corpus.starred or ()))
        texts = (each.tokens if each.spans else each.text for each in sentences)
        judgements = list(track(judge.judge_all(texts, places), "Judging", len(sentences)))
        judged.append(JudgedCorpus(corpus.name, judgements, [id(s) in starred for s in sentences]))
    return JudgedCorpora(judged)


class Rank(NamedTuple):
    name: str
    perplexity: float
    ratio: float  # to the best grammar's
    interval: tuple[float, float] | None  # of the ratio
    unknown: float  # share of its tokens


@dataclass(frozen=True)
class Ranking(Report):
    ranks: list[Rank]  # the best first
    sentences: int
    skipped: int  # that some grammar could not judge
    tokens: int

    def tables(self) -> list[Table]:
        rows: list[list[Cell]] = [[*rank[:-1], Percent(rank.unknown)] for rank in self.ranks]
        note = (
            f"Lower is better. On {counted(self.sentences, 'sentence')} ({self.skipped:,} skipped) "
            f"and {counted(self.tokens, 'token')}, as the best grammar splits them."
        )
        columns = ["Dictionary", "Perplexity", "Ratio to best", "95% interval", "Unknown"]
        return [Table("Perplexity", columns, rows, note)]

    def as_csv(self) -> str:
        rows: list[list[Cell]] = [
            [*rank[:3], *(rank.interval or ("", "")), rank.unknown] for rank in self.ranks
        ]
        columns = ["dictionary", "perplexity", "ratio", "ratio_low", "ratio_high", "unknown"]
        return Table("", columns, rows).as_csv()

    def as_json(self) -> dict[str, Any]:
        sizes = {"sentences": self.sentences, "skipped": self.skipped, "tokens": self.tokens}
        return {"dictionaries": [rank._asdict() for rank in self.ranks]} | sizes


def rank_by_perplexity(
    dictionaries: Sequence[StrPath], corpora: Corpora, **reading: Any
) -> Ranking:
    """On the plain sentences that all can judge, and over one number of tokens."""
    if not dictionaries:
        raise UllgramError("name at least one grammar to rank")
    loaded = load_corpora(corpora, dictionaries=dictionaries, **reading)
    rows = [
        [
            judgement
            for corpus in judge_corpora(dictionary, loaded, places=False).corpora
            for judgement, is_starred in zip(corpus.judgements, corpus.is_starred, strict=True)
            if not is_starred
        ]
        for dictionary in dictionaries
    ]
    common = [each for each in zip(*rows, strict=True) if all(x.score is not None for x in each)]
    if not common:
        raise UllgramError("there is no plain sentence that is short enough for every grammar")
    values = [[(x.log_probability, len(x.tokens), len(x.unknown)) for x in each] for each in common]
    logs, lengths, unknown = np.array(values).T  # each by grammar and sentence
    order = np.argsort(-logs.sum(axis=1), kind="stable").tolist()
    names, events, ranks = short_names(list(map(str, dictionaries))), lengths[order[0]] + 1, []
    for own in order:
        gaps = logs[order[0]] - logs[own]
        gap, interval = gaps.sum() / events.sum(), None
        if own != order[0] and len(common) > 1:  # sentences are the sampled units
            half = Z * np.std(gaps - gap * events, ddof=1) * sqrt(len(common)) / events.sum()
            interval = _exp(gap - half), _exp(gap + half)
        perplexity = _exp(-logs[own].sum() / events.sum())
        share = float(unknown[own].sum() / lengths[own].sum())
        ranks.append(Rank(names[own], perplexity, _exp(gap), interval, share))
    return Ranking(ranks, len(common), len(rows[0]) - len(common), int(lengths[order[0]].sum()))


def _exp(value: float) -> float:
    return exp(min(value, LARGEST_LOG))
