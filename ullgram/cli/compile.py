from typing import Any

import click


@click.command()
@click.argument("grammar")
@click.option("-o", "--output", required=True, metavar="DIR", help="The dictionary folder.")
@click.option(
    "--format", type=click.Choice(["text", "sqlite"]), help="4.0.dict or dict.db.  [default: text]"
)
@click.option(
    "--costs",
    type=click.Choice(["probability", "mi", "none"]),
    help="Negative log-probability, negative mutual information, or none.  [default: probability]",
)
@click.option("--min-count", type=click.FloatRange(min=0), help="Drop rarer alternatives.")
@click.option("--min-probability", type=click.FloatRange(0, 1), help="Drop less likely ones.")
@click.option(
    "--unknown",
    type=click.Choice(["ranked", "every-class", "none"]),
    help="The classes that an unknown word may take.  [default: ranked]",
)
@click.option(
    "--unknown-classes",
    type=click.IntRange(min=1),
    help="The most, if ranked.  [default: 4, or all in a small grammar without unknown rules]",
)
@click.option(
    "--all-senses",
    is_flag=True,
    help="Keep the links of every sense, even if few link types remain.",
)
@click.option(
    "--merge-links/--no-merge-links",
    default=None,
    help="Merge derived link types that behave alike.  [default: merge]",
)
@click.option(
    "--roles", type=int, help="Kinds of dependent, in a fitted dictionary.  [default: 40]"
)
@click.option("--worth", type=float, help="Higher drops more when fitting.  [default: 0.75]")
def command(grammar: str, output: str, **choices: Any) -> None:
    """Compile a .ulg grammar into a dictionary for link-parser.

    GRAMMAR is a file, a folder that `learn` wrote, or the name of a shipped grammar.
    """
    from ullgram.compiler import CompileSettings, compile_grammar
    from ullgram.grammar import read_grammar
    from ullgram.linkparser.agreement import measure_fit

    settings = CompileSettings(**{k: v for k, v in choices.items() if v is not None})
    click.echo(measure_fit(compile_grammar(read_grammar(grammar), output, settings)))
