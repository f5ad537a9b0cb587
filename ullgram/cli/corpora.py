import click


@click.command("corpora", short_help="List the corpora that have names, or fetch them.")
@click.argument("names", metavar="[NAME]...", nargs=-1)
def command(names: tuple[str, ...]) -> None:
    """List the corpora that can be given by name. With NAME, fetch it and print its files.

    A public corpus is downloaded once, unless it is in the folder that ULLGRAM_DATA names.
    """
    from ullgram.corpus.catalogue import corpus_paths, load_catalogue
    from ullgram.tables import Table

    if names:
        click.echo("\n".join(map(str, corpus_paths(names))))
        return
    catalogue = load_catalogue()
    table = Table("", ["Name", "About"])
    for name, entry in catalogue.corpora.items():
        table.rows.append([name, entry.about])
        if entry.url:
            state = "on this machine" if entry.local_files() else "not fetched yet"
            size = entry.size and f"; {entry.size} to download"
            table.rows.append(["", f"  {entry.credit}. {entry.licence}. ({state}{size})"])
    table.rows += [[name, f"All of: {' '.join(each)}"] for name, each in catalogue.groups.items()]
    click.echo(table.as_text())
