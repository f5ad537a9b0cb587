"""Assertions about a grammar or dictionary, for tests. A failure shows the diagram."""

from pathlib import Path
from typing import Any

from ullgram.corpus.batch import Expectation
from ullgram.corpus.sentence import WALL, Link, Sentence
from ullgram.evaluate.engines import has_library
from ullgram.evaluate.evaluation import evaluate_dictionary, format_evaluation
from ullgram.evaluate.settings import link_type
from ullgram.files import StrPath
from ullgram.linkparser import ParseResult, ParseSettings, format_result
from ullgram.names import under
from ullgram.parsing import Parser

SHOWN_WORST = 3

WantedLink = tuple[str, str] | tuple[str, str, str]


class GrammarChecker:
    """Relative paths start from `root`. link-parser does the parsing if it is installed."""

    def __init__(self, dictionary: StrPath, root: Path = Path()) -> None:
        self.root, self.dictionary = root, under(root, dictionary)
        self.parsing = ParseSettings(engine="link-parser" if has_library() else None)
        self.parser = Parser(self.dictionary, self.parsing, workers=1)

    def close(self) -> None:
        self.parser.close()

    def assert_meets(self, text: str, expectation: Expectation) -> ParseResult:
        """A time-out or a crash meets no expectation."""
        __tracebackhide__ = True
        result = self.parser.parse(text)
        if expectation is Expectation.FAILS:
            _require(result.rejected, "should not parse", result)
        else:
            _require(result.accepted, "should parse with no null links", result)
        if expectation is Expectation.COSTS:
            _require(bool(result.cost), "should cost more than 0", result)
        return result

    def assert_parses(self, text: str) -> ParseResult:
        __tracebackhide__ = True
        return self.assert_meets(text, Expectation.PARSES)

    def assert_rejects(self, text: str) -> None:
        __tracebackhide__ = True
        self.assert_meets(text, Expectation.FAILS)

    def assert_links(self, text: str, *links: WantedLink, exactly: bool = False) -> None:
        """The first linkage is complete and has each `(left, right)` or `(left, right, type)`.

        With `exactly`, it has no other links between words.
        """
        __tracebackhide__ = True
        result = self.assert_parses(text)
        unclaimed = list(result.sentence.links)
        for wanted in sorted(links, key=len, reverse=True):  # typed ones have first pick
            found = next((x for x in unclaimed if _fits(x, wanted, result.sentence)), None)
            _require(found is not None, f"lacks the link {wanted}", result)
            unclaimed = [link for link in unclaimed if link is not found]
        others = sum(link.left != WALL for link in unclaimed)
        _require(not (exactly and others), f"has {others} other link(s)", result)

    def assert_f1(
        self, corpus: StrPath, at_least: float, reference: StrPath | None = None, **options: Any
    ) -> float:
        """The F1 of `evaluate_dictionary`, which takes `options`."""
        __tracebackhide__ = True
        reference = reference and under(self.root, reference)
        options.setdefault("parsing", self.parsing)
        corpus = under(self.root, corpus)
        evaluation = evaluate_dictionary(self.dictionary, corpus, reference, **options)
        lowest = min(score.f1 for score in evaluation.corpora)
        if lowest < at_least:
            report = format_evaluation(evaluation, worst=SHOWN_WORST)
            raise AssertionError(f"F1 is {lowest:.4f}, under {at_least}\n\n{report}")
        return lowest


def _fits(link: Link, wanted: WantedLink, sentence: Sentence) -> bool:
    words = ["LEFT-WALL", *sentence.tokens]
    typed = wanted[2:] in ((), (link.label,), (link_type(link.label),))
    return typed and (words[link.left], words[link.right]) == wanted[:2]


def _require(condition: bool, demand: str, result: ParseResult) -> None:
    __tracebackhide__ = True
    if not condition:
        raise AssertionError(f"`{result.text}` {demand}\n\n{format_result(result).rstrip()}")
