"""ullgram wordspace"""

from typing import Any, Literal

import click

from ullgram.cli._options import json_option, reading_options, seed_option, worker_options
from ullgram.cli._settings import count_option, echo_ranking, number_option, output_file_option

space_argument = click.argument("space", type=click.Path(exists=True, dir_okay=False))
query_argument = click.argument("query", nargs=-1, required=True)


@click.group("wordspace")
def command() -> None:
    """Find words and documents of like meaning."""


@command.command()
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@output_file_option
@click.option("--documents", type=click.Choice(["files", "paragraphs"]), default="files")
@click.option("--words", metavar="N", help="How many words get vectors.")
@click.option("--content-words", metavar="N", help="How many content-bearing words.")
@click.option("--stop-words", metavar="N", help="How many of the commonest bear no content.")
@click.option("--stop-list", metavar="FILE", help="Take the stop words from this file instead.")
@click.option("--window", metavar="N", help="Tokens on each side of a word.")
@click.option("--dimensions", metavar="N", help="The length of a vector.")
@reading_options
@worker_options
def build(
    inputs: tuple[str, ...],
    output: str,
    documents: Literal["files", "paragraphs"],
    stop_list: str | None,
    encoding: str,
    layout: Any,
    column: str | None,
    **sizes: str | None,
) -> None:
    """Build a space from files or folders of text."""
    from ullgram.files import read_text
    from ullgram.learn.wordspace import SpaceSettings, build_wordspace
    from ullgram.settings import make_options

    settings = make_options(SpaceSettings, "wordspace", {k: v for k, v in sizes.items() if v})
    stops = read_text(stop_list, encoding).split() if stop_list else None
    space = build_wordspace(inputs, settings, documents, stops, encoding, layout, column)
    space.save(output)
    click.echo(
        f"Wrote {output}: {len(space.numbers):,} words and {len(space.documents):,} documents "
        f"in {space.vectors.shape[1]} dimensions"
    )


@command.command()
@space_argument
@query_argument
@count_option
@json_option
def words(space: str, query: tuple[str, ...], count: int, as_json: bool) -> None:
    """The words nearest to a query, such as: suit NOT lawsuit.

    Words side by side are added, OR spans a plane, and every word after NOT is projected out.
    """
    from ullgram.learn.wordspace import load_wordspace

    nearest = load_wordspace(space).nearest_words(" ".join(query), count)
    echo_ranking(nearest, ("word", "cosine"), as_json)


@command.command()
@space_argument
@query_argument
@count_option
@json_option
def documents(space: str, query: tuple[str, ...], count: int, as_json: bool) -> None:
    """The documents nearest to a query."""
    from ullgram.learn.wordspace import load_wordspace

    nearest = load_wordspace(space).nearest_documents(" ".join(query), count)
    echo_ranking(nearest, ("document", "cosine"), as_json)


@command.command()
@space_argument
@click.argument("word")
@number_option("-n", "--count", default=2, help="How many meanings.")
@seed_option
def senses(space: str, word: str, count: int, seed: int) -> None:
    """A word's meanings, found by clustering its contexts."""
    from ullgram.learn.wordspace import find_senses, load_wordspace

    loaded = load_wordspace(space)
    for meaning in find_senses(loaded, word, count, seed):
        nearest = " ".join(near for near, _ in loaded.nearest_words(meaning.vector, 10))
        click.echo(f"{meaning.share:4.0%}  {nearest}\n      e.g. {meaning.example}")
