"""ullgram generate"""

from typing import Any

import click

from ullgram.cli._calibrating import lengths_option
from ullgram.cli._options import seed_option, worker_options
from ullgram.cli._settings import number_option


@click.command("generate", short_help="Generate sentences from a grammar or dictionary.")
@click.argument("dictionary", metavar="DICT")
@lengths_option("--lengths", None, "Sentence lengths")
@number_option("-n", "--count", default=10, help="Sentences of each length, or in all.")
@click.option(
    "--method",
    type=click.Choice(["probability", "uniform", "cost", "all", "link-generator"]),
    help="Draw sentences by probability, alike or by cost, list them all, or ask link-generator.",
)
@click.option("-o", "--output", type=click.Path(dir_okay=False), help="Write to this file.")
@seed_option
@worker_options
def command(output: str | None, **arguments: Any) -> None:
    """Print sentences that DICT accepts, one a line.

    DICT is a .ulg file, a shipped grammar (fragment), a dictionary folder or a Link Grammar
    language.

    A grammar from the default learner is sampled by its probabilities: without --lengths you get
    COUNT sentences in all. For any other DICT the method is `uniform`, the lengths are 1-12, and
    the real parser checks every sentence before it is printed.
    """
    from itertools import chain

    from ullgram.calibrate import generate_sentences
    from ullgram.files import replacing

    sentences = generate_sentences(**arguments)
    if (first := next(sentences, None)) is None:
        raise click.ClickException(f"{arguments['dictionary']} has no sentence of these lengths")
    if output is None:
        for sentence in chain([first], sentences):
            click.echo(sentence)
        return
    with replacing(output) as stream:
        stream.writelines(f"{sentence}\n".encode() for sentence in chain([first], sentences))
