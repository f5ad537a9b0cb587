"""Options that several commands share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

encoding_option = click.option(
    "--encoding", default="utf-8", show_default=True, help="Encoding of the input text."
)
layout_option = click.option(
    "--layout",
    type=click.Choice(["auto", "lines", "prose", "tokens"]),
    default="auto",
    help="Text holds a sentence on each line, prose to split, or lines of tokens.  [default: auto]",
)
column_option = click.option(
    "--column",
    metavar="NAME|N",
    help="The column of a table, or field of JSON, that holds the text.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
seed_option = click.option(
    "--seed", type=click.IntRange(min=0), default=0, show_default=True, help="Random seed."
)


def reading_options(function: Callable[..., None]) -> Callable[..., None]:
    """Pass the command `encoding`, `layout` and `column`."""
    return layout_option(column_option(encoding_option(function)))


def worker_options(function: Callable[..., None]) -> Callable[..., None]:
    """Add --workers and --scheduler, and run the command with them."""

    @click.option("--workers", type=click.IntRange(min=1), help="Cores to use.  [default: all]")
    @click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
    @wraps(function)
    def with_workers(workers: int | None, scheduler: str | None, **arguments: Any) -> None:
        from ullgram.parallel import using_workers

        with using_workers(workers, scheduler):
            function(**arguments)

    return with_workers
