"""The one pipeline. Each product is made when a stage asks for it, and only once."""

import inspect
import time
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ullgram import __version__
from ullgram.cache import digest, digest_of_files
from ullgram.corpus.arrays import Corpus, Parses
from ullgram.corpus.folders import corpus_files
from ullgram.corpus.passage import Layout
from ullgram.errors import UllgramError
from ullgram.grammar.model import Grammar
from ullgram.learn.core.clustering import Clustering, Vocabulary
from ullgram.learn.core.formal import NoExactGrammar, looks_formal
from ullgram.learn.core.sections import Sections
from ullgram.learn.engine.presets import GIVEN, TAUGHT
from ullgram.learn.engine.product_checks import as_clustering, check_product
from ullgram.learn.engine.registry import Stage, find_stage
from ullgram.learn.engine.settings import COMPILE, Settings
from ullgram.learn.engine.source import MATRIX, TEXT, Inputs, Source
from ullgram.parallel import serial_blas
from ullgram.settings import make_options, spelled, unknown_name

# The setting that chooses each product's stage, or the one stage that makes it.
CHOSEN_BY = {
    "pairs": "counter",
    "parses": "parser",
    "clustering": "clusterer",
    "grammar": "builder",
}
MADE_BY = {"untrimmed": "sections", "sections": "trim", "tags": "context"}
TEXT_CLUSTERER = "exchange"  # for a parser that needs classes, if the clusterer needs parses

# What a stage may ask for, besides the corpus, its vocabulary, its settings and the seed.
_MAY_NEED = {
    "pairs": [],
    "parses": ["given", "pairs", "clustering", "classes", "tags"],
    "untrimmed": ["parses"],
    "sections": ["untrimmed"],
    "clustering": ["pairs", "parses", "untrimmed", "sections"],
    "tags": ["classes"],
    "grammar": ["pairs", "parses", "untrimmed", "sections", "clustering", "classes", "tags"],
}
PRODUCTS = ("corpus", "vocabulary", "classes", *_MAY_NEED)


@dataclass(frozen=True, eq=False)
class Step:
    """A stage with its options and the steps that it needs. Without a stage, it is the input."""

    product: str
    stage: Stage | None = None
    options: Any = None
    needs: tuple[tuple[str, "Step"], ...] = ()

    def walk(self) -> Iterator["Step"]:
        for _, step in self.needs:
            yield from step.walk()
        yield self


class Run:
    """One set of settings applied to one source: `run.get("parses")`, `run.get("grammar")`."""

    def __init__(self, source: Source, settings: Settings) -> None:
        self.source, self.settings = source, settings
        self._steps: dict[tuple[object, ...], Step] = {}
        self._made: dict[Step, Any] = {}
        self._keys: dict[Step, str] = {}
        self.resumed: list[str] = []  # the stages that came from checkpoints

    @overload
    def get(self, product: Literal["corpus"]) -> Corpus: ...
    @overload
    def get(self, product: Literal["vocabulary"]) -> Vocabulary: ...
    @overload
    def get(self, product: Literal["pairs"]) -> csr_array: ...
    @overload
    def get(self, product: Literal["parses"]) -> Parses: ...
    @overload
    def get(self, product: Literal["untrimmed", "sections"]) -> Sections: ...
    @overload
    def get(self, product: Literal["clustering"]) -> Clustering: ...
    @overload
    def get(self, product: Literal["classes", "tags"]) -> NDArray[np.int32]: ...
    @overload
    def get(self, product: Literal["grammar"]) -> Grammar: ...
    def get(self, product: str) -> Any:
        if product not in PRODUCTS:
            raise unknown_name("product", product, PRODUCTS)
        return self.need(product, self.plan(product))

    def plan(self, product: str, parsing: bool = False) -> Step:
        """How `product` will be made. Faults in the settings show here, before any work."""
        product = "clustering" if product == "classes" else product
        name = self._stage_name(product)
        if name and parsing and product == "clustering" and not _needs_only_text(name):
            name = TEXT_CLUSTERER
        step = self._plan_stage(product, name, parsing) if name else Step(product)
        return self._steps.setdefault((product, name, step.needs), step)

    def stages(self, product: str = "grammar") -> dict[str, Step]:
        """The stages that lead to `product`, in order."""
        return {step.stage.name: step for step in self.plan(product).walk() if step.stage}

    def idle_changes(self, product: str = "grammar") -> list[str]:
        """The keys among the changes that name no stage on the way to `product`."""
        active = {*self.stages(product), GIVEN, *([COMPILE] if product == "grammar" else [])}
        return [
            key
            for key, value in self.settings.changes.items()
            if (key.partition(".")[0] if "." in key else value) not in active
        ]

    def refuse_idle_changes(self, product: str = "grammar") -> None:
        """A change that cannot affect the result is a mistake, which must not pass in silence."""
        for key in self.idle_changes(product):
            value, stages = spelled(self.settings.changes[key]), ", ".join(self.stages(product))
            raise UllgramError(f"{key}={value} has no effect: the stages are {stages}")

    def key(self, step: Step) -> str:
        """Stands for everything that the step's product depends on."""
        if step.stage is None:
            return self.source.key
        if step not in self._keys:
            stage, options = step.stage, _option_values(step.options)
            files = [path for path in options.values() if isinstance(path, Path) and path.exists()]
            code = inspect.getsourcefile(inspect.unwrap(stage.function))
            self._keys[step] = digest(
                (stage.name, stage.version, options, self.source.key),
                digest_of_files(corpus_files([*files, *filter(None, [code])])),
                self.settings.seed if "seed" in stage.parameters else None,
                [(name, self.key(needed)) for name, needed in step.needs],
            )
        return self._keys[step]

    def grammar(self) -> Grammar:
        """The grammar, with a record of how it was made."""
        if self._may_be_exact():
            asked = self.settings
            try:
                self.settings = replace(asked, preset="exact")
                self.get("grammar")
            except NoExactGrammar:
                self.settings = asked
        grammar = self.get("grammar")
        about = {"learner": f"ullgram {__version__}", "preset": self.settings.preset or "default"}
        about["seed"] = str(self.settings.seed)
        for name, step in self.stages().items():
            about[name] = " ".join(
                f"{option}={value.name if isinstance(value, Path) else spelled(value)}"
                for option, value in _option_values(step.options).items()
            )
        grammar.about = about | grammar.about
        return grammar

    def _may_be_exact(self) -> bool:
        """The text looks formal, and the user has left the method open."""
        changed = {key.partition(".")[0] for key in self.settings.changes}
        is_open = self.settings.preset is None and changed <= {COMPILE}
        return is_open and self.source.kind == TEXT and looks_formal(self.source.corpus)

    def _keeps_upos(self) -> bool:
        data, parser = self.source.data, self.settings.values(self.source.kind)["parser"]
        return isinstance(data, Parses) and data.upos is not None and parser in (GIVEN, TAUGHT)

    def _stage_name(self, product: str) -> str:
        """Empty for a product that is the input itself."""
        if self.source.kind == MATRIX and product in ("corpus", "given", "pairs", "parses"):
            raise UllgramError(
                "these settings need sentences, which a saved matrix does not hold; choose a "
                "preset that clusters the matrix, such as mst-discrim"
            )
        if product == "given" and self.source.kind == TEXT:
            raise UllgramError("this parser needs parse files: .ull or .conllu")
        if product in ("corpus", "vocabulary", "given") or (
            product == "untrimmed" and self.source.kind == MATRIX
        ):
            return ""
        if product in MADE_BY:
            return MADE_BY[product]
        name = str(self.settings.values(self.source.kind)[CHOSEN_BY[product]])
        if name == GIVEN and self.source.kind == TEXT:
            raise UllgramError(f"the parser {GIVEN!r} needs parse files: .ull or .conllu")
        return "" if name == GIVEN else name

    def _plan_stage(self, product: str, name: str, parsing: bool) -> Step:
        stage = find_stage(name)
        allowed = ["corpus", "vocabulary", *_MAY_NEED[product]]
        needs = [name for name in stage.parameters if name not in ("settings", "seed")]
        if self.source.kind == MATRIX and "corpus" in stage.optional:
            needs.remove("corpus")
        if strange := [need for need in needs if need not in allowed]:
            raise UllgramError(
                f"the {stage.kind} {name!r} asks for {strange[0]!r}; a {stage.kind} may take "
                f"{', '.join(allowed)}, settings and seed"
            )
        steps = {need: self.plan(need, parsing or product == "parses") for need in needs}
        values = self.settings.values_of(name, self.source.kind)
        if product == "tags" and steps["classes"].stage != find_stage(TEXT_CLUSTERER):
            values = {"senses": 1} | values  # the classes that a user chose stay as they are
        if product == "tags" and self._keeps_upos():
            values = {"senses": 1} | values  # the parts of speech tell a word's senses apart
        return Step(product, stage, make_options(stage.options, name, values), tuple(steps.items()))

    def need(self, name: str, step: Step) -> Any:
        """What a stage receives for its parameter `name`."""
        if step.stage is None:
            return getattr(self.source, name if name in ("corpus", "vocabulary") else "data")
        if step not in self._made:
            self._made[step] = self._resume_or_make(step, step.stage)
        made = self._made[step]
        return made.main_classes(len(self.source.vocabulary.counts)) if name == "classes" else made

    def _resume_or_make(self, step: Step, stage: Stage) -> Any:
        checkpoints = None if step.product == "grammar" else self.source.checkpoints
        if checkpoints:
            for earlier in step.walk():  # even if never loaded, they are cleared in the end
                checkpoints.entry(self.key(earlier))
            saved = checkpoints.load(self.key(step), lambda: self.source.corpus)
            if saved is not None:
                self.resumed.append(stage.name)
                return saved
        arguments = {name: self.need(name, needed) for name, needed in step.needs}
        arguments |= {"settings": step.options, "seed": self.settings.seed}
        began = time.perf_counter()
        with serial_blas():
            made = stage.function(
                **{name: arguments[name] for name in stage.parameters if name in arguments}
            )
        if step.product == "clustering":
            made = as_clustering(made, self.source)
        if stage.is_plugin:
            check_product(stage, made, self.source)
        if checkpoints:
            corpus: Corpus | None = self.source.corpus if step.product == "parses" else None
            checkpoints.save(self.key(step), made, time.perf_counter() - began, corpus)
        return made


def learn_grammar(
    inputs: Inputs,
    settings: Settings | None = None,
    encoding: str = "utf-8",
    layout: Layout = "auto",
    column: str | None = None,
) -> Grammar:
    """Learn from files or folders of text or parses, or from a `Corpus`, `Parses` or `Sections`."""
    run = Run(Source(inputs, encoding, None, layout, column), settings or Settings())
    run.refuse_idle_changes()
    return run.grammar()


def _needs_only_text(clusterer: str) -> bool:
    return {"parses", "untrimmed", "sections"}.isdisjoint(find_stage(clusterer).parameters)


def _option_values(options: Any) -> dict[str, Any]:
    return {field.name: getattr(options, field.name) for field in fields(options)}
