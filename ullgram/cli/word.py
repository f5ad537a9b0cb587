import click

from ullgram.cli._arguments import as_typed


@click.command()
@click.argument("dictionary", metavar="DICT")
@click.argument("words", metavar="WORD...", nargs=-1, required=True)
@click.option(
    "-n",
    "--most",
    type=click.IntRange(min=1),
    default=10,
    show_default=True,
    help="How many class-mates and disjuncts to show.",
)
def command(dictionary: str, words: tuple[str, ...], most: int) -> None:
    """Show a word's classes, class-mates and cheapest disjuncts.

    DICT is a folder, a .dict, .db or .ulg file, a shipped grammar or a Link Grammar language.
    """
    from ullgram.compiler import look_up, read_dictionary
    from ullgram.dictionary.expression import format_count

    loaded, missing = read_dictionary(dictionary), []
    for word in map(as_typed, words):
        senses = look_up(loaded, word, most)
        missing += [] if senses else [word]
        for sense in senses:
            cost = f" at cost {sense.cost:.2f}" if sense.cost else ""
            where = f"{sense.place.path}:{sense.place.line}"
            click.echo(f"{word}: class {sense.name}{cost}, as {sense.entry} ({where})")
            more = " ..." * (len(sense.mates) > most)
            mates = " ".join(sense.mates[:most]) or "none"
            click.echo(f"  class-mates ({len(sense.mates):,}): {mates}{more}")
            click.echo(f"  disjuncts ({format_count(sense.count)}):")
            for disjunct in sense.disjuncts:
                click.echo(f"  {disjunct.cost:7.2f}  {disjunct}")
    if missing:
        raise click.ClickException(f"{dictionary} has no entry for {', '.join(missing)}")
