"""ullgram sweep"""

from typing import Any

import click

from ullgram.cli._options import worker_options
from ullgram.cli._scoring import (
    comparison_options,
    engine_option,
    perplexity_option,
    print_comparison,
    print_ranking,
    refuse_unused,
)


@click.command("sweep")
@click.argument("file")
@click.option("-o", "--output", metavar="DIR", required=True, help="Gets a folder a variant.")
@perplexity_option
@comparison_options
@engine_option
@worker_options
def command(file: str, output: str, engine: Any, perplexity: bool, **outputs: Any) -> None:
    """Learn with each of several settings, and compare.

    FILE is TOML with `inputs`, `corpora` and a [vary] table of lists. Stages that variants share
    are computed once, and a sweep that was interrupted resumes when it is started again.
    """
    from ullgram.experiment.sweep import rank_sweep, read_sweep, run_sweep

    def report(name: str, news: str) -> None:
        click.echo(f"{name}: {news}", err=True)

    if perplexity:
        refuse_unused("output")
        print_ranking(rank_sweep(read_sweep(file), output, report), outputs["as_json"])
    else:
        print_comparison(run_sweep(read_sweep(file), output, report, engine), **outputs)
