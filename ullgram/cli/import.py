from pathlib import Path

import click


@click.command()
@click.argument("dictionary", metavar="DICT")
@click.option("-o", "--output", metavar="FILE", help="The .ulg file.  [default: standard output]")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
def command(dictionary: str, output: str | None, force: bool) -> None:
    """Turn a flat learned dictionary into a .ulg grammar that guesses unknown words.

    DICT is a folder, a .dict file or a dict.db.
    """
    from ullgram.compiler import import_dictionary, read_dictionary
    from ullgram.files import write_text
    from ullgram.grammar import format_grammar
    from ullgram.grammar.unknown import rules_from_members
    from ullgram.overwriting import note_output

    if output and Path(output).is_file() and not force:
        raise click.ClickException(f"{output} exists; --force replaces it")
    if output:
        note_output(output)
    grammar = import_dictionary(read_dictionary(dictionary))
    grammar.unknown = rules_from_members({each.name: each.words for each in grammar.word_classes})
    text = format_grammar(grammar)
    if output:
        write_text(output, text)
    else:
        click.echo(text, nl=False)
