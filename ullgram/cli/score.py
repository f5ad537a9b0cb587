from typing import Any

import click

from ullgram.cli._options import encoding_option
from ullgram.cli._scoring import print_evaluation, report_options, score_options


@click.command("score", short_help="Score one parse file against another.")
@click.argument("test")
@click.argument("reference")
@report_options
@score_options
@encoding_option
def command(as_json: bool, show: tuple[str, ...], worst: int, **arguments: Any) -> None:
    """Score the parses in TEST against those in REFERENCE. No dictionary is needed.

    Each is a .ull or CoNLL-U file, or a folder of them. TEST may also be a baseline: adjacent or
    sequential.
    """
    from ullgram.evaluate import score_parses

    print_evaluation(score_parses(**arguments), as_json, show, worst)
