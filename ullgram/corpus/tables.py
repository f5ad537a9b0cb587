"""The column of sentences in CSV, in a table with tabs, or in JSON records."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from ullgram.corpus.layout import NEARLY_ALL, Lines, unwrapped
from ullgram.corpus.passage import Layout, LeftOut, Passage
from ullgram.corpus.tokeniser import STOPS
from ullgram.errors import InputError
from ullgram.files import StrPath

SAMPLED_ROWS = 1_000
TEXT_NAMES = ("text", "sentence")
LONGEST_CELL = 1 << 30  # a cell may hold a whole document

_FILLED = re.compile(r"[^\s\ufeff]")
_NUMBERED_ROW = re.compile(r'"?\d+"?[,;][^\s\d]')
_QUOTED_CELL = re.compile(r'"(?:[^"]|"")*+"')

Row = tuple[int, list[str]]


def is_tabbed_table(top: str) -> bool:
    """Whether nearly every line has the same columns. Text may have tabs for spaces, too."""
    rows = [line.strip().split("\t") for line in top.split("\n") if line.strip()]
    width = _usual_width(rows)
    even = [row for row in rows if len(row) == width]
    if width < 2 or len(even) < NEARLY_ALL * len(rows) - (len(rows) > 2):
        return False
    if all(row[0].isdecimal() for row in even[1:] or even):
        return True
    wordy = _wordy_columns(even)
    are_words = not wordy and sum(_is_sentence(" ".join(row)) for row in even) > len(even) / 2
    starts = [row[0].isalpha() and row[0].istitle() and row[1][:1].islower() for row in even]
    return len(even) > 2 and not are_words and sum(starts) <= len(even) / 2


def is_numbered_csv(top: str) -> bool:
    """Whether nearly every line is a number, a comma or semicolon, and at once more."""
    lines = [line for line in top.split("\n") if line.strip()]
    numbered = sum(bool(_NUMBERED_ROW.match(line)) for line in lines)
    return numbered >= max(2, NEARLY_ALL * (len(lines) - 1))


def table_passage(
    text: str, path: StrPath, is_csv: bool, column: str | None, layout: Layout, left_out: LeftOut
) -> Passage:
    rows = _csv_rows(text, path) if is_csv else _tabbed_rows(text)
    width = _usual_width([cells for _, cells in rows[:SAMPLED_ROWS]])
    titles = next((n for n, (_, cells) in enumerate(rows) if _fills(cells, width)), 0)
    left_out["title lines"] += titles
    if not (rows := rows[titles:]):
        return Passage([], [])
    sample = [cells for _, cells in rows[:SAMPLED_ROWS] if len(cells) == width]
    names = sample[0] if _is_header(sample[0], column) else []
    chosen = _choose(names, sample[bool(names) :], width, column, path)
    left_out["header lines"] += bool(names)
    cells = []
    for line, row in rows[bool(names) :]:
        if not is_csv and chosen == width - 1 < len(row):
            row = [*row[:chosen], " ".join(row[chosen:])]  # a tab inside the sentence
        if len(row) <= chosen or any(row[width:]):
            fault = f"expected {width} columns, as in the other rows, but found {len(row)}"
            raise InputError(fault, path, line)
        cells.append((line, row[chosen]))
    return _passage(cells if is_csv else _unquoted(cells), layout, left_out)


def records_passage(
    text: str, path: StrPath, column: str | None, layout: Layout, left_out: LeftOut
) -> Passage:
    """JSON Lines, or one JSON list. A field holds text, or a list of tokens."""
    records = [(n, x if isinstance(x, dict) else {"text": x}) for n, x in _records(text, path)]
    sample = [record for _, record in records[:SAMPLED_ROWS]]
    names = list(dict.fromkeys(name for record in sample for name in record))
    if not names:
        return Passage([], [])
    rows = [[_text_of(record.get(name)) for name in names] for record in sample]
    name = names[_choose(names, rows, len(names), column, path)]
    if all(isinstance(record.get(name), list) for record in sample):
        layout = "tokens"
    return _passage([(n, _text_of(record.get(name))) for n, record in records], layout, left_out)


def _records(text: str, path: StrPath) -> Iterator[tuple[int, Any]]:
    decoder, line, place = json.JSONDecoder(), 1, 0
    while (found := _FILLED.search(text, place)) is not None:
        start = found.start()
        line, is_first = line + text.count("\n", place, start), place == 0
        try:
            value, place = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise InputError(f"not JSON: {error.msg}", path, error.lineno) from None
        except (RecursionError, ValueError):
            raise InputError("not JSON that can be read", path, line) from None
        is_whole_file = isinstance(value, list) and is_first and not _FILLED.search(text, place)
        yield from ((line, each) for each in (value if is_whole_file else [value]))
        line += text.count("\n", start, place)


def _text_of(value: object) -> str:
    if isinstance(value, list) and all(isinstance(token, str) for token in value):
        value = " ".join(value)
    # JSON can spell half a surrogate pair, which is no character.
    return value.encode(errors="replace").decode() if isinstance(value, str) else ""


def _tabbed_rows(text: str) -> list[Row]:
    lines = enumerate(text.split("\n"), 1)
    return [(n, [x.strip() for x in line.split("\t")]) for n, line in lines if line.strip()]


def _unquoted(cells: Lines) -> Lines:
    """Quotes are text, as in Leipzig's and Tatoeba's files, unless all are as a spreadsheet's."""
    quoted = [cell for _, cell in cells if '"' in cell]
    if not all(map(_QUOTED_CELL.fullmatch, quoted)):
        return cells
    if len(quoted) < len(cells) and not any('""' in cell for cell in quoted):
        return cells
    return [(n, cell[1:-1].replace('""', '"') if '"' in cell else cell) for n, cell in cells]


def _csv_rows(text: str, path: StrPath) -> list[Row]:
    """Spreadsheets part cells by commas, semicolons or tabs, as the locale has it."""
    csv.field_size_limit(LONGEST_CELL)

    def rows(delimiter: str, strict: bool) -> Iterator[Row]:
        stream = io.StringIO(text)
        reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=True, strict=strict)
        line = 1
        try:
            for cells in reader:
                if any(cells := [cell.strip() for cell in cells]):
                    yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            raise InputError(f"not CSV: {error}", path, line) from None

    def even_rows(delimiter: str) -> int:
        sample = [cells for _, cells in islice(rows(delimiter, False), SAMPLED_ROWS)]
        width = _usual_width(sample)
        return sum(len(cells) == width > 1 for cells in sample)

    return list(rows(max("\t,;", key=lambda mark: (even_rows(mark), mark == ",")), True))


def _usual_width(rows: Sequence[list[str]]) -> int:
    widths = Counter(map(len, rows))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _fills(cells: list[str], width: int) -> bool:
    """A title above a table has one cell, though a spreadsheet pads it with empty ones."""
    return width == 1 or any(cells[1:])


def _is_header(cells: list[str], column: str | None) -> bool:
    names = [cell.strip('"').casefold() for cell in cells]
    if any(name in names for name in (*TEXT_NAMES, (column or "text").casefold())):
        return not (column or "").isdecimal() or not any(map(str.isdecimal, cells))
    return not any(
        cell[:1].isdecimal() or _is_sentence(cell) or cell.count(" ") > 1 for cell in cells
    )


def _is_sentence(cell: str) -> bool:
    return not STOPS.isdisjoint(cell[-2:])


def _wordy_columns(rows: Sequence[list[str]]) -> list[int]:
    """Those where many cells hold several words."""

    def is_wordy(cell: str) -> bool:
        return " " in cell and any(map(str.isalpha, cell))

    columns = enumerate(zip(*rows, strict=True))
    return [number for number, cells in columns if 4 * sum(map(is_wordy, cells)) > len(cells)]


def _choose(
    names: list[str], rows: list[list[str]], width: int, column: str | None, path: StrPath
) -> int:
    """The column that was asked for, or the one named `text`, or the only one of several words."""
    folded = [name.strip('"').casefold() for name in names]
    if column is not None:
        if column.casefold() in folded:
            return folded.index(column.casefold())
        if column.isdecimal() and 1 <= int(column) <= width:
            return int(column) - 1
        fault = f"has no column `{column}`"
    else:
        named = [number for number, name in enumerate(folded) if name in TEXT_NAMES]
        if len(candidates := named or _wordy_columns(rows)) == 1:
            return candidates[0]
        fault = (
            f"is a table, and {'several' if candidates else 'none'} of its columns hold sentences"
        )
    choices = ", ".join(names) or f"a number from 1 to {width}"
    raise InputError(f"{fault}; name the column or field to read with --column ({choices})", path)


def _passage(cells: Lines, layout: Layout, left_out: LeftOut) -> Passage:
    left_out["lines without text"] += sum(not cell.strip() for _, cell in cells)
    paragraphs = []
    for line, cell in cells:
        parts = [(line, part.strip()) for part in cell.splitlines()]
        paragraphs += (len(parts) > 1 and layout != "lines" and unwrapped(parts)) or parts
    return Passage.of(paragraphs, layout)
