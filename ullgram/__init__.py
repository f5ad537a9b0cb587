"""Learn a grammar from raw text, compile it for Link Grammar, and score it link by link."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ullgram.browse import browse_grammar
    from ullgram.compiler import CompileSettings, check_dictionary, compile_grammar
    from ullgram.errors import InputError, UllgramError
    from ullgram.evaluate import (
        ScoreSettings,
        compare_dictionaries,
        diff_dictionaries,
        evaluate_dictionary,
        score_parses,
    )
    from ullgram.experiment import learn_dictionary
    from ullgram.extending import ExtendSettings, extend_dictionary
    from ullgram.grammar import Grammar, format_grammar, read_grammar
    from ullgram.judging import Judge, judge_corpora, judge_pairs, rank_by_perplexity
    from ullgram.learn import Settings, learn_grammar
    from ullgram.linkparser import ParseSettings, format_result
    from ullgram.parallel import using_workers
    from ullgram.parsing import Parser, load, parse_sentences
    from ullgram.progress import showing_progress

__version__ = "0.1.0"
__all__ = [
    "CompileSettings",
    "ExtendSettings",
    "Grammar",
    "InputError",
    "Judge",
    "ParseSettings",
    "Parser",
    "ScoreSettings",
    "Settings",
    "UllgramError",
    "browse_grammar",
    "check_dictionary",
    "compare_dictionaries",
    "compile_grammar",
    "diff_dictionaries",
    "evaluate_dictionary",
    "extend_dictionary",
    "format_grammar",
    "format_result",
    "judge_corpora",
    "judge_pairs",
    "learn_dictionary",
    "learn_grammar",
    "load",
    "parse_sentences",
    "rank_by_perplexity",
    "read_grammar",
    "score_parses",
    "showing_progress",
    "using_workers",
]

if not os.access(__path__[0], os.W_OK):
    import_module(f"{__name__}.cache").find_room_for_kernels()

# Lightest first, and imported only as far as needed: scoring need not wait for numba.
_HOMES = (
    "errors progress parallel grammar parsing linkparser compiler evaluate browse judging "
    "learn experiment extending"
)


def __getattr__(name: str) -> object:
    for home in _HOMES.split() if name in __all__ else ():
        if value := getattr(import_module(f"{__name__}.{home}"), name, None):
            return value
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
