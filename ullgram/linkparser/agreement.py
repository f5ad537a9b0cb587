"""Measures how closely a fitted dictionary follows its grammar, in the real link-parser."""

from contextlib import suppress

from ullgram.corpus.sentence import WALL, Sentence
from ullgram.corpus.tokeniser import is_punctuation
from ullgram.dictionary.installed import LibraryMissingError
from ullgram.lexicon.summary import Fit, Summary
from ullgram.linkparser.parser import parse_sentences
from ullgram.parser.results import ParseSettings

SECONDS = 2  # for each try


def measure_fit(summary: Summary) -> Summary:
    """Fill in `summary.fit`, if the grammar was fitted and Link Grammar is installed."""
    if wanted := summary.held_out:
        with suppress(LibraryMissingError):
            tokens = [sentence.tokens for sentence in wanted]
            results = list(parse_sentences(summary.folder, tokens, ParseSettings(timeout=SECONDS)))
            pairs = [(_links(a), _links(b.sentence)) for a, b in zip(wanted, results, strict=True)]
            summary.fit = Fit(
                len(results),
                2
                * sum(len(a & b) for a, b in pairs)
                / max(1, sum(len(a) + len(b) for a, b in pairs)),
                sum(result.sampled for result in results) / len(results),
                sum(not result.accepted for result in results) / len(results),
            )
    return summary


def _links(sentence: Sentence) -> set[tuple[int, int]]:
    marks = {n for n, token in enumerate(sentence.tokens, 1) if is_punctuation(token)} | {WALL}
    return {link[:2] for link in sentence.links if marks.isdisjoint(link[:2])}
