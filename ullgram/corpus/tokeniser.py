"""The one tokeniser. A compiled dictionary makes link-parser split text by the same rules.

The rules are patterns that peel the first token off a run of text without spaces. They are valid
both here and in PCRE2, so the dictionary's affix file holds the very same ones.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property

import regex

STOPS = frozenset(".!?…。！？।॥؟۔።։")
DOUBLE_QUOTES = '"“”„‟«»'
SINGLE_QUOTES = "'‘’‚‹›ʼ"
# A word's first letter may be a capital only because it follows one of these, or a quote.
CAPITAL_AFTER = frozenset({":", ".", "?", "!", "...", "…", '"', "'"})

# Punctuation and currency signs, which are split off either end of a word; not # @ / \\ &.
MARK = r"(?:[^\P{P}#@\x2f\x5c&]|[\p{Sc}ʼ])"
INNER_MARK = r"(?:\.{3}|--|[—―⸺⸻…])"  # split off even in the middle of a word
# Ten marks in a row are a rule or a leader, and one token; the library could not split so many.
_RUN = f"{MARK}{{10,}}"
LONG_RUN = f"(?:{_RUN}|.+?(?={_RUN}))"  # or what stands before it
PATTERN_BYTES = 215  # an affix file takes 247, with what it puts around each
LONGEST_CHUNK = 2000  # characters without a space; a longer run is left whole

_ONLY_MARKS_FOLLOW = f"(?={MARK}*(?:$|{INNER_MARK}))"
_WILDCARD = r"\p{L}*\x5c\*$"  # link-generator needs its `\*` whole
_SPACES = "\u200b\u200c\u200d\u2060"  # invisible, but link-parser splits at them
_FOLDED = str.maketrans(dict.fromkeys(DOUBLE_QUOTES, '"') | dict.fromkeys(SINGLE_QUOTES, "'"))
_FOLDED_AND_SPACED = _FOLDED | str.maketrans(dict.fromkeys(_SPACES, " "))
_MARK = regex.compile(MARK)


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
    """A pattern for just `text`, free of any character that a dictionary's files treat apart."""
    return "".join(
        character
        if character.isalnum() or character == "'" or not character.isascii()
        else f"\\x{ord(character):02x}"
        for character in text
    )


def packed(template: str, choices: Iterable[str], size: int = PATTERN_BYTES) -> Iterator[str]:
    """Patterns of at most `size` bytes, with `choices` for `<>`. Any too long is left out."""
    room = size - len(template.encode()) + len("<>|")
    group: list[str] = []
    left = room
    for choice in choices:
        needed = len(choice.encode()) + 1
        if needed > room:
            continue
        if needed > left:
            yield template.replace("<>", "|".join(group))
            group, left = [], room
        group.append(choice)
        left -= needed
    if group:
        yield template.replace("<>", "|".join(group))


def capitalised(word: str) -> str:
    return word[:1].upper() + word[1:]


def keeping_patterns(words: Iterable[str]) -> Iterator[str]:
    """Patterns that peel these words off whole, with or without a capital."""
    spellings = {spelling for word in words for spelling in (word, capitalised(word))}
    longest_first = sorted(spellings, key=lambda word: (-len(word), word))
    # A final stop may instead begin an ellipsis.
    template = r"(?:<>)(?!(?<=\.)\.\.)" + _ONLY_MARKS_FOLLOW
    return packed(template, map(literal, longest_first))


def _clitic_choices(clitics: Iterable[str]) -> list[str]:
    ordered = sorted(clitics, key=lambda clitic: (-len(clitic), clitic))
    return [literal(clitic).replace("'", f"[{SINGLE_QUOTES}]") for clitic in ordered]


@dataclass(frozen=True)
class Tokeniser:
    """What a corpus showed about its own spelling; a grammar keeps it for its dictionary."""

    abbreviations: frozenset[str] = frozenset()  # keep their stop: Mr.
    suffixes: frozenset[str] = frozenset()  # clitics, each with an apostrophe: 's
    prefixes: frozenset[str] = frozenset()  # likewise, in lower case: l'

    def split(self, text: str) -> list[str]:
        """The tokens of `text`, with quotes folded and letter case kept."""
        tokens: list[str] = []
        for chunk in text.translate(_FOLDED_AND_SPACED).split():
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

    def peeling_patterns(self) -> list[str]:
        """After abbreviations and long runs, the first that fits gives a chunk's first token."""
        suffixes = _clitic_choices(self.suffixes)
        return [
            _WILDCARD,
            INNER_MARK,
            *packed(f"(?:<>){_ONLY_MARKS_FOLLOW}", suffixes),
            *packed("(?i:<>)", _clitic_choices(self.prefixes)),
            MARK,
            *packed(f"(?:(?!{INNER_MARK}).)+?(?=(?:<>){_ONLY_MARKS_FOLLOW})", suffixes),
            f".+?(?={MARK}){_ONLY_MARKS_FOLLOW}",
        ]

    def several_tokens_pattern(self) -> str:
        """A pattern found in the chunks of more than one token, abbreviations aside."""
        starts = "|".join([MARK, *_clitic_choices(self.prefixes)])
        ends = "|".join([MARK, *_clitic_choices(self.suffixes)])
        return f"^(?!{INNER_MARK}$)(?:(?i:{starts}).|.+(?:{INNER_MARK}|{_RUN}|(?:{ends})$))"

    @cached_property
    def _first_token(self) -> "regex.Pattern[str]":
        kept = keeping_patterns(self.abbreviations)
        return regex.compile("|".join([*kept, LONG_RUN, *self.peeling_patterns(), ".+"]))
