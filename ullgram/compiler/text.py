"""The text back end: `4.0.dict` and `4.0.regex`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from zlib import crc32

from ullgram.compiler.regexes import (
    capital_patterns,
    exact_patterns,
    regex_lines,
    shape_patterns,
    unsplit_patterns,
)
from ullgram.errors import UllgramError
from ullgram.grammar.model import WALL_CLASS
from ullgram.lexicon.costs import COST_CUTOFF, Senses, format_cost
from ullgram.lexicon.lookup import caseless_words
from ullgram.lexicon.model import LINK_SHIFT, RIGHT, Category, Connectors, Factor
from ullgram.lexicon.names import class_labels, connector_names, distinct, subscript
from ullgram.lexicon.plan import Plan
from ullgram.lexicon.vocabulary import UNKNOWN_WORD, Vocabulary, case_pairs

MAX_CLASS_DISJUNCTS = 1_000_000_000
LONGEST_LINK = 253  # a longer limit is none
ROUNDING_ROOM = 0.1  # for the costs of many factors, each rounded up
WORDS_A_LINE = 6
LEAST_SHARING = 3  # alternatives that begin alike
DEEPEST_SHARING = 4

_HEADER = f"""\
#define dictionary-version-number 5.12.0;
#define dictionary-locale C;
#define max-disjunct-cost {COST_CUTOFF};
#define panic-max-disjunct-cost {COST_CUTOFF};
"""
# Idioms, word files, an early closing quote, macros, and entries with a meaning of their own.
_UNWRITABLE = re.compile(
    r'^[^_].*_|^/|"[:;]|^<.*>$|^(LEFT-WALL|RIGHT-WALL|UNLIMITED-CONNECTORS|LENGTH-LIMIT-.*)$'
)


def text_files(plan: Plan) -> dict[str, str]:
    for category in plan.lexicon.categories:
        if category.disjunct_count() > MAX_CLASS_DISJUNCTS:
            raise UllgramError(
                f"the factors of class {category.name!r} multiply to over {MAX_CLASS_DISJUNCTS:,} "
                "disjuncts, more than link-parser can hold; write fewer, or prune with --min-count"
            )
    vocabulary = plan.vocabulary
    stuck = sorted(filter(_UNWRITABLE.search, vocabulary.kept_whole & vocabulary.senses.keys()))
    vocabulary.remove(stuck, "that neither an entry nor a regex can define", plan.summary)
    writer = _Writer(plan)
    writer.add_words()
    writer.add_guesses()
    macros = map(writer.macro_entry, plan.lexicon.categories)
    parts = [_HEADER, *_shuffled(macros), *_shuffled(writer.entries), *writer.length_limits()]
    return {"4.0.dict": "\n".join(parts), "4.0.regex": "".join(writer.regexes)}


def _shuffled(entries: Iterable[str]) -> list[str]:
    """The library loads sorted entries in quadratic time."""
    return sorted(entries, key=lambda entry: crc32(entry[:200].encode()))


def _cost_scale(plan: Plan) -> float:
    """Since 5.12.1 the cutoff tests a disjunct's total cost. Scaling keeps the costs' order."""
    (shapes, fallback), categories = plan.guesses, plan.lexicon.categories
    entries = {*plan.vocabulary.senses.values(), *shapes.values(), *fallback}
    dearest = max((cost for senses in entries for _, cost in senses), default=0) + max(
        sum(max(cost or 0 for _, cost in factor.alternatives.values()) for factor in rule)
        for category in categories
        for rule in category.rules
    )
    room = COST_CUTOFF - ROUNDING_ROOM
    if dearest <= room:
        return 1.0
    what = f"classes whose costs are multiplied by {room / dearest:.4f}, to fit the cutoff"
    plan.summary.change(what, [], len(categories))
    return room / dearest


def _by_regex(vocabulary: Vocabulary) -> set[str]:
    """The words that a regex must define, since an entry cannot.

    Of `Will` and `will`, that is the rarer: with entries for both, the library would try both at
    the start of a sentence. This way it takes the commoner there, as true-casing does.
    """
    words, counts = vocabulary.senses, vocabulary.counts
    chosen = set(filter(_UNWRITABLE.search, words))
    for word, capital in case_pairs(vocabulary):
        chosen.add(capital if counts.get(word, 0) > counts.get(capital, 0) else word)
    return chosen


class _Writer:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.entries: list[str] = []
        self.regexes: list[str] = []
        self._connectors = connector_names(plan.lexicon, "_")
        self._scale = _cost_scale(plan)
        self._labels = class_labels(plan.lexicon)
        # Input can match a macro's name, so none may be spelt like a word.
        self._taken = [word[1:-1] for word in plan.vocabulary.senses if word[0] == "<"]
        names = distinct(self._labels.values(), "-", self._taken)
        self._macros = {name: f"<{next(names)}>" for name in self._labels}
        numbered = (f"SPELLING-{number}" for number in range(1, 1 << 62))
        self._spelling_names = distinct(numbered, "-", self._taken)

    def macro_entry(self, category: Category) -> str:
        rules = list(map(self._rule, category.rules))
        expression = rules[0] if len(rules) == 1 else " or ".join(f"({rule})" for rule in rules)
        return f"{WALL_CLASS if category.is_wall else self._macros[category.name]}: {expression};\n"

    def add_words(self) -> None:
        vocabulary = self.plan.vocabulary
        by_regex = _by_regex(vocabulary)
        listed: dict[Senses, list[str]] = defaultdict(list)
        matched: dict[Senses, list[str]] = defaultdict(list)
        for word, senses in vocabulary.senses.items():
            (matched if word in by_regex else listed)[senses].append(word)
        for senses, words in listed.items():
            self._add_entry(words, senses)
        caseless: dict[Senses, list[str]] = defaultdict(list)
        for word in caseless_words(self.plan):
            if word[0].upper().isupper():
                caseless[vocabulary.senses[word]].append(word)
        for patterns_of, groups in ((exact_patterns, matched), (capital_patterns, caseless)):
            for senses, words in groups.items():
                name = f"<{next(self._spelling_names)}>"
                self._add_entry([name], senses)
                self.regexes += regex_lines(name, patterns_of(words))

    def add_guesses(self) -> None:
        shapes, fallback = self.plan.guesses
        names = (f"{shape.kind.upper()}-{number}" for number, shape in enumerate(shapes, 1))
        unsplit = unsplit_patterns(self.plan.vocabulary) if shapes else []
        for shape, name in zip(shapes, distinct(names, "-", self._taken), strict=True):
            self._add_entry([f"<{name}>"], shapes[shape])
            unless = () if shape.kind == "mark" else unsplit
            self.regexes += regex_lines(f"<{name}>", shape_patterns(shape), unless)
        for senses in fallback:
            self._add_entry([UNKNOWN_WORD], senses)

    def length_limits(self) -> Iterator[str]:
        limited = defaultdict(list)
        for link in self.plan.lexicon.used_links():
            length = self.plan.lexicon.links[link].max_length
            if length and length <= LONGEST_LINK:
                limited[length].append(self._connectors[link << LINK_SHIFT | RIGHT])
        for length, connectors in sorted(limited.items()):
            yield f"LENGTH-LIMIT-{length}: {' & '.join(connectors)};\n"

    def _add_entry(self, words: list[str], senses: Senses) -> None:
        """All senses share one entry, so that a disjunct which two have gives one linkage."""
        label = subscript(senses, self._labels)
        quoted = [f'"{word}.{label}"' for word in words]
        lines = (
            " ".join(quoted[start : start + WORDS_A_LINE])
            for start in range(0, len(quoted), WORDS_A_LINE)
        )
        expression = " or ".join(self._costing(self._macros[name], cost) for name, cost in senses)
        self.entries.append("\n".join(lines) + f": {expression or '()'};\n")

    def _rule(self, rule: Sequence[Factor]) -> str:
        """Whole disjuncts stay one to a line, as in other tools' learned dictionaries."""
        sharing = DEEPEST_SHARING if len(rule) > 1 else 0
        factors = ([(key, cost or 0) for key, (_, cost) in f.alternatives.items()] for f in rule)
        return " & ".join(self._choice(factor, sharing, "\n  ") for factor in factors)

    def _choice(self, choices: list[tuple[Connectors, float]], sharing: int, indent: str) -> str:
        """Those that begin alike share that connector, so the library rules them out at once."""
        name, parts = self._connectors.__getitem__, list[str]()
        by_first = defaultdict(list)
        for choice in choices:
            by_first[choice[0][:1] if sharing else ()].append(choice)
        for first, group in by_first.items():
            if first and len(group) >= LEAST_SHARING:
                rests = [(key[1:], cost) for key, cost in group]
                rest = self._choice(rests, sharing - 1, indent + "  ")
                parts.append(f"({name(first[0])} & {rest})")
            else:
                parts += (
                    self._costing(f"({' & '.join(map(name, key))})", cost) for key, cost in group
                )
        return f"({indent}" + f" or{indent}".join(parts) + ")"

    def _costing(self, expression: str, cost: float) -> str:
        written = format_cost(cost * self._scale)
        if written in ("0", "-0"):
            return expression
        return f"[{expression[1:-1] or '()' if expression[0] == '(' else expression}]{written}"
