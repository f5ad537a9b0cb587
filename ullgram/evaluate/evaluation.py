"""Scoring a dictionary on corpora, or one parse file against another."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from itertools import islice
from os import PathLike
from typing import Any

from ullgram.corpus.sentence import Sentence, onto_tokens, text_to_parse
from ullgram.errors import InputError, UllgramError
from ullgram.evaluate.alignment import pair_by_text
from ullgram.evaluate.attachments import common_stretches
from ullgram.evaluate.baselines import BASELINE_PARSERS
from ullgram.evaluate.corpora import Corpora, EvaluationCorpus, Layout, load_corpora, short_names
from ullgram.evaluate.matching import (
    ScoredSentence,
    as_result,
    filtered_out,
    is_too_long,
    match_sentence,
)
from ullgram.evaluate.parsing import cached_parses
from ullgram.evaluate.references import (
    References,
    dictionary_label,
    load_parses,
    place_of,
    references_for,
)
from ullgram.evaluate.scores import CorpusScore, Judgements
from ullgram.evaluate.settings import ScoreSettings, signature
from ullgram.files import StrPath
from ullgram.garbage import gc_paused
from ullgram.linkparser import (
    Parser,
    ParseResult,
    ParseSettings,
    Status,
    dictionary_folder,
    guessing_any_class,
    library_version,
    parse_sentences,
)
from ullgram.names import is_path
from ullgram.progress import track

DEFAULT_SETTINGS, DEFAULT_PARSING = ScoreSettings(), ParseSettings()

Results = list[ParseResult | None]


@dataclass
class Evaluation:
    name: str
    label: str  # of a dictionary: its name and the start of its fingerprint
    signature: str
    corpora: list[CorpusScore]

    def as_json(self) -> dict[str, Any]:
        corpora = [corpus.as_json() for corpus in self.corpora]
        return {"name": self.label, "signature": self.signature, "corpora": corpora}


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

    `dictionary` is anything that `linkparser.Parser` takes, `adjacent` or `sequential`.
    `reference` is a dictionary or a parse file. By default a corpus of parses is its own
    reference, and text is parsed with Link Grammar English. With `keep_parses`, the
    tested parses are cached too, so that an interrupted run goes on where it stopped.
    """
    loaded = load_corpora(corpora, encoding, layout, column, [dictionary])
    [name] = short_names([str(dictionary)])
    baseline = baseline_parser(dictionary)
    label = name if baseline else dictionary_label(dictionary)
    references = references_for(loaded, reference, encoding)
    if baseline:
        parsed = [[each and as_result(baseline(each)) for each in r.sentences] for r in references]
        judged: list[Judgements | None] = [None] * len(loaded)
    else:
        parsing = replace(parsing, guess=settings.unknown != "unlinked", linkages=1)
        guessing = guessing_any_class if settings.unknown == "any-class" else nullcontext
        with guessing(own_folder := dictionary_folder(dictionary)) as folder:
            parsed = _parse_corpora(folder, loaded, references, settings, parsing, keep_parses)
            judged = _judge(folder, loaded, parsed, settings, parsing)
        parsed = _with_word_classes(own_folder, parsed)
    scores = [_score(*each, settings) for each in zip(loaded, parsed, references, strict=True)]
    for score, judgements in zip(scores, judged, strict=True):
        score.judgements = judgements
    used = {"reference": ",".join(dict.fromkeys(score.reference for score in scores))}
    if not baseline or any(score.reference_outcomes for score in scores):
        used = {"link-grammar": library_version()} | used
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


def _as_given(sentence: Sentence, settings: ScoreSettings) -> str:
    text = text_to_parse(sentence) if settings.gold_tokens else sentence.text
    if settings.lowercase:  # the small form of İ is two characters, which would move the tokens
        return (text.replace("İ", "i") if settings.gold_tokens else text).lower()
    return text


def _parse_corpora(
    dictionary: StrPath,
    corpora: list[EvaluationCorpus],
    references: list[References],
    settings: ScoreSettings,
    parsing: ParseSettings,
    keep: bool,
) -> list[Results]:
    """In one stream, so that the dictionary loads once."""
    given = [
        reference if reference and settings.gold_tokens else sentence
        for corpus, its in zip(corpora, references, strict=True)
        for sentence, reference in zip(corpus.sentences, its.sentences, strict=True)
    ]
    texts = ["" if is_too_long(each, settings) else _as_given(each, settings) for each in given]
    parse = cached_parses if keep else parse_sentences
    parsed = list(track(parse(dictionary, texts, parsing), "Parsing", len(texts)))
    if settings.gold_tokens:
        parsed = [_with(r, onto_tokens(r.sentence, s)) for r, s in zip(parsed, given, strict=True)]
    unread = iter(parsed)
    return [list(islice(unread, len(corpus.sentences))) for corpus in corpora]


def _with(result: ParseResult, sentence: Sentence) -> ParseResult:
    return replace(result, linkages=tuple(x._replace(sentence=sentence) for x in result.linkages))


def _judge(
    dictionary: StrPath,
    corpora: list[EvaluationCorpus],
    parsed: list[Results],
    settings: ScoreSettings,
    parsing: ParseSettings,
) -> list[Judgements | None]:
    texts = [_as_given(each, settings) for corpus in corpora for each in corpus.starred or ()]
    starred = parse_sentences(dictionary, texts, replace(parsing, nulls=False, linkages=0))
    unread = iter(list(track(starred, "Starred sentences", len(texts))))
    judgements: list[Judgements | None] = []
    for corpus, results in zip(corpora, parsed, strict=True):
        good = [result for result in results if result and result.status is not Status.EMPTY]
        bad = list(islice(unread, len(corpus.starred or ())))
        accepted, rejected = sum(r.accepted for r in good), sum(r.rejected for r in bad)
        undecided = sum(not (result.accepted or result.rejected) for result in good + bad)
        counts = Judgements(len(good), accepted, len(bad), rejected, undecided)
        judgements.append(None if corpus.starred is None else counts)
    return judgements


def _with_word_classes(dictionary: StrPath, parsed: list[Results]) -> list[Results]:
    """In a dictionary without subscripts, a word's class is the entry that lists it."""
    sentences = [result.sentence for results in parsed for result in results if result]
    subscripted = [bool(category) for sentence in sentences for category in sentence.categories]
    if 4 * sum(subscripted) >= len(subscripted):
        return parsed
    with Parser(dictionary, workers=1) as parser, suppress(UllgramError):
        classes = parser.word_classes()
        names = {word: f"entry{n}" for n, words in enumerate(classes) for word, _ in words}

        def classified(result: ParseResult) -> ParseResult:
            tokens = zip(result.sentence.tokens, result.sentence.categories, strict=True)
            categories = tuple(own or names.get(t) or names.get(t.lower(), "") for t, own in tokens)
            return _with(result, replace(result.sentence, categories=categories))

        return [[classified(r) if r and r.linkages else r for r in results] for results in parsed]
    return parsed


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
        raise InputError(f"nothing to score: {cause}", place_of(corpus))
    return score
