"""Named settings. Keys choose a stage (`parser`) or set one's option (`discrim.cut`)."""

from typing import NamedTuple

GIVEN = "given"  # as the parser: use the input's own parses
TAUGHT = "taught"  # and this one completes them

DEFAULTS: dict[str, object] = {
    "counter": "any",
    "parser": "prior",
    "clusterer": "exchange",
    "builder": "factored",
}
# Over DEFAULTS and under the preset, when the input's own parses are used and name no heads.
FROM_PARSES: dict[str, object] = {"builder": "senses"}


class Preset(NamedTuple):
    summary: str
    values: dict[str, object]


# Vepstas, Grammar Evaluation Results (2019): the micro dictionaries with unknown-word guessing.
_REPORT: dict[str, object] = {
    "parser": "mst",
    "trim.level": "auto",
    "builder": "disjuncts",
    "compile.costs": "mi",
    "compile.unknown": "every-class",
}
# The report has no figures for these, so they take our unknown words, which parse far faster.
_DIARY = _REPORT | {"compile.unknown": "ranked"}
# The ULL project's dictionaries have no wall, final stop, costs or unknown words.
_ULL: dict[str, object] = {
    "parser": "mst",
    "mst.wall": False,
    "sections.wall": False,
    "sections.stop": False,
    "builder": "disjuncts",
    "disjuncts.connectors": "classes",
    "compile.costs": "none",
    "compile.unknown": "none",
}
# ILE hardly generalises, so it needs every section; only a matrix too large to compile is trimmed.
_ULL_ILE = _ULL | {
    "clusterer": "ile",
    "trim.level": "auto",
    "trim.heaviest": "large",
    "trim.whole_up_to": 500_000,
}
_ULL_POOLED = _ULL | {"disjuncts.min_count": 2, "compile.min_probability": 5e-5}

_FAST: dict[str, object] = {
    "exchange.passes": 3,
    "context.senses": 1,
    "prior.rounds": 1,
    "prior.tokens": 300_000,
    "taught.tokens": 100_000,
}

PRESETS = {
    "default": Preset("Exchange classes, the prior's parses and a factored grammar", {}),
    "fast": Preset("The default method, with less training and no word senses", _FAST),
    "exact": Preset(
        "For a small formal language: generate it, and little else",
        {"clusterer": "substitutes", "builder": "exact", "compile.unknown": "none"},
    ),
    "verbatim": Preset(
        "Keep words apart, to repeat given parses",
        {"builder": "verbatim", "compile.unknown": "none"},
    ),
    "mst-fuzz": Preset("The report's micro-fuzz-unk", _REPORT | {"clusterer": "fuzz"}),
    "mst-discrim": Preset("The report's micro-discrim-unk", _REPORT | {"clusterer": "discrim"}),
    "mst-disinfo": Preset(
        "The report's micro-disinfo", _REPORT | {"clusterer": "disinfo", "disinfo.cut": 2}
    ),
    # This merge broadens a class only by counts under its noise level, which micro and mini lack.
    "mst-mifuzz": Preset(
        "The diary's overlap merge by MI",
        _DIARY | {"clusterer": "mifuzz", "trim.heaviest": "large"},
    ),
    "mst-midisc": Preset("The diary's small merge by MI", _DIARY | {"clusterer": "midisc"}),
    "mpg-majority": Preset(
        "Planar graphs, in-group clustering with cross-sections, and connector merging",
        _DIARY
        | {"parser": "mpg", "trim.heaviest": "huge"}
        # A maximal graph ties both into many disjuncts; a sentence with no stop would get no link.
        | {"mpg.wall": False, "sections.stop": False}
        | {"clusterer": "majority", "majority.connectors": True},
    ),
    "ull-ile": Preset("ULL's identical lexical entries", _ULL_ILE),
    "ull-sequential": Preset(
        "The same, from sequential parses", _ULL_ILE | {"parser": "sequential"}
    ),
    "ull-ale": Preset("ULL's agglomerative clustering", _ULL_POOLED | {"clusterer": "ale"}),
    "ull-kmeans": Preset(
        "ULL's SVD and k-means",
        _ULL_POOLED | {"clusterer": "kmeans", "trim.level": "auto", "trim.heaviest": "huge"},
    ),
    "wordspace": Preset("The default method over WORDSPACE's classes", {"clusterer": "wordspace"}),
}
