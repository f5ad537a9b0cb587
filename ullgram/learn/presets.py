"""Named settings. Keys choose a stage (`parser`) or set one's option (`discrim.cut`)."""

from typing import NamedTuple

GIVEN = "given"  # as the parser: use the input's own parses

DEFAULTS: dict[str, object] = {
    "counter": "any",
    "parser": "valence",
    "clusterer": "exchange",
    "builder": "factored",
}
# Over DEFAULTS and under the preset, when the input is parses that are used as they are.
FROM_PARSES: dict[str, object] = {}


class Preset(NamedTuple):
    summary: str
    values: dict[str, object]


def _report(summary: str, clusterer: str, **options: object) -> Preset:
    """A dictionary of Vepstas, Grammar Evaluation Results (2019), with unknown-word guessing."""
    stages = {"parser": "mst", "clusterer": clusterer, "builder": "disjuncts"}
    values = {f"{clusterer}.{name}": value for name, value in options.items()}
    return Preset(summary, stages | values | {"trim.level": "micro"})


PRESETS = {
    "default": Preset("Exchange classes, valence parses and a factored grammar", {}),
    "fast": Preset("The default method, with less training", {}),
}
