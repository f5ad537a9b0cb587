"""Greedy clustering by projective merge: fuzz, discrim, disinfo, mifuzz and midisc.

From Vepstas, Grammar Evaluation Results (2019) and Language Learning Diary, Part Two (2021). They
differ only in their measure, and in the share that moves of the disjuncts that one side lacks.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ullgram.learn.classes.merge_kernel import Reals
from ullgram.learn.classes.merging import Merger, information
from ullgram.learn.core.clustering import Clustering
from ullgram.learn.core.sections import Sections
from ullgram.learn.options import Amount, Checked, Share
from ullgram.progress import track

LEAST_LOOK_AHEAD = 200


@dataclass(frozen=True)
class MergeSettings(Checked):
    noise: Amount = 4  # a count that is no higher always moves whole
    connectors: bool = False  # compare cross-sections too, and merge connectors
    singletons: Amount = 4  # the total at which a word left alone becomes a class
    remainders: Amount | None = None  # and at which what a member kept does


@dataclass(frozen=True)
class GreedySettings(MergeSettings):
    min_count: Amount = 4


@dataclass(frozen=True)
class FuzzSettings(GreedySettings):
    cut: Share = 0.65
    share: Share = 0.3


@dataclass(frozen=True)
class DiscrimSettings(GreedySettings):
    cut: Share = 0.5


@dataclass(frozen=True)
class InformationSettings(GreedySettings):
    cut: float = 3


@dataclass(frozen=True)
class MifuzzSettings(InformationSettings):
    share: Share = 0


class Rule(NamedTuple):
    """`share` takes a similarity and the two sides' similarities to themselves."""

    by_cosine: bool
    cut: float
    share: Callable[[float, Reals], float]


def fuzz(sections: Sections, settings: FuzzSettings) -> Clustering:
    """Greedy merging by cosine; a fixed share of the unshared disjuncts moves."""
    return _Greedy(sections, settings, Rule(True, settings.cut, lambda *_: settings.share)).run()


def discrim(sections: Sections, settings: DiscrimSettings) -> Clustering:
    """Greedy merging by cosine; the share grows from 0 at the cut to 1 at a cosine of 1."""
    return _Greedy(sections, settings, Rule(True, settings.cut, _taper(settings.cut))).run()


def disinfo(sections: Sections, settings: InformationSettings) -> Clustering:
    """Greedy merging by MI; the share grows from 0 at the cut to 1 at the lesser self-MI."""
    return _Greedy(sections, settings, Rule(False, settings.cut, _taper(settings.cut))).run()


def mifuzz(sections: Sections, settings: MifuzzSettings) -> Clustering:
    """Greedy merging by MI; a fixed share moves, by default none."""
    return _Greedy(sections, settings, Rule(False, settings.cut, lambda *_: settings.share)).run()


def midisc(sections: Sections, settings: InformationSettings) -> Clustering:
    """Greedy merging by MI; the share is 2 to the power of the cut less the greater self-MI."""
    rule = Rule(False, settings.cut, lambda _, own: 2 ** (settings.cut - own.max()))
    return _Greedy(sections, settings, rule).run()


def _taper(cut: float) -> Callable[[float, Reals], float]:
    return lambda value, own: (value - cut) / (own.min() - cut) if own.min() > value else 1


class _Greedy:
    def __init__(self, sections: Sections, settings: GreedySettings, rule: Rule) -> None:
        self.settings, self.rule = settings, rule
        queue = sections.commonest()
        self.queue = queue[sections.word_totals[queue] >= settings.min_count]
        self.merger = Merger(sections, len(self.queue), settings.connectors)
        self.classes, self.singletons = np.zeros((2, 0), np.intp)
        self.is_waiting = np.zeros(self.merger.size, bool)
        self.is_waiting[self.queue] = True
        self.placed: list[int] = []  # members whose remainders may join further classes
        self.memberships = 0

    def run(self) -> Clustering:
        for word in track(self.queue.tolist(), "Merging words"):
            if self.is_waiting[word]:
                self.is_waiting[word] = False
                self.place(word)
        return self.merger.clustering(self.settings.singletons, self.settings.remainders)

    def place(self, word: int) -> None:
        candidates = np.concatenate([self.classes, self.singletons])
        found = self.merge_with_first(word, candidates)
        if found is None:
            self.singletons = np.append(self.singletons, word)
            return
        place, target = found
        earlier = np.array(self.placed, np.intp)
        if self.merger.totals[word] >= self.settings.min_count:
            self.placed.append(word)
        if place < len(self.classes):
            return
        self.placed.append(candidates[place])
        self.singletons = np.delete(self.singletons, place - len(self.classes))
        self.memberships += 1
        ahead = max(LEAST_LOOK_AHEAD, 4 * (self.memberships + len(self.singletons)))
        joined = self.gather(target, self.queue[self.is_waiting[self.queue]][:ahead])
        self.is_waiting[joined] = False
        self.placed += joined
        self.gather(target, earlier)
        classes = np.append(self.classes, target)
        sizes = np.array([len(self.merger.members[row]) for row in classes.tolist()])
        self.classes = classes[np.argsort(-sizes, kind="stable")]

    def gather(self, target: int, words: np.ndarray) -> list[int]:
        """Offer each of `words` to the class in turn; return those that joined."""
        joined = []
        while (found := self.merge_with_first(target, words)) is not None:
            joined.append(int(words[found[0]]))
            words = words[found[0] + 1 :]
        return joined

    def merge_with_first(self, row: int, candidates: np.ndarray) -> tuple[int, int] | None:
        """The place of the first candidate that is similar enough, and the class that results."""
        merger = self.merger
        products = merger.dot_products(row)[candidates]
        if self.rule.by_cosine:
            lengths = np.sqrt(np.abs(merger.squares[row] * merger.squares[candidates]))
            values = np.minimum(1, products / np.where(lengths > 0, lengths, np.inf))
        else:
            whole = merger.marginals.sum()
            values = information(
                products, merger.marginals[row], merger.marginals[candidates], whole
            )
        if not (accepted := values > self.rule.cut).any():
            return None
        place = int(accepted.argmax())
        pair = [row, int(candidates[place])]
        own = np.ones(2)
        if not self.rule.by_cosine:
            own = np.log2(np.abs(merger.squares[pair]) * whole / merger.marginals[pair] ** 2)
        share = min(1, self.rule.share(values[place], own))  # more would leave negative counts
        self.memberships += 1
        return place, merger.merge(pair, share, self.settings.noise)
