"""The stages of the pipeline, ours and other packages', by name.

A stage is a function whose parameters name what it needs: products of other stages (`corpus`,
`vocabulary`, `pairs`, `parses`, `untrimmed`, `sections`, `clustering`, `classes`, `tags`), the
input's own parses (`given`), the `seed`, and `settings`, whose annotation is the frozen dataclass
of its options. Another package adds one through the entry point group `ullgram.<kind>s`. A stage
is imported only when wanted.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any, get_type_hints

from ullgram.errors import UllgramError
from ullgram.settings import unknown_name

# Names are unique across kinds, since options are spelled `stage.option`.
BUILT_IN = {
    "counter": {
        "any": "published.pairs:any_pairs",
        "window": "published.pairs:window_pairs",
    },
    "parser": {
        "prior": "parsers.prior:prior_parses",
        "taught": "parsers.taught:taught_parses",
        "valence": "parsers.valence:valence_parses",
        "mst": "published.spanning:mst_parses",
        "mpg": "published.spanning:mpg_parses",
        "sequential": "parsers.baselines:sequential_parses",
        "random": "parsers.baselines:random_parses",
        "dictionary": "parsers.outside:dictionary_parses",
        "weights": "parsers.outside:weighted_parses",
    },
    "tagger": {
        "context": "classes.context:context_tags",
    },
    "matrix": {
        "sections": "published.counting:count_sections",
        "trim": "published.trimming:trim_sections",
    },
    "clusterer": {
        "exchange": "classes.exchange:exchange_classes",
        "wordspace": "wordspace.vectors:wordspace_classes",
        "substitutes": "classes.substitutes:substitute_classes",
        "file": "classes.class_files:file_classes",
        "fuzz": "classes.greedy:fuzz",
        "discrim": "classes.greedy:discrim",
        "disinfo": "classes.greedy:disinfo",
        "mifuzz": "classes.greedy:mifuzz",
        "midisc": "classes.greedy:midisc",
        "majority": "classes.majority:majority",
        "ile": "classes.ull:identical_entries",
        "ale": "classes.ull:agglomerative_entries",
        "kmeans": "classes.ull:svd_kmeans",
        "linkage": "classes.ull:agglomerate_by_measure",
    },
    "builder": {
        "factored": "builders.factored:factored_grammar",
        "exact": "builders.exact.builder:exact_grammar",
        "senses": "builders.senses.builder:senses_grammar",
        "verbatim": "builders.senses.verbatim:verbatim_grammar",
        "disjuncts": "builders.disjuncts:disjunct_grammar",
    },
    "measure": {
        "mi": "published.measures:mutual_information",
        "joint": "published.measures:joint_probability",
        "vi": "published.measures:variation_of_information",
        "nvi": "published.measures:normalised_variation",
        "cosine": "published.measures:cosine",
        "log-cosine": "published.measures:log_cosine",
        "overlap": "published.measures:overlap",
        "conditional-jaccard": "published.measures:conditional_jaccard",
        "probability-jaccard": "published.measures:probability_jaccard",
    },
}
PLUGIN_KINDS = ("counter", "parser", "clusterer", "builder", "measure")


@dataclass(frozen=True)
class NoOptions:
    pass


@dataclass(frozen=True)
class Stage:
    kind: str
    name: str
    function: Callable[..., Any]
    parameters: tuple[str, ...]
    options: type
    version: str  # of the package that a plugin comes from

    @property
    def is_plugin(self) -> bool:
        return bool(self.version)

    @property
    def optional(self) -> list[str]:
        """The parameters that it can do without."""
        parameters = inspect.signature(self.function).parameters.values()
        return [each.name for each in parameters if each.default is None]

    @property
    def summary(self) -> str:
        return (inspect.getdoc(self.function) or "").partition("\n")[0]


@cache
def _entry_points() -> dict[str, tuple[str, EntryPoint]]:
    found = {
        name: (kind, EntryPoint(name, f"ullgram.learn.{place}", f"ullgram.{kind}s"))
        for kind, places in BUILT_IN.items()
        for name, place in places.items()
    }
    installed = entry_points()
    for kind in PLUGIN_KINDS:
        for point in sorted(installed.select(group=f"ullgram.{kind}s"), key=lambda p: p.value):
            found.setdefault(point.name, (kind, point))  # a plugin never replaces a stage
    return found


def stage_names(kind: str | None = None) -> list[str]:
    return [name for name, (its_kind, _) in _entry_points().items() if kind in (None, its_kind)]


@cache
def find_stage(name: str, kind: str | None = None) -> Stage:
    if name not in stage_names(kind):
        raise unknown_name(kind or "stage", name, stage_names(kind))
    kind, point = _entry_points()[name]
    try:
        function = point.load()
        options = get_type_hints(function).get("settings", NoOptions)
    except (ImportError, AttributeError, NameError, SyntaxError) as error:
        raise UllgramError(f"the {kind} {name!r} ({point.value}) does not load: {error}") from None
    if not (isinstance(options, type) and is_dataclass(options)):
        raise UllgramError(f"the {kind} {name!r} must annotate `settings` with a dataclass")
    parameters = tuple(inspect.signature(function).parameters)
    return Stage(
        kind, name, function, parameters, options, point.dist.version if point.dist else ""
    )
