"""Learning a grammar: one pipeline, whose stages can be exchanged."""

from ullgram.learn.core.clustering import NO_CLASS, Clustering
from ullgram.learn.core.sections import Sections, load_sections, save_sections
from ullgram.learn.engine.pipeline import Run, learn_grammar
from ullgram.learn.engine.presets import PRESETS
from ullgram.learn.engine.registry import Stage, find_stage, stage_names
from ullgram.learn.engine.settings import Settings
from ullgram.learn.engine.source import Source

__all__ = [
    "NO_CLASS",
    "PRESETS",
    "Clustering",
    "Run",
    "Sections",
    "Settings",
    "Source",
    "Stage",
    "find_stage",
    "learn_grammar",
    "load_sections",
    "save_sections",
    "stage_names",
]
