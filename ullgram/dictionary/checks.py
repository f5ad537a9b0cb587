"""Finds what makes a dictionary fail, or parse otherwise than its author meant."""

import codecs
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from math import inf

from ullgram.dictionary.expression import COST_TOLERANCE, Expression, format_count, joined, walk
from ullgram.dictionary.model import Dictionary, Entry, Finding, Place, Word, mates_of
from ullgram.lexicon.vocabulary import UNKNOWN_WORD

EXPLOSIVE = 1_000_000  # disjuncts of one word; Link Grammar English has at most 250,000

_BOGUS = re.compile(r"(XXX|NONE)[A-Z]*[-+]")


def dictionary_findings(dictionary: Dictionary) -> Iterator[Finding]:
    entries = [
        entry for entry in dictionary.entries if not all(word.is_setting for word in entry.words)
    ]
    words = [word for entry in entries for word in entry.words]
    yield from dictionary.findings
    yield from _files(dictionary)
    yield from _unknown_word_spelling(words)
    yield from _linking(dictionary, entries)
    if not dictionary.is_database:
        yield from _duplicates(dictionary, words)
        yield from _idioms(words)
        yield from _subscripts(words)


def explosive(name: str, count: int, place: Place) -> Iterator[Finding]:
    if count > EXPLOSIVE:
        message = f"{name!r} has {format_count(count)} disjuncts"
        yield Finding("warning", "explosive", message, place)


def _files(dictionary: Dictionary) -> Iterator[Finding]:
    path = dictionary.path
    start = Place(path, 1)
    needed = {"4.0.dict": ["4.0.affix", "4.0.regex"], "dict.db": ["4.0.affix"]}
    for name in needed.get(path.name, ()):
        if not path.with_name(name).is_file():
            yield Finding("error", "file", f"the library needs a {name} beside it", start)
    if path.name == "4.0.dict" and path.with_name("dict.db").is_file():
        yield Finding("warning", "file", "the library loads the dict.db beside it instead", start)
    with path.open("rb") as stream:
        if stream.read(3) == codecs.BOM_UTF8:
            yield Finding("error", "file", "a byte order mark corrupts the first word", start)
    if not dictionary.entries:
        yield Finding("error", "file", "the dictionary has no entries", start)
    defined = {
        name for entry in dictionary.entries for w in entry.words for name in (w.text, str(w))
    }
    for regex in dictionary.regexes:
        if regex.name not in defined:
            yield Finding("error", "regex", f"no entry is named {regex.name!r}", regex.place)


def _unknown_word_spelling(words: list[Word]) -> Iterator[Finding]:
    old = [word for word in words if word.text == UNKNOWN_WORD[1:-1]]
    if old and not any(word.text == UNKNOWN_WORD for word in words):
        message = f"write {UNKNOWN_WORD}; without it, a sentence with an unknown word is rejected"
        yield Finding("error", "unknown-word", message, old[0].place)


def _duplicates(dictionary: Dictionary, words: list[Word]) -> Iterator[Finding]:
    if dictionary.defines.get("allow-duplicate-words") == "true":
        return
    firsts: dict[tuple[str, str], Word] = {}
    for word in words:
        first = firsts.setdefault(word[:2], word)
        if first is not word and (word.is_macro or "_" not in word.text):
            where = f"{first.place.path.name}:{first.place.line}"
            message = f"{str(word)!r} is already defined at {where}, so this one is ignored"
            yield Finding("error", "duplicate", message, word.place)


def _idioms(words: list[Word]) -> Iterator[Finding]:
    """An idiom looks unmeant if it is quoted, or if none of its parts is a word."""
    texts = {word.text for word in words}
    for word in words:
        parts = word.text.split("_")
        if len(parts) > 1 and all(parts) and not word.is_macro and "\\_" not in word.text:
            if word.quoted or texts.isdisjoint(parts):
                message = f"{word.text!r} also defines the idiom {' '.join(parts)!r}"
                yield Finding("warning", "idiom", message, word.place)
        elif word.subscript.startswith("_"):
            yield Finding("error", "idiom", f"the library drops {str(word)!r}", word.place)


def _subscripts(words: list[Word]) -> Iterator[Finding]:
    """A subscript looks unmeant if few words have any, and it does not tell two entries apart."""
    words = [word for word in words if not word.is_macro]
    marked = [word for word in words if word.subscript]
    is_unusual = 2 * len(marked) <= len(words)
    uses, texts = Counter(w.subscript for w in marked), Counter(w.text for w in marked)
    for word in marked:
        is_lone = word.quoted or uses[word.subscript] == texts[word.text] == 1
        if not word.text or (is_unusual and is_lone):
            message = f"{str(word)!r} defines {word.text!r}, with the subscript {word.subscript!r}"
            yield Finding("warning", "subscript", message, word.place)


def _linking(dictionary: Dictionary, entries: list[Entry]) -> Iterator[Finding]:
    matched = {regex.name for regex in dictionary.regexes} | {UNKNOWN_WORD}
    classes = [
        (entry, str(names[0]))
        for entry in entries
        if (names := [word for word in entry.words if not word.is_macro or word.text in matched])
        and not _is_meant_not_to_link(entry)
    ]
    used = set(walk(joined("or", (entry.expression for entry, _ in classes)), set()))
    # Go through the macros too, in order, so that each part is placed where it is written.
    seen: set[Expression] = set()
    parts = [
        (part, Place(entry.place.path, part.line or entry.place.line))
        for entry in entries
        for part in walk(entry.expression, seen)
        if part in used
    ]
    places: dict[str, Place] = {}
    for part, place in parts:
        for operand in part.operands:
            if isinstance(operand, str):
                places.setdefault(operand, place)
    unmated = {name for name, mates in mates_of(set(places)).items() if not mates}
    for name, place in places.items():
        if name in unmated:
            yield Finding("warning", "no-mate", f"no connector mates with {name}", place)

    def together(costs: list[float]) -> float:
        """What the cutoff sees of a conjunction."""
        return sum(costs) if dictionary.cuts_totals else max(costs, default=0)

    @cache
    def least_costs(part: Expression | str) -> tuple[float, float]:
        """The least that the cutoff sees: of any usable disjunct, and of one with a link."""
        if isinstance(part, str):
            return (inf, inf) if part in unmated else (0, 0)
        costs = list(map(least_costs, part.operands))
        if part.operator == "or":
            usable = min((cost for cost, _ in costs), default=inf)
            linked = min((cost for _, cost in costs), default=inf)
        else:
            usable = together([cost for cost, _ in costs])
            rises = (link - any_ if dictionary.cuts_totals else link for any_, link in costs)
            linked = together([usable, min(rises, default=inf)]) if usable < inf else inf
        return usable + part.cost, linked + part.cost

    @cache
    def highest_cost(part: Expression | str) -> float:
        if isinstance(part, str):
            return 0
        costs = list(map(highest_cost, part.operands))
        return part.cost + (max(costs, default=0) if part.operator == "or" else together(costs))

    cutoff = dictionary.cutoff + COST_TOLERANCE
    for entry, name in classes:
        least, highest = least_costs(entry.expression)[1], highest_cost(entry.expression)
        if least > cutoff:
            why = "has a mate for each connector" if least == inf else "is within the cost cutoff"
            message = f"{name!r} can never link: no disjunct {why}"
            yield Finding("error", "never-links", message, entry.place)
        elif highest > cutoff:
            why = f"a cost of {highest:g} is past the cutoff, {dictionary.cutoff:g}"
            message = f"{name!r} loses disjuncts: {why}"
            yield Finding("warning", "cutoff", message, entry.place)
        yield from explosive(name, entry.expression.count, entry.place)


def _is_meant_not_to_link(entry: Entry) -> bool:
    """`()`, or the bogus connector that leaves unknown words unlinked."""
    if entry.expression.count != 1:
        return False
    parts = walk(entry.expression, set())
    connectors = [each for part in parts for each in part.operands if isinstance(each, str)]
    is_unknown = all(word.text.strip("<>") == UNKNOWN_WORD[1:-1] for word in entry.words)
    return not connectors or (is_unknown and _BOGUS.fullmatch(connectors[0]) is not None)
