"""From a grammar to a Link Grammar dictionary, and the tools that look inside any dictionary."""

from ullgram.compiler.build import compile_grammar
from ullgram.compiler.check import check_dictionary
from ullgram.compiler.folder import check_folder
from ullgram.compiler.resolve import read_dictionary, resolve_dictionary
from ullgram.dictionary.importing import import_dictionary
from ullgram.dictionary.lookup import Sense, look_up
from ullgram.dictionary.model import Dictionary, Finding
from ullgram.lexicon.settings import CompileSettings
from ullgram.lexicon.summary import Summary

__all__ = [
    "CompileSettings",
    "Dictionary",
    "Finding",
    "Sense",
    "Summary",
    "check_dictionary",
    "check_folder",
    "compile_grammar",
    "import_dictionary",
    "look_up",
    "read_dictionary",
    "resolve_dictionary",
]
