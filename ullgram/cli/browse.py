from typing import Any

import click

from ullgram.cli._options import reading_options, worker_options


@click.command("browse", short_help="Write a page for looking through a grammar.")
@click.argument("dictionary", metavar="DICT")
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    type=click.Path(dir_okay=False, allow_dash=True),
    required=True,
    help="The page, such as grammar.html; `-` prints it.",
)
@click.option(
    "-c", "--corpus", "corpora", multiple=True, help="Take examples from here; may be repeated."
)
@reading_options
@worker_options
def command(output: str, **arguments: Any) -> None:
    """Write one page, which needs no network, with a grammar's words, classes and link types.

    DICT is a learned or compiled folder, a .ulg file or a shipped grammar. Without a corpus, the
    example sentences are made up from the grammar.
    """
    from ullgram.browse import browse_grammar
    from ullgram.files import write_text
    from ullgram.overwriting import note_output

    if output == "-":
        click.echo(browse_grammar(**arguments), nl=False)
    else:
        note_output(output)
        write_text(output, browse_grammar(**arguments))
        click.echo(f"Wrote {output}; open it in a browser.", err=True)
