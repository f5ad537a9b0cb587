"""What a dictionary holds for a word."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import regex

from ullgram.corpus.tokeniser import fold_quotes, visible
from ullgram.dictionary.expression import MAX_DISJUNCTS, Disjunct, Expression
from ullgram.dictionary.model import Dictionary, Entry, Place, Word
from ullgram.lexicon.vocabulary import UNKNOWN_WORD

REGEX_SECONDS = 1


@dataclass
class Sense:
    """One of a word's classes."""

    name: str
    entry: str  # the word with its subscript, or the name of the regex that matches it
    place: Place
    cost: float  # of the sense itself; the disjuncts' costs leave it out
    mates: list[str]
    count: int  # of disjuncts, with duplicates and those past the cutoff
    disjuncts: list[Disjunct]  # the cheapest within the cutoff


def look_up(dictionary: Dictionary, word: str, most: int = 10) -> list[Sense]:
    """The senses of `word`: as listed, else by regex, else in lower case, else as unknown."""
    found: list[tuple[Entry, Word]] = []
    for name in _names_to_try(dictionary, word):
        found = [
            (entry, each)
            for entry in dictionary.entries
            for each in entry.words
            if name == each.text or (name.startswith(each.text) and name == str(each))
        ]
        if found:
            break
    senses = []
    for entry, listed in found:
        for name, cost, expression in _classes(entry, listed):
            mates = [each for each in _members(dictionary, expression) if each != word]
            disjuncts = dictionary.disjuncts(expression, min(most, MAX_DISJUNCTS), cost)
            senses.append(
                Sense(name, str(listed), listed.place, cost, mates, expression.count, disjuncts)
            )
    return senses


def _names_to_try(dictionary: Dictionary, word: str) -> Iterator[str]:
    yield word
    yield (word := visible(word))
    lowered, skipped = word[:1].lower() + word[1:], None
    for name, pattern, negated, _ in dictionary.regexes:
        with suppress(regex.error, TimeoutError):
            if name != skipped and regex.search(pattern, word, timeout=REGEX_SECONDS):
                if not negated:
                    yield name
                    break
                skipped = name
    yield lowered
    yield UNKNOWN_WORD


def _classes(entry: Entry, word: Word) -> list[tuple[str, float, Expression]]:
    """Name, cost and expression. Our compiler joins a word's classes in one entry, as macros."""
    expression = entry.expression
    senses = []
    for sense in expression.operands if expression.operator == "or" else [expression]:
        if isinstance(sense, str) or len(sense.operands) != 1:
            break
        reference = sense.operands[0] if sense.cost else sense
        if isinstance(reference, str) or not reference.macro:
            break
        (defined,) = reference.operands
        assert isinstance(defined, Expression)
        senses.append((reference.macro.strip("<>"), sense.cost, defined))
    else:
        if senses and senses[0][0] == word.subscript.partition("/")[0]:
            return senses
    return [(entry.name or str(word), 0.0, expression)]


def _members(dictionary: Dictionary, expression: Expression) -> list[str]:
    """The words of a class: first those whose likeliest class it is."""
    ranked = [
        (rank, -len(entry.words), entry.place.line, entry.words)
        for entry in dictionary.entries
        if entry.words
        for rank, (_, _, other) in enumerate(_classes(entry, entry.words[0]))
        if other is expression
    ]
    words = (word for *_, group in sorted(ranked) for word in group if not word.is_macro)
    return list(dict.fromkeys(fold_quotes(word.text) for word in words))
