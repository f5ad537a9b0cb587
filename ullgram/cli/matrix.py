"""ullgram matrix"""

from collections.abc import Callable
from dataclasses import asdict, astuple
from functools import wraps
from typing import TYPE_CHECKING, Any, Literal

import click

from ullgram.cli._options import json_option, reading_options, worker_options
from ullgram.cli._scoring import print_json
from ullgram.cli._settings import (
    count_option,
    echo_ranking,
    number_option,
    output_file_option,
    set_option,
    settings_options,
)

if TYPE_CHECKING:
    from ullgram.learn import Settings
    from ullgram.learn.published.similarity import Measure, Similarities
    from ullgram.learn.published.summary import MatrixSummary

trim_option = click.option(
    "--trim",
    metavar="LEVEL",
    help="micro, mini, large, huge, full, or thresholds WORD,DISJUNCT,SECTION.  [default: none]",
)
measure_option = click.option(
    "--measure", "measures", metavar="NAME", multiple=True, help="See `ullgram learn --list`."
)


def with_words(function: Callable[..., None]) -> Callable[..., None]:
    """Add MATRIX, --trim and --shapes; pass on the `words` to compare."""

    @click.argument("matrix", type=click.Path(exists=True, dir_okay=False))
    @trim_option
    @click.option("--shapes", is_flag=True, help="Add cross-sections to each word's vector.")
    @json_option
    @wraps(function)
    def with_loaded(matrix: str, trim: str | None, shapes: bool, **arguments: Any) -> None:
        from ullgram.learn import load_sections
        from ullgram.learn.published.similarity import Similarities
        from ullgram.learn.published.trimming import trimmed

        function(words=Similarities(trimmed(load_sections(matrix), trim), shapes), **arguments)

    return with_loaded


@click.group("matrix")
def command() -> None:
    """Count and explore a word-by-disjunct matrix."""


@command.command()
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@output_file_option
@trim_option
@settings_options
@reading_options
@worker_options
def count(
    inputs: tuple[str, ...], output: str, trim: str | None, settings: "Settings", **reading: Any
) -> None:
    """Parse the input and save its sections, for the other commands here and for `learn`."""
    from ullgram.learn import Run, Source, save_sections
    from ullgram.learn.core.sections import MATRIX_SUFFIX
    from ullgram.learn.engine.checkpoints import resumable
    from ullgram.learn.published.summary import summarise
    from ullgram.learn.published.trimming import trim_settings, trimmed

    if not output.endswith(MATRIX_SUFFIX):
        raise click.UsageError(f"a matrix's name must end in {MATRIX_SUFFIX}")
    if trim:
        trim_settings(trim)
    with resumable() as checkpoints:
        run = Run(Source(inputs, checkpoints=checkpoints, **reading), settings)
        run.refuse_idle_changes("untrimmed")
        sections = trimmed(run.get("untrimmed"), trim)
        save_sections(sections, output)
    _echo_summary(summarise(sections.counts))


@command.command()
@with_words
def summary(words: "Similarities", as_json: bool) -> None:
    """Size, sparsity, entropies and MI."""
    from ullgram.learn.published.summary import summarise

    report = summarise(words.vectors)
    if as_json:
        print_json(asdict(report))
    else:
        _echo_summary(report)


@command.command()
@with_words
@click.argument("word")
@measure_option
@set_option
@count_option
@number_option("--among", default=None, least=2, help="Only so many of the commonest words.")
def neighbours(
    words: "Similarities", word: str, count: int, among: int | None, as_json: bool, **choice: Any
) -> None:
    """The words most like WORD; by default, by overlap."""
    measure = _one_measure(**choice)
    echo_ranking(words.neighbours(word, measure, count, among), ("word", measure.name), as_json)


@command.command()
@with_words
@measure_option
@set_option
@count_option
@number_option("--among", default=2000, least=2, help="Only so many of the commonest words.")
def pairs(words: "Similarities", count: int, among: int, as_json: bool, **choice: Any) -> None:
    """The most similar pairs among the commonest words; by default, by overlap."""
    measure = _one_measure(**choice)
    echo_ranking(words.top_pairs(measure, count, among), ("word", "other", measure.name), as_json)


@command.command()
@with_words
@click.argument("groups", type=click.Path(exists=True, dir_okay=False))
@measure_option
@set_option
def separation(
    words: "Similarities",
    groups: str,
    measures: tuple[str, ...],
    changes: dict[str, str],
    as_json: bool,
) -> None:
    """How far each measure parts groups of words.

    GROUPS has a line such as `pronoun: he she it` for each group.
    """
    from ullgram.learn import stage_names
    from ullgram.learn.published.similarity import read_groups
    from ullgram.tables import Table

    grouped = read_groups(groups)
    chosen = _measures(measures or tuple(stage_names("measure")), changes)
    results = {measure.name: words.separation(grouped, measure) for measure in chosen}
    if absent := [w for its in grouped.values() for w in its if w not in words.sections.numbers]:
        click.echo(f"Not in the matrix: {' '.join(absent)}", err=True)
    if as_json:
        print_json({name: asdict(result) for name, result in results.items()})
        return
    table = Table("", ["measure", "pairs", "intra", "RMS", "pairs", "inter", "RMS", "separation"])
    for name, each in results.items():
        table.rows.append([name, *astuple(each.within), *astuple(each.between), each.separation])
    click.echo(table.as_text())


@command.command()
@with_words
@click.option("--of", type=click.Choice(["frequency", "cosine"]), default="frequency")
@number_option("--components", default=1, help="How many components.")
@count_option
def components(
    words: "Similarities",
    of: Literal["frequency", "cosine"],
    components: int,
    count: int,
    as_json: bool,
) -> None:
    """Principal components, each as its heaviest words."""
    from ullgram.learn.published.summary import principal_components

    found = []
    values, vectors = principal_components(words.vectors, of, components)
    for value, vector in zip(values.tolist(), vectors.T, strict=True):
        heaviest = (-abs(vector)).argsort(kind="stable")[:count]
        weights = {words.sections.words[row]: float(vector[row]) for row in heaviest}
        found.append({"eigenvalue": value, "weights": weights})
        if not as_json:
            click.echo(f"Component {len(found)}, eigenvalue {value:.4g}")
            echo_ranking(list(weights.items()), ("word", "weight"), False)
    if as_json:
        print_json(found)


def _measures(names: tuple[str, ...], changes: dict[str, str]) -> list["Measure"]:
    from ullgram.learn.published.similarity import Measure

    options: dict[str, dict[str, str]] = {name: {} for name in names}
    for key, value in changes.items():
        name, _, option = key.partition(".")
        if name not in options:
            raise click.UsageError(f"{key} has no effect: the measure is {', '.join(names)}")
        options[name][option] = value
    return [Measure(name, its_options) for name, its_options in options.items()]


def _one_measure(measures: tuple[str, ...], changes: dict[str, str]) -> "Measure":
    if len(measures) > 1:
        raise click.UsageError("give one --measure")
    return _measures(measures or ("overlap",), changes)[0]


def _echo_summary(report: "MatrixSummary") -> None:
    click.echo(
        f"size           {report.rows:,} words by {report.columns:,} columns\n"
        f"sections       {report.sections:,}\n"
        f"observations   {report.observations:,.0f} "
        f"({report.observations / report.sections:.2f} a section)\n"
        f"sparsity       {report.sparsity:.2f}\n"
        f"entropy        {report.entropy:.2f}\n"
        f"left entropy   {report.left_entropy:.2f} (of the columns)\n"
        f"right entropy  {report.right_entropy:.2f} (of the words)\n"
        f"MI             {report.mi:.2f}"
    )
