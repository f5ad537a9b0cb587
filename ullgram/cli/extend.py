from typing import Any

import click

from ullgram.cli._options import reading_options, seed_option


@click.command(short_help="Teach a hand-written dictionary the words that it lacks.")
@click.argument("dictionary", metavar="DICT")
@click.argument("texts", metavar="TEXT...", nargs=-1, required=True)
@click.option("-o", "--output", required=True, metavar="DIR", help="The folder for the copy.")
@click.option("--min-count", type=click.IntRange(min=1), help="Leave rarer words.  [default: 2]")
@click.option(
    "--min-confidence", type=click.FloatRange(0, 1), help="Leave less sure ones.  [default: 0.4]"
)
@click.option(
    "--capitalised",
    is_flag=True,
    help="Add capitalised words even if the dictionary has a regex for them.",
)
@seed_option
@reading_options
def command(dictionary: str, texts: tuple[str, ...], output: str, **choices: Any) -> None:
    """Copy a hand-written dictionary, and add the words of TEXT that it lacks.

    DICT is a folder or a Link Grammar language (en). Each new word joins the entries whose words
    it resembles in context and form. They are all in DIR/additions.dict, for review.
    """
    from ullgram.extending import ExtendSettings, extend_dictionary

    reading = {name: choices.pop(name) for name in ("encoding", "layout", "column")}
    settings = ExtendSettings(**{k: v for k, v in choices.items() if v is not None})
    click.echo(extend_dictionary(dictionary, texts, output, settings, **reading))
