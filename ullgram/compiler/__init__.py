"""From a grammar to a Link Grammar dictionary, and the tools that look inside any dictionary."""

from ullgram.compiler.build import compile_grammar
from ullgram.compiler.folder import check_folder
from ullgram.compiler.resolve import resolve_dictionary
from ullgram.compiler.settings import CompileSettings
from ullgram.compiler.summary import Summary

__all__ = ["CompileSettings", "Summary", "check_folder", "compile_grammar", "resolve_dictionary"]
