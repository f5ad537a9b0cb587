"""Options that the commands on known grammars share."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from ullgram.calibrate import RandomSettings


def _lengths(_: click.Context, __: click.Parameter, value: str) -> range:
    match = re.fullmatch(r"([0-9]{1,3})(?:-([0-9]{1,3}))?", value)
    if not match or not 1 <= int(match[1]) <= int(match[2] or match[1]):
        raise click.BadParameter(f"{value!r} is not a length such as 8 or a range such as 3-12")
    return range(int(match[1]), int(match[2] or match[1]) + 1)


def lengths_option(name: str, default: str, purpose: str) -> Callable[[Any], Any]:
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
    help="Change a parameter of the random grammar, such as num_classes=20.",
)


def random_settings(preset: str, vary: tuple[str, ...]) -> "RandomSettings":
    from dataclasses import asdict

    from ullgram.calibrate import RANDOM_PRESETS, RandomSettings
    from ullgram.settings import make_options, unknown_name

    if preset not in RANDOM_PRESETS:
        raise unknown_name("random preset", preset, RANDOM_PRESETS)
    values = asdict(RANDOM_PRESETS[preset])
    for change in vary:
        name, sign, value = change.partition("=")
        if not sign:
            raise click.BadParameter(f"{change!r} is not PARAMETER=VALUE", param_hint="--vary")
        values[name.replace("-", "_")] = value
    return make_options(RandomSettings, "random", values)
