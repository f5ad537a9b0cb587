"""Learning a grammar: one pipeline, whose stages can be exchanged."""

from ullgram.learn.clustering import NO_CLASS, Clustering
from ullgram.learn.pipeline import Run, learn_grammar
from ullgram.learn.presets import PRESETS
from ullgram.learn.published.sections import Sections, load_sections, save_sections
from ullgram.learn.registry import Stage, find_stage, stage_names
from ullgram.learn.settings import Settings
from ullgram.learn.source import Source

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
