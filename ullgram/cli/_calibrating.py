"""Options that the commands on known grammars share."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from ullgram.cli._settings import assignments

if TYPE_CHECKING:
    from ullgram.calibrate import RandomSettings


def _lengths(_: click.Context, __: click.Parameter, value: str | None) -> range | None:
    if value is None:
        return None
    match = re.fullmatch(r"([0-9]{1,3})(?:-([0-9]{1,3}))?", value)
    if not match or not 1 <= int(match[1]) <= int(match[2] or match[1]):
        raise click.BadParameter(f"{value!r} is not a length such as 8 or a range such as 3-12")
    return range(int(match[1]), int(match[2] or match[1]) + 1)


def lengths_option(name: str, default: str | None, purpose: str) -> Callable[[Any], Any]:
    return click.option(
        name,
        metavar="N[-M]",
        default=default,
        show_default=True,
        callback=_lengths,
        help=f"{purpose}, in tokens.",
    )


vary_option = click.option(
    "--vary",
    metavar="PARAMETER=VALUE",
    multiple=True,
    callback=assignments,
    help="Change a parameter of the random grammar, such as num_classes=20.",
)


def random_settings(preset: str, vary: dict[str, str]) -> "RandomSettings":
    from dataclasses import asdict

    from ullgram.calibrate import RANDOM_PRESETS, RandomSettings
    from ullgram.settings import make_options, unknown_name

    if preset not in RANDOM_PRESETS:
        raise unknown_name("random preset", preset, RANDOM_PRESETS)
    changes = {name.replace("-", "_"): value for name, value in vary.items()}
    return make_options(RandomSettings, "random", asdict(RANDOM_PRESETS[preset]) | changes)
