"""Tables, and their forms as aligned text, Markdown, LaTeX and CSV."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import compress
from typing import Literal

from ullgram.corpus.diagram import text_width

_MARKDOWN_SIGN = re.compile(r"[\\`*_\[\]<>|&$~]")
_LATEX_SIGNS = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {sign: f"{{{sign}}}" for sign in "[]*"}  # they would be read as arguments of a row's end
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class Percent(float):
    """A share that is shown out of 100."""


class Signed(float):
    """A difference, shown with its sign."""


class Chance(float):
    """A p value, which is never shown as 0."""


Cell = str | int | float | tuple[float, float] | None
Form = Literal["text", "markdown", "latex"]


@dataclass
class Table:
    title: str
    columns: Sequence[str]
    rows: list[list[Cell]] = field(default_factory=list)
    note: str = ""
    optional: Sequence[str] = ()  # the columns that `filled` drops if they are empty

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
            return f"| {' | '.join(_escape_markdown(show(cell)) for cell in cells)} |"

        rule = f"|{'|'.join('--:' if numeric else '---' for numeric in self.numeric)}|"
        body = "\n".join([line(self.columns), rule, *map(line, self.rows)])
        title = self.title and f"### {_escape_markdown(self.title)}"
        return "\n\n".join(filter(None, [title, body, _escape_markdown(self.note)]))

    def as_latex(self) -> str:
        """A `table` for the booktabs package. The title and the note are its caption."""

        def line(cells: Sequence[Cell]) -> str:
            return " & ".join(_escape_latex(show(cell)) for cell in cells) + r" \\"

        caption = _escape_latex(". ".join(filter(None, [self.title, self.note])))
        alignment = "".join("r" if numeric else "l" for numeric in self.numeric)
        lines = [r"\begin{table}", r"\centering", rf"\begin{{tabular}}{{{alignment}}}"]
        lines += [r"\toprule", line(self.columns), r"\midrule", *map(line, self.rows)]
        lines += [r"\bottomrule", r"\end{tabular}", rf"\caption{{{caption}}}", r"\end{table}"]
        return "\n".join(lines)

    def as_csv(self) -> str:
        """Numbers at full precision. Text that a spreadsheet would run is quoted with `'`."""
        stream = io.StringIO()
        csv.writer(stream, lineterminator="\n").writerows(
            [f"'{c}" if isinstance(c, str) and c.startswith(tuple("=+-@\t\r")) else c for c in row]
            for row in [self.columns, *self.rows]
        )
        return stream.getvalue()


def filled(tables: Iterable[Table]) -> list[Table]:
    """Those that have rows, without their optional columns that hold nothing."""
    result = []
    for table in tables:
        kept = [
            name not in table.optional or any(row[at] is not None for row in table.rows)
            for at, name in enumerate(table.columns)
        ]
        if rows := [list(compress(row, kept)) for row in table.rows]:
            result.append(Table(table.title, list(compress(table.columns, kept)), rows, table.note))
    return result


def format_tables(tables: Iterable[Table], form: Form = "text", footer: Iterable[str] = ()) -> str:
    """The `filled` tables, then the lines of `footer`, which in LaTeX are comments."""
    parts = [getattr(table, f"as_{form}")() for table in filled(tables)]
    for line in footer:
        if form == "latex":
            parts.append(f"% {_CONTROL.sub(' ', line)}")
        else:
            parts.append(_escape_markdown(line) if form == "markdown" else line)
    return "\n\n".join(parts) + "\n"


def show(cell: Cell) -> str:
    """Every score has the same number of digits."""
    match cell:
        case None:
            return "-"
        case Percent():
            return f"{cell:.1%}"
        case Signed():
            return f"{cell:+.3f}"
        case Chance() if cell < 0.001:
            return "<0.001"
        case float():
            return f"{cell:.3f}"
        case (low, high):
            return f"[{show(low)}, {show(high)}]"
    return str(cell)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _escape_markdown(text: str) -> str:
    return _MARKDOWN_SIGN.sub(r"\\\g<0>", _CONTROL.sub(" ", text))


def _escape_latex(text: str) -> str:
    return _CONTROL.sub(" ", text).translate(_LATEX_SIGNS)
