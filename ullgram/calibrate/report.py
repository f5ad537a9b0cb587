"""Comparisons of languages and calibrations, as text and as JSON."""

from collections.abc import Callable, Iterable
from statistics import median
from typing import Any

from ullgram.calibrate.comparison import Coverage, LanguageComparison
from ullgram.calibrate.estimates import Estimate
from ullgram.calibrate.loop import Calibration
from ullgram.tables import Cell, Table, show

SHOWN_EXAMPLES = 5
WHOLE_NUMBERS = 1e7  # larger sizes are shown with an exponent

# Each is a column of the calibration table and a line of the learning curve.
MEASURES: dict[str, Callable[[LanguageComparison], float | None]] = {
    "Precision": lambda each: each.precision,
    "Recall": lambda each: each.recall,
    "Lowest P": lambda each: min(each.shares("learned"), default=0.0),
    "Lowest R": lambda each: min(each.shares("true"), default=0.0),
    "Unseen P": lambda each: min(each.shares("learned", unseen=True), default=None),
    "Unseen R": lambda each: min(each.shares("true", unseen=True), default=None),
    "Link F1": lambda each: each.link_f1,
    "Adjacent": lambda each: each.adjacent_f1,
    "Classes": lambda each: each.classes.v_measure,
}
_VERDICTS = {
    True: "The languages are equal at these lengths.",
    False: "The languages differ.",
    None: "No difference was found in the samples.",
}


def format_comparison(comparison: LanguageComparison, examples: int = SHOWN_EXAMPLES) -> str:
    table = Table("", ["Length", "True", "Learned", "Ratio", "Precision", "Recall"])
    for score in comparison.lengths:
        sizes = (_spelled(each, _size) for each in (score.true.size, score.learned.size))
        shares = (_spelled(each.accepted, "{:.3f}".format) for each in (score.learned, score.true))
        table.rows.append([score.length, *sizes, _spelled(score.ratio, "{:.4g}".format), *shares])
    if any("[" in str(cell) for row in table.rows for cell in row):
        table.note = "A figure with a 95% interval is estimated; the others are exact."
    classes = comparison.classes
    summary = (
        f"{_VERDICTS[comparison.equal]}\n"
        f"Precision {comparison.precision:.3f}, recall {comparison.recall:.3f} "
        "(means over the lengths)\n"
        f"Link F1 {show(comparison.link_f1)}; adjacent words {show(comparison.adjacent_f1)}\n"
        f"Word classes: {classes.classes} for {classes.categories}, "
        f"V-measure {classes.v_measure:.3f}, many-to-one {classes.many_to_one:.3f}"
    )
    parts = [table.as_text(), summary]
    for side in "learned", "true":
        refused = [getattr(score, side).refused for score in comparison.lengths]
        if shown := [each[0] for each in refused if each][:examples]:
            parts.append("\n  ".join([f"Only the {side} grammar accepts", *shown]))
    return "\n\n".join(parts)


def comparison_json(comparison: LanguageComparison) -> dict[str, Any]:
    def side(coverage: Coverage, share: str) -> dict[str, Any]:
        return {
            share: _record(coverage.accepted),
            f"unseen_{share}": _record(coverage.unseen_accepted),
        }

    return {
        "precision": comparison.precision,
        "recall": comparison.recall,
        "equal": comparison.equal,
        "link_f1": comparison.link_f1,
        "adjacent_f1": comparison.adjacent_f1,
        "classes": comparison.classes._asdict(),
        "lengths": [
            {
                "length": score.length,
                "true_size": _record(score.true.size),
                "learned_size": _record(score.learned.size),
                "ratio": _record(score.ratio),
                **side(score.learned, "precision"),
                **side(score.true, "recall"),
                "only_learned": score.learned.refused,
                "only_true": score.true.refused,
            }
            for score in comparison.lengths
        ],
    }


def format_calibration(calibration: Calibration) -> str:
    table = Table("", ["Size", "Seed", "Preset", "Sentences", "Readings", *MEASURES])
    for size, comparisons in calibration.by_size().items():
        for trial in (trial for trial in calibration.trials if trial.size == size):
            start: list[Cell] = [size, str(trial.seed), trial.preset, trial.sentences]
            start.append(trial.ambiguity.readings)
            table.rows.append(start + [measure(trial.comparison) for measure in MEASURES.values()])
        if len(comparisons) > 1:
            table.rows.append([size, "median", None, None, None, *medians(comparisons).values()])
    table.note = (
        "Size: training sentences of each length. Readings: of a typical true sentence.\n"
        "Lowest: at the worst length. Unseen: the same, outside the training text."
    )
    if len(calibration.trials) > 1:
        return table.as_text()
    return f"{format_comparison(calibration.trials[0].comparison)}\n\n{table.as_text()}"


def calibration_json(calibration: Calibration) -> dict[str, Any]:
    return {
        "precision": calibration.precision,
        "recall": calibration.recall,
        "curve": [
            {"size": size}
            | {name.lower().replace(" ", "_"): value for name, value in medians(group).items()}
            for size, group in calibration.by_size().items()
        ],
        "trials": [
            {
                "seed": trial.seed,
                "size": trial.size,
                "sentences": trial.sentences,
                "preset": trial.preset,
                "ambiguity": trial.ambiguity._asdict(),
                **comparison_json(trial.comparison),
            }
            for trial in calibration.trials
        ],
    }


def measured(name: str, comparisons: Iterable[LanguageComparison]) -> list[float]:
    return [value for value in map(MEASURES[name], comparisons) if value is not None]


def medians(comparisons: list[LanguageComparison]) -> dict[str, float | None]:
    values = {name: measured(name, comparisons) for name in MEASURES}
    return {name: median(found) if found else None for name, found in values.items()}


def _size(size: float) -> str:
    return f"{size:,.0f}" if size < WHOLE_NUMBERS else f"{size:.3g}"


def _spelled(estimate: Estimate | None, spell: Callable[[float], str]) -> str | None:
    if estimate is None:
        return None
    interval = f" [{', '.join(map(spell, estimate.interval))}]" if estimate.interval else ""
    return spell(estimate.value) + interval


def _record(estimate: Estimate | None) -> dict[str, Any] | None:
    return estimate._asdict() if estimate else None
