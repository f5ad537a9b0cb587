"""The one tokeniser. A compiled dictionary makes link-parser split text by the same rules.

The rules are patterns that peel the first token off a run of text without spaces.
`compiler/affix.py` says the same in the poorer syntax that every build of Link Grammar reads.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property

import regex

STOPS = frozenset(".!?…。！？।॥؟۔።։፧፨᠃᙮꓿។။")
DOUBLE_QUOTES = '"“”„‟«»'
SINGLE_QUOTES = "'‘’‚‹›ʼ"
# A word's first letter may be a capital only because it follows one of these, or a quote.
CAPITAL_AFTER = frozenset({":", ".", "?", "!", "...", "…", '"', "'"})

# Soft hyphens, direction marks and byte order marks, which make no difference to a word.
INVISIBLE = "\u00ad\ufeff\u200e\u200f\u061c\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
JOINERS = "\u200c\u200d"  # letters, in Persian and the scripts of India
# Latin abbreviations, which scholars use in any language.
SCHOLARLY = frozenset({"al.", "cf.", "cit.", "ff.", "ibid.", "op.", "p.", "pp.", "viz.", "vs."})
LOWER_CASE_ONLY = frozenset({"al.", "p."})  # with a capital, these are names

# Punctuation and currency signs, which are split off either end of a word; not # @ / \\ &.
MARK = r"(?:[^\P{P}#@\x2f\x5c&]|[\p{Sc}ʼ])"
DASHES = "—―⸺⸻…"
INNER_MARK = rf"(?:\.{{3}}|--|[{DASHES}])"  # split off even in the middle of a word
NOTE_SIGNS = "[⁰¹²³⁴⁵⁶⁷⁸⁹"  # after a mark, these open a reference to a note
LONG_RUN = 10  # so many marks in a row are a rule or a leader, and one token
LONGEST_CHUNK = 2000  # characters without a space; a longer run is left whole

_RUN = f"{MARK}{{{LONG_RUN},}}"
_NOTE = rf"\[[0-9]|[\{NOTE_SIGNS}](?<={MARK}.)"
_ONLY_MARKS_FOLLOW = f"(?={MARK}*(?:$|{INNER_MARK}))"
_WILDCARD = r"\p{L}*\x5c\*$"  # link-generator needs its `\*` whole
_SPACES = "\u200b\u2060"  # invisible, but link-parser splits at them
_FOLDED = str.maketrans(dict.fromkeys(DOUBLE_QUOTES, '"') | dict.fromkeys(SINGLE_QUOTES, "'"))
_FOLDED_AND_SPACED = _FOLDED | str.maketrans(dict.fromkeys(_SPACES, " "))
_MARK = regex.compile(MARK)
# A joiner that follows no letter or emoji joins nothing.
_UNSEEN = regex.compile(
    rf"[{INVISIBLE}{JOINERS}](?<![\p{{L}}\p{{M}}\p{{So}}\p{{Sk}}][{INVISIBLE}]*[{JOINERS}])"
)
_SPECIAL = {character: f"\\{character}" for character in "\\.[]()*+?{}|^$_"}
_ESCAPED = str.maketrans(_SPECIAL | {"-": "[-]", '"': '["]'})


def visible(text: str) -> str:
    """`text` without the characters that make no difference."""
    return text if text.isprintable() else _UNSEEN.sub("", text)


def visible_places(text: str) -> list[int]:
    """Where in `text` each character of `visible(text)` stands."""
    unseen = {match.start() for match in _UNSEEN.finditer(text)}
    return [place for place in range(len(text)) if place not in unseen]


def fold_quotes(text: str) -> str:
    """Straight quotes for curly ones: grammars spell words so, and dictionaries take both."""
    return text.translate(_FOLDED)


def is_chunk(text: str) -> bool:
    """Whether `text` is one run of characters with no space in it."""
    return text.isalnum() or text.translate(_FOLDED_AND_SPACED).split() == [fold_quotes(text)]


@cache
def is_mark(character: str) -> bool:
    return _MARK.fullmatch(character) is not None


def is_punctuation(token: str) -> bool:
    return all(map(is_mark, token))


def is_stop(token: str) -> bool:
    return STOPS.issuperset(token)


def literal(text: str) -> str:
    """A pattern for just `text`, here and in a dictionary's files."""
    return text.translate(_ESCAPED)


def capitalised(word: str) -> str:
    return word[:1].upper() + word[1:]


def longest_first(words: Iterable[str]) -> list[str]:
    return sorted(words, key=lambda word: (-len(word), word))


@dataclass(frozen=True)
class Tokeniser:
    """What a corpus showed about its own spelling; a grammar keeps it for its dictionary."""

    abbreviations: frozenset[str] = frozenset()  # keep their stop: Mr.
    suffixes: frozenset[str] = frozenset()  # clitics, each with an apostrophe: 's
    prefixes: frozenset[str] = frozenset()  # likewise, in lower case: l'

    def split(self, text: str) -> list[str]:
        """The tokens of `text`, with quotes folded and letter case kept."""
        if text.isalnum() and "ʼ" not in text:
            return [text]
        tokens: list[str] = []
        for chunk in visible(text).translate(_FOLDED_AND_SPACED).split():
            if chunk.isalnum() or len(chunk) > LONGEST_CHUNK:
                tokens.append(chunk)
                continue
            waiting = [chunk]
            while waiting:
                piece = waiting.pop()
                parts = [piece] if piece.isalnum() else self._first_token.findall(piece)
                if len(parts) == 1:
                    tokens.append(piece)
                else:  # a stem is peeled again: I'd've
                    waiting += reversed(parts)
        return tokens

    def kept_spellings(self) -> list[str]:
        """The abbreviations, with and without a capital."""
        capitals = map(capitalised, self.abbreviations - LOWER_CASE_ONLY)
        return longest_first(self.abbreviations.union(capitals))

    @cached_property
    def _first_token(self) -> "regex.Pattern[str]":
        """The first pattern that fits gives a chunk's first part."""

        def any_of(words: Iterable[str]) -> str:
            choices = (literal(fold_quotes(word)) for word in longest_first(words))
            return f"(?:{'|'.join(choices) or '(?!)'})"

        suffix = any_of(self.suffixes) + _ONLY_MARKS_FOLLOW
        patterns = [
            # An abbreviation's stop may instead begin an ellipsis.
            any_of(self.kept_spellings()) + r"(?!(?<=\.)\.\.)" + _ONLY_MARKS_FOLLOW,
            _RUN,
            f".+?(?={_RUN})",
            rf"(?=.+[\{NOTE_SIGNS}]).+?(?={_NOTE})",
            _WILDCARD,
            INNER_MARK,
            suffix,
            f"(?i:{any_of(self.prefixes)})",
            MARK,
            f"(?:(?!{INNER_MARK}).)+?(?={suffix})",
            f".+?(?={MARK}){_ONLY_MARKS_FOLLOW}",
            ".+",
        ]
        return regex.compile("|".join(patterns))
