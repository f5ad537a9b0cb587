"""Sentences from any grammar or dictionary."""

from collections.abc import Iterable, Iterator
from typing import Literal

import numpy as np

from ullgram import linkparser
from ullgram.calibrate.language import Language, checked_lengths
from ullgram.calibrate.sources import read_lexicon
from ullgram.dictionary.finding import grammar_of
from ullgram.errors import UllgramError
from ullgram.files import StrPath
from ullgram.judging.loading import grammar_file, load_counts
from ullgram.judging.sampling import LONGEST_BY_COST, Sampler, length_shares
from ullgram.progress import track
from ullgram.settings import Count, Positive, convert

Method = Literal["probability", "uniform", "cost", "all", "link-generator"]

ACCEPTING = linkparser.ParseSettings(linkage_limit=100, nulls=False, guess=False, linkages=0)
DEFAULT_LENGTHS = range(1, 13)
MAX_LISTED = 5_000_000
BATCH = 20_000
PATIENCE = 2000  # refused sentences in a row after which a length is taken to have none


def generate_sentences(
    dictionary: StrPath,
    lengths: Iterable[int] | None = None,
    count: int = 100,
    method: Method | None = None,
    seed: int = 0,
) -> Iterator[str]:
    """Yield `count` sentences of each length that has any, with a space between tokens.

    `probability` draws them as the grammar's own model would, and without `lengths` gives `count`
    in all. It is the default for a grammar from the default learner. For any other dictionary the
    default is `uniform`, and the real parser checks each sentence.

    `uniform` makes all sentences of a length equally likely, and `cost` makes a linkage as likely
    as e to the minus its cost; both may repeat a sentence. `all` lists each sentence once,
    whatever `count` is. `link-generator` takes what Link Grammar's own program gives.
    """
    method = None if method is None else convert(method, Method, "method")
    count, seed = convert(count, Positive, "count"), convert(seed, Count, "seed")
    if method == "probability" or (method is None and grammar_of(dictionary)):
        process, vocabulary = load_counts(dictionary)
        if process:
            lengths = [] if lengths is None else checked_lengths(lengths)
            sampler = Sampler(process, vocabulary, max(lengths, default=0))
            if not lengths:
                yield from sampler.draw(count, None, seed)
            for length in lengths:
                yield from sampler.draw(count, length, seed)
            return
    if method == "probability":
        dictionary, method = grammar_file(dictionary), "cost"
        if lengths is None:
            yield from _of_any_length(dictionary, count, seed)
            return
    lengths = DEFAULT_LENGTHS if lengths is None else lengths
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


def _of_any_length(grammar: StrPath, count: int, seed: int) -> list[str]:
    language, rng = Language(read_lexicon(grammar), LONGEST_BY_COST), np.random.default_rng(seed)
    lengths = [n for n in range(1, LONGEST_BY_COST + 1) if language.linkage_count(n)]
    counts = rng.multinomial(count, length_shares(np.array(lengths))).tolist() if lengths else []
    sentences: list[str] = []
    with linkparser.Parser(grammar, ACCEPTING) as parser:
        for length, wanted in zip(lengths, counts, strict=True):
            sentences += draw_accepted(language, parser, length, wanted, rng, by_cost=True)
    rng.shuffle(sentences)
    return sentences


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
