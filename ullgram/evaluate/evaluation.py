"""Scoring a dictionary on corpora, or one parse file against another."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any

from ullgram.corpus.sentence import Sentence
from ullgram.errors import InputError
from ullgram.evaluate.alignment import pair_by_text
from ullgram.evaluate.attachments import common_stretches
from ullgram.evaluate.baselines import BASELINE_PARSERS
from ullgram.evaluate.corpora import Corpora, EvaluationCorpus, Layout, load_corpora, short_names
from ullgram.evaluate.engines import Results, engines_for, parse_corpora
from ullgram.evaluate.matching import (
    ScoredSentence,
    as_result,
    filtered_out,
    match_sentence,
)
from ullgram.evaluate.references import (
    References,
    dictionary_label,
    load_parses,
    place_of,
    references_for,
)
from ullgram.evaluate.report import both_diagrams, tables_of
from ullgram.evaluate.scores import CorpusScore
from ullgram.evaluate.settings import ScoreSettings, signature
from ullgram.files import StrPath
from ullgram.garbage import gc_paused
from ullgram.linkparser import (
    ParseSettings,
    library_version,
)
from ullgram.names import is_path
from ullgram.settings import Count, convert
from ullgram.tables import Form, Table, format_tables

DEFAULT_SETTINGS, DEFAULT_PARSING = ScoreSettings(), ParseSettings()


class NothingToScore(InputError):
    """Any figure would be meaningless."""


@dataclass
class Evaluation:
    name: str
    label: str  # of a dictionary: its name and the start of its fingerprint
    signature: str
    corpora: list[CorpusScore]

    def as_json(self) -> dict[str, Any]:
        corpora = [corpus.as_json() for corpus in self.corpora]
        return {"name": self.label, "signature": self.signature, "corpora": corpora}

    def _repr_html_(self) -> str:
        from ullgram.display.pages import notebook_html

        return notebook_html(tables=evaluation_tables(self), notes=[self._footer])

    @property
    def _footer(self) -> str:
        return f"Tested: {self.label}\nSignature: {self.signature}"


def evaluation_tables(evaluation: Evaluation, extras: Collection[str] = ()) -> list[Table]:
    return tables_of(evaluation.corpora, extras)


def format_evaluation(
    evaluation: Evaluation,
    extras: Collection[str] = (),
    worst: int = 0,
    width: int | None = None,
    form: Form = "text",
) -> str:
    """The tables, then (in text) each corpus's `worst` sentences, then the signature."""
    worst = convert(worst, Count, "worst") if form == "text" else 0
    shown = [each for score in evaluation.corpora for each in score.worst(worst)]
    footer = [both_diagrams(each, evaluation.name, width) for each in shown]
    footer += [evaluation._footer]
    return format_tables(evaluation_tables(evaluation, extras), form, footer).rstrip()


@gc_paused()
def evaluate_dictionary(
    dictionary: StrPath,
    corpora: Corpora,
    reference: StrPath | None = None,
    settings: ScoreSettings = DEFAULT_SETTINGS,
    parsing: ParseSettings = DEFAULT_PARSING,
    encoding: str = "utf-8",
    layout: Layout = "auto",
    column: str | None = None,
    keep_parses: bool = False,
) -> Evaluation:
    """Score the first linkage of each sentence against the reference's.

    `dictionary` is anything that `Parser` takes, `adjacent` or `sequential`.
    `reference` is a dictionary or a parse file. By default a corpus of parses is its own
    reference, and text is parsed with Link Grammar English. Unless `parsing` names an engine, the
    scores are link-parser's, each with the built-in parser's beside it if there is a grammar. With
    `keep_parses`, link-parser's parses are cached, so that an interrupted run goes on.
    """
    loaded = load_corpora(corpora, encoding, layout, column, [dictionary])
    [name] = short_names([str(dictionary)])
    if baseline := baseline_parser(dictionary):
        label, used, scores = name, {}, []
        for corpus, its in zip(loaded, references_for(loaded, reference, encoding), strict=True):
            results = [as_result(baseline(each)) if each else None for each in its.sentences]
            scores.append(_score(corpus, results, its, settings))
    else:
        parsing, *others = engines_for(dictionary, settings, parsing)
        label, used = dictionary_label(dictionary, parsing.engine), {"engine": str(parsing.engine)}
        references = references_for(loaded, reference, encoding)

        def scores_by(parsing: ParseSettings) -> list[CorpusScore]:
            parsed = parse_corpora(dictionary, loaded, references, settings, parsing, keep_parses)
            return [
                replace(_score(corpus, results, its, settings), judgements=judged)
                for corpus, its, (results, judged) in zip(loaded, references, parsed, strict=True)
            ]

        scores = scores_by(parsing)
        for other in others:
            with suppress(NothingToScore):  # the two may skip different sentences
                for score, beside in zip(scores, scores_by(other), strict=True):
                    score.builtin = beside
    if used.get("engine") == "link-parser" or any(score.reference_outcomes for score in scores):
        used["link-grammar"] = library_version()
    used["reference"] = ",".join(dict.fromkeys(score.reference for score in scores))
    return Evaluation(name, label, signature(settings, parsing, **used, layout=layout), scores)


@gc_paused()
def score_parses(
    test: StrPath | Iterable[Sentence],
    reference: StrPath | Iterable[Sentence],
    settings: ScoreSettings = DEFAULT_SETTINGS,
    encoding: str = "utf-8",
) -> Evaluation:
    """Score parses against others; sentences pair by their text. This needs no Link Grammar.

    Each side is a file, a folder or sentences; `test` may also be `adjacent` or `sequential`.
    """
    corpus = _parses(reference, "reference", encoding)
    if baseline := baseline_parser(test):
        tests = replace(corpus, name=str(test), sentences=list(map(baseline, corpus.sentences)))
    else:
        tests = _parses(test, "test", encoding)
    paired = pair_by_text(tests.sentences, corpus.sentences)
    unpaired = sorted(set(range(len(tests.sentences))).difference(paired))
    if unpaired and (settings.strict or len(unpaired) == len(tests.sentences)):
        lacking = "this sentence" if settings.strict else "any sentence of this file"
        raise InputError(f"{corpus.name} does not have {lacking}", *tests.place(unpaired[0]))
    results = [None if index is None else as_result(tests.sentences[index]) for index in paired]
    [name], [corpus.name] = short_names([tests.name]), short_names([corpus.name])
    score = _score(corpus, results, References(corpus.name, list(corpus.sentences)), settings)
    score.unpaired = len(unpaired)
    if unpaired and not score.skipped:
        score.stretches = common_stretches(tests.sentences, corpus.sentences)
    return Evaluation(name, name, signature(settings, reference=corpus.name), [score])


def baseline_parser(name: object) -> Callable[[Sentence], Sentence] | None:
    if not isinstance(name, str) or name not in BASELINE_PARSERS or is_path(name, "the baseline"):
        return None
    return BASELINE_PARSERS[name]


def _parses(source: StrPath | Iterable[Sentence], name: str, encoding: str) -> EvaluationCorpus:
    if isinstance(source, str | PathLike):
        return load_parses(source, encoding)
    if not (sentences := list(source)):
        raise InputError("holds no sentences", name)
    return EvaluationCorpus(name, sentences, has_parses=True)


def _score(
    corpus: EvaluationCorpus, results: Results, references: References, settings: ScoreSettings
) -> CorpusScore:
    score = CorpusScore(corpus.name, settings, [], Counter(), references.name, references.outcomes)
    score.is_prose, score.left_out = corpus.is_prose, corpus.left_out
    reasons = filtered_out(references.sentences, settings)
    for index, (result, reference) in enumerate(zip(results, references.sentences, strict=True)):
        outcome: ScoredSentence | str = reasons[index] or ""
        if reference and not outcome:
            outcome = match_sentence(corpus, index, result, reference, settings)
        if isinstance(outcome, str):
            score.skipped[outcome] += 1
        else:
            score.scored.append(outcome)
    if not score.counts.expected:
        skips = ", ".join(f"{count} for {why}" for why, count in score.skipped.most_common())
        if score.scored:
            cause = "the reference has no links that count"
        else:
            cause = f"every sentence was skipped ({skips})" if skips else "every line is starred"
        raise NothingToScore(f"nothing to score: {cause}", place_of(corpus))
    return score
