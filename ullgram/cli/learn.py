"""ullgram learn"""

from dataclasses import fields
from typing import TYPE_CHECKING, Any

import click

from ullgram.cli._options import reading_options, worker_options
from ullgram.cli._settings import settings_options

if TYPE_CHECKING:
    from ullgram.learn import Settings


def _list_methods(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if not wanted:
        return
    from ullgram.compiler import CompileSettings
    from ullgram.errors import UllgramError
    from ullgram.learn import PRESETS, find_stage, stage_names
    from ullgram.learn.engine.registry import BUILT_IN
    from ullgram.settings import spelled

    def described(name: str, summary: str, options: type) -> list[tuple[str, str]]:
        defaults = (f"{field.name}={spelled(field.default)}" for field in fields(options))
        return [(name, summary), *[("", text) for text in [" ".join(defaults)] if text]]

    sections = {"Presets": [(name, preset.summary) for name, preset in PRESETS.items()]}
    for kind in BUILT_IN:
        rows = sections[f"Stages of the kind {kind}"] = []
        for name in stage_names(kind):
            try:
                stage = find_stage(name)
                rows += described(name, stage.summary, stage.options)
            except UllgramError as error:
                rows.append((name, str(error)))
    sections["Last"] = described("compile", "As in `ullgram compile`.", CompileSettings)
    formatter = context.make_formatter()
    for title, rows in sections.items():
        with formatter.section(title):
            formatter.write_dl(rows)
    click.echo(formatter.getvalue(), nl=False)
    context.exit()


@click.command("learn")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option("-o", "--output", metavar="DIR", required=True, help="The dictionary folder.")
@settings_options
@reading_options
@worker_options
@click.option(
    "--list",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_list_methods,
    help="List the presets, stages and options.",
)
def command(inputs: tuple[str, ...], output: str, settings: "Settings", **reading: Any) -> None:
    """Learn a grammar and compile it for link-parser.

    Each INPUT is a file or folder of text, .ull or .conllu, a name from `ullgram corpora`, - for
    standard input, or a matrix from `ullgram matrix count`. Text and trees may be given together:
    the trees set the conventions. Writes DIR/grammar.ulg and the dictionary. A run that was
    interrupted resumes when it is started again.
    """
    from ullgram.experiment import learn_dictionary

    learned = learn_dictionary(inputs, output, settings, **reading)
    if learned.sentences:
        read = f"Read {learned.sentences:,} sentences, {learned.tokens:,} tokens"
        skipped = f"; skipped {learned.skipped:,} that were past a limit"
        click.echo(read + skipped if learned.skipped else read)
    stages = (f"{name} (resumed)" if name in learned.resumed else name for name in learned.stages)
    click.echo(f"Stages: {', '.join(stages)}")
    click.echo(learned.summary)
    click.echo(f"Wrote {output}")
