"""Parsing text with a grammar itself, without Link Grammar."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby, islice, pairwise, repeat
from math import isfinite
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import Corpus, offsets_of
from ullgram.corpus.chunks import Tokens, tokenise
from ullgram.corpus.sentence import HEAD_LEFT, NO_HEAD, Link, Sentence
from ullgram.corpus.tokeniser import CAPITAL_AFTER, fold_quotes, visible
from ullgram.garbage import gc_paused
from ullgram.grammar.model import Grammar
from ullgram.lexicon.lookup import NO_SENSES, WALL_ENTRY, Lookup
from ullgram.limits import MAX_PARSED_CHARACTERS, MAX_PARSED_TOKENS
from ullgram.parallel import map_shards
from ullgram.parser.automata import NONE, NULL_COST, nats
from ullgram.parser.best import best_linkages
from ullgram.parser.chart import DONE, FULL
from ullgram.parser.forest import in_order_of_cost, link_probabilities
from ullgram.parser.model import Model
from ullgram.parser.results import (
    Linkage,
    ParseResult,
    ParseSettings,
    Span,
    Status,
    Text,
    checked_texts,
)
from ullgram.parser.search import (
    Found,
    Search,
    Sentences,
    search_one,
    sentence_words,
    trace,
    with_edges,
)

STEPS_A_SECOND = 100_000_000  # time is counted in steps, so that it ends alike on any machine
SHARD_SENTENCES = 1000
EXACT_COUNTS = 2**53  # larger ones are rounded


class Entries(NamedTuple):
    """What the tokens of some texts are to a grammar."""

    by_token: NDArray[np.int64]
    is_unknown: NDArray[np.bool_]


class BuiltinParser:
    """A sentence is a text, or a list of tokens that are kept as they are."""

    def __init__(
        self, grammar: Grammar | Model, settings: ParseSettings, workers: int | None = None
    ) -> None:
        self.model = grammar if isinstance(grammar, Model) else Model.of(grammar)
        self.settings, self.workers = settings, workers

    def parse(self, sentence: Text) -> ParseResult:
        (result,) = _parse_shard(list(checked_texts([sentence])), self.model, self.settings)
        return result

    def parse_all(self, sentences: Iterable[Text]) -> Iterator[ParseResult]:
        """One result for each, in order, failures included."""
        shards, shared = _shards(checked_texts(sentences)), (self.model, self.settings)
        if self.workers == 1:
            return chain.from_iterable(_parse_shard(shard, *shared) for shard in shards)
        return chain.from_iterable(map_shards(_parse_shard, shards, *shared))


def _shards(sentences: Iterable[Text]) -> Iterator[list[Text]]:
    for _, alike in groupby(sentences, lambda sentence: isinstance(sentence, str)):
        while shard := list(islice(alike, SHARD_SENTENCES)):
            yield shard


def look_up(tokens: Tokens, lookup: Lookup, guess: bool = True) -> Entries:
    follows_start = np.array([word in CAPITAL_AFTER for word in tokens.words], bool)
    at_start = np.roll(follows_start[tokens.tokens], 1)
    at_start[tokens.starts[:-1][tokens.starts[:-1] < len(at_start)]] = True
    keys, places = np.unique(2 * tokens.tokens + at_start, return_inverse=True)
    words = [tokens.words[key // 2] for key in keys.tolist()]
    known = list(map(lookup.known, words, (keys % 2).tolist()))
    entries = [
        entry if entry is not None else lookup.guessed(word) if guess else NO_SENSES
        for word, entry in zip(words, known, strict=True)
    ]
    is_unknown = np.array([entry is None for entry in known], bool)
    return Entries(np.array(entries, np.int64)[places], is_unknown[places])


def sentences_of(model: Model, entries: NDArray[np.int64], starts: NDArray[np.int64]) -> Sentences:
    if model.lookup.has_wall:
        entries = np.insert(entries, starts[:-1], WALL_ENTRY)
        starts = starts + np.arange(len(starts))
    return Sentences.of(model.senses, entries, starts)


def given_tokens(sentences: Sequence[Sequence[str]]) -> Tokens:
    corpus = Corpus.from_sentences(sentences)
    sizes = np.array(list(map(len, corpus.words)), np.int32)[corpus.tokens]
    offsets = offsets_of(sizes + 1)
    of_sentences = np.repeat(offsets[corpus.starts[:-1]], corpus.lengths)
    begins = (offsets[:-1] - of_sentences).astype(np.int32)
    words = [fold_quotes(visible(word)) or " " for word in corpus.words]
    return Tokens(words, corpus.tokens, corpus.starts, begins, begins + sizes)


@gc_paused()
def _parse_shard(shard: Sequence[Any], model: Model, settings: ParseSettings) -> list[ParseResult]:
    is_text = isinstance(shard[0], str)
    texts = shard if is_text else list(map(" ".join, shard))
    too_long = [len(text) > MAX_PARSED_CHARACTERS for text in texts]
    while True:  # twice at most
        sendable = ["" if long else each for each, long in zip(shard, too_long, strict=True)]
        tokens = tokenise(sendable, model.lookup.tokeniser) if is_text else given_tokens(sendable)
        over = np.diff(tokens.starts) + model.lookup.has_wall > MAX_PARSED_TOKENS
        if not over.any():
            break
        too_long = (over | too_long).tolist()
    entries = look_up(tokens, model.lookup, settings.guess)
    sentences = sentences_of(model, entries.by_token, tokens.starts)
    search = Search(settings.nulls, settings.timeout * STEPS_A_SECOND)
    found = best_linkages(model, sentences, search, settings.counting or _needs_edges(settings))

    spans = list(zip(tokens.begins.tolist(), tokens.ends.tolist(), strict=True))
    spans_of = [tuple(spans[start:end]) for start, end in pairwise(tokens.starts.tolist())]
    unknown_of: list[tuple[Span, ...]] = [()] * len(texts)
    guessed = np.flatnonzero(entries.is_unknown)
    owners = np.searchsorted(tokens.starts, guessed, "right") - 1
    for token, number in zip(guessed.tolist(), owners.tolist(), strict=True):
        unknown_of[number] += (spans[token],)
    parsed = _spelled(model, found, sentences.starts, texts, spans_of)
    results = [
        ParseResult(text, Status.TOO_LONG)
        if long
        else _result(sentence, outcome, unknown, model, settings)
        for text, long, sentence, outcome, unknown in zip(
            texts, too_long, parsed, found.outcomes.tolist(), unknown_of, strict=True
        )
    ]
    for number, result in enumerate(results if _needs_edges(settings) else ()):
        if result.sentence.links:
            results[number] = _with_forest(result, model, sentences, number, search, settings)
    return results


def _needs_edges(settings: ParseSettings) -> bool:
    return settings.linkages > 1 or settings.probabilities


def _result(
    sentence: Sentence,
    outcome: tuple[int, float, int],
    unknown: tuple[Span, ...],
    model: Model,
    settings: ParseSettings,
) -> ParseResult:
    text, (cost, count, verdict) = sentence.text, outcome
    if not sentence.spans:
        return ParseResult(text, Status.EMPTY)
    if verdict != DONE:
        return ParseResult(text, Status.TOO_LONG if verdict == FULL else Status.TIMED_OUT)
    nulls = (cost + NULL_COST // 2) // NULL_COST
    if not count:  # as in link-parser, one word that links to nothing is a whole linkage
        nulls, count = len(sentence.spans) + model.lookup.has_wall - 1, 1
        nulls = nulls or (0 if settings.guess else len(unknown))
    if nulls and not settings.nulls:
        status = Status.UNKNOWN_WORD if unknown and not settings.guess else Status.NO_LINKAGE
        return ParseResult(text, status, unknown=unknown)
    return ParseResult(
        text,
        Status.NULL_LINKED if nulls else Status.COMPLETE,
        (Linkage(sentence, nats(cost)),) if settings.linkages else (),
        nulls,
        int(count) if count < EXACT_COUNTS else count if isfinite(count) else None,
        unknown=unknown,
    )


def _spelled(
    model: Model,
    found: Found,
    starts: NDArray[np.int64],
    texts: Sequence[str],
    spans_of: Sequence[tuple[Span, ...]],
) -> list[Sentence]:
    names, has_wall = model.names, model.lookup.has_wall
    sizes = np.diff(found.link_starts)
    owners = np.repeat(np.arange(len(sizes)), sizes)
    rows = found.links[: len(owners)]
    left, right, types, from_wall = rows[np.lexsort((rows[:, 1], rows[:, 0], owners))].T
    # Where the grammar names no head, a tree that hangs from the wall has one all the same.
    linked = np.diff(offsets_of(found.classes != NONE)[starts])
    is_tree = (
        (linked == sizes + 1) & (np.append(found.classes, NONE)[starts[:-1]] != NONE) & has_wall
    )
    declared = np.array(names.heads)[types]
    heads = np.where((declared == NO_HEAD) & is_tree[owners], from_wall, declared)
    ends = (left + 1 - has_wall).tolist(), (right + 1 - has_wall).tolist()
    columns = zip(*ends, map(names.links.__getitem__, types.tolist()), heads.tolist(), strict=True)
    links: list[Any] = list(map(tuple.__new__, repeat(Link), columns))  # faster than Link(...)
    classes = list(map([*names.classes, ""].__getitem__, found.classes.tolist()))
    sentences = [
        Sentence(text, spans, tuple(links[first:last]), tuple(classes[start + has_wall : end]))
        for text, spans, (first, last), (start, end) in zip(
            texts,
            spans_of,
            pairwise(found.link_starts.tolist()),
            pairwise(starts.tolist()),
            strict=True,
        )
    ]
    if not any(names.tags) and not any(names.relations):
        return sentences
    tags = list(map([*names.tags, ""].__getitem__, found.classes.tolist()))
    relations = np.full(len(tags), len(names.relations))
    dependents = starts[owners] + np.where(heads == HEAD_LEFT, right, left)
    relations[dependents[heads != NO_HEAD]] = types[heads != NO_HEAD]
    labels = list(map([*names.relations, ""].__getitem__, relations.tolist()))
    return [
        replace(
            sentence,
            upos=tuple(tags[start + has_wall : end]),
            relations=tuple(labels[start + has_wall : end]),
        )
        for sentence, (start, end) in zip(sentences, pairwise(starts.tolist()), strict=True)
    ]


def _with_forest(
    result: ParseResult,
    model: Model,
    sentences: Sentences,
    number: int,
    search: Search,
    settings: ParseSettings,
) -> ParseResult:
    """Add what takes all the chart's edges: further linkages, and probabilities."""
    automata, words, best = model.automata, sentence_words(sentences, number), result.sentence
    root, chart = with_edges(lambda chart: search_one(chart, automata, words, search))
    if root == NONE:
        return ParseResult(result.text, Status.TOO_LONG)
    if settings.probabilities:
        total, shares = link_probabilities(chart, automata, root)
        names, shift = model.names, 1 - model.lookup.has_wall
        probabilities = tuple(
            (Link(left + shift, right + shift, names.links[link], names.heads[link]), share)
            for (left, right, link), share in sorted(shares.items())
        )
        result = replace(result, log_weight=total, probabilities=probabilities)
    size, linkages = len(words.edges) - 1, []
    for cost in islice(in_order_of_cost(chart, root), settings.linkages):
        found = Found.blank(1, size)
        found.link_starts[1] = trace(chart, automata, root, found.classes, found.links)
        (sentence,) = _spelled(model, found, np.array([0, size]), [best.text], [best.spans])
        linkages.append(Linkage(sentence, nats(cost)))
    return replace(result, linkages=tuple(linkages))
