"""Corpora set beside each other: size, sentence length, shared vocabulary and coverage."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations
from statistics import median_low
from typing import Any, NamedTuple

from ullgram.corpus.tokeniser import Tokeniser, fold_quotes
from ullgram.evaluate.corpora import EvaluationCorpus
from ullgram.evaluate.statistics import share
from ullgram.files import StrPath
from ullgram.linkparser import Parser
from ullgram.parser.results import Engine, ParseSettings
from ullgram.parsing import parse_sentences
from ullgram.tables import Cell, Percent, Table


class Coverage(NamedTuple):
    """The shares of a corpus that a dictionary lists."""

    tokens: float
    vocabulary: float


@dataclass
class Profile:
    """Words are compared without letter case."""

    name: str
    lengths: list[int] = field(repr=False)
    spellings: Counter[str] = field(repr=False)
    words: Counter[str] = field(repr=False)
    coverage: dict[str, Coverage] = field(default_factory=dict)  # by dictionary

    def sizes(self) -> dict[str, float]:
        return {
            "sentences": len(self.lengths),
            "tokens": sum(self.lengths),
            "vocabulary": len(self.words),
            "mean_length": share(sum(self.lengths), len(self.lengths)),
            "median_length": median_low(self.lengths or [0]),
            "longest": max(self.lengths, default=0),
        }

    def share_of_tokens(self, words: Collection[str]) -> float:
        return share(sum(self.words[word] for word in words), self.words.total())

    def as_json(self) -> dict[str, Any]:
        coverage = {name: shares._asdict() for name, shares in self.coverage.items()}
        return {"name": self.name, **self.sizes(), "coverage": coverage}


class Overlap(NamedTuple):
    first: str
    second: str
    shared_words: int
    jaccard: float
    first_in_second: float  # the share of the first's tokens that are words of the second
    second_in_first: float


def profile_of(corpus: EvaluationCorpus) -> Profile:
    split = cache(Tokeniser().split)
    lengths, spellings, words = list[int](), Counter[str](), Counter[str]()
    for sentence in corpus.sentences:
        tokens = sentence.tokens or [t for chunk in sentence.text.split() for t in split(chunk)]
        lengths.append(len(tokens))
        spellings.update(tokens)
    for spelling, count in spellings.items():
        words[_word(spelling)] += count
    return Profile(corpus.name, lengths, spellings, words)


def add_coverage(
    profiles: list[Profile], name: str, dictionary: StrPath, engine: Engine | None
) -> None:
    spellings = {spelling for each in profiles for spelling in each.spellings}
    if engine == "builtin":
        results = parse_sentences(dictionary, spellings, ParseSettings(engine=engine))
        listed = {result.text for result in results if result.linkages and not result.unknown}
    else:
        with Parser(dictionary) as parser:
            listed = parser.listed(spellings)
    for each in profiles:
        known = listed & each.spellings.keys()
        tokens = share(sum(each.spellings[spelling] for spelling in known), each.words.total())
        each.coverage[name] = Coverage(tokens, share(len(set(map(_word, known))), len(each.words)))


def overlaps(profiles: list[Profile]) -> list[Overlap]:
    found = []
    for first, second in combinations(profiles, 2):
        shared = first.words.keys() & second.words.keys()
        jaccard = share(len(shared), len(first.words) + len(second.words) - len(shared))
        shares = first.share_of_tokens(shared), second.share_of_tokens(shared)
        found.append(Overlap(first.name, second.name, len(shared), jaccard, *shares))
    return found


def sizes_table(profiles: list[Profile]) -> Table:
    columns = ["Corpus", "Sentences", "Tokens", "Vocabulary", "Mean length", "Median", "Longest"]
    rows: list[list[Cell]] = [[each.name, *each.sizes().values()] for each in profiles]
    note = "Text is split by ullgram's tokeniser here, and letter case is ignored."
    return Table("Corpora", columns, rows, note)


def overlap_table(profiles: list[Profile]) -> Table:
    columns = ["A", "B", "Shared words", "Jaccard", "A's tokens in B", "B's tokens in A"]
    rows: list[list[Cell]] = [[*each[:4], *map(Percent, each[4:])] for each in overlaps(profiles)]
    return Table("Vocabulary overlap", columns, rows)


def coverage_table(profiles: list[Profile]) -> Table:
    rows: list[list[Cell]] = [
        [each.name, dictionary, *map(Percent, shares)]
        for each in profiles
        for dictionary, shares in each.coverage.items()
    ]
    return Table("Coverage", ["Corpus", "Dictionary", "Tokens listed", "Vocabulary listed"], rows)


def _word(spelling: str) -> str:
    return fold_quotes(spelling).casefold()
