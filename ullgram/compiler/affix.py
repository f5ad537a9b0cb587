"""Writes `4.0.affix`: the tokeniser's rules, as the library's only way to split a word.

The library offers each kind of affix (left, right, middle, prefix, suffix) as a separate way to
split a word, and each way multiplies the linkages. With left affixes alone there is just one.

It cuts a word after the first group of the first pattern that fits, goes on with the rest, and then
splits each part again. A word that a pattern takes whole is only looked up: it is neither lowered
nor tried on regexes. So the patterns for a mark ask for a character after it.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby

from ullgram.compiler.patterns import COMMON_MARKS, characters, one_of, packed, spelled
from ullgram.corpus.tokeniser import (
    DASHES,
    DOUBLE_QUOTES,
    LONG_RUN,
    MARK,
    NOTE_SIGNS,
    SINGLE_QUOTES,
    Tokeniser,
    literal,
    longest_first,
)

PATTERN_BYTES = 238  # an affix file takes 247, with what it puts around each

# No pattern has room for all of Unicode's marks. The rarer ones are peeled off one at a time.
_MARK, _NO_MARK = one_of(COMMON_MARKS), one_of(COMMON_MARKS, negated=True)
_PLAIN_MARK = one_of(set(COMMON_MARKS) - set("-." + SINGLE_QUOTES))


def affix_file(tokeniser: Tokeniser) -> str:
    lines = [
        "% The first pattern that fits the start of a word splits its first group off it.",
        *(f'"/^{pattern}/.\\1"' for pattern in _patterns(tokeniser)),
        ": LPUNC+;",
        "",
        "% After a quote, a capital may only mark the start of a sentence.",
        f'"{DOUBLE_QUOTES}{SINGLE_QUOTES}": QUOTES+;',
    ]
    return "\n".join(lines) + "\n"


def _patterns(tokeniser: Tokeniser) -> Iterator[str]:
    kept = tokeniser.kept_spellings()
    yield from _before_marks(literal(word) for word in kept if "..." in word)
    yield rf"(.*{_NO_MARK})\.\.\."  # an abbreviation's stop may instead begin an ellipsis
    yield from _before_marks(literal(word) for word in kept if "..." not in word)

    yield f"({_MARK}{{{LONG_RUN},}})"
    yield f"(.*{_NO_MARK}){_MARK}{{{LONG_RUN}}}"
    yield r"([[:alpha:]]*\\\*)$"  # link-generator's wildcard

    # The library gives up on a word of over 8 parts. The first of these takes many as one.
    yield rf"(.*([^-]--|[^.]\.\.\.|[{DASHES}]))[^-.]"
    yield from ("(.*[^-])--", r"(.*[^.])\.\.\.", f"(.+)[{DASHES}]", rf"(--|\.\.\.|[{DASHES}]).")
    yield from (r"(.+)\[[0-9]", f"(.*{_MARK}){one_of(NOTE_SIGNS)}")

    rare = [mark for mark in characters(MARK) if mark not in COMMON_MARKS]
    yield from packed("(.+)[<>]$", rare, PATTERN_BYTES, between="")
    yield from packed("([<>]).", rare, PATTERN_BYTES, between="")

    suffixes = longest_first(tokeniser.suffixes)
    prefixes = (spelled(prefix, any_case=True) for prefix in longest_first(tokeniser.prefixes))
    yield from _before_marks(map(spelled, suffixes))
    yield from packed("(<>)", prefixes, PATTERN_BYTES)
    yield f"({_MARK}{{2,4}}){_PLAIN_MARK}{_MARK}"  # likewise, several as one part
    yield from (f"({one_of(set(COMMON_MARKS) - set('-.'))}).", "(-)[^-]", r"(\.)(\.?[^.]|\.$)")
    for _, alike in groupby(suffixes, len):  # within one pattern, the shortest would win
        yield from packed(f"(.+)(<>){_MARK}*$", map(spelled, alike), PATTERN_BYTES)
    yield f"(.*{_NO_MARK}){_MARK}+$"


def _before_marks(choices: Iterable[str]) -> Iterator[str]:
    return packed(f"(<>){_MARK}*$", choices, PATTERN_BYTES)
