"""What every stage must do, ours or a plugin's. Call `check_stage(name)` in a plugin's tests."""

from collections.abc import Mapping
from dataclasses import MISSING, fields

import numpy as np

from ullgram.corpus.arrays import Corpus
from ullgram.errors import UllgramError
from ullgram.learn.engine.checkpoints import fingerprint
from ullgram.learn.engine.pipeline import CHOSEN_BY, MADE_BY, Run
from ullgram.learn.engine.product_checks import check_product
from ullgram.learn.engine.registry import Stage, find_stage
from ullgram.learn.engine.settings import Settings
from ullgram.learn.engine.source import Data, Source
from ullgram.learn.published.similarity import Measure

_WORDS = {
    "D": "the a this every",
    "A": "old small quiet red",
    "N": "dog cat bird child farmer horse",
    "V": "saw chased liked found",
    "I": "slept ran laughed",
}
_PATTERNS = ("DNI", "DANI", "DNVDN", "DANVDN", "DNVDAN")
# The other stages around the one under test: quick ones, which any stage can follow.
_SETTING = {"parser": "sequential", "clusterer": "ile", "builder": "disjuncts"}


def sample_corpus(size: int = 300) -> Corpus:
    """Simple English sentences, and one of a single word."""
    random = np.random.default_rng(0)
    sentences = [
        [*(str(random.choice(_WORDS[kind].split())) for kind in random.choice(_PATTERNS)), "."]
        for _ in range(size)
    ]
    return Corpus.from_sentences([*sentences, ["hello"]])


def check_stage(name: str, options: Mapping[str, object] | None = None) -> None:
    """Run the stage on a small corpus, and raise an `UllgramError` that names any fault."""
    stage = find_stage(name)
    _require(stage, bool(stage.summary), "have a docstring")
    _require(stage, vars(stage.options)["__dataclass_params__"].frozen, "have frozen options")
    defaults = [field.default for field in fields(stage.options)]
    _require(stage, all(value is not MISSING for value in defaults), "give each option a default")
    if stage.kind == "measure":
        _check_measure(stage, Measure(name, options))
        return
    changes: dict[str, object] = {f"{name}.{key}": v for key, v in (options or {}).items()}
    changes |= _SETTING | ({"parser": "mst"} if stage.kind == "counter" else {})
    inputs: Data = sample_corpus()
    if "given" in stage.parameters:
        inputs = Run(Source(inputs), Settings(changes={"parser": "sequential"})).get("parses")
    changes |= {stage.kind: name} if stage.kind in CHOSEN_BY.values() else {}
    makers = MADE_BY if name in MADE_BY.values() else CHOSEN_BY
    [product] = [made for made, maker in makers.items() if maker in (stage.kind, name)]
    if product == "tags":
        changes["builder"] = "factored"
    results = []
    for _ in range(2):
        run = Run(Source(inputs), Settings(changes=changes))
        step = run.plan(product)
        needs = [run.need(*need) for need in step.needs]
        before = fingerprint(needs)
        made = run.need(product, step)
        results.append(fingerprint(made))
        _require(stage, fingerprint(needs) == before, "leave its arguments unchanged")
    _require(stage, results[0] == results[1], "give the same result for the same seed")
    check_product(stage, made, run.source)
    _require(stage, bool(run.grammar().word_classes), "lead to a grammar")


def _check_measure(stage: Stage, measure: Measure) -> None:
    sections = Run(Source(sample_corpus()), Settings(changes=_SETTING)).get("sections")
    vectors, rows, before = sections.counts, sections.commonest(), fingerprint(sections)
    table = measure(vectors, rows, rows)
    _require(stage, np.shape(table) == (len(rows), len(rows)), "give a value for each pair")
    _require(stage, not np.isnan(table).any(), "give no NaN")
    _require(stage, np.allclose(table, table.T), "be symmetric")
    part = measure(vectors, rows[3:5], rows[::-2])
    _require(stage, np.allclose(part, table[3:5, ::-2]), "not depend on the other words asked for")
    _require(stage, fingerprint(sections) == before, "leave its arguments unchanged")
    [values] = measure(vectors, np.array([sections.row_of("dog")]), rows)
    closest = sections.words[rows[measure.closest(values, 1)[0]]]
    _require(stage, closest in _WORDS["N"].split(), "find a noun closest to a noun")


def _require(stage: Stage, holds: bool, duty: str) -> None:
    if not holds:
        raise UllgramError(f"the {stage.kind} {stage.name!r} must {duty}")
