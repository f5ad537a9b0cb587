"""Compiles a grammar into a folder."""

from pathlib import Path

from ullgram.compiler.affix import affix_file
from ullgram.compiler.folder import check_folder, write_folder
from ullgram.compiler.sqlite import database_file
from ullgram.compiler.text import text_files
from ullgram.compiler.unrolling import unroll
from ullgram.dictionary.joiners import hide_joiners
from ullgram.dictionary.origin import origin_comment
from ullgram.dictionary.seals import AFFIX, DATABASE, KNOWLEDGE_FILES, SOURCE, sealed
from ullgram.errors import UllgramError
from ullgram.files import StrPath
from ullgram.garbage import gc_paused
from ullgram.grammar.model import Grammar
from ullgram.grammar.reader import read_grammar
from ullgram.grammar.writer import format_grammar
from ullgram.lexicon.plan import Plan, make_plan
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
    source = b"" if keep_source else _source_beside(Path(folder), grammar)
    summary = Summary(str(folder))
    plan = dictionary_plan(grammar, settings, summary)
    if settings.format == "sqlite":
        files = {DATABASE: database_file(plan)}
    else:
        files = {name: hide_joiners(text).encode() for name, text in text_files(plan).items()}
    files[AFFIX] = hide_joiners(affix_file(plan.vocabulary.tokeniser)).encode()
    files |= dict.fromkeys(KNOWLEDGE_FILES, _KNOWLEDGE.encode())
    summary.words = len(plan.vocabulary.counts)
    summary.size = sum(map(len, files.values()))
    if keep_source:
        files[SOURCE] = format_grammar(grammar).encode()
        source = sealed(SOURCE, files[SOURCE])
    files[AFFIX] = origin_comment(source, settings).encode() + files[AFFIX]
    write_folder(folder, files)
    return summary


def dictionary_plan(grammar: Grammar, settings: CompileSettings, summary: Summary) -> Plan:
    """A grammar with samples is fitted to link-parser; any other is kept as whole as can be."""
    plan = make_plan(grammar, settings, summary)
    alternatives = sum(len(factor.alternatives) for factor in plan.lexicon.factors())
    if grammar.samples:
        from ullgram.compiler.fitting import fit  # numba takes a while to load

        if fit(plan, grammar.samples, settings):
            summary.change("alternatives of the grammar, fitted to link-parser", [], alternatives)
        else:
            why = "fitting needs trees: every rule under a head, and samples that parse"
            summary.drop(f"samples, since {why}", [], len(grammar.samples))
    unroll(plan.lexicon, summary)
    lexicon = plan.lexicon
    summary.classes = sum(not category.is_wall for category in lexicon.categories)
    summary.link_types = len(lexicon.used_links())
    summary.alternatives = sum(len(factor.alternatives) for factor in lexicon.factors())
    summary.disjuncts = sum(category.disjunct_count() for category in lexicon.categories)
    return plan


def _source_beside(folder: Path, grammar: Grammar) -> bytes:
    """The content of the folder's `grammar.ulg`, which must be the grammar that is compiled."""
    source = folder / SOURCE
    if not source.is_file():
        return b""
    if read_grammar(source) != grammar:
        raise UllgramError(
            f"{source} is another grammar, and would disagree with the new dictionary; "
            "move it away, or choose another folder"
        )
    return source.read_bytes()
