"""The options that choose a learning method, for every command that learns."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from ullgram.cli._options import seed_option


def _assignments(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    for value in values:
        if "=" not in value:
            raise click.BadParameter(f"{value!r} is not STAGE.OPTION=VALUE")
    return {key.strip(): text for key, _, text in (value.partition("=") for value in values)}


set_option = click.option(
    "--set",
    "changes",
    metavar="STAGE.OPTION=VALUE",
    multiple=True,
    callback=_assignments,
    help="Change an option; see `ullgram learn --list`.",
)


def settings_options(function: Callable[..., None]) -> Callable[..., None]:
    """Add --preset, --parser, --clusterer, --classes, --set and --seed; pass on `settings`."""

    @click.option("--preset", metavar="NAME", default="default", help="Start from these settings.")
    @click.option("--parser", metavar="NAME", help="The provisional parser.")
    @click.option("--clusterer", metavar="NAME", help="What finds the word classes.")
    @click.option(
        "--classes",
        type=click.Path(exists=True, dir_okay=False),
        help="Take the word classes from Brown paths, word-tab-class lines or a cat_tree.txt.",
    )
    @set_option
    @seed_option
    @wraps(function)
    def with_settings(
        preset: str,
        parser: str | None,
        clusterer: str | None,
        classes: str | None,
        changes: dict[str, str],
        seed: int,
        **arguments: Any,
    ) -> None:
        from ullgram.learn import Settings

        if classes and clusterer:
            raise click.UsageError("--classes takes the place of --clusterer; give only one")
        chosen = {"parser": parser, "clusterer": "file" if classes else clusterer}
        chosen["file.path"] = classes
        changes = {key: value for key, value in chosen.items() if value} | changes
        function(settings=Settings(preset, changes, seed), **arguments)

    return with_settings
