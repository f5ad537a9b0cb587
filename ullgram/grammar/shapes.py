"""What each shape of unknown word means, for the learner and the dictionary's regexes alike."""

from functools import cache

import regex

from ullgram.corpus.tokeniser import INNER_MARK, MARK, SINGLE_QUOTES, literal
from ullgram.grammar.model import Shape

_PATTERNS = {
    "number": r"\p{Nd}",
    "capital": r"^[\p{Lu}\p{Lt}]",
    "hyphen": r".[-‐‑].",
    "mark": f"^(?:{MARK}|{INNER_MARK})$",
    "any": r".",
}


def shape_pattern(shape: Shape) -> str:
    """A pattern found in the words of this shape; valid both here and in PCRE2."""
    if shape.kind == "ending":
        return "." + literal(shape.ending).replace("'", f"[{SINGLE_QUOTES}]") + "$"
    return _PATTERNS[shape.kind]


def shape_fits(shape: Shape, word: str) -> bool:
    return _compiled(shape).search(word) is not None


@cache
def _compiled(shape: Shape) -> "regex.Pattern[str]":
    return regex.compile(shape_pattern(shape))
