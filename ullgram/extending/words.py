"""Which of a text's words a dictionary lists, and in what entries; and which it lacks."""

from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np
import regex

from ullgram.corpus.arrays import Corpus
from ullgram.corpus.tokeniser import JOINERS, fold_quotes
from ullgram.dictionary.lookup import look_up
from ullgram.dictionary.model import LENGTH_LIMIT, Dictionary, Word
from ullgram.limits import MAX_TOKEN_BYTES
from ullgram.linkparser import Parser

LEAST_MEMBERS = 3  # an entry with fewer words in the text shows too little of itself
MOST_ENTRIES = 400
SUBSCRIPT_BYTES = 20

# Nothing in these has a meaning in a dictionary's syntax.
_PLAIN_WORD = regex.compile(rf"\p{{L}}(?:-?[\p{{L}}\p{{M}}{JOINERS}])*")
_PLAIN_SUBSCRIPT = regex.compile(rf"[a-zA-Z0-9-]{{0,{SUBSCRIPT_BYTES - 1}}}")
_AFFIX = regex.compile(r"=\p{L}+|\p{L}+=")
_OPERATORS = ("and", "or", "sym")


def entries_by_word(dictionary: Dictionary) -> dict[str, tuple[int, ...]]:
    """Entries go by their place in the dictionary. A stem, `walk.=`, is not a word."""
    entries = defaultdict(set)
    for word, number in _definitions(dictionary):
        if not word.subscript.startswith("="):
            entries[fold_quotes(word.text)].add(number)
    return {word: tuple(sorted(numbers)) for word, numbers in entries.items()}


def model_words(
    dictionary: Dictionary, corpus: Corpus, entries_of: dict[str, tuple[int, ...]]
) -> dict[int, str]:
    """The entries that new words may join, each named by a common word with few other senses."""
    ranks = {word: rank for rank, word in enumerate(corpus.words)}
    members = defaultdict(list)
    for word, number in _definitions(dictionary):
        is_nameable = word.text in ranks and _is_plain(word.text) and str(word) not in _OPERATORS
        if is_nameable and _PLAIN_SUBSCRIPT.fullmatch(word.subscript):
            members[number].append(word)
    models = {}
    for number in sorted(members, key=lambda number: -len(members[number]))[:MOST_ENTRIES]:
        if len(words := members[number]) >= LEAST_MEMBERS:
            subscripts = Counter(word.subscript for word in words)
            *_, models[number] = min(
                (-subscripts[w.subscript], len(entries_of[w.text]), ranks[w.text], str(w))
                for w in words
            )
    return models


def unlisted_words(corpus: Corpus, entries_of: dict[str, tuple[int, ...]]) -> dict[str, int]:
    """Those that could be added, with how often each occurs outside the dictionary's idioms."""
    counts, numbers = corpus.counts.copy(), {word: n for n, word in enumerate(corpus.words)}
    pairs = [
        numbers[first] * len(numbers) + numbers[second]
        for idiom in entries_of
        for first, second in pairwise(idiom.split("_"))
        if first in numbers and second in numbers
    ]
    for tokens, _ in corpus.shards():
        begins = np.isin(tokens[:-1].astype(np.int64) * len(numbers) + tokens[1:], pairs)
        np.subtract.at(counts, tokens[np.append(begins, False) | np.append(False, begins)], 1)
    return {
        word: count
        for word, count in zip(corpus.words, counts.tolist(), strict=True)
        if count
        and not any(each in entries_of for each in (word, word.lower(), f"{word}."))
        and _is_plain(word)
    }


def made_of_parts(parser: Parser, words: list[str], listed: list[str]) -> set[str]:
    """Those of the unlisted `words` that the library splits into parts which it has."""
    if any(map(_AFFIX.fullmatch, listed)):
        return parser.listed(words)
    # The library says that it has a word of an idiom, though that has no entry of its own.
    in_idioms = {part for idiom in listed if "_" in idiom for part in idiom.split("_")}
    return parser.listed(word for word in words if word not in in_idioms)


def has_rule_for_names(dictionary: Dictionary, capitalised: str) -> bool:
    """Whether a regex takes this unlisted word for what it would not in lower case."""
    upper, lower = (
        [sense.entry for sense in look_up(dictionary, word, most=1)]
        for word in (capitalised, capitalised.lower())
    )
    return upper != lower


def _definitions(dictionary: Dictionary) -> list[tuple[Word, int]]:
    """Of a word that is defined twice, the library keeps the first."""
    first: dict[str, tuple[Word, int]] = {}
    for number, entry in enumerate(dictionary.entries):
        for word in entry.words:
            first.setdefault(str(word), (word, number))
    return list(first.values())


def _is_plain(word: str) -> bool:
    """Not in capitals throughout, as acronyms, headings and the library's own names are."""
    return (
        _PLAIN_WORD.fullmatch(word) is not None
        and not word.isupper()
        and not word.startswith(LENGTH_LIMIT)
        and len(word.encode()) <= MAX_TOKEN_BYTES - SUBSCRIPT_BYTES
    )
