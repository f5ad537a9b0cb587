"""The words that are added, and the file that defines them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from ullgram.dictionary.joiners import hide_joiners
from ullgram.dictionary.model import split_subscript

_HEADER = """\
% Words that `ullgram extend` added, commonest first. 4.0.dict includes this file.
% `"glorp.n": dog.n;` gives glorp the entry that dog.n has.
% Correct a line, or delete it to leave its word to the dictionary's guesses.

"""


class Likeness(NamedTuple):
    model: str  # a listed word with its subscript, which names its entry
    probability: float


@dataclass(frozen=True)
class Addition:
    word: str
    count: int
    entries: list[Likeness]  # likeliest first
    example: str

    @property
    def confidence(self) -> float:
        return self.entries[0].probability


@dataclass
class Extension:
    path: Path  # the file of additions, in the new dictionary's folder
    additions: list[Addition]
    left_out: Counter[str]  # the other missing words, by reason

    def __str__(self) -> str:
        words = f"{len(self.additions):,} word" + "s" * (len(self.additions) != 1)
        reasons = (f"Left out {count:,} {why}." for why, count in self.left_out.most_common())
        return "\n".join([f"Added {words}; review them in {self.path}.", *reasons])


def format_additions(additions: Iterable[Addition]) -> str:
    return _HEADER + "".join(map(_line, additions))


def _line(addition: Addition) -> str:
    """A word may have each subscript only once."""
    by_subscript = defaultdict(list)
    for model, _ in addition.entries:
        by_subscript[split_subscript(model)[1]].append(model)
    entries = " ".join(
        f'"{addition.word}{"." * bool(subscript)}{subscript}": {" or ".join(models)};'
        for subscript, models in by_subscript.items()
    )
    note = f"count {addition.count}, confidence {addition.confidence:.2f}: {addition.example}"
    return f"{hide_joiners(entries)}  % {note}\n"
