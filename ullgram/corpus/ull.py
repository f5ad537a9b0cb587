"""The ULL project's parse files: a line of tokens, then a line for each unlabelled link."""

import re
from collections.abc import Iterator
from functools import lru_cache

from ullgram.corpus.passage import count_lines
from ullgram.corpus.sentence import WALL, Link, Sentence, spaced_spans
from ullgram.corpus.tokeniser import fold_quotes
from ullgram.errors import InputError
from ullgram.files import StrPath

WALL_WORD = "###LEFT-WALL###"

_WALL_WORDS = (WALL_WORD, "LEFT-WALL", "###left-wall###")
_SENSE = re.compile(r"(\w[^@]*)(@[a-z])")
_LINK_LINE = re.compile(r"^[ \t]*\d+[ \t]+(\S+)[ \t]+\d+[ \t]+(\S+)([ \t]+\S+)?[ \t]*$", re.M)


def looks_like_ull(top: str) -> bool:
    """Whether most lines at the top are links: these files are often named `.txt`."""
    return 2 * len(_LINK_LINE.findall(top)) >= count_lines(top) > 0


def read_ull(text: str, path: StrPath) -> Iterator[Sentence]:
    block: _OpenSentence | None = None
    after_blank = True
    for number, line in enumerate(text.split("\n"), 1):
        fields = line.split()
        if not fields:
            after_blank = True
        elif block and block.take_link(fields):
            after_blank = False
        elif _is_link(fields) and (not after_blank or fields[1] in _WALL_WORDS):
            raise InputError(_link_fault(fields, block), path, number)
        elif after_blank or (block and block.links and not fields[0].isdecimal()):
            if block:
                yield block.sentence()
            block, after_blank = _OpenSentence(fields, number), False
        else:
            raise InputError(
                "expected a link such as `1 dogs 2 bark`, or an empty line", path, number, 1, line
            )
    if block:
        yield block.sentence()


def format_ull(sentence: Sentence) -> str:
    """One block, with its empty line. A sentence without tokens is split at its spaces."""
    tokens = ["_".join(token.split()) for token in sentence.tokens] or sentence.text.split()
    linked = {position for link in sentence.links for position in link[:2]}
    words = [WALL_WORD, *tokens]
    lines = [" ".join(w if n in linked else f"[{w}]" for n, w in enumerate(tokens, 1))]
    if words[1:] and words[1] in _WALL_WORDS:  # a reader would take this word for the wall
        lines[0] = f"{WALL_WORD} {lines[0]}"
    lines += (f"{a} {words[a]} {b} {words[b]}" for a, b, *_ in sorted(sentence.links))
    return "\n".join(lines) + "\n\n"


class _OpenSentence:
    """A sentence whose links are being read. Link lines must name its words."""

    def __init__(self, fields: list[str], line: int) -> None:
        self.words = [WALL_WORD, *(fields[1:] if fields[0] in _WALL_WORDS else fields)]
        self.links: dict[Link, None] = {}
        self.line = line
        self.shift = 0  # 1 where words are numbered from 0

    def take_link(self, fields: list[str]) -> bool:
        if not 4 <= len(fields) <= 5 or not (link := _link(fields[0], fields[2], self.shift)):
            return False
        words, left, right = self.words, link.left, link.right
        named = right < len(words) and words[left] == fields[1] and words[right] == fields[3]
        if named and len(fields) == 4:
            self.links[link] = None
            return True
        return self._take_irregular_link(fields)

    def _take_irregular_link(self, fields: list[str]) -> bool:
        if not _is_link(fields):
            return False
        for shift in (self.shift,) if self.links else (0, 1):
            first, second = int(fields[0]) + shift, int(fields[2]) + shift
            if self._has(first, fields[1]) and self._has(second, fields[3]):
                self.shift = shift
                self.links[Link(min(first, second), max(first, second))] = None
                return True
        return False

    def _has(self, position: int, word: str) -> bool:
        if position == WALL:
            return word in _WALL_WORDS
        return position < len(self.words) and _plain(self.words[position]) == _plain(word)

    def sentence(self) -> Sentence:
        tokens, senses = self.words[1:], list[str]()
        text = " ".join(tokens)
        if "[" in text or "@" in text:
            linked = {position for link in self.links for position in link[:2]}
            tokens = [w if n in linked else _unbracketed(w) for n, w in enumerate(tokens, 1)]
            if any(matches := [_SENSE.fullmatch(token) for token in tokens]):
                senses = [match[2] if match else "" for match in matches]
                tokens = [t.removesuffix(sense) for t, sense in zip(tokens, senses, strict=True)]
            text = " ".join(tokens)
        return Sentence(text, spaced_spans(tokens), tuple(self.links), tuple(senses), self.line)


@lru_cache(maxsize=1 << 16)
def _link(first: str, second: str, shift: int) -> Link | None:
    if not (_is_position(first) and _is_position(second)) or int(first) == int(second):
        return None
    left, right = sorted((int(first) + shift, int(second) + shift))
    return Link(left, right)


def _is_position(field: str) -> bool:
    return field.isdecimal() and len(field) < 10


def _is_link(fields: list[str]) -> bool:
    if not (4 <= len(fields) <= 5 and _is_position(fields[0]) and _is_position(fields[2])):
        return False
    try:
        return len(fields) == 4 or float(fields[4]) is not None
    except ValueError:
        return False


def _unbracketed(word: str) -> str:
    return word[1:-1] if len(word) > 2 and word[0] == "[" and word[-1] == "]" else word


def _plain(word: str) -> str:
    word = fold_quotes(_unbracketed(word)).casefold()
    return sense[1] if (sense := _SENSE.fullmatch(word)) else word


def _link_fault(fields: list[str], block: _OpenSentence | None) -> str:
    if block is None:
        return "a link before any sentence"
    if int(fields[0]) == int(fields[2]):
        return f"word {fields[0]} is linked to itself"
    return (
        f"the sentence at line {block.line} does not have `{fields[1]}` as word {fields[0]} "
        f"and `{fields[3]}` as word {fields[2]}"
    )
