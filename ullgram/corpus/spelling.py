"""Finds a corpus's abbreviations and clitics by counting, with no list for any language."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from ullgram.corpus.tokeniser import Tokeniser

MOSTLY = 0.8
LEAST_COUNT = 3
LEAST_LOWER_CASE_COUNT = 10  # in verb-final text, a rare verb is also always before a stop
MOST_AT_PARAGRAPH_END = 0.05
LONGEST_CLITIC = 3
LEAST_CLITIC_SHARE = 0.003  # of words with an apostrophe; the rarer ones are dialect

_SHORT_OR_DOTTED = re.compile(r"[^\W\d_]{1,4}|([^\W\d_]{1,2}\.)+[^\W\d_]{1,2}")


def learn_tokeniser(
    chunks: Sequence[str], counts: Sequence[int], final_counts: Sequence[int]
) -> Tokeniser:
    """`chunks` are the strings between spaces; `final_counts`, how often each ends a paragraph."""
    bare = Tokeniser()
    words, stopped, stopped_last, after_apostrophe = (Counter[str]() for _ in range(4))
    for chunk, count, final_count in zip(chunks, counts, final_counts, strict=True):
        if chunk.isalnum():
            words[chunk] += count
            continue
        tokens = ["", *bare.split(chunk), ""]
        for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
            words[token] += count
            if after == ".":
                stopped[token] += count
                stopped_last[token] += final_count
            if before == "'":
                after_apostrophe[token] += count

    abbreviations = {
        f"{word}."
        for word, count in stopped.items()
        if count >= (LEAST_COUNT if word[0].isupper() or "." in word else LEAST_LOWER_CASE_COUNT)
        and count >= MOSTLY * words[word]
        and stopped_last[word] <= MOST_AT_PARAGRAPH_END * count
        and _SHORT_OR_DOTTED.fullmatch(word)
    }
    joined = {word: count for word, count in words.items() if "'" in word.strip("'")}
    least = max(LEAST_COUNT, LEAST_CLITIC_SHARE * sum(joined.values()))
    # Text that is already tokenised has its clitics standing alone: man 's.
    detached = {
        f"'{word}"
        for word, count in after_apostrophe.items()
        if count >= max(least, MOSTLY * words[word]) and _may_be_clitic(word)
    }
    endings = [(*reversed(word.rsplit("'", 1)), count) for word, count in joined.items()]
    suffixes = {f"'{clitic}" for clitic in _clitics(endings, words, least)} | detached
    beginnings = [
        (*word.lower().split("'", 1), count)
        for word, count in joined.items()
        if word[word.rfind("'") :] not in suffixes
    ]
    prefixes = {f"{clitic}'" for clitic in _clitics(beginnings, words, least)}
    return Tokeniser(frozenset(abbreviations), frozenset(suffixes), frozenset(prefixes))


def _clitics(uses: Iterable[tuple[Any, ...]], words: Counter[str], least: float) -> list[str]:
    """Those whose hosts are mostly words in their own right: he's, but not don't.

    Each use is a candidate, a host, and how often they were written together.
    """
    total, on_free_host = Counter[str](), Counter[str]()
    for clitic, host, count in uses:
        total[clitic] += count
        on_free_host[clitic] += count * (2 * (words[host] + words[host.lower()]) >= count)
    return [
        clitic
        for clitic, count in total.items()
        if count >= least and on_free_host[clitic] >= MOSTLY * count and _may_be_clitic(clitic)
    ]


def _may_be_clitic(letters: str) -> bool:
    return len(letters) <= LONGEST_CLITIC and letters.isalpha() and letters.islower()
