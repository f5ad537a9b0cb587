"""The learning curve of a calibration."""

from math import nan
from pathlib import Path
from statistics import median
from typing import Any, cast

import matplotlib
from matplotlib.figure import Figure

from ullgram.calibrate.loop import Calibration
from ullgram.calibrate.report import measured
from ullgram.display.plots import COLOURS
from ullgram.files import StrPath, replacing

PLOTTED = {"Precision": "Language precision", "Recall": "Language recall", "Link F1": "Link F1"}
MARKERS = "os^"
STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "ullgram",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
}


def plot_learning_curve(calibration: Calibration, path: StrPath) -> None:
    """Medians over the seeds, with their range. The suffix of `path` chooses the format."""
    groups = calibration.by_size()
    sizes, kind = list(groups), Path(path).suffix[1:].lower()
    with matplotlib.rc_context(cast(Any, STYLE)):
        figure = Figure((7, 4.2), layout="constrained")
        axes = figure.subplots()
        for (name, label), colour, marker in zip(PLOTTED.items(), COLOURS, MARKERS, strict=False):
            values = [measured(name, group) or [nan] for group in groups.values()]
            axes.plot(sizes, list(map(median, values)), color=colour, marker=marker, label=label)
            lows, highs = list(map(min, values)), list(map(max, values))
            axes.fill_between(sizes, lows, highs, color=colour, alpha=0.15, linewidth=0)
        axes.set(xscale="log", ylim=(0, 1.03), xlabel="Training sentences of each length")
        axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
        axes.minorticks_off()
        figure.legend(loc="outside upper center", ncols=len(PLOTTED))
        with replacing(path) as stream:
            undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(kind)
            figure.savefig(stream, format=kind, dpi=150, metadata=undated)
