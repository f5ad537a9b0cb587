"""Pieces of regular expressions that mean the same in every build of Link Grammar.

A build uses either PCRE2 or the C library's POSIX expressions. So there is no look-ahead, no lazy
repetition and no Unicode property, and characters outside ASCII are listed one by one.
"""

from collections.abc import Iterable, Iterator
from functools import cache

import regex

from ullgram.corpus.tokeniser import DOUBLE_QUOTES, SINGLE_QUOTES, literal

ASCII_MARKS = "!\"$%'()*,-.:;?[]_{}"
COMMON_MARKS = "".join(sorted({*ASCII_MARKS, *DOUBLE_QUOTES, *SINGLE_QUOTES, *"—…"}))
_END_OF_SCRIPTS = 0x20000  # later planes have no marks, digits or capitals


@cache
def characters(pattern: str) -> str:
    """All that match a pattern for one character."""
    return "".join(regex.findall(pattern, _all_characters()))


@cache
def _all_characters() -> str:
    return "".join(map(chr, range(_END_OF_SCRIPTS)))


def one_of(listed: Iterable[str], negated: bool = False) -> str:
    """A bracket expression, in which `]` must come first and `-` last.

    An affix file needs a backslash before `_`, and in brackets POSIX takes that for a character.
    """
    ordered = "".join(sorted(set(listed), key=lambda each: (each != "]", each == "-", each)))
    if negated:
        return r"([^{}]|\\)".format(ordered.replace("_", r"\_"))
    return rf"([{ordered.replace('_', '')}]|\_)" if "_" in ordered else f"[{ordered}]"


def any_of(words: Iterable[str]) -> str:
    return f"({'|'.join(map(literal, words))})"


def spelled(word: str, any_case: bool = False, in_bytes: bool = False) -> str:
    """A pattern for `word` with any style of apostrophe.

    `in_bytes` is for `4.0.regex`, where a POSIX build reads a bracket expression byte by byte.
    """
    parts = []
    for character in word:
        cases = {character.lower(), character.upper()} if any_case else set()
        forms = {character, *cases, *(SINGLE_QUOTES if character == "'" else "")}
        listed = "".join(sorted(form for form in forms if len(form) == 1))
        if len(listed) == 1:
            parts.append(literal(listed))
        else:
            parts.append(any_of(listed) if in_bytes and not listed.isascii() else one_of(listed))
    return "".join(parts)


def packed(template: str, choices: Iterable[str], size: int, between: str = "|") -> Iterator[str]:
    """Patterns of at most `size` bytes, with `choices` for `<>`. Any too long is left out."""
    room = size - len(template.encode()) + len("<>" + between)
    group: list[str] = []
    left = room
    for choice in choices:
        needed = len((choice + between).encode())
        if needed > room:
            continue
        if needed > left:
            yield template.replace("<>", between.join(group))
            group, left = [], room
        group.append(choice)
        left -= needed
    if group:
        yield template.replace("<>", between.join(group))
