"""From text or parses to a dictionary folder."""

from dataclasses import dataclass

from ullgram.compiler import CompileSettings, Summary, check_folder, compile_grammar
from ullgram.corpus.passage import Layout
from ullgram.files import StrPath
from ullgram.learn import Run, Settings, Source
from ullgram.learn.engine.checkpoints import resumable
from ullgram.learn.engine.settings import COMPILE
from ullgram.learn.engine.source import MATRIX, Inputs
from ullgram.linkparser.agreement import measure_fit
from ullgram.overwriting import protecting_inputs
from ullgram.settings import make_options


@dataclass(frozen=True)
class Learned:
    """Sentences and tokens are 0 when the input is a saved matrix."""

    sentences: int
    tokens: int
    skipped: int  # sentences past a limit
    stages: list[str]
    resumed: list[str]  # stages that an interrupted run had finished
    summary: Summary


@protecting_inputs()
def learn_dictionary(
    inputs: Inputs,
    folder: StrPath,
    settings: Settings | None = None,
    encoding: str = "utf-8",
    layout: Layout = "auto",
    column: str | None = None,
) -> Learned:
    """Write `folder/grammar.ulg` and the dictionary beside it, whole or not at all.

    If an earlier call with the same input was interrupted, its finished stages are used.
    """
    with resumable() as checkpoints:
        run = Run(Source(inputs, encoding, checkpoints, layout, column), settings or Settings())
        check_folder(folder, compile_settings(run), keep_source=True)  # before any reading
        run.refuse_idle_changes()
        return finish(run, folder)


def compile_settings(run: Run) -> CompileSettings:
    values = run.settings.values_of(COMPILE)
    return make_options(CompileSettings, COMPILE, values)


def finish(run: Run, folder: StrPath) -> Learned:
    settings = compile_settings(run)
    check_folder(folder, settings, keep_source=True)
    summary = measure_fit(compile_grammar(run.grammar(), folder, settings, keep_source=True))
    if run.source.kind == MATRIX:
        return Learned(0, 0, 0, list(run.stages()), run.resumed, summary)
    corpus = run.source.corpus
    sizes = len(corpus), len(corpus.tokens), corpus.skipped
    return Learned(*sizes, list(run.stages()), run.resumed, summary)
