"""Plots as SVG that stands alone. They are as narrow as a phone, so their text is never tiny."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from math import ceil, floor, log10
from textwrap import wrap
from typing import NamedTuple

WIDTH, LINE, RIGHT_MARGIN = 400, 16, 14  # in pixels
CHARACTER = 6.8  # the mean width of one
LONGEST_LABEL, LONGEST_KEY = 18, 52  # characters on a line; more go on in the next
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7a5195", "#8c8c00")
MARKERS = (  # a circle, square, triangle, diamond and inverted triangle, from their centres
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    "m-3.5-3.5h7v7h-7z",
    "m0-4.5l4.5 8h-9z",
    "m0-5l5 5-5 5-5-5z",
    "m0 4.5l4.5-8h-9z",
)
GREY = "#666"


class Series(NamedTuple):
    name: str
    values: Sequence[float | None]
    intervals: Sequence[tuple[float, float]] = ()


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    start: float  # in pixels
    end: float

    def __call__(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low)
        return round(self.start + share * (self.end - self.start), 1)

    @property
    def ticks(self) -> list[float]:
        span = self.high - self.low
        unit = 10.0 ** floor(log10(span) - 1)
        step = next(unit * n for n in (1, 2, 5, 10, 20) if span / (unit * n) <= 6)
        first, last = ceil(self.low / step - 1e-9), floor(self.high / step + 1e-9)
        return [round(n * step, 9) for n in range(first, last + 1)]


def dot_plot(
    measure: str,
    labels: Sequence[str],
    series: Sequence[Series],
    baseline: Series | None = None,
    targets: Sequence[str] = (),
) -> str:
    """A row for each label, which links to its target, with a dot for each series. From 0 to 1."""
    wrapped = [wrap(label, LONGEST_LABEL) or [""] for label in labels]
    margin = 12 + CHARACTER * max(len(line) for lines in wrapped for line in lines)
    x = Axis(0, 1, margin, WIDTH - RIGHT_MARGIN)
    parts, top = _key(series, baseline)
    y, rows = (top := top + LINE + 4), []
    for row, lines in enumerate(wrapped):
        height = max(7 * len(series) + 8, 13 * len(lines) + 7)
        if row % 2 == 0:
            parts.append(f'<rect y="{y}" width="{WIDTH}" height="{height}" fill="#f3f5f7"/>')
        first = y + height / 2 - 6.5 * len(lines) + 10.5
        label = "".join(_text(margin - 8, first + 13 * n, t, "end") for n, t in enumerate(lines))
        rows.append(f'<a href="{escape(targets[row])}">{label}</a>' if targets else label)
        if baseline:
            rows.append(_line(f"M{x(baseline.values[row] or 0)} {y + 2}v{height - 4}", GREY, 2))
        for number, each in enumerate(series):
            middle = y + height / 2 + 7 * number - 3.5 * (len(series) - 1)
            for low, high in each.intervals[row : row + 1]:
                rows.append(_line(f"M{x(low)} {middle}H{x(high)}", _colour(number), 1.5))
            if (value := each.values[row]) is not None:
                rows.append(_marker(number, x(value), middle, each.name, value))
        y += height
    for tick in x.ticks:
        parts.append(_line(f"M{x(tick)} {top}V{y}"))
        parts += (_text(x(tick), at, f"{tick:g}") for at in (top - 5, y + 14))
    return _svg(measure, y + 36, [*parts, *rows, _text(x(0.5), y + 31, measure)])


def line_plot(measure: str, across: str, places: Sequence[float], series: Sequence[Series]) -> str:
    """Each series against `places`, which are in rising order."""
    room = (places[-1] - places[0]) / 20 or 0.5
    parts, top = _key(series)
    x = Axis(places[0] - room, places[-1] + room, 34, WIDTH - RIGHT_MARGIN)
    y = Axis(0, 1, top + 224, top + 24)
    for tick in y.ticks:
        parts += _line(f"M{x.start} {y(tick)}H{x.end}"), _text(28, y(tick) + 4, f"{tick:g}", "end")
    parts += (_text(x(tick), y.start + 16, f"{tick:g}") for tick in x.ticks)
    for number, each in enumerate(series):
        points = [(at, v) for at, v in zip(places, each.values, strict=True) if v is not None]
        path = "M" + "L".join(f"{x(place)} {y(value)}" for place, value in points)
        parts.append(_line(path, _colour(number), 1.5))
        parts += (_marker(number, x(place), y(value), each.name, value) for place, value in points)
    parts += _text(4, top + 12, measure, "start"), _text(WIDTH / 2, y.start + 34, across)
    return _svg(f"{measure} against {across}", y.start + 40, parts)


def _key(series: Sequence[Series], baseline: Series | None = None) -> tuple[list[str], float]:
    """With its height. Entries fill each line."""
    parts, x, y = list[str](), 0.0, LINE - 4
    for number, each in enumerate([*series, *([baseline] if baseline else [])]):
        lines = wrap(each.name, LONGEST_KEY) or [""]
        width = 30 + CHARACTER * len(lines[0])
        if x and x + width > WIDTH:
            x, y = 0, y + LINE
        is_baseline = number == len(series)
        parts.append(
            _line(f"M{x + 8} {y - 10}v12", GREY, 2)
            if is_baseline
            else _marker(number, x + 8, y - 4)
        )
        parts += (_text(x + 17, y + LINE * n, line, "start") for n, line in enumerate(lines))
        x, y = x + width, y + LINE * (len(lines) - 1)
    return parts, y + 6


def _colour(number: int) -> str:
    return COLOURS[number % len(COLOURS)]


def _marker(number: int, x: float, y: float, name: str = "", value: float = 0) -> str:
    title = name and f"<title>{escape(name)}: {value:.3f}</title>"
    shape = MARKERS[number % len(MARKERS)]
    return f'<path d="M{x:g} {y:g}{shape}" fill="{_colour(number)}">{title}</path>'


def _line(path: str, colour: str = "#dcdfe3", width: float = 1) -> str:
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}"/>'


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}">{escape(text)}</text>'


def _svg(title: str, height: float, parts: list[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height:g}" width="{WIDTH}" '
        f'font-family="system-ui, sans-serif" font-size="12" aria-label="{escape(title)}">'
        f"{''.join(parts)}</svg>"
    )
