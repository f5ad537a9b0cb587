"""Teaching a hand-written dictionary the words that it lacks."""

from ullgram.extending.additions import Addition, Extension, Likeness
from ullgram.extending.extend import ExtendSettings, extend_dictionary

__all__ = ["Addition", "ExtendSettings", "Extension", "Likeness", "extend_dictionary"]
