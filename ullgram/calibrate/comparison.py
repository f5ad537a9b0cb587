"""Two dictionaries compared by the sentences that they accept, whatever their rules."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

import numpy as np

from ullgram.calibrate.diagrams import NO_KIND, Overlap
from ullgram.calibrate.estimates import Estimate, exact_share, quotient, sampled_share, sampled_size
from ullgram.calibrate.generation import ACCEPTING, draw_accepted, judge
from ullgram.calibrate.language import Language, checked_lengths
from ullgram.calibrate.sources import read_lexicon
from ullgram.corpus.sentence import Sentence
from ullgram.errors import InputError, UllgramError
from ullgram.evaluate import EvaluationCorpus, evaluate_dictionary
from ullgram.evaluate.statistics import ClassScores, class_scores
from ullgram.files import StrPath
from ullgram.linkparser import Parser, ParseSettings
from ullgram.progress import track
from ullgram.settings import Count, Positive, convert

COMPARED_LENGTHS = range(1, 11)
EXAMPLES = 3
BY_LIBRARY = ParseSettings(engine="link-parser")
LINKED_SENTENCES = 50  # of each length, for link F1


class Coverage(NamedTuple):
    """One language's sentences of one length, and how many of them the other language accepts."""

    size: Estimate
    accepted: Estimate | None  # a share; None if there are no sentences
    unseen_accepted: Estimate | None  # among those that are not in the training text
    refused: list[str]  # examples


@dataclass(frozen=True)
class LengthScore:
    length: int
    learned: Coverage  # the share accepted is precision
    true: Coverage  # the share accepted is recall

    @property
    def ratio(self) -> Estimate | None:
        return quotient(self.learned.size, self.true.size)


@dataclass(frozen=True)
class LanguageComparison:
    """`lengths` leaves out those at which both languages are empty."""

    lengths: list[LengthScore]
    link_f1: float | None  # None if no two words of a true sentence are linked
    adjacent_f1: float | None
    classes: ClassScores

    def shares(self, side: str, unseen: bool = False) -> list[float]:
        coverages: list[Coverage] = [getattr(score, side) for score in self.lengths]
        found = (each.unseen_accepted if unseen else each.accepted for each in coverages)
        return [share.value for share in found if share]

    @property
    def precision(self) -> float:
        """The mean over lengths; pooled, it would be the longest length's alone."""
        return fmean(self.shares("learned") or [0.0])

    @property
    def recall(self) -> float:
        return fmean(self.shares("true") or [0.0])

    @property
    def equal(self) -> bool | None:
        """Whether the languages are the same at these lengths; None if samples cannot tell."""
        coverages = [each for score in self.lengths for each in (score.learned, score.true)]
        if any(each.refused for each in coverages):
            return False
        sampled = any(each.accepted and each.accepted.interval for each in coverages)
        return None if sampled else True


def compare_languages(
    learned: StrPath,
    true: StrPath,
    lengths: Iterable[int] = COMPARED_LENGTHS,
    samples: int = 1000,
    training: Iterable[str] = (),
    seed: int = 0,
) -> LanguageComparison:
    """Figures are exact where both languages can be counted; elsewhere the real parser judges
    `samples` sentences of each. `training` has sentences with a space between tokens.
    """
    samples, seed = convert(samples, Positive, "samples"), convert(seed, Count, "seed")
    lengths, seen = sorted(set(checked_lengths(lengths))), defaultdict(set)
    for text in training:
        tokens = tuple(text.split())
        seen[len(tokens)].add(tokens)
    with Parser(learned, ACCEPTING) as learned_parser, Parser(true, ACCEPTING) as true_parser:
        ours = _Side(Language(read_lexicon(learned), max(lengths)), learned_parser)
        theirs = _Side(Language(read_lexicon(true), max(lengths)), true_parser)
        directions = _Direction(ours, theirs), _Direction(theirs, ours)
        scores, texts = [], list[str]()
        for length in track(lengths, "Comparing languages"):
            rng = np.random.default_rng([seed, length, 1])  # never the stream of a corpus
            found = [each.coverage(length, samples, seen[length], rng) for each in directions]
            if found[0].accepted or found[1].accepted:
                scores.append(LengthScore(length, *found))
            if found[1].accepted:
                texts += draw_accepted(*theirs, length, LINKED_SENTENCES, rng)
    if not texts:
        raise UllgramError(f"{true} has no sentence of {lengths[0]} to {lengths[-1]} tokens")
    kinds = Counter(
        (str(ours.language.kind_of.get(word)), str(kind))
        for word, kind in theirs.language.kind_of.items()
    )
    return LanguageComparison(scores, *_link_scores(learned, true, texts), class_scores(kinds))


def _link_scores(
    learned: StrPath, true: StrPath, texts: list[str]
) -> tuple[float | None, float | None]:
    corpus = EvaluationCorpus("generated", [Sentence(text) for text in texts])
    try:
        [links] = evaluate_dictionary(learned, corpus, reference=true, parsing=BY_LIBRARY).corpora
    except InputError:  # there is no link to score
        return None, None
    return links.f1, links.baselines["adjacent"].f1


class _Side(NamedTuple):
    language: Language
    parser: Parser


class _Direction:
    """Measures one side's sentences against the other side."""

    def __init__(self, own: _Side, other: _Side) -> None:
        self.own, self.other = own, other
        words: list[dict[int, list[str]]] = [{} for _ in own.language.kinds]
        for word, kind in own.language.kind_of.items():
            words[kind].setdefault(other.language.kind_of.get(word, NO_KIND), []).append(word)
        self.overlap = Overlap(own.language.diagrams, other.language.diagrams, words)

    def coverage(
        self, length: int, samples: int, seen: set[tuple[str, ...]], rng: np.random.Generator
    ) -> Coverage:
        size = self.own.language.size(length)
        if size == 0:
            return Coverage(Estimate(0), None, None, [])
        if size is None or self.other.language.size(length) is None:
            return self._sampled(length, size, samples, seen, rng)
        roots = self.own.language.diagram(length), self.other.language.diagram(length)
        shared = self.overlap.shared(*roots)
        own_seen = [words for words in seen if _holds(self.own.language, roots[0], words)]
        shared_seen = sum(_holds(self.other.language, roots[1], words) for words in own_seen)
        draws = range(EXAMPLES if shared < size else 0)
        refused = (
            " ".join(self.overlap.draw_unshared(roots[0] or 0, roots[1], rng)) for _ in draws
        )
        return Coverage(
            Estimate(size),
            exact_share(shared, size),
            exact_share(shared - shared_seen, size - len(own_seen)),
            list(dict.fromkeys(refused)),
        )

    def _sampled(
        self,
        length: int,
        size: int | None,
        samples: int,
        seen: set[tuple[str, ...]],
        rng: np.random.Generator,
    ) -> Coverage:
        sentences, weights = self.own.language.draw_weighted(length, samples, rng)
        kept = np.array(judge(self.own.parser, sentences))
        accepted = np.array(judge(self.other.parser, sentences))
        unseen = np.array([tuple(words) not in seen for words in sentences])
        refused = (" ".join(sentences[number]) for number in np.flatnonzero(kept & ~accepted))
        return Coverage(
            sampled_size(weights, kept) if size is None else Estimate(size),
            sampled_share(weights * kept, accepted),
            sampled_share(weights * kept * unseen, accepted),
            list(dict.fromkeys(refused))[:EXAMPLES],
        )


def _holds(language: Language, root: int | None, words: Sequence[str]) -> bool:
    kinds = (language.kind_of.get(word, NO_KIND) for word in words)
    return root is not None and language.diagrams.holds(root, kinds)
