"""Tables about words that other tools wrote, or a spreadsheet saved again."""

import csv
import re
import unicodedata
from collections.abc import Collection, Iterable
from contextlib import suppress

from ullgram.corpus.tokeniser import fold_quotes

Row = tuple[int, list[str]]  # a line's number and fields

LINES_SAMPLED = 200

_QUOTED = re.compile(r'"(?:[^"]|"")+"')  # any other quotation mark is a word, or part of one
_DELIMITERS = {"\t": "\t", ";": r"\S;.", ",": r"\S,."}


def table_rows(text: str) -> list[Row]:
    """Fields part at the tabs, commas or semicolons that most lines have, or else at spaces."""
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    sample = [line for _, line in lines[:: len(lines) // LINES_SAMPLED + 1]]

    def is_usual(pattern: str) -> bool:
        return 2 * sum(bool(re.search(pattern, line)) for line in sample) > len(sample)

    delimiter = next((mark for mark, pattern in _DELIMITERS.items() if is_usual(pattern)), None)
    rows = ((number, _fields(line, delimiter)) for number, line in lines)
    return [(number, fields) for number, fields in rows if any(fields)]


def spellings_in(listed: Collection[str], words: Iterable[str]) -> list[str | None]:
    """For each of `words`, its spelling in `listed`: its own, or else one in other letter case."""
    loose: dict[str, str] = {}
    for spelling in sorted(listed, key=lambda spelling: spelling != spelling.lower()):
        loose.setdefault(_loosely(spelling), spelling)
    return [word if word in listed else loose.get(_loosely(word)) for word in words]


def _loosely(word: str) -> str:
    return unicodedata.normalize("NFC", fold_quotes(word).casefold())


def _fields(line: str, delimiter: str | None) -> list[str]:
    fields = [field.strip() for field in line.split(delimiter)]
    if '"' not in line:
        return fields
    if delimiter and (delimiter != "\t" or all(field[:1] == '"' for field in fields)):
        with suppress(csv.Error):
            return [field.strip() for field in next(csv.reader([line], delimiter=delimiter))]
    return [f[1:-1].replace('""', '"').strip() if _QUOTED.fullmatch(f) else f for f in fields]
