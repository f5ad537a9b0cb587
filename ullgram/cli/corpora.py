import click


@click.command("corpora", short_help="List the corpora that have names, or fetch them.")
@click.argument("names", metavar="[NAME]...", nargs=-1)
def command(names: tuple[str, ...]) -> None:
    """List the corpora that can be given by name. With NAME, fetch it and print its files.

    A public corpus is downloaded once, unless it is in the folder that ULLGRAM_DATA names.
    """
    from ullgram.corpus.catalogue import corpus_paths, load_catalogue

    if names:
        click.echo("\n".join(map(str, corpus_paths(names))))
        return
    catalogue = load_catalogue()
    width = max(map(len, [*catalogue.corpora, *catalogue.groups]))
    for name, entry in catalogue.corpora.items():
        click.echo(f"{name:{width}}  {entry.about}")
        if entry.url:
            state = "on this machine" if entry.local_files() else "not fetched yet"
            click.echo(f"{'':{width}}    {entry.credit}. {entry.licence}. ({state})")
    for name, members in catalogue.groups.items():
        click.echo(f"{name:{width}}  All of: {' '.join(members)}")
