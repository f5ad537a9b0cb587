"""Options and printing that `parse`, `evaluate`, `score` and `compare` share."""

import json
import os
import shutil
import sys
from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

import ullgram
from ullgram.cli._options import json_option, reading_options, seed_option
from ullgram.overwriting import note_output

if TYPE_CHECKING:
    from ullgram.evaluate import Comparison, Evaluation
    from ullgram.judging import Ranking

Command = Callable[..., None]

EXTRAS = ("types", "produced-types", "link-lengths", "sentence-lengths", "classes", "averages")
COMPARISON_EXTRAS = (
    *("scores", "dependencies", "sentences", "groups", "batch"),
    *("corpora", "overlap", "coverage"),
)


def several(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def add(function: Command) -> Command:
        for option in reversed(options):
            function = option(function)
        return function

    return add


def _groups(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> Any:
    groups = (group.partition("=") for group in given)
    return {name: tuple(types.replace(",", " ").split()) for name, _, types in groups} or None


def _bits(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, float]:
    try:
        return {name: float(bits) for name, bits in (each.rsplit("=", 1) for each in given)}
    except ValueError:
        raise click.BadParameter("expected NAME=BITS") from None


def file_option(form: str, what: str) -> Callable[[Command], Command]:
    """Puts the file in `context.meta["files"]`, for `put_out`."""

    def note(context: click.Context, _: click.Parameter, path: str | None) -> None:
        files = context.meta.setdefault("files", {})
        if path and os.path.realpath(path) in map(os.path.realpath, files.values()):
            raise click.BadParameter(f"{path} is named for two outputs")
        if path:
            note_output(files.setdefault(form, path))

    about, kind = f"Write {what}; `-` prints it.", click.Path(dir_okay=False, allow_dash=True)
    return click.option(f"--{form}", type=kind, callback=note, expose_value=False, help=about)


def _show_option(*names: str) -> Callable[[Command], Command]:
    kind = click.Choice([*names, "all"])
    return click.option("--show", multiple=True, type=kind, help="Print more tables.")


_table_options = several(
    json_option, file_option("markdown", "Markdown"), file_option("latex", "LaTeX")
)
comparison_options = several(
    _table_options,
    _show_option(*COMPARISON_EXTRAS, *EXTRAS),
    file_option("csv", "CSV"),
    file_option("html", "a page with plots and diagrams"),
    click.option(
        "--mi",
        multiple=True,
        metavar="NAME=BITS",
        callback=_bits,
        help="Dataset MI for the page, if a dictionary's grammar does not record it.",
    ),
)
perplexity_option = click.option(
    "--perplexity", is_flag=True, help="Rank grammars by perplexity, which needs no reference."
)
engine_option = click.option(
    "--engine",
    type=click.Choice(["builtin", "link-parser"]),
    help="Use this parser alone. Only link-parser takes a dictionary that has no grammar.",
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
    click.option(
        "--gold-tokens", is_flag=True, help="Give it the reference's tokens, not raw text."
    ),
    reading_options,
)
report_options = several(
    _table_options,
    _show_option(*EXTRAS),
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
    click.option("--max-length", type=int, help="Skip sentences of more tokens."),
    click.option("--min-frequency", type=int, help="Skip sentences with a rarer word."),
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
    click.option("--resamples", type=int, help="For intervals and tests.  [default: 1000]"),
    seed_option,
)
_parse_options = several(
    engine_option,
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


def _gathering(argument: str, class_name: str, function: Command) -> Command:
    """Pass `function` the options that are fields of a settings class as one `argument`."""

    @wraps(function)
    def with_settings(**arguments: Any) -> None:
        kind = getattr(ullgram, class_name)
        given = {field.name: arguments.pop(field.name, None) for field in fields(kind)}
        settings = kind(**{name: value for name, value in given.items() if value is not None})
        function(**arguments, **{argument: settings})

    return with_settings


def score_options(function: Command) -> Command:
    return _score_options(_gathering("settings", "ScoreSettings", function))


def parse_options(function: Command) -> Command:
    return _parse_options(_gathering("parsing", "ParseSettings", function))


def diagram_width() -> int | None:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else None


def print_json(content: Any) -> None:
    click.echo(json.dumps(content, ensure_ascii=False, indent=1))


def print_evaluation(
    evaluation: "Evaluation", as_json: bool, show: tuple[str, ...], worst: int
) -> None:
    from ullgram.evaluate import format_evaluation

    def render(form: Any) -> str:
        return format_evaluation(evaluation, show, worst, diagram_width(), form) + "\n"

    put_out(render, evaluation.as_json if as_json else None)


def print_comparison(
    comparison: "Comparison", as_json: bool, mi: dict[str, float], show: tuple[str, ...]
) -> None:
    def render(form: Any) -> str:
        if form == "html":
            return comparison.as_html(mi)
        return comparison.as_csv() if form == "csv" else comparison.as_text(form, show)

    put_out(render, comparison.as_json if as_json else None)


def refuse_unused(*used: str) -> None:
    """Ranking by perplexity takes none of the options that are about parsing and links."""
    context = click.get_current_context()
    used += ("perplexity", "corpora", "workers", "scheduler", "as_json", "markdown", "latex", "csv")
    for option in context.command.params:
        is_given = context.get_parameter_source(option.name or "") is ParameterSource.COMMANDLINE
        if isinstance(option, click.Option) and is_given and option.name not in used:
            raise click.UsageError(f"{option.opts[-1]} has no effect with --perplexity")


def print_ranking(ranking: "Ranking", as_json: bool) -> None:
    def render(form: Any) -> str:
        return ranking.as_csv() if form == "csv" else ranking.as_text(form)

    put_out(render, ranking.as_json if as_json else None)


def put_out(render: Callable[[str], str], as_json: Callable[[], Any] | None) -> None:
    """Write each form that an option asked for, and print text unless another is printed."""
    from ullgram.files import write_text

    files = click.get_current_context().meta["files"]
    for form, path in files.items():
        if path == "-":
            click.echo(render(form), nl=False)
        else:
            write_text(path, render(form))
    if as_json:
        print_json(as_json())
    elif "-" not in files.values():
        click.echo(render("text"), nl=False)
