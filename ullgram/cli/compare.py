from typing import Any

import click

from ullgram.cli._options import worker_options
from ullgram.cli._scoring import (
    comparison_options,
    dictionary_options,
    parse_options,
    perplexity_option,
    print_comparison,
    print_ranking,
    refuse_unused,
    score_options,
)


@click.command("compare", short_help="Compare dictionaries on corpora, or corpora alone.")
@click.argument("dictionaries", metavar="[DICT]...", nargs=-1)
@click.option(
    "-c", "--corpus", "corpora", multiple=True, required=True, help="A corpus; may be repeated."
)
@click.option("--corpora-only", is_flag=True, help="Only sizes, overlaps and coverage: no parsing.")
@perplexity_option
@comparison_options
@dictionary_options
@score_options
@parse_options
@worker_options
def command(
    corpora_only: bool,
    perplexity: bool,
    as_json: bool,
    mi: dict[str, float],
    show: tuple[str, ...],
    **arguments: Any,
) -> None:
    """Score each DICT on each corpus, and test the others against the first.

    DICT and the corpora are as for `evaluate`. Without DICT, compare the corpora alone.
    """
    from ullgram.evaluate import compare_corpora, compare_dictionaries

    if perplexity:
        from ullgram.judging import rank_by_perplexity

        refuse_unused(*(given := ("dictionaries", "corpora", "encoding", "layout", "column")))
        print_ranking(rank_by_perplexity(**{name: arguments[name] for name in given}), as_json)
        return
    if corpora_only:
        wanted = ("corpora", "dictionaries", "encoding", "layout", "column", "parsing")
        comparison = compare_corpora(**{name: arguments[name] for name in wanted})
    else:
        comparison = compare_dictionaries(**arguments)
    print_comparison(comparison, as_json, mi, show)
