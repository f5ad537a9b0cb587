"""Provisional parses from outside: by any Link Grammar dictionary, or by supplied link weights."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ullgram.corpus.arrays import Corpus, Parses, offsets_of
from ullgram.corpus.formats import format_of, parses_in
from ullgram.corpus.parse_arrays import LinkArrays
from ullgram.corpus.sentence import Link, Sentence
from ullgram.corpus.tokeniser import fold_quotes
from ullgram.corpus.ull import WALL_WORD
from ullgram.errors import InputError
from ullgram.files import read_text
from ullgram.learn.classes.word_tables import spellings_in, table_rows
from ullgram.learn.options import Checked, Positive, require_file
from ullgram.learn.published.spanning import (
    SpanningSettings,
    parse_by_weights,
    parse_by_word_pairs,
)
from ullgram.linkparser import ParseSettings, parse_sentences
from ullgram.progress import track


@dataclass(frozen=True)
class DictionarySettings(Checked):
    path: Path = Path("en")  # a folder, a .ulg file, or the name of a language or shipped grammar
    timeout: Positive = 5  # seconds for one sentence
    nulls: bool = True  # keep parses that leave words out


@dataclass(frozen=True)
class WeightSettings(SpanningSettings):
    path: Path | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require_file(self.path, "weights")


def dictionary_parses(corpus: Corpus, settings: DictionarySettings) -> Parses:
    """The first linkage that a Link Grammar dictionary gives."""
    texts = (" ".join(corpus.sentence(number)) for number in range(len(corpus)))
    parse_settings = ParseSettings(timeout=settings.timeout, nulls=settings.nulls)
    results = parse_sentences(str(settings.path), texts, parse_settings)
    links = LinkArrays()
    for number, result in enumerate(track(results, "Parsing", len(corpus))):
        links.add(_between_tokens(result.sentence, corpus.sentence(number)))
    return links.parses(corpus)


def _between_tokens(parsed: Sentence, tokens: list[str]) -> list[Link]:
    """The dictionary may split a token further; its parts' links become the token's."""
    starts = offsets_of([len(token) + 1 for token in tokens])[:-1]
    places = [0, *np.searchsorted(starts, [start for start, _ in parsed.spans], "right").tolist()]
    moved = {(places[link.left], places[link.right]): link[2:] for link in parsed.links}
    return [Link(left, right, *rest) for (left, right), rest in moved.items() if left < right]


def weighted_parses(corpus: Corpus, settings: WeightSettings) -> Parses:
    """Spanning trees by a file's weights: for word pairs, or in .ull form for each sentence."""
    path = require_file(settings.path, "weights")
    text = read_text(path)
    if format_of(path, text) == "ull":
        return parse_by_weights(corpus, _sentence_weights(corpus, text, path), settings)
    return parse_by_word_pairs(corpus, _pair_weights(corpus, text, path), settings)


def _pair_weights(corpus: Corpus, text: str, path: Path) -> csr_array:
    """A pair that is listed twice, if only in other letter case, has the higher weight."""
    rows = [(line, list(filter(None, fields))) for line, fields in table_rows(text)]
    words = [*corpus.words, WALL_WORD]
    numbers = _word_numbers(words, {word: None for _, fields in rows for word in fields[:2]})
    weights: dict[tuple[int, int], float] = {}
    for line, fields in rows:
        if len(fields) != 3:
            raise InputError("expected a left word, a right word and a weight", path, line)
        weight = _weight(fields[2], path, line)
        for pair in product(numbers[fields[0]], numbers[fields[1]]):
            weights[pair] = max(weight, weights.get(pair, weight))
    if not weights:
        raise InputError("none of its pairs is of words of the corpus", path)
    places = tuple(np.array(list(weights)).T)
    return csr_array((list(weights.values()), places), (len(words), len(words)))


def _word_numbers(words: list[str], listed: Collection[str]) -> dict[str, list[int]]:
    """The words that each listed spelling stands for."""
    own = {word: number for number, word in enumerate(words)}
    numbers = {
        spelling: [own[word]] if word else []
        for spelling, word in zip(listed, spellings_in(own, listed), strict=True)
    }
    for number, spelling in enumerate(spellings_in(listed, words)):
        if spelling and number not in numbers[spelling]:
            numbers[spelling].append(number)
    return numbers


def _sentence_weights(corpus: Corpus, text: str, path: Path) -> Iterator[NDArray[np.float32]]:
    """Sentences are matched by their tokens, whatever the letter case."""
    lines = text.split("\n")
    first_lines = {_key(sentence.tokens): sentence.line for sentence in parses_in(text, path)}
    for number in range(len(corpus)):
        tokens = corpus.sentence(number)
        if (line := first_lines.get(_key(tokens))) is None:
            raise InputError(
                f"has no weights for `{' '.join(tokens)}`; to learn from just its own sentences, "
                "give it as the input too",
                path,
            )
        weights = np.full((len(tokens) + 1, len(tokens) + 1), -np.inf, np.float32)
        while line < len(lines) and (fields := lines[line].split()) and fields[0].isdecimal():
            line += 1
            if len(fields) != 5 or (fields[0] == "0" and "WALL" not in fields[1].upper()):
                raise InputError("expected a weighted link: `1 dogs 2 bark 0.7`", path, line)
            left, right = sorted((int(fields[0]), int(fields[2])))
            weights[left, right] = _weight(fields[4], path, line)
        yield weights


def _key(tokens: list[str]) -> str:
    return fold_quotes(" ".join(tokens)).casefold()


def _weight(field: str, path: Path, line: int) -> float:
    try:
        weight = float(field)
    except ValueError:
        weight = math.nan
    if not (abs(weight) < 1e30 or weight == -math.inf):
        raise InputError(f"{field!r} is not a weight", path, line)
    return weight
