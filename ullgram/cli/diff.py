from typing import Any

import click

from ullgram.cli._options import json_option, reading_options, worker_options
from ullgram.cli._scoring import diagram_width, file_option, parse_options, put_out


@click.command("diff", short_help="Show the sentences that two dictionaries parse differently.")
@click.argument("old")
@click.argument("new")
@click.option(
    "-c", "--corpus", "corpora", multiple=True, required=True, help="A corpus; may be repeated."
)
@click.option(
    "-n",
    "--most",
    type=click.IntRange(min=0),
    help="Sentences to draw for each kind of change.  [default: all]",
)
@json_option
@file_option("html", "a page")
@parse_options
@reading_options
@worker_options
def command(most: int | None, as_json: bool, **arguments: Any) -> None:
    """Draw the sentences whose status, links or labels differ between OLD and NEW.

    Each is a dictionary folder, a .ulg file, a shipped grammar or a Link Grammar language. Lines of
    a .batch file that now fail or pass come first. The exit status is 0 if nothing changed, 1 if
    something did, and 2 after an error.
    """
    from ullgram.evaluate import diff_dictionaries

    diff = diff_dictionaries(**arguments)

    def render(form: str) -> str:
        return diff.as_html() if form == "html" else diff.as_text(most, diagram_width())

    put_out(render, diff.as_json if as_json else None)
    raise SystemExit(int(bool(diff)))
