"""Running a sweep: stages that its variants share are computed once, and a rerun resumes."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from ullgram.cache import code_version, digest, digest_of_files
from ullgram.compiler import check_folder
from ullgram.corpus.folders import corpus_files
from ullgram.errors import InputError, UllgramError
from ullgram.evaluate import Comparison, compare_dictionaries, evaluate_dictionary
from ullgram.evaluate.corpora import Corpora, load_corpora
from ullgram.experiment.dictionary import compile_settings, finish
from ullgram.experiment.sweep_file import Sweep, read_sweep
from ullgram.files import STANDARD_INPUT, StrPath, write_text
from ullgram.learn import Run, Source
from ullgram.learn.builders.names import distinct_names
from ullgram.learn.engine.checkpoints import resumable
from ullgram.names import Name
from ullgram.overwriting import protecting_inputs
from ullgram.parser.results import Engine, ParseSettings
from ullgram.settings import spelled

__all__ = ["Sweep", "read_sweep", "run_sweep"]

RECORD = ".ullgram-sweep.json"  # for each finished variant, a digest of its settings and its files
LONGEST_NAME = 120


@protecting_inputs()
def run_sweep(
    sweep: Sweep,
    folder: StrPath,
    report: Callable[[str, str], None] = lambda name, news: None,
    engine: Engine | None = None,
) -> Comparison:
    """Learn each variant into a folder of its own under `folder`, and compare them.

    `report` hears what became of each. One that cannot be learned is left out of the comparison.
    """
    folder, parsing = Path(folder), ParseSettings(engine=engine)
    reading: dict[str, Any] = {key: getattr(sweep, key) for key in ("encoding", "layout", "column")}
    corpora: Corpora = load_corpora(sweep.corpora, **reading)
    # Whatever makes the scores meaningless shows before the long work.
    evaluate_dictionary(Name("adjacent"), corpora, sweep.reference, **reading)
    finished, dictionaries = _read_record(folder), []
    with resumable(worth_saving_seconds=0) as checkpoints:
        source = Source(sweep.inputs, checkpoints=checkpoints, **reading)
        runs = variants(sweep, source)
        for name, run in runs.items():
            check_folder(folder / name, compile_settings(run), keep_source=True)
        for name in list(runs):
            run, target = runs.pop(name), folder / name  # so that its products are freed in turn
            if target.is_dir() and finished.get(name) == _stamp(run, target):
                report(name, "already learned")
            else:
                try:
                    shared = finish(run, target).resumed
                except InputError:
                    raise
                except UllgramError as error:
                    report(name, f"failed: {error}")
                    continue
                finished[name] = _stamp(run, target)
                write_text(folder / RECORD, json.dumps({"version": 1, "finished": finished}))
                report(name, f"learned, reusing {', '.join(shared)}" if shared else "learned")
            dictionaries.append(target)
    if not dictionaries:
        raise UllgramError("no variant could be learned")
    if STANDARD_INPUT not in sweep.corpora:
        corpora = sweep.corpora  # to be split again, with the abbreviations that were learned
    return compare_dictionaries(
        dictionaries, corpora, sweep.reference, parsing=parsing, keep_parses=True, **reading
    )


def variants(sweep: Sweep, source: Source) -> dict[str, Run]:
    """By name. An option is not varied for a variant whose stages do not include its own."""
    runs: dict[tuple[tuple[str, str], ...], Run] = {}
    never_used = {*sweep.fixed, *sweep.varied} - {"preset", "seed"}
    for chosen, settings in sweep.combinations():
        run = Run(source, settings)
        idle = run.idle_changes()
        never_used &= set(idle)
        runs.setdefault(tuple((k, spelled(v)) for k, v in chosen.items() if k not in idle), run)
    if never_used:
        raise UllgramError(f"{min(never_used)} has no effect on any variant of the sweep")
    names = (",".join(f"{key}={Path(text).name}" for key, text in chosen) for chosen in runs)
    safe = (re.sub(r"[^\w=,.+-]", "_", name)[:LONGEST_NAME] or "base" for name in names)
    return dict(zip(distinct_names(safe), runs.values(), strict=True))


def _stamp(run: Run, folder: Path) -> str:
    files = digest_of_files(corpus_files([folder])) if any(folder.iterdir()) else ""
    return digest(run.key(run.plan("grammar")), compile_settings(run), code_version(), files)


def _read_record(folder: Path) -> dict[str, str]:
    with suppress(OSError, LookupError, TypeError, ValueError):
        return dict(json.loads((folder / RECORD).read_bytes())["finished"])
    return {}
