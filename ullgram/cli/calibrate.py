"""ullgram calibrate"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ullgram.cli._calibrating import lengths_option, random_settings, vary_option
from ullgram.cli._options import json_option, worker_options
from ullgram.cli._scoring import print_json
from ullgram.cli._settings import number_option, settings_options

if TYPE_CHECKING:
    from ullgram.learn import Settings


def _sizes(_: click.Context, __: click.Parameter, value: str) -> list[int]:
    return [click.IntRange(min=1)(size) for size in value.split(",")]


def _picture(_: click.Context, __: click.Parameter, path: str | None) -> str | None:
    if path and Path(path).suffix.lower() not in (".svg", ".png", ".pdf"):
        raise click.BadParameter("its name must end in .svg, .png or .pdf")
    return path


@click.command(
    "calibrate",
    short_help="Learn from a known grammar's sentences, and compare the languages.",
    context_settings={"default_map": {"preset": "exact"}},
)
@click.argument("grammar", required=False)
@click.option("--random", metavar="PRESET", help="Draw a random grammar for each seed instead.")
@vary_option
@number_option("--seeds", default=1, help="How many, counting up from --seed.")
@click.option(
    "--sizes",
    metavar="N,N...",
    default="2000",
    show_default=True,
    callback=_sizes,
    help="Training sentences of each length.",
)
@click.option(
    "--method",
    type=click.Choice(["uniform", "cost"]),
    default="uniform",
    show_default=True,
    help="How the training sentences are drawn.",
)
@lengths_option("--training-lengths", "1-12", "Lengths to learn from")
@lengths_option("--lengths", "1-10", "Lengths to compare")
@click.option("--plot", metavar="FILE", callback=_picture, help="Draw the learning curve.")
@click.option("--keep", metavar="DIR", help="Keep the grammars, texts and dictionaries here.")
@json_option
@settings_options
@worker_options
def command(
    grammar: str | None,
    random: str | None,
    vary: dict[str, str],
    seeds: int,
    plot: str | None,
    as_json: bool,
    settings: "Settings",
    **arguments: Any,
) -> None:
    """Generate text from GRAMMAR, learn from it, compile, and compare the two languages.

    GRAMMAR is a .ulg file, a shipped grammar (tiny, fragment, verb-final: the default) or a
    dictionary. The learner is the preset `exact`, made for formal languages; give
    `--preset default` to measure the learner for natural language on the same text.
    """
    from ullgram.calibrate import calibrate, calibration_json, format_calibration
    from ullgram.calibrate.loop import DEFAULT_GRAMMAR

    if grammar and random:
        raise click.UsageError("give a GRAMMAR or --random, not both")
    if vary and not random:
        raise click.UsageError("--vary needs --random")
    true = random_settings(random, vary) if random else grammar or DEFAULT_GRAMMAR
    calibration = calibrate(
        true, settings, range(settings.seed, settings.seed + seeds), **arguments
    )
    if as_json:
        print_json(calibration_json(calibration))
    else:
        click.echo(format_calibration(calibration))
    if plot:
        from ullgram.calibrate.curve import plot_learning_curve

        plot_learning_curve(calibration, plot)
