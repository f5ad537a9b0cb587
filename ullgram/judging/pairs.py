"""Minimal pairs: how often the good sentence is the likelier."""

import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import repeat
from math import isclose, sqrt
from os import PathLike
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from ullgram.corpus.catalogue import corpus_paths
from ullgram.corpus.passage import LeftOut, Passage
from ullgram.corpus.tables import records_passage, table_passage
from ullgram.errors import InputError, UllgramError
from ullgram.files import StrPath, read_text, suffix_of
from ullgram.grammar import Grammar
from ullgram.judging.judge import Judge
from ullgram.judging.reports import Report, Z
from ullgram.progress import track
from ullgram.tables import Table

# Our names, and then BLiMP's.
COLUMNS = ("good", "bad", "group"), ("sentence_good", "sentence_bad", "linguistics_term")
HEADER_LINES = 20  # titles may stand above it
LARGEST_MEMBER = 1 << 28  # bytes, of a file in an archive


class Pair(NamedTuple):
    good: str
    bad: str
    group: str = ""
    path: str = "pairs"
    line: int = 0


class Accuracy(NamedTuple):
    pairs: int
    right: int
    ties: int  # each counts as half right

    @property
    def accuracy(self) -> float:
        return (self.right + self.ties / 2) / self.pairs

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's."""
        share, extra = self.accuracy, Z**2 / self.pairs
        middle, half = share + extra / 2, sqrt(extra * share * (1 - share) + extra**2 / 4)
        return max(0, (middle - half) / (1 + extra)), min(1, (middle + half) / (1 + extra))

    def as_json(self) -> dict[str, Any]:
        return {"accuracy": self.accuracy, "interval": self.interval} | self._asdict()


@dataclass(frozen=True)
class PairScores(Report):
    overall: Accuracy
    groups: dict[str, Accuracy]

    def tables(self) -> list[Table]:
        table = Table("Minimal pairs", ["Group", "Pairs", "Ties", "Accuracy", "95% interval"])
        for name, each in [*self.groups.items(), ("(all)", self.overall)]:
            table.rows.append([name, each.pairs, each.ties, each.accuracy, each.interval])
        table.note = "Accuracy: how often the good sentence is the likelier. A tie counts half."
        return [table]

    def as_json(self) -> dict[str, Any]:
        groups = {name: each.as_json() for name, each in self.groups.items()}
        return self.overall.as_json() | {"groups": groups}


def judge_pairs(
    dictionary: StrPath | Grammar | Judge,
    pairs: StrPath | Iterable[StrPath | tuple[Any, ...]],
    encoding: str = "utf-8",
) -> PairScores:
    """`pairs` are files, folders, `blimp`, or tuples of a good sentence, a bad one and a group."""
    listed: list[Pair] = []
    for item in [pairs] if isinstance(pairs, str | PathLike) else pairs:
        listed += [Pair(*item)] if isinstance(item, tuple) else read_pairs(item, encoding)
    if not listed:
        raise UllgramError("there are no pairs to judge")
    judge, texts = Judge.of(dictionary), [text for pair in listed for text in (pair.good, pair.bad)]
    judged = track(judge.judge_all(texts, places=False), "Judging", len(texts))
    logs, outcomes = [each.log_probability for each in judged], defaultdict(list)
    for pair, good, bad in zip(listed, logs[::2], logs[1::2], strict=True):
        if good is None or bad is None:
            fault = f"a sentence must have from 1 to {judge.longest} tokens"
            raise InputError(fault, pair.path, pair.line)
        outcomes[pair.group].append(None if isclose(good, bad) else good > bad)

    def accuracy(found: list[bool | None]) -> Accuracy:
        return Accuracy(len(found), found.count(True), found.count(None))

    groups = {group: accuracy(outcomes[group]) for group in sorted(outcomes) if group}
    return PairScores(accuracy([x for found in outcomes.values() for x in found]), groups)


def read_pairs(name: StrPath, encoding: str = "utf-8") -> Iterator[Pair]:
    """From a table with a header, JSON records, a folder of them, or a zip of JSON Lines."""
    for path in corpus_paths([name]):
        if suffix_of(path) != ".zip":
            yield from _pairs_in(read_text(path, encoding), str(path))
            continue
        try:
            with zipfile.ZipFile(path) as archive:
                for member in archive.infolist():
                    inner = PurePosixPath(member.filename)
                    if inner.suffix == ".jsonl" and not inner.name.startswith("."):
                        if member.file_size > LARGEST_MEMBER:
                            raise InputError(f"{inner} is too large; unpack it", path)
                        text = archive.read(member).decode("utf-8-sig")
                        yield from _pairs_in(text, f"{path}/{inner}")
        except (zipfile.BadZipFile, zlib.error, UnicodeError, RuntimeError) as error:
            raise InputError(f"cannot read the archive: {error}", path) from None


def _pairs_in(text: str, path: str) -> Iterator[Pair]:
    top = "\n".join(text.lstrip().split("\n", HEADER_LINES)[:HEADER_LINES])
    cells = {cell.strip(" \"'{").casefold() for cell in re.split(r"[\t\n,;:]", top)}
    if not (names := next((each for each in COLUMNS if cells >= {*each[:2]}), None)):
        fault = (
            "expected columns named `good` and `bad`, or BLiMP's `sentence_good` and `sentence_bad`"
        )
        raise InputError(fault, path, 1)

    def column(name: str) -> Passage:
        if suffix_of(path) in (".json", ".jsonl") or top.startswith("{"):
            return records_passage(text, path, name, "lines", LeftOut())
        return table_passage(text, path, suffix_of(path) == ".csv", name, "lines", LeftOut())

    good, bad = column(names[0]), column(names[1])
    if good.lines != bad.lines:
        line = min({*good.lines} ^ {*bad.lines}, default=None)
        raise InputError("a pair needs one good sentence and one bad one", path, line)
    groups = column(names[2]) if names[2] in cells else Passage([], [])
    labels = groups.paragraphs
    if groups.lines != good.lines:
        by_line = dict(zip(groups.lines, labels, strict=True))
        labels = [by_line.get(line, "") for line in good.lines]
    return map(Pair, good.paragraphs, bad.paragraphs, labels, repeat(path), good.lines)
