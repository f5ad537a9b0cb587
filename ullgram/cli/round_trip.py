"""ullgram round-trip"""

from typing import Any

import click

from ullgram.cli._options import reading_options, worker_options
from ullgram.cli._scoring import print_evaluation, report_options
from ullgram.cli._settings import settings_options


@click.command("round-trip", short_help="Learn from a dictionary's parses, and score against it.")
@click.argument("dictionary", metavar="DICT")
@click.argument("text")
@click.option(
    "--held-out",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    default=0.1,
    show_default=True,
    help="The share of the sentences to score on.",
)
@click.option("-o", "--output", "folder", metavar="DIR", help="Keep the learned dictionary here.")
@report_options
@settings_options
@reading_options
@worker_options
def command(as_json: bool, show: tuple[str, ...], worst: int, **arguments: Any) -> None:
    """Parse TEXT with DICT, learn from most of the parses, and score on the rest."""
    from ullgram.calibrate import round_trip

    trip = round_trip(**arguments)
    click.echo(
        f"Learned from {trip.learned.sentences:,} parses; "
        f"{arguments['dictionary']} gave none for {trip.unparsed:,} sentences",
        err=as_json,
    )
    print_evaluation(trip.evaluation, as_json, show, worst)
