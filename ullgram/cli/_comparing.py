"""The ways to put out a comparison."""

from typing import TYPE_CHECKING

import click

from ullgram.cli._options import json_option
from ullgram.cli._scoring import print_json, several

if TYPE_CHECKING:
    from ullgram.evaluate import Comparison


def _bits(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, float]:
    try:
        return {name: float(bits) for name, bits in (each.rsplit("=", 1) for each in given)}
    except ValueError:
        raise click.BadParameter("expected NAME=BITS") from None


comparison_options = several(
    json_option,
    click.option("--html", metavar="FILE", help="Write a page with plots and diagrams."),
    click.option("--csv", metavar="FILE", help="Write CSV; `-` prints it."),
    click.option("--markdown", metavar="FILE", help="Write Markdown; `-` prints it."),
    click.option(
        "--mi",
        multiple=True,
        metavar="NAME=BITS",
        callback=_bits,
        help="Dataset MI for the page, if a dictionary's grammar does not record it.",
    ),
)


def put_out_comparison(
    comparison: "Comparison",
    as_json: bool,
    html: str | None,
    csv: str | None,
    markdown: str | None,
    mi: dict[str, float],
) -> None:
    from ullgram.files import write_text

    outputs = [
        (csv, comparison.as_csv),
        (markdown, comparison.as_markdown),
        (html, lambda: comparison.as_html(mi)),
    ]
    for path, render in outputs:
        if path == "-":
            click.echo(render(), nl=False)
        elif path:
            write_text(path, render())
    if as_json:
        print_json(comparison.as_json())
    elif "-" not in (csv, markdown, html):
        click.echo(comparison.as_text(), nl=False)
