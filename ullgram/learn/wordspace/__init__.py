"""WORDSPACE, after the Infomap project's "Algorithm Description": words as vectors of meaning."""

from ullgram.learn.wordspace.meanings import Meaning, find_senses
from ullgram.learn.wordspace.space import Wordspace, build_wordspace, load_wordspace
from ullgram.learn.wordspace.vectors import SpaceSettings

__all__ = [
    "Meaning",
    "SpaceSettings",
    "Wordspace",
    "build_wordspace",
    "find_senses",
    "load_wordspace",
]
