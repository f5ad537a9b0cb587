"""Known grammars in, learned grammars out: generate, learn, and compare their languages."""

from ullgram.calibrate.ambiguity import Ambiguity, measure_ambiguity
from ullgram.calibrate.comparison import LanguageComparison, compare_languages
from ullgram.calibrate.fidelity import RoundTrip, round_trip
from ullgram.calibrate.generation import generate_sentences
from ullgram.calibrate.loop import Calibration, calibrate
from ullgram.calibrate.random_grammars import RANDOM_PRESETS, RandomSettings, random_grammar
from ullgram.calibrate.report import (
    calibration_json,
    comparison_json,
    format_calibration,
    format_comparison,
)

__all__ = [
    "RANDOM_PRESETS",
    "Ambiguity",
    "Calibration",
    "LanguageComparison",
    "RandomSettings",
    "RoundTrip",
    "calibrate",
    "calibration_json",
    "compare_languages",
    "comparison_json",
    "format_calibration",
    "format_comparison",
    "generate_sentences",
    "measure_ambiguity",
    "random_grammar",
    "round_trip",
]
