"""Finds a corpus's clitics by counting, with no list for any language."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any

from ullgram.corpus.arrays import Corpus
from ullgram.corpus.tokeniser import Tokeniser

MOSTLY = 0.8
LEAST_COUNT = 3
LONGEST_CLITIC = 3
LEAST_CLITIC_SHARE = 0.003  # of words with an apostrophe; the rarer ones are dialect


def find_clitics(counts: Mapping[str, int]) -> Tokeniser:
    """`counts` says how often each chunk, a string between spaces, was seen."""
    bare = Tokeniser()
    words, after_apostrophe = Counter[str](), Counter[str]()
    for chunk, count in counts.items():
        if chunk.replace("-", "").isalnum():
            words[chunk] += count
            continue
        for before, token in pairwise(["", *bare.split(chunk)]):
            words[token] += count
            if before == "'":
                after_apostrophe[token] += count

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
    return Tokeniser(suffixes=frozenset(suffixes), prefixes=frozenset(prefixes))


def following(trees: Corpus, found: Tokeniser) -> Tokeniser:
    """What the trees' tokens show, and what was `found` in a text where they show nothing."""
    own, words = trees.tokeniser, [word.lower() for word in trees.words if "'" in word[1:-1]]
    suffixes = {x for x in found.suffixes if not any(word.endswith(x) for word in words)}
    prefixes = {x for x in found.prefixes if not any(word.startswith(x) for word in words)}
    return Tokeniser(
        own.abbreviations | found.abbreviations, own.suffixes | suffixes, own.prefixes | prefixes
    )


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
