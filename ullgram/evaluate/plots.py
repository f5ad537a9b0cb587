"""The plots of the HTML report, as SVG."""

import io
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import cycle
from typing import Any, cast

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ullgram.evaluate.evaluation import Evaluation
from ullgram.evaluate.statistics import share

PLOTTED_TYPES = 20
WIDTH_INCHES = 10.5
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#7a5195", "#8c8c00")
MARKERS = "osD^vPX"
STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "ullgram",
    "text.parse_math": False,  # names are users' words
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
}


def f1_plot(evaluations: Sequence[Evaluation]) -> str:
    scores = evaluations[0].corpora
    with _plot() as (svg, [axes], legend):
        for evaluation, places, colour, marker in zip(
            evaluations, _places(evaluations, len(scores)), cycle(COLOURS), cycle(MARKERS)
        ):
            lows, highs = zip(*(s.intervals["f1"] for s in evaluation.corpora), strict=True)
            axes.vlines(places, lows, highs, color=colour, linewidth=1.5)
            f1 = [score.f1 for score in evaluation.corpora]
            legend += [(axes.scatter(places, f1, color=colour, marker=marker), evaluation.name)]
        middles = range(len(scores))
        ends = [x - 0.42 for x in middles], [x + 0.42 for x in middles]
        for name, style in (("adjacent", "--"), ("random", ":")):
            f1 = [score.baselines[name].f1 for score in scores]
            legend += [(axes.hlines(f1, *ends, color="#555", linestyle=style), f"{name} baseline")]
        axes.set_xticks(middles, [score.name for score in scores])
        axes.set_ylabel("F1")
    return svg.getvalue()


def recall_plot(evaluations: Sequence[Evaluation]) -> str:
    totals = [type_totals(evaluation) for evaluation in evaluations]
    commonest = totals[0][1].most_common(PLOTTED_TYPES)
    with _plot() as (svg, [axes], legend):
        for evaluation, (matched, expected), places, colour in zip(
            evaluations, totals, _places(evaluations, len(commonest)), cycle(COLOURS)
        ):
            recall = [share(matched[kind], expected[kind]) for kind, _ in commonest]
            bars = axes.bar(places, recall, 0.8 / len(evaluations), color=colour)
            legend += [(bars, evaluation.name)] * bool(commonest)
        labels = [f"{kind}\n{count}" for kind, count in commonest]
        axes.set_xticks(range(len(commonest)), labels, fontsize=8.5)
        axes.set(ylabel="Recall", ylim=(0, 1), xlabel="Reference link type, and how many")
        axes.margins(x=0.01)
    return svg.getvalue()


def information_plot(evaluations: Sequence[Evaluation], information: Mapping[str, float]) -> str:
    known = [each for each in evaluations if each.name in information]
    known.sort(key=lambda each: information[each.name])
    bits = [information[each.name] for each in known]
    with _plot(panels=3) as (svg, panels, legend):
        for axes, measure in zip(panels, ("Precision", "Recall", "F1"), strict=True):
            legend.clear()
            by_corpus = zip(*(each.corpora for each in known), strict=True)
            for scores, colour, marker in zip(by_corpus, cycle(COLOURS), cycle(MARKERS)):
                values = [getattr(score, measure.lower()) for score in scores]
                [line] = axes.plot(bits, values, color=colour, marker=marker)
                legend += [(line, scores[0].name)]
            axes.set(title=measure, xlabel="Dataset MI, bits")
    return svg.getvalue()


@contextmanager
def _plot(panels: int = 1) -> Iterator[tuple[io.StringIO, list[Axes], list[tuple[Any, str]]]]:
    """A stream that will hold the `<svg>` element, the axes, and a list for the legend."""
    stream, document, legend = io.StringIO(), io.StringIO(), list[tuple[Any, str]]()
    with matplotlib.rc_context(cast(Any, STYLE)), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the browser's fonts draw the text
        figure = Figure((WIDTH_INCHES, 3.8), layout="constrained")
        yield stream, list(figure.subplots(1, panels, sharey=True, squeeze=False)[0]), legend
        if legend:
            figure.legend(*zip(*legend, strict=True), loc="outside upper center", ncols=5)
        metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(document, format="svg", metadata=metadata)
    stream.write("<svg" + document.getvalue().partition("<svg")[2])


def _places(evaluations: Sequence[Evaluation], groups: int) -> list[list[float]]:
    """For each dictionary, its place in every group along the axis."""
    step = 0.8 / len(evaluations)
    return [[x - 0.4 + step * (n + 0.5) for x in range(groups)] for n in range(len(evaluations))]


def type_totals(evaluation: Evaluation) -> tuple[Counter[str], Counter[str]]:
    """Matched and expected links of each type, over all the corpora."""
    matched, expected = Counter[str](), Counter[str]()
    for score in evaluation.corpora:
        for kind, row in score.by_type.items():
            matched[kind] += row.matched
            expected[kind] += row.expected
    return matched, expected
