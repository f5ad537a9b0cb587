"""Text as numbered chunks, the strings between spaces. Each distinct one is looked at only once."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import concatenated_ranges, offsets_of
from ullgram.corpus.tokeniser import Tokeniser, fold_quotes

KERNEL_CHARACTERS = 2_000_000  # below this, loading the compiled kernel costs more than it saves

_IS_SPACE = np.array([chr(code).isspace() for code in range(0x3002)])  # U+3000 is the last space
_LETTER = r"[^\W\d_ʼ¹²³⁰-⁹]"
_SEPARATORS = ',;:!?"“”„«»()—–…-'
_LONGEST_BY_PATTERN = 40
_SHORT_WORD = 4  # letters; the tokeniser may keep the stop of such a word unbidden


class Chunks(NamedTuple):
    """Text `t` is `chunks[starts[t] : starts[t + 1]]`, each an index into `spellings`."""

    spellings: list[str]  # in the order of their first use
    chunks: NDArray[np.int32]
    starts: NDArray[np.int64]
    offsets: NDArray[np.int32]  # of each chunk, in its text


def number_chunks(texts: Sequence[str]) -> Chunks:
    joined = "\n".join([*texts, ""])
    codes = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), np.uint32)
    if len(joined) >= KERNEL_CHARACTERS:
        from ullgram.corpus.chunk_kernel import scan

        chunks, offsets, spans = scan(codes, _IS_SPACE)
        spellings = [joined[begin:end] for begin, end in zip(*spans.T.tolist(), strict=True)]
    else:
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        chunks = np.fromiter(map(numbers.__getitem__, joined.split()), np.int32)
        spaces = np.append(True, _IS_SPACE.take(codes, mode="clip"))
        offsets = np.flatnonzero(spaces[:-1] & ~spaces[1:]).astype(np.int32)
        spellings = list(numbers)
    text_offsets = offsets_of([len(text) + 1 for text in texts]).astype(np.int32)
    starts = np.searchsorted(offsets, text_offsets)
    return Chunks(spellings, chunks, starts, offsets - text_offsets[:-1].repeat(np.diff(starts)))


def split_chunks(chunks: list[str], tokeniser: Tokeniser) -> list[list[str]]:
    """What `tokeniser.split` makes of each. Chunks that differ only in plain words split alike."""
    listed = " ".join([*tokeniser.abbreviations, *tokeniser.suffixes, *tokeniser.prefixes])
    longest = max(map(len, re.findall(f"{_LETTER}+", f"{listed} {'x' * _SHORT_WORD}")))
    # A run of letters matters only if it is short, and beside a stop, an apostrophe or the like.
    inert = re.escape("".join(sorted(set(_SEPARATORS) - set(listed))) or " ")
    short_word = f"(?<![^{inert}]){_LETTER}++(?![^{inert}])"
    plain_word = re.compile(f"({_LETTER}{{{longest + 1},}}|{short_word})")
    placeholder = "X" + "q" * longest

    @cache
    def pattern(*between: str) -> str:
        tokens = " ".join(tokeniser.split(placeholder.join(between)))
        return tokens.replace("%", "%%").replace(placeholder, "%s")

    def split(chunk: str) -> list[str]:
        if len(chunk) > _LONGEST_BY_PATTERN or not chunk.isprintable():
            return tokeniser.split(chunk)
        parts = plain_word.split(chunk)
        return (pattern(*parts[::2]) % tuple(parts[1::2])).split()

    return [[chunk] if chunk.isalpha() and "ʼ" not in chunk else split(chunk) for chunk in chunks]


class ChunkTokens:
    """The tokens of each distinct chunk, as indexes into `words`."""

    def __init__(self, split: list[list[str]]) -> None:
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self.tokens = np.array([numbers[token] for tokens in split for token in tokens], np.int32)
        self.words = list(numbers)
        self.sizes = np.array(list(map(len, split)), np.int32)
        self._starts = offsets_of(self.sizes)

    def places(self, chunks: NDArray[np.int32]) -> NDArray[np.int64]:
        """Where in `tokens` the tokens of these chunks are."""
        return concatenated_ranges(self._starts[chunks], self.sizes[chunks])


@dataclass(frozen=True, eq=False)
class Tokens:
    """Text `t` is `tokens[starts[t] : starts[t + 1]]`, each an index into `words`."""

    words: list[str]
    tokens: NDArray[np.int32]
    starts: NDArray[np.int64]
    begins: NDArray[np.int32]  # of each token, in the characters of its text
    ends: NDArray[np.int32]


def tokenise(texts: Sequence[str], tokeniser: Tokeniser) -> Tokens:
    """The tokens of many texts at once, as `tokeniser.split` gives them, with their offsets."""
    spellings, chunks, starts, offsets = number_chunks(texts)
    split = split_chunks(spellings, tokeniser)
    table = ChunkTokens(split)
    located = [
        place
        for chunk, tokens in zip(spellings, split, strict=True)
        for place in ((0, len(chunk)) if tokens == [chunk] else _locate(chunk, tokens))
    ]
    places, sizes = table.places(chunks), table.sizes[chunks]
    spans = np.array(located, np.int32).reshape(-1, 2)[places] + offsets.repeat(sizes)[:, None]
    return Tokens(table.words, table.tokens[places], offsets_of(sizes)[starts], *spans.T.copy())


def _locate(chunk: str, tokens: list[str]) -> list[int]:
    """The begin and end of each token in turn. The tokeniser may have dropped invisible marks."""
    folded, places, end = chunk if chunk.isascii() else fold_quotes(chunk), list[int](), 0
    for token in tokens:
        if folded.startswith(token, end):
            begin, end = end, end + len(token)
        else:
            begin = end = max(end, folded.find(token[0], end))
            for character in token:
                end = folded.find(character, end) + 1 or min(end + 1, len(folded))
        places += begin, end
    return places
