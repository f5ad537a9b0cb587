"""Options and printing that the commands which learn have in common."""

import os
import zipfile
from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

import click

from ullgram.cli._options import seed_option
from ullgram.cli._scoring import print_json
from ullgram.overwriting import note_output


def assignments(
    _: click.Context, option: click.Parameter, values: tuple[str, ...]
) -> dict[str, str]:
    for value in values:
        if "=" not in value:
            raise click.BadParameter(f"{value!r} is not {option.metavar}")
    return {key.strip(): text for key, _, text in (value.partition("=") for value in values)}


set_option = click.option(
    "--set",
    "changes",
    metavar="STAGE.OPTION=VALUE",
    multiple=True,
    callback=assignments,
    help="Change an option; see `ullgram learn --list`.",
)


def _usable_file(_: click.Context, __: click.Parameter, path: str) -> str:
    """Checked before the long work."""
    folder = next(parent for parent in Path(path).absolute().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise click.BadParameter(f"cannot write in {folder}")
    if Path(path).is_file() and Path(path).stat().st_size and not zipfile.is_zipfile(path):
        raise click.BadParameter(f"{path} is another kind of file, and would be lost")
    note_output(path)
    return path


output_file_option = click.option(
    "-o", "--output", type=click.Path(dir_okay=False), required=True, callback=_usable_file
)


def number_option(*names: str, default: int | None, help: str, least: int = 1) -> Any:
    kind = click.IntRange(min=least)
    return click.option(*names, type=kind, default=default, show_default=True, help=help)


count_option = number_option("-n", "--count", default=20, help="How many.")


def echo_ranking(rows: Sequence[Sequence[Any]], keys: Sequence[str], as_json: bool) -> None:
    """Each row is names and then a number."""
    from ullgram.tables import Table

    if as_json:
        print_json([dict(zip(keys, row, strict=True)) for row in rows])
    else:
        click.echo(Table("", keys, list(map(list, rows))).as_text())


def settings_options(function: Callable[..., None]) -> Callable[..., None]:
    """Add --preset, --set, --seed and the options that choose stages; pass on `settings`."""

    @click.option("--preset", metavar="NAME", help="Start from these settings.")
    @click.option("--parser", metavar="NAME", help="The provisional parser.")
    @click.option("--clusterer", metavar="NAME", help="What finds the word classes.")
    @click.option(
        "--classes",
        type=click.Path(exists=True, dir_okay=False),
        help="Take the word classes from Brown paths, word-tab-class lines or a cat_tree.txt. "
        "A list of only some words is a hint.",
    )
    @click.option(
        "--heads",
        type=click.Choice(["function", "content", "link-grammar"]),
        help="Which words head their phrases, in raw text.  [default: function]",
    )
    @set_option
    @seed_option
    @wraps(function)
    def with_settings(
        preset: str | None,
        parser: str | None,
        clusterer: str | None,
        classes: str | None,
        heads: str | None,
        changes: dict[str, str],
        seed: int,
        **arguments: Any,
    ) -> None:
        from ullgram.learn import Settings

        if classes and clusterer:
            raise click.UsageError("--classes takes the place of --clusterer; give only one")
        chosen = {"parser": parser, "clusterer": "file" if classes else clusterer}
        chosen |= {"file.path": classes, "prior.heads": heads}
        changes = {key: value for key, value in chosen.items() if value} | changes
        function(settings=Settings(preset, changes, seed), **arguments)

    return with_settings
