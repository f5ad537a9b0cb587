"""The one tokeniser. A compiled dictionary makes link-parser split text by the same rules."""

import re
import unicodedata
from dataclasses import dataclass

STOPS = frozenset(".!?…。！？।॥؟۔።։")
DOUBLE_QUOTES = '"“”„‟«»'
SINGLE_QUOTES = "'‘’‚‹›ʼ"
# Split off even in the middle of a word. Longest first, as in LONG_MARKS.
INNER_MARKS = ("...", "--", "—", "―", "⸺", "⸻", "…")
LONG_MARKS = ("...", "--")
# A word's first letter may be a capital only because it follows one of these, or a quote.
CAPITAL_AFTER = frozenset({":", ".", "?", "!", "...", "…", '"', "'"})

_FOLDED = str.maketrans(dict.fromkeys(DOUBLE_QUOTES, '"') | dict.fromkeys(SINGLE_QUOTES, "'"))
_INNER = re.compile(f"({'|'.join(map(re.escape, INNER_MARKS))})")


def fold_quotes(text: str) -> str:
    """Straight quotes for curly ones: grammars spell words so, and dictionaries take both."""
    return text.translate(_FOLDED)


def is_mark(character: str) -> bool:
    """Punctuation and currency signs, which are split off either end of a word."""
    category = unicodedata.category(character)
    return (category[0] == "P" or category == "Sc") and character not in "#@/\\&"


def is_punctuation(token: str) -> bool:
    return all(map(is_mark, token))


def is_stop(token: str) -> bool:
    return STOPS.issuperset(token)


@dataclass(frozen=True)
class Tokeniser:
    """What a corpus showed about its own spelling; a grammar keeps it for its dictionary."""

    abbreviations: frozenset[str] = frozenset()  # keep their stop: Mr.
    suffixes: frozenset[str] = frozenset()  # clitics: 's
    prefixes: frozenset[str] = frozenset()  # clitics: l'

    def split(self, text: str) -> list[str]:
        """The tokens of `text`, with quotes folded and letter case kept."""
        tokens: list[str] = []
        for chunk in fold_quotes(text).split():
            if chunk.isalnum():
                tokens.append(chunk)
                continue
            for piece in _INNER.split(chunk):
                tokens += [piece] if piece in INNER_MARKS else self._strip_marks(piece)
        return tokens

    def _strip_marks(self, piece: str) -> list[str]:
        start, end = 0, len(piece)
        while start < end and is_mark(piece[start]):
            start += 1
        while start < end and is_mark(piece[end - 1]):
            end -= 1
        if piece[start : end + 1] in self.abbreviations or piece[start : end + 1] in self.prefixes:
            end += 1
        elif start and piece[start - 1 : end] in self.suffixes:
            start -= 1
        return [*piece[:start], *self._split_clitics(piece[start:end]), *piece[end:]]

    def _split_clitics(self, word: str) -> list[str]:
        before, after = [], []
        first = word.find("'") + 1
        if 0 < first < len(word) and word[:first].lower() in self.prefixes:
            before, word = [word[:first]], word[first:]
        last = word.rfind("'")
        if last > 0 and word[last:] in self.suffixes:
            word, after = word[:last], [word[last:]]
        return [*before, word, *after] if word else []
