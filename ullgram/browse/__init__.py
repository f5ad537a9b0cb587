"""A grammar as one page to look through: its words, classes and link types, with examples."""

from ullgram.browse.page import browse_grammar

__all__ = ["browse_grammar"]
