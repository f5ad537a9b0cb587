"""Compiles a grammar into a folder."""

from ullgram.compiler.affix import affix_file
from ullgram.compiler.folder import check_folder, write_folder
from ullgram.compiler.sqlite import database_file
from ullgram.compiler.text import text_files
from ullgram.dictionary.seals import DATABASE, KNOWLEDGE_FILES, SOURCE
from ullgram.files import StrPath
from ullgram.garbage import gc_paused
from ullgram.grammar.model import Grammar
from ullgram.grammar.writer import format_grammar
from ullgram.lexicon.plan import make_plan
from ullgram.lexicon.settings import CompileSettings
from ullgram.lexicon.summary import Summary

# No post-processing; without this line the library logs an error.
_KNOWLEDGE = "STARTING_LINK_TYPE_TABLE:\n"


@gc_paused()
def compile_grammar(
    grammar: Grammar,
    folder: StrPath,
    settings: CompileSettings | None = None,
    keep_source: bool = False,
) -> Summary:
    """Write a dictionary folder; with `keep_source`, the grammar too, as `grammar.ulg`."""
    settings = settings or CompileSettings()
    check_folder(folder, settings, keep_source)
    summary = Summary(str(folder))
    plan = make_plan(grammar, settings, summary)
    if settings.format == "sqlite":
        files = {DATABASE: database_file(plan)}
    else:
        files = {name: text.encode() for name, text in text_files(plan).items()}
    files["4.0.affix"] = affix_file(plan).encode()
    files |= dict.fromkeys(KNOWLEDGE_FILES, _KNOWLEDGE.encode())
    summary.words = len(plan.vocabulary.counts)
    summary.size = sum(map(len, files.values()))
    if keep_source:
        files[SOURCE] = format_grammar(grammar).encode()
    write_folder(folder, files)
    return summary
