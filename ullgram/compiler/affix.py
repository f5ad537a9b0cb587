"""Writes `4.0.affix`: the tokeniser's own patterns, as the library's only splitting rule.

The library offers each kind of affix (left, right, middle, prefix, suffix) as a separate way to
split a word, and each way multiplies the linkages. With left affixes alone there is just one.
"""

from ullgram.corpus.tokeniser import (
    DOUBLE_QUOTES,
    INNER_MARK,
    LONG_RUN,
    MARK,
    SINGLE_QUOTES,
    keeping_patterns,
)
from ullgram.lexicon.plan import Plan

# The library gives up on a chunk of over 8 parts, but splits each part again. These peel off
# several tokens as one part: all up to the last inner mark, and four marks of a longer run.
_PLAIN_MARK = rf"(?:(?![-.{SINGLE_QUOTES}]){MARK})"
_GROUPS = [rf"(?>.*?{INNER_MARK})+(?=.)", rf"{_PLAIN_MARK}{{4}}(?={_PLAIN_MARK})"]
# A word that a pattern takes whole is only looked up: it is neither lowered nor tried on regexes.
_NOT_ONE_MARK = r"(?!(?:.|--|\.{3})$)"


def affix_file(plan: Plan) -> str:
    kept = keeping_patterns(plan.vocabulary.kept_whole)
    peeling = (_NOT_ONE_MARK + pattern for pattern in plan.tokeniser.peeling_patterns())
    patterns = [*kept, LONG_RUN, *_GROUPS, *peeling]
    lines = [
        "% The first pattern that fits the start of a word splits a token off it.",
        *(f'"/^{pattern}/.\\0"' for pattern in patterns),
        ": LPUNC+;",
        "",
        "% After a quote, a capital may only mark the start of a sentence.",
        f'"{DOUBLE_QUOTES}{SINGLE_QUOTES}": QUOTES+;',
    ]
    return "\n".join(lines) + "\n"
