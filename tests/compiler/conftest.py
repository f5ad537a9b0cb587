from itertools import count

import pytest

from ullgram.compiler import CompileSettings, compile_grammar
from ullgram.grammar import parse_grammar
from ullgram.linkparser import Parser, ParseSettings


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    """Compile a grammar, or `.ulg` text without its first line, and return the summary."""
    root, numbers = tmp_path_factory.mktemp("compiled"), count()

    def run(grammar, **settings):
        if isinstance(grammar, str):
            grammar = parse_grammar("ulg 1\n" + grammar.replace(" ;; ", "\n"))
        return compile_grammar(grammar, root / f"d {next(numbers)}", CompileSettings(**settings))

    return run


@pytest.fixture(scope="session")
def parse():
    """Parse with the real library, without null links."""

    def run(folder, *texts):
        settings = ParseSettings(nulls=False, linkages=1000)
        with Parser(getattr(folder, "folder", folder), settings, workers=1) as parser:
            return list(parser.parse_all(texts))

    return run


@pytest.fixture
def folder_with(tmp_path):
    """A dictionary folder around the text of a 4.0.dict."""

    def make(text, name="hand", **files):
        folder = tmp_path / name
        folder.mkdir(exist_ok=True)
        for file, content in {"4.0.dict": text, "4.0.affix": "", "4.0.regex": "", **files}.items():
            (folder / file).write_text(content, "utf-8")
        return folder

    return make
