"""Sentences from any grammar or dictionary, each of which the real parser has accepted."""

from collections.abc import Iterable, Iterator
from typing import Literal

import numpy as np

from ullgram import linkparser
from ullgram.calibrate.language import Language, checked_lengths
from ullgram.calibrate.sources import read_lexicon
from ullgram.errors import UllgramError
from ullgram.files import StrPath
from ullgram.progress import track
from ullgram.settings import Count, Positive, convert

Method = Literal["uniform", "cost", "all", "link-generator"]

ACCEPTING = linkparser.ParseSettings(linkage_limit=100, nulls=False, guess=False, linkages=0)
DEFAULT_LENGTHS = range(1, 13)
MAX_LISTED = 5_000_000
BATCH = 20_000
PATIENCE = 2000  # refused sentences in a row after which a length is taken to have none


def generate_sentences(
    dictionary: StrPath,
    lengths: Iterable[int] = DEFAULT_LENGTHS,
    count: int = 100,
    method: Method = "uniform",
    seed: int = 0,
) -> Iterator[str]:
    """Yield `count` sentences of each length that has any, with a space between tokens.

    `uniform` makes all sentences of a length equally likely, and `cost` makes a linkage as likely
    as e to the minus its cost; both may repeat a sentence. `all` lists each sentence once,
    whatever `count` is. `link-generator` takes what Link Grammar's own program gives.
    """
    method, count = convert(method, Method, "method"), convert(count, Positive, "count")
    seed = convert(seed, Count, "seed")
    with linkparser.Parser(dictionary, ACCEPTING) as parser:
        if method == "link-generator":
            for length in lengths:
                found = linkparser.generate_sentences(dictionary, length, count)
                yield from _accepted(parser, found)
            return
        lengths = checked_lengths(lengths)
        language = Language(read_lexicon(dictionary), max(lengths))
        lengths = [length for length in lengths if language.linkage_count(length)]
        if method == "all":
            for root in track(_listable(language, lengths), "Listing"):
                yield from _accepted(parser, language.sentences(root))
            return
        for length in track(lengths, "Generating"):
            rng = np.random.default_rng([seed, length])
            yield from draw_accepted(language, parser, length, count, rng, method == "cost")


def draw_accepted(
    language: Language,
    parser: linkparser.Parser,
    length: int,
    count: int,
    rng: np.random.Generator,
    by_cost: bool = False,
) -> Iterator[str]:
    """Draw until the parser has accepted `count`: it may refuse a link for its length."""
    refused, size = 0, min(count, BATCH)
    while count and refused < PATIENCE:
        if by_cost:
            drawn = language.draw_by_linkage(length, size, rng, by_cost=True)
        else:
            drawn = language.draw_uniformly(length, size, rng)
        verdicts = judge(parser, drawn)
        kept = [" ".join(words) for words, good in zip(drawn, verdicts, strict=True) if good]
        yield from kept[:count]
        count = max(0, count - len(kept))
        refused = 0 if kept else refused + size
        size = min(BATCH, max(50, 2 * count) if len(kept) < size else count)


def judge(parser: linkparser.Parser, sentences: Iterable[Iterable[str]]) -> list[bool]:
    """Whether the parser links every word of each sentence."""
    texts = list(map(" ".join, sentences))
    accepted = {result.text: result.accepted for result in parser.parse_all(dict.fromkeys(texts))}
    return [accepted[text] for text in texts]


def _accepted(parser: linkparser.Parser, sentences: Iterable[Iterable[str]]) -> Iterator[str]:
    results = parser.parse_all(map(" ".join, sentences))
    return (result.text for result in results if result.accepted)


def _listable(language: Language, lengths: list[int]) -> list[int]:
    roots, total = [], 0
    for length in lengths:
        root = language.diagram(length)
        if root is None or (total := total + language.diagrams.sizes[root]) > MAX_LISTED:
            raise UllgramError(
                f"by length {length} there are too many sentences to list (the limit is "
                f"{MAX_LISTED:,}); ask for shorter ones, or draw a sample"
            )
        roots.append(root)
    return roots
