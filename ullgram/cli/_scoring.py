"""Options and printing that `parse`, `evaluate`, `score` and `compare` share."""

import json
import shutil
import sys
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from ullgram.cli._options import json_option, seed_option

if TYPE_CHECKING:
    from ullgram.evaluate import Evaluation

Command = Callable[..., None]

EXTRAS = ("types", "produced-types", "link-lengths", "sentence-lengths", "classes", "averages")


def several(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def add(function: Command) -> Command:
        for option in reversed(options):
            function = option(function)
        return function

    return add


def _groups(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> Any:
    groups = {}
    for group in given:
        name, _equals, types = group.partition("=")
        if not name or not types:
            raise click.BadParameter(f"expected NAME=TYPE,TYPE, not `{group}`")
        groups[name] = tuple(types.replace(",", " ").split())
    return groups or None


layout_option = click.option(
    "--layout",
    type=click.Choice(["auto", "lines", "prose"]),
    default="auto",
    help="Plain text holds a sentence on each line, or prose to split.  [default: auto]",
)
dictionary_options = several(
    click.option(
        "--reference",
        metavar="DICT|FILE",
        help="A dictionary or parse file.  [default: a corpus's own parses, or else en]",
    ),
    click.option(
        "--unknown",
        type=click.Choice(["guess", "any-class", "unlinked", "skip"]),
        help="Unknown words: the dictionary guesses (default), every class is tried, "
        "they stay unlinked, or the sentence is skipped.",
    ),
    click.option("--lowercase", is_flag=True, help="Give the dictionary lower-case text."),
    layout_option,
)
report_options = several(
    json_option,
    click.option(
        "--show", multiple=True, type=click.Choice([*EXTRAS, "all"]), help="Print more tables."
    ),
    click.option(
        "--worst",
        type=click.IntRange(min=0),
        default=0,
        metavar="N",
        help="Draw the N worst sentences of each corpus, both ways.",
    ),
)
_score_options = several(
    click.option("--walls", is_flag=True, help="Count links to the left wall."),
    click.option(
        "--ignore",
        type=click.Choice(["period", "punctuation"]),
        help="Leave out links to a final period, or to any punctuation.",
    ),
    click.option(
        "--skip",
        multiple=True,
        type=click.Choice(["quoted", "retokenised", "linkless", "failed"]),
        help="Skip such sentences, and count them.",
    ),
    click.option("--max-length", type=click.IntRange(min=1), help="Skip sentences of more tokens."),
    click.option(
        "--min-frequency", type=click.IntRange(min=1), help="Skip sentences with a rarer word."
    ),
    click.option(
        "--stop-token", "stop_tokens", multiple=True, help="Skip sentences with this token."
    ),
    click.option("--strict", is_flag=True, help="Stop at a missing or retokenised sentence."),
    click.option(
        "--group",
        "groups",
        multiple=True,
        metavar="NAME=TYPE,...",
        callback=_groups,
        help="Groups of link types, in place of the usual ones.",
    ),
    click.option(
        "--resamples",
        type=click.IntRange(1, 100_000),
        help="For intervals and tests.  [default: 1000]",
    ),
    seed_option,
)
_parse_options = several(
    click.option(
        "--limit",
        "linkage_limit",
        type=click.IntRange(1, 1 << 24),
        help="Linkages to rank; past it they are sampled.  [default: 1000]",
    ),
    click.option(
        "--timeout",
        type=click.IntRange(1, 86_400),
        help="CPU seconds for each try.  [default: 30]",
    ),
    click.option("--cost-limit", type=float, help="For a disjunct.  [default: the dictionary's]"),
    click.option("--nulls/--no-nulls", default=True, help="Allow null links on a second try."),
)


def score_options(function: Command) -> Command:
    """Pass the command a `ScoreSettings` as `settings`."""

    @wraps(function)
    def with_settings(**arguments: Any) -> None:
        from ullgram.evaluate import ScoreSettings

        settings = _take(ScoreSettings, arguments)
        function(settings=settings, **arguments)

    return _score_options(with_settings)


def parse_options(function: Command) -> Command:
    """Pass the command a `ParseSettings` as `parsing`."""

    @wraps(function)
    def with_parsing(**arguments: Any) -> None:
        from ullgram.linkparser import ParseSettings

        parsing = _take(ParseSettings, arguments)
        function(parsing=parsing, **arguments)

    return _parse_options(with_parsing)


def _take(settings: Any, arguments: dict[str, Any]) -> Any:
    given = {name: arguments.pop(name, None) for name in settings.__dataclass_fields__}
    return settings(**{name: value for name, value in given.items() if value is not None})


def diagram_width() -> int | None:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else None


def print_json(content: Any) -> None:
    click.echo(json.dumps(content, ensure_ascii=False, indent=1))


def print_evaluation(
    evaluation: "Evaluation", as_json: bool, show: tuple[str, ...], worst: int
) -> None:
    from ullgram.evaluate import format_evaluation

    if as_json:
        print_json(evaluation.as_json())
    else:
        click.echo(format_evaluation(evaluation, show, worst, diagram_width()))
