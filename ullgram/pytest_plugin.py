"""Regression tests for grammars. See docs/testing-grammars.md.

pytest loads this module in every project, so it imports the rest of ullgram only when asked to.
"""

from __future__ import annotations  # older pytests lack some of the types

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from ullgram.corpus.batch import BatchLine
    from ullgram.evaluate.checker import GrammarChecker


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("ullgram")
    group.addoption(
        "--ullgram",
        action="store_true",
        help="Run each .batch file against the grammar or dictionary beside it.",
    )
    group.addoption(
        "--ullgram-dictionary", metavar="DICT", help="Run every .batch file against this one."
    )


def pytest_configure(config: pytest.Config) -> None:
    if config.option.ullgram or config.option.ullgram_dictionary:
        if int(pytest.__version__.partition(".")[0]) < 7:
            raise pytest.UsageError("running .batch files needs pytest 7 or later")
        config.pluginmanager.register(BatchCollector())


class BatchCollector:
    """Registered only when asked for, since pytest 6 refuses a plugin with this hook."""

    def pytest_collect_file(
        self, file_path: Path, parent: pytest.Collector
    ) -> pytest.Collector | None:
        is_batch = file_path.suffix.lower() == ".batch"
        return BatchFile.from_parent(parent, path=file_path) if is_batch else None


@pytest.fixture(scope="session")
def link_grammar(pytestconfig: pytest.Config) -> Iterator[Callable[..., GrammarChecker]]:
    """`link_grammar(DICT)` gives an object that asserts parses, links and a minimum F1.

    Relative paths start from pytest's root folder.
    """
    from ullgram.evaluate.checker import GrammarChecker

    checkers: dict[str, GrammarChecker] = {}

    def checker(dictionary: str | Path) -> GrammarChecker:
        if str(dictionary) not in checkers:
            checkers[str(dictionary)] = GrammarChecker(dictionary, pytestconfig.rootpath)
        return checkers[str(dictionary)]

    yield checker
    for each in checkers.values():
        each.close()


class BatchFile(pytest.File):
    checker: GrammarChecker

    def collect(self) -> Iterator[BatchItem]:
        from ullgram.corpus.batch import read_batch
        from ullgram.errors import UllgramError
        from ullgram.files import read_text

        try:
            lines = list(read_batch(read_text(self.path)))
        except UllgramError as error:
            raise self.CollectError(str(error)) from None
        for line in lines:
            name = f"{line.line}: {line.expectation.value}{line.text}"
            yield BatchItem.from_parent(self, name=name, line=line)

    def setup(self) -> None:
        from ullgram.errors import UllgramError
        from ullgram.evaluate.checker import GrammarChecker

        try:
            self.checker = GrammarChecker(self.config.option.ullgram_dictionary or self._beside())
        except UllgramError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        self.addfinalizer(self.checker.close)

    def _beside(self) -> Path:
        folder, named = self.path.parent, self.path.with_suffix("")
        places = [(self.path.with_suffix(".ulg"),) * 2]
        places += [
            (each, each / file) for each in (named, folder) for file in ("4.0.dict", "dict.db")
        ]
        for dictionary, sign in [*places, (folder / "grammar.ulg",) * 2]:
            if sign.is_file():
                return dictionary
        pytest.fail(
            f"{self.path.name} has no {named.name}.ulg or dictionary beside it; "
            "name one with --ullgram-dictionary=DICT",
            pytrace=False,
        )


class BatchItem(pytest.Item):
    def __init__(self, *, line: BatchLine, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.line = line

    def runtest(self) -> None:
        from ullgram.errors import UllgramError

        assert isinstance(self.parent, BatchFile)
        try:
            self.parent.checker.assert_meets(self.line.text, self.line.expectation)
        except (AssertionError, UllgramError) as error:
            message = f"{self.path}:{self.line.line}: {error}"
            raise pytest.fail.Exception(message, pytrace=False) from None

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.line.line - 1, self.name
