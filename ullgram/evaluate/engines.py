"""The tested grammar or dictionary at work on corpora, with either engine."""

from collections.abc import Iterable
from contextlib import nullcontext, suppress
from dataclasses import replace
from itertools import islice

from ullgram import linkparser
from ullgram.corpus.sentence import Sentence, onto_tokens, spaced_spans, text_to_parse
from ullgram.errors import UllgramError
from ullgram.evaluate.cached import cached_parses
from ullgram.evaluate.corpora import EvaluationCorpus
from ullgram.evaluate.matching import is_too_long
from ullgram.evaluate.references import References
from ullgram.evaluate.scores import Judgements
from ullgram.evaluate.settings import ScoreSettings
from ullgram.files import StrPath
from ullgram.parser.results import LINKAGE_LIMIT, ParseResult, ParseSettings, Status, Text
from ullgram.parsing import engine_for, grammar_behind, parse_sentences
from ullgram.progress import remark, track

Results = list[ParseResult | None]


def engines_for(
    dictionary: StrPath, settings: ScoreSettings, parsing: ParseSettings
) -> list[ParseSettings]:
    """How to parse for the main scores, and then for any that are shown beside them."""
    parsing = replace(parsing, guess=settings.unknown != "unlinked", linkages=1)
    if settings.unknown == "any-class":
        if parsing.engine == "builtin":
            raise UllgramError("only link-parser can try any class for an unknown word")
        parsing = replace(parsing, engine="link-parser")
    builtin = replace(parsing, engine="builtin", linkage_limit=LINKAGE_LIMIT, cost_limit=None)
    engine = engine_for(dictionary, parsing)
    if parsing.engine or not grammar_behind(dictionary):
        return [replace(parsing, engine=engine)]
    if engine == "builtin" and not has_library():
        remark("Link Grammar is not installed, so these are the built-in parser's scores.")
        return [builtin]
    return [replace(parsing, engine="link-parser", probabilities=False), builtin]


def has_library() -> bool:
    with suppress(linkparser.LibraryMissingError):
        return bool(linkparser.library_version())
    return False


def parse_corpora(
    dictionary: StrPath,
    corpora: list[EvaluationCorpus],
    references: list[References],
    settings: ScoreSettings,
    parsing: ParseSettings,
    keep: bool,
) -> list[tuple[Results, Judgements | None]]:
    """In one stream, so that the dictionary loads once."""
    given = [
        reference if reference and settings.gold_tokens else sentence
        for corpus, its in zip(corpora, references, strict=True)
        for sentence, reference in zip(corpus.sentences, its.sentences, strict=True)
    ]
    texts = ["" if is_too_long(each, settings) else _as_given(each, settings) for each in given]
    starred = [_as_given(each, settings) for corpus in corpora for each in corpus.starred or ()]
    by_library = parsing.engine == "link-parser"
    guessing = linkparser.guessing_any_class if settings.unknown == "any-class" else nullcontext
    with guessing(dictionary) as tested:
        stream: Iterable[ParseResult]
        if by_library:
            stream = (cached_parses if keep else parse_sentences)(tested, texts, parsing)
        else:  # it can be held to the given tokens
            held = (_tokens(*each) for each in zip(texts, given, strict=True))
            stream = parse_sentences(tested, held if settings.gold_tokens else texts, parsing)
        parsed = list(track(stream, "Parsing", len(texts)))
        strictly = replace(parsing, nulls=False, linkages=0)
        judged = parse_sentences(tested, starred, strictly) if starred else ()
        verdicts = iter(list(track(judged, "Starred sentences", len(starred))))
    if by_library:
        parsed = _with_word_classes(dictionary, parsed)
    if settings.gold_tokens:
        parsed = [_with(r, onto_tokens(r.sentence, s)) for r, s in zip(parsed, given, strict=True)]
    unread, outcomes = iter(parsed), []
    for corpus in corpora:
        good = list(islice(unread, len(corpus.sentences)))
        bad = list(islice(verdicts, len(corpus.starred or ())))
        outcomes.append((Results(good), None if corpus.starred is None else _judge(good, bad)))
    return outcomes


def _as_given(sentence: Sentence, settings: ScoreSettings) -> str:
    text = text_to_parse(sentence) if settings.gold_tokens else sentence.text
    if settings.lowercase:  # the small form of İ is two characters, which would move the tokens
        return (text.replace("İ", "i") if settings.gold_tokens else text).lower()
    return text


def _tokens(text: str, given: Sentence) -> Text:
    if not (text and given.spans):
        return text
    return [text[start:end] for start, end in spaced_spans(given.tokens)]


def _judge(good: list[ParseResult], bad: list[ParseResult]) -> Judgements:
    good = [result for result in good if result.status is not Status.EMPTY]
    accepted, rejected = sum(r.accepted for r in good), sum(r.rejected for r in bad)
    undecided = sum(not (result.accepted or result.rejected) for result in good + bad)
    return Judgements(len(good), accepted, len(bad), rejected, undecided)


def _with_word_classes(dictionary: StrPath, parsed: list[ParseResult]) -> list[ParseResult]:
    """In a dictionary without subscripts, a word's class is the entry that lists it."""
    subscripted = [bool(category) for result in parsed for category in result.sentence.categories]
    if 4 * sum(subscripted) >= len(subscripted):
        return parsed
    with linkparser.Parser(dictionary, workers=1) as parser, suppress(UllgramError):
        classes = parser.word_classes()
        names = {word: f"entry{n}" for n, words in enumerate(classes) for word, _ in words}

        def classified(sentence: Sentence) -> Sentence:
            tokens = zip(sentence.tokens, sentence.categories, strict=True)
            categories = tuple(own or names.get(t) or names.get(t.lower(), "") for t, own in tokens)
            return replace(sentence, categories=categories)

        return [_with(result, classified(result.sentence)) for result in parsed]
    return parsed


def _with(result: ParseResult, sentence: Sentence) -> ParseResult:
    return replace(result, linkages=tuple(x._replace(sentence=sentence) for x in result.linkages))
