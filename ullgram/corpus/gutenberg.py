"""Finds the headers and licences of Project Gutenberg books, also among other text."""

import re
from collections.abc import Iterator

LONGEST_HEADER = 100  # lines
LONGEST_GAP = 60  # lines of a licence that do not name the project

_START = re.compile(r"\*\*\* ?START OF (THE|THIS) PROJECT GUTENBERG", re.I)
_END = re.compile(
    r"\s*(\*\*\* ?END OF (THE|THIS) PROJECT GUTENBERG|End of (the )?Project Gutenberg)", re.I
)
_TITLE = re.compile(r"\W*(The )?Project Gutenberg(['’]s| e-?(book|text)\b)", re.I)
_IN_LICENCE = re.compile(r"gutenberg|\be-?(book|text)s?\b|full licen[cs]e", re.I)
_LICENCE = re.compile(r"licen[cs]e", re.I)
_LAST_WORDS = re.compile(r"about new eBooks\.$")


def text_ranges(lines: list[str]) -> Iterator[range]:
    """The runs of lines outside every header and licence."""
    starts = [number for number, line in enumerate(lines) if "***" in line and _START.search(line)]
    headers = [_header_start(lines, start) for start in starts]
    limits = [*headers, len(lines)]
    yield range(limits[0])
    for start, limit in zip(starts, limits[1:], strict=True):
        first = _marker_end(lines, start)
        end = next((number for number in range(first, limit) if _END.match(lines[number])), limit)
        yield range(first, end)
        if end < limit:
            yield range(_licence_end(lines, end, limit), limit)


def _header_start(lines: list[str], start: int) -> int:
    for number in range(start - 1, max(start - LONGEST_HEADER, -1), -1):
        if _TITLE.match(lines[number]):
            return number
        if _END.match(lines[number]) or _START.search(lines[number]):
            break
    return start


def _marker_end(lines: list[str], start: int) -> int:
    """A long title carries the closing stars over to the next line."""
    is_open = lines[start].count("***") == 1
    return start + 1 + (is_open and "".join(lines[start + 1 : start + 2]).endswith("***"))


def _licence_end(lines: list[str], end: int, limit: int) -> int:
    last = _marker_end(lines, end) - 1
    for number in range(last + 1, limit):
        if number - last > LONGEST_GAP or _LAST_WORDS.search(lines[last]):
            break
        line = lines[number]
        if _IN_LICENCE.search(line) or (number - last <= 2 and _LICENCE.search(line)):
            last = number
    return last + 1
