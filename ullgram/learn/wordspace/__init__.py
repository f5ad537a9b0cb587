"""WORDSPACE, after the Infomap project's "Algorithm Description": words as vectors of meaning."""

from ullgram.learn.wordspace.senses import Sense, find_senses
from ullgram.learn.wordspace.space import Wordspace, build_wordspace, load_wordspace
from ullgram.learn.wordspace.vectors import SpaceSettings

__all__ = [
    "Sense",
    "SpaceSettings",
    "Wordspace",
    "build_wordspace",
    "find_senses",
    "load_wordspace",
]
