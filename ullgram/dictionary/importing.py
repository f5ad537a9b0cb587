"""Turns a flat dictionary, as the published learners write them, into a grammar."""

from collections.abc import Iterator

from ullgram.corpus.tokeniser import Tokeniser
from ullgram.dictionary.expression import (
    MAX_DISJUNCTS,
    Expression,
    cheapest_disjuncts,
    joined,
    walk,
)
from ullgram.dictionary.model import (
    LENGTH_LIMIT,
    Dictionary,
    Entry,
    Word,
    mates_of,
)
from ullgram.errors import InputError
from ullgram.garbage import gc_paused
from ullgram.grammar.model import (
    WALL_CLASS,
    Alternative,
    Connector,
    ConnectorClass,
    Grammar,
    Rule,
    WordClass,
)
from ullgram.lexicon.names import distinct
from ullgram.lexicon.vocabulary import UNKNOWN_WORD


@gc_paused()
def import_dictionary(dictionary: Dictionary) -> Grammar:
    """Keep its words, disjuncts, costs and length limits; leave out its unknown-word entries."""
    classes = list(_classes(dictionary))
    if not classes:
        raise InputError("the dictionary has no words", dictionary.path)
    connectors = _connectors(dictionary, [entry for entry, _ in classes])
    factored = [_rules(entry.expression) for entry, _ in classes]
    total, allowed = 0, MAX_DISJUNCTS + sum(1 for _ in _all_parts(dictionary.entries))
    for (entry, _), rules in zip(classes, factored, strict=True):
        total += sum(factor.count for rule in rules for factor in rule)
        if total > allowed:
            message = f"not a flat dictionary: it expands to over {MAX_DISJUNCTS:,} disjuncts"
            raise InputError(message, *entry.place)

    def alternatives(factor: Expression) -> list[Alternative]:
        return [
            Alternative(tuple(map(connectors.__getitem__, left + right)), cost=round(cost, 4))
            for cost, left, right in cheapest_disjuncts(factor, factor.count)
        ]

    firsts = [entry.name or min(words, key=_naming_order) for entry, words in classes if words]
    names = distinct(firsts, "-", [WALL_CLASS])
    word_classes = [
        WordClass(
            next(names) if words else WALL_CLASS,
            dict.fromkeys(words),
            [Rule(list(map(alternatives, rule))) for rule in rules],
        )
        for (_, words), rules in zip(classes, factored, strict=True)
    ]
    known = {word for _, words in classes for word in words}
    suffixes = frozenset(word for word in known if word[0] == "'" and _is_clitic(word[1:]))
    return Grammar(
        word_classes,
        list(_length_limits(dictionary, connectors)),
        tokeniser=Tokeniser(suffixes=suffixes),
        about={"imported": dictionary.path.name},
    )


def _naming_order(word: str) -> tuple[bool, int]:
    """A short word is likely a common one, and so stands for its class."""
    return not (word.isalpha() and len(word) > 2), len(word)


def _is_clitic(letters: str) -> bool:
    return letters.isalpha() and len(letters) <= 2


def _classes(dictionary: Dictionary) -> Iterator[tuple[Entry, list[str]]]:
    """Each entry with its words; the wall's has none."""
    taken: set[tuple[str, str]] = set()
    walls = []
    for entry in dictionary.entries:
        words = []
        for word in entry.words:
            if word.text == "RIGHT-WALL":
                raise InputError("not a flat dictionary: a grammar has no right wall", *word.place)
            if word[:2] in taken and not dictionary.is_database:
                continue
            taken.add(word[:2])
            if word.text == WALL_CLASS:
                walls.append(entry)
            elif _is_plain(word):
                words.append(word.text)
        if words:
            yield entry, words
    if walls:
        yield Entry([], joined("or", (wall.expression for wall in walls)), walls[0].place), []


def _is_plain(word: Word) -> bool:
    is_special = word.is_macro or word.is_setting or word.text == UNKNOWN_WORD[1:-1]
    return bool(word.text) and not is_special


def _all_parts(entries: list[Entry]) -> Iterator[Expression]:
    return walk(joined("or", (entry.expression for entry in entries)), set())


def _connectors(dictionary: Dictionary, entries: list[Entry]) -> dict[str, Connector]:
    """Connectors that mate get one name. That fails if a wildcard mates with two that differ."""
    written = {each for part in _all_parts(entries) for each in part.operands if type(each) is str}
    mates = mates_of(written)
    groups = []
    for connector, others in mates.items():
        if any(mates[other] != mates[others[0]] for other in others):
            message = f"not a flat dictionary: {connector} mates with connectors that differ"
            raise InputError(f"{message}, among {' '.join(others[:4])}", dictionary.path)
        if not others:
            groups.append([connector])
        elif connector[-1] == "+" and connector == mates[others[0]][0]:
            groups.append(mates[others[0]] + others)
    names = distinct((group[0].lstrip("@hd")[:-1] for group in groups), "-")
    return {
        each: Connector(name, "+" if each[-1] == "+" else "-", multi=each[0] == "@")
        for group, name in zip(groups, names, strict=True)
        for each in group
    }


def _rules(expression: Expression) -> list[list[Expression]]:
    """Factors stay factors, so that the grammar is no larger than the dictionary."""
    whole, rules = [], []
    waiting: list[Expression | str] = [expression]
    seen = set()
    while waiting:
        part = _wrapped(waiting.pop())
        if part in seen:
            continue
        seen.add(part)
        if part.count <= 1 or part.cost:
            whole.append(part)
        elif part.operator == "or" or len(part.operands) == 1:
            waiting += reversed(part.operands)
        else:
            rules.append(list(map(_wrapped, part.operands)))
    return [[joined("or", whole)], *rules] if whole else rules


def _wrapped(operand: Expression | str) -> Expression:
    return joined("and", [operand]) if isinstance(operand, str) else operand


def _length_limits(
    dictionary: Dictionary, connectors: dict[str, Connector]
) -> Iterator[ConnectorClass]:
    lengths: dict[str, int] = {}
    for entry in dictionary.entries:
        for word in entry.words:
            length = word.text.removeprefix(LENGTH_LIMIT)
            if length != word.text and length.isdecimal() and 0 < len(length) < 4:
                for part in _all_parts([entry]):
                    limited = (connectors[each] for each in part.operands if each in connectors)
                    lengths |= {connector.name: int(length) for connector in limited}
    return (ConnectorClass(name, length) for name, length in lengths.items())
