"""Tables, and their forms as aligned text, Markdown and CSV."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ullgram.corpus.diagram import text_width

_MARKDOWN_SIGN = re.compile(r"[\\`*_\[\]<>|&$~]")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class Percent(float):
    """A share that is shown out of 100."""


class Signed(float):
    """A difference, shown with its sign."""


Cell = str | int | float | tuple[float, float] | None


@dataclass
class Table:
    title: str
    columns: Sequence[str]
    rows: list[list[Cell]] = field(default_factory=list)
    note: str = ""

    @property
    def numeric(self) -> list[bool]:
        """Which columns are set flush right."""
        places = range(len(self.columns))
        return [not any(isinstance(row[at], str) for row in self.rows) for at in places]

    def as_text(self) -> str:
        rows = [[_CONTROL.sub(" ", show(cell)) for cell in r] for r in [self.columns, *self.rows]]
        widths = [max(map(text_width, column)) for column in zip(*rows, strict=True)]
        lines = [self.title] if self.title else []
        for row in rows:
            cells = []
            for cell, width, numeric in zip(row, widths, self.numeric, strict=True):
                padding = " " * (width - text_width(cell))
                cells.append(padding + cell if numeric else cell + padding)
            lines.append("  ".join(cells).rstrip())
        return "\n".join([*lines, self.note] if self.note else lines)

    def as_markdown(self) -> str:
        def line(cells: Sequence[Cell]) -> str:
            return f"| {' | '.join(escape_markdown(show(cell)) for cell in cells)} |"

        rule = f"|{'|'.join('--:' if numeric else '---' for numeric in self.numeric)}|"
        body = "\n".join([line(self.columns), rule, *map(line, self.rows)])
        title = self.title and f"### {escape_markdown(self.title)}"
        return "\n\n".join(filter(None, [title, body, escape_markdown(self.note)]))

    def as_csv(self) -> str:
        """Numbers at full precision. Text that a spreadsheet would run is quoted with `'`."""
        stream = io.StringIO()
        csv.writer(stream, lineterminator="\n").writerows(
            [f"'{c}" if isinstance(c, str) and c.startswith(tuple("=+-@\t\r")) else c for c in row]
            for row in [self.columns, *self.rows]
        )
        return stream.getvalue()


def show(cell: Cell) -> str:
    """Every score has the same number of digits."""
    match cell:
        case None:
            return "-"
        case Percent():
            return f"{cell:.1%}"
        case Signed():
            return f"{cell:+.3f}"
        case float():
            return f"{cell:.3f}"
        case (low, high):
            return f"[{show(low)}, {show(high)}]"
    return str(cell)


def escape_markdown(text: str) -> str:
    return _MARKDOWN_SIGN.sub(r"\\\g<0>", _CONTROL.sub(" ", text))
