"""Sentence by sentence: which links count, which match, and which sentences are set aside."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ullgram.corpus.sentence import UNKNOWN_HEAD, WALL, Sentence
from ullgram.corpus.tokeniser import is_punctuation
from ullgram.errors import InputError
from ullgram.evaluate.alignment import align
from ullgram.evaluate.corpora import EvaluationCorpus
from ullgram.evaluate.settings import ScoreSettings, link_type
from ullgram.evaluate.statistics import Counts
from ullgram.linkparser import Linkage, ParseResult, Status

MAX_SCORED_TOKENS = 1000  # the random baseline and the diagrams grow with its square
MISSING = "missing"  # the status of a sentence that the test parses lack

Pair = tuple[int, int]


@dataclass(frozen=True, slots=True)
class ScoredSentence:
    """Links are pairs of reference positions, each with its type."""

    index: int
    place: tuple[str, int]  # file and line
    test: Sentence
    reference: Sentence
    status: str
    sampled: bool
    has_unknown: bool
    retokenised: bool
    positions: list[int]  # the reference position for each of the test's
    ignored_positions: frozenset[int]
    produced: dict[Pair, str]
    expected: dict[Pair, str]
    counts: Counts

    @property
    def merit(self) -> float:
        """Like F1, with one made-up match, so that sentences of two words are not the worst."""
        return 2 * (self.counts.matched + 1) / (self.counts.produced + self.counts.expected + 2)


def as_result(sentence: Sentence) -> ParseResult:
    """A parse from a file or a baseline, as though a parser had given it."""
    linked = {position for link in sentence.links for position in link[:2]}
    last = len(sentence.spans)
    ends_unlinked = last not in linked and last > 0 and is_punctuation(sentence.tokens[-1])
    nulls = last - len(linked - {WALL}) - ends_unlinked if last > 1 else 0
    status = Status.NULL_LINKED if nulls else Status.COMPLETE
    return ParseResult(sentence.text, status, (Linkage(sentence, 0.0),), nulls, count=1)


def is_too_long(sentence: Sentence, settings: ScoreSettings) -> bool:
    limit = min(settings.max_length or MAX_SCORED_TOKENS, MAX_SCORED_TOKENS)
    return max(len(sentence.spans), len(sentence.text.split())) > limit


def filtered_out(
    references: Sequence[Sentence | None], settings: ScoreSettings
) -> list[str | None]:
    """For each sentence, the reason to skip it, if its reference gives one."""
    frequency = Counter[str]()
    if settings.min_frequency > 1:
        frequency.update(t.lower() for each in references if each for t in each.tokens)
    stop_tokens = {token.lower() for token in settings.stop_tokens}

    def reason(reference: Sentence | None) -> str | None:
        if reference is None or not reference.spans:
            return "no reference"
        if set(reference.heads) == {UNKNOWN_HEAD}:
            return "no heads"
        if is_too_long(reference, settings):
            return "length"
        if "quoted" in settings.skip and '"' in reference.text:
            return "quoted"
        if stop_tokens and not stop_tokens.isdisjoint(map(str.lower, reference.tokens)):
            return "stop token"
        if (
            frequency
            and min(frequency[t.lower()] for t in reference.tokens) < settings.min_frequency
        ):
            return "rare word"
        return None

    return list(map(reason, references))


def match_sentence(
    corpus: EvaluationCorpus,
    index: int,
    result: ParseResult | None,
    reference: Sentence,
    settings: ScoreSettings,
) -> ScoredSentence | str:
    """The sentence's score, or the reason to skip it. A failure keeps its reference links."""
    test = result.sentence if result else Sentence(reference.text)
    positions, retokenised = align(test, reference) if test.spans else ([WALL], False)
    if settings.strict and (retokenised or result is None):
        fault = f"has `{' '.join(test.tokens)}`" if result else "lacks it"
        message = f"the reference has `{' '.join(reference.tokens)}`, but the test {fault}"
        raise InputError(message, *corpus.place(index))
    ignored = _ignored_positions(reference, settings)
    produced = _counted_links(test, positions, ignored)
    expected = _counted_links(reference, range(len(reference.spans) + 1), ignored)
    if settings.unknown == "skip" and result and result.unknown:
        return "unknown word"
    if "failed" in settings.skip and not test.spans:
        return "failed"
    if "retokenised" in settings.skip and retokenised:
        return "retokenised"
    if "linkless" in settings.skip and not expected:
        return "linkless"
    return ScoredSentence(
        index,
        corpus.place(index),
        test,
        reference,
        result.status.value if result else MISSING,
        bool(result and result.sampled),
        bool(result and result.unknown),
        retokenised,
        positions,
        ignored,
        produced,
        expected,
        Counts(len(produced.keys() & expected.keys()), len(produced), len(expected)),
    )


def _ignored_positions(reference: Sentence, settings: ScoreSettings) -> frozenset[int]:
    ignored = [] if settings.walls else [WALL]
    if settings.ignore != "nothing":
        tokens = reference.tokens
        ignored.append(len(tokens) + 1)  # a final stop that only the test has
        if settings.ignore == "punctuation":
            ignored += [n for n, token in enumerate(tokens, 1) if is_punctuation(token)]
        elif tokens[-1] == ".":
            ignored.append(len(tokens))
    return frozenset(ignored)


def _counted_links(
    parse: Sentence, positions: Sequence[int], ignored: frozenset[int]
) -> dict[Pair, str]:
    """Links inside one reference token vanish, and those that then coincide count once."""
    links = {}
    for link in parse.links:
        left, right = positions[link.left], positions[link.right]
        if left != right and left not in ignored and right not in ignored:
            links[left, right] = link_type(link.label)
    return links
