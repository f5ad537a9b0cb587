"""ullgram language"""

from typing import Any

import click

from ullgram.cli._calibrating import lengths_option, random_settings, vary_option
from ullgram.cli._options import json_option, seed_option, worker_options
from ullgram.cli._scoring import print_json
from ullgram.cli._settings import number_option


@click.group("language")
def command() -> None:
    """Compare dictionaries by their sentences; draw random grammars."""


@command.command()
@click.argument("learned")
@click.argument("true")
@lengths_option("--lengths", "1-10", "Sentence lengths")
@number_option("--samples", default=1000, least=10, help="To draw, where too many to count.")
@click.option(
    "--training", metavar="FILE", help="A sentence a line; adds unseen figures to --json."
)
@json_option
@seed_option
@worker_options
def compare(training: str | None, as_json: bool, **arguments: Any) -> None:
    """Compare the sentences that two dictionaries accept.

    Each is a dictionary folder, a .ulg file or a shipped grammar. Precision is the share of
    LEARNED's sentences that TRUE accepts, and recall is the reverse.
    """
    from ullgram.calibrate import compare_languages, comparison_json, format_comparison
    from ullgram.files import read_text

    seen = read_text(training).split("\n") if training else []
    comparison = compare_languages(training=seen, **arguments)
    if as_json:
        print_json(comparison_json(comparison))
    else:
        click.echo(format_comparison(comparison))


@command.command()
@click.argument("preset", default="unambiguous")
@vary_option
@click.option("-o", "--output", type=click.Path(dir_okay=False), help="Write to this file.")
@seed_option
def random(preset: str, vary: dict[str, str], output: str | None, seed: int) -> None:
    """Print a random grammar as .ulg, with its measured ambiguity.

    PRESET is unambiguous (the default), senses, overlapping, original or mixed.
    """
    from ullgram.calibrate import measure_ambiguity, random_grammar
    from ullgram.files import write_text
    from ullgram.grammar import format_grammar

    grammar = random_grammar(random_settings(preset, vary), seed)
    grammar.about = {"ambiguity": str(measure_ambiguity(grammar))} | grammar.about
    if output:
        write_text(output, format_grammar(grammar))
        click.echo(f"Wrote {output}: {grammar.about['ambiguity']}")
    else:
        click.echo(format_grammar(grammar), nl=False)
