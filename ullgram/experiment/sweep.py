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
from ullgram.judging import Judge, Ranking, rank_by_perplexity
from ullgram.learn import Run, Source
from ullgram.learn.builders.names import distinct_names
from ullgram.learn.engine.checkpoints import resumable
from ullgram.names import Name
from ullgram.overwriting import protecting_inputs
from ullgram.parser.results import Engine, ParseSettings
from ullgram.settings import spelled

__all__ = ["Sweep", "rank_sweep", "read_sweep", "run_sweep"]

RECORD = ".ullgram-sweep.json"  # for each finished variant, a digest of its settings and its files
LONGEST_NAME = 120

Listener = Callable[[str, str], None]


@protecting_inputs()
def run_sweep(
    sweep: Sweep,
    folder: StrPath,
    report: Listener = lambda name, news: None,
    engine: Engine | None = None,
) -> Comparison:
    """Learn each variant into a folder of its own under `folder`, and compare them.

    `report` hears what became of each. One that cannot be learned is left out of the comparison.
    """
    parsing, reading = ParseSettings(engine=engine), _reading(sweep)
    corpora = load_corpora(sweep.corpora, **reading)
    # Whatever makes the scores meaningless shows before the long work.
    evaluate_dictionary(Name("adjacent"), corpora, sweep.reference, **reading)
    dictionaries, again = _learned(sweep, Path(folder), report), _to_read_again(sweep, corpora)
    return compare_dictionaries(
        dictionaries, again, sweep.reference, parsing=parsing, keep_parses=True, **reading
    )


@protecting_inputs()
def rank_sweep(
    sweep: Sweep, folder: StrPath, report: Listener = lambda name, news: None
) -> Ranking:
    """As `run_sweep`, but by perplexity. A variant that has no probabilities is left out."""
    corpora, usable = load_corpora(sweep.corpora, **_reading(sweep)), []
    for dictionary in _learned(sweep, Path(folder), report):
        try:
            Judge(dictionary)
            usable.append(dictionary)
        except UllgramError as error:
            report(dictionary.name, f"left out: {error}")
    if not usable:
        raise UllgramError("no variant has probabilities")
    return rank_by_perplexity(usable, _to_read_again(sweep, corpora), **_reading(sweep))


def _reading(sweep: Sweep) -> dict[str, Any]:
    return {key: getattr(sweep, key) for key in ("encoding", "layout", "column")}


def _to_read_again(sweep: Sweep, loaded: Corpora) -> Corpora:
    """Files are split again, with the abbreviations that were learned."""
    return loaded if STANDARD_INPUT in sweep.corpora else sweep.corpora


def _learned(sweep: Sweep, folder: Path, report: Listener) -> list[Path]:
    finished, dictionaries = _read_record(folder), []
    with resumable(worth_saving_seconds=0) as checkpoints:
        source = Source(sweep.inputs, checkpoints=checkpoints, **_reading(sweep))
        runs = variants(sweep, source)
        done = set()
        for name, run in runs.items():
            if (folder / name).is_dir() and finished.get(name) == _stamp(run, folder / name):
                done.add(name)
            else:
                check_folder(folder / name, compile_settings(run), keep_source=True)
        for name in list(runs):
            run, target = runs.pop(name), folder / name  # so that its products are freed in turn
            if name in done:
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
    return dictionaries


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
