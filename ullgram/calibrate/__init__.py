"""Known grammars in, learned grammars out: generate, learn, and compare their languages."""

from ullgram.calibrate.comparison import LanguageComparison, compare_languages
from ullgram.calibrate.generation import generate_sentences
from ullgram.calibrate.random_grammars import RANDOM_PRESETS, RandomSettings, random_grammar

__all__ = [
    "RANDOM_PRESETS",
    "LanguageComparison",
    "RandomSettings",
    "compare_languages",
    "generate_sentences",
    "random_grammar",
]
