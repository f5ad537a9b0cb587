"""Checks a dictionary, or a grammar before it is compiled."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from math import prod
from pathlib import Path

from ullgram.compiler.resolve import read_dictionary
from ullgram.dictionary.checks import dictionary_findings, explosive
from ullgram.dictionary.finding import is_grammar_file, locate
from ullgram.dictionary.model import Finding, Place
from ullgram.errors import UllgramError
from ullgram.files import StrPath, read_text
from ullgram.garbage import gc_paused
from ullgram.grammar.reader import alternative_offsets, parse_with_places
from ullgram.grammar.writer import format_connector
from ullgram.lexicon.costs import MAX_COST
from ullgram.lexicon.plan import make_plan
from ullgram.lexicon.pruning import UNLINKABLE, UNMATED, WORDLESS
from ullgram.lexicon.settings import CompileSettings
from ullgram.lexicon.summary import Change, Summary


@gc_paused()
def check_dictionary(name: StrPath) -> list[Finding]:
    """The findings, in the order of the files. A syntax error raises `InputError` instead."""
    path = locate(name)
    if is_grammar_file(path):
        findings = _GrammarChecker(path).findings()
    else:
        findings = dictionary_findings(read_dictionary(path))
    return sorted(dict.fromkeys(findings), key=lambda finding: finding.place)


class _GrammarChecker:
    def __init__(self, path: Path) -> None:
        text = read_text(path)
        self.grammar, self.places = parse_with_places(text, path)
        self._path, self._line_ends = path, [match.start() for match in re.finditer("\n", text)]

    def findings(self) -> Iterator[Finding]:
        yield from self._alternatives()
        if not self.grammar.word_classes:
            yield Finding("error", "file", "the grammar has no classes", self._at(0))
        summary = Summary()
        with suppress(UllgramError):  # nothing links, and the summary says why
            make_plan(self.grammar, CompileSettings(merge_links=False), summary)

        def dropped(reason: str) -> list[str]:
            return summary.dropped.get(reason, Change()).names

        unmated = set(dropped(UNMATED))
        for connector, offset in self.places.connectors.items():
            if connector.name in unmated:
                message = f"no connector that can link mates with {format_connector(connector)}"
                yield Finding("warning", "no-mate", message, self._at(offset))
        for reason, why in ((WORDLESS, "it has no words"), (UNLINKABLE, "no disjunct is left")):
            for name in dropped(reason):
                message = f"class {name!r} can never link: {why}"
                yield Finding("error", "never-links", message, self._at(self.places.classes[name]))
        for reason in summary.dropped:
            for word in dropped(reason) if reason.startswith("words ") else ():
                message = f"{word[:60]!r} is left out, as are all {reason}"
                yield Finding("warning", "word", message, self._at(self.places.words[word]))

    def _alternatives(self) -> Iterator[Finding]:
        for word_class in self.grammar.word_classes:
            name, rules = word_class.name, word_class.rules
            count = sum(prod(map(len, rule.factors)) for rule in rules)
            yield from explosive(name, count, self._at(self.places.classes[name]))
            factors = word_class.factors()
            for factor, token in zip(factors, self.places.factors[name], strict=True):
                firsts: dict[object, int] = {}
                for alternative, offset in zip(factor, alternative_offsets(token), strict=True):
                    first = firsts.setdefault(alternative.connectors, offset)
                    if first != offset:
                        message = f"repeats line {self._at(first).line}; their counts add up"
                        yield Finding("warning", "duplicate", message, self._at(offset))
                    if abs(alternative.cost or 0) > MAX_COST:
                        message = f"the cost {alternative.cost:g} will be held within ±{MAX_COST}"
                        yield Finding("warning", "cutoff", message, self._at(offset))

    def _at(self, offset: int) -> Place:
        return Place(self._path, bisect_left(self._line_ends, offset) + 1)
