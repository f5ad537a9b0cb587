"""The words that keep their stop in a dictionary or grammar, so that text is split to suit it."""

import re
from pathlib import Path

from ullgram.cache import Entry
from ullgram.compiler.resolve import read_dictionary
from ullgram.dictionary.contents import fingerprint
from ullgram.dictionary.finding import is_grammar_file, locate
from ullgram.dictionary.seals import SOURCE
from ullgram.files import StrPath, read_text
from ullgram.grammar.reader import parse_grammar

_GRAMMAR_LINES = re.compile(r"^[ \t]*(?:ulg|abbreviations)[ \t].*\n?", re.M)
_LIST = "abbreviations.txt"


def abbreviations_of(dictionary: StrPath) -> frozenset[str]:
    """`dictionary` is a folder, a `.ulg` file, a shipped grammar or a Link Grammar language."""
    path = locate(dictionary)
    grammar = path if is_grammar_file(path) else path / SOURCE
    if grammar.is_file():  # a large one takes long to read, and only these lines matter
        lines = "".join(_GRAMMAR_LINES.findall(read_text(grammar)))
        return parse_grammar(lines, grammar).tokeniser.abbreviations

    def write(folder: Path) -> None:
        (folder / _LIST).write_text("\n".join(_listed(path)), "utf-8")

    entry = Entry("abbreviations", fingerprint(path if path.is_dir() else path.parent))
    return frozenset((entry.find_or_make(write) / _LIST).read_text("utf-8").split())


def _listed(path: Path) -> list[str]:
    """Its words with a final stop, but for those that may be an ordinary word at an end: `in.`"""
    words = {word.text for entry in read_dictionary(path).entries for word in entry.words}

    def is_ordinary(bare: str) -> bool:
        is_title = bare.istitle() and len(bare) > 2
        return bare.isalpha() and not is_title and (len(bare) == 1 or bare.lower() in words)

    stopped = (word for word in words if word.endswith(".") and word[0].isalnum())
    return sorted(word for word in stopped if not is_ordinary(word[:-1]))
