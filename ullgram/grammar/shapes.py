"""What each shape of unknown word means, for the learner and the dictionary's regexes alike."""

from functools import cache

import regex

from ullgram.corpus.tokeniser import INNER_MARK, MARK, SINGLE_QUOTES, literal
from ullgram.grammar.model import Shape

DIGIT, CAPITAL, HYPHENS = r"\p{Nd}", r"[\p{Lu}\p{Lt}]", "-‐‑"

PATTERNS = {
    "number": DIGIT,
    "capital": f"^{CAPITAL}",
    "hyphen": f".[{HYPHENS}].",
    "mark": f"^(?:{MARK}|{INNER_MARK})$",
    "any": ".",
}


def shape_fits(shape: Shape, word: str) -> bool:
    return _compiled(shape).search(word) is not None


@cache
def _compiled(shape: Shape) -> "regex.Pattern[str]":
    if shape.kind == "ending":
        return regex.compile("." + literal(shape.ending).replace("'", f"[{SINGLE_QUOTES}]") + "$")
    return regex.compile(PATTERNS[shape.kind])
