"""The parser for text that comes with some trees: the prior, taught by those trees."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import Parses, concatenated_ranges, offsets_of
from ullgram.corpus.parse_arrays import token_heads
from ullgram.corpus.sentence import HEAD_LEFT, HEAD_RIGHT
from ullgram.learn.options import Checked, Positive, require_file
from ullgram.learn.parsers.prior.network import SHIPPED, Convention, Prior
from ullgram.learn.parsers.prior.traits import class_views, measure_traits
from ullgram.learn.parsers.taught.evidence import Reader, batches
from ullgram.learn.parsers.taught.features import Spellings
from ullgram.learn.parsers.taught.teacher import Notes, Teacher
from ullgram.learn.parsers.valence.words import Places, Words, spread_sample
from ullgram.parallel import map_shards
from ullgram.progress import track

MOST_TAUGHT_TOKENS = 300_000  # which bounds the memory; the grammar still learns from every tree
CONVENTION_TOKENS = 2000  # enough to tell which convention the trees are closest to


@dataclass(frozen=True)
class TaughtSettings(Checked):
    prior: Path | None = None  # another than the shipped one
    tokens: Positive = 300_000  # of raw text to parse, in evenly spread sentences


def taught_parses(
    given: Parses, settings: TaughtSettings = TaughtSettings(), seed: int = 0
) -> Parses:
    """The input's own trees, and for its raw text those of a parser that has learned from them."""
    prior = Prior.load(require_file(settings.prior or SHIPPED, "taught"))
    corpus, notes = given.corpus, _notes_of(given)
    is_noted = np.logical_or.reduceat((notes.heads >= 0) | (notes.tags >= 0), corpus.starts[:-1])
    raw = _spread(given, ~is_noted, settings.tokens)
    chosen = np.union1d(np.flatnonzero(is_noted), raw)
    sample = given.select(chosen)
    if sample.corpus.marks[sample.corpus.tokens].all():
        return given
    notes, words, classes = _notes_of(sample), Words.of(sample.corpus), class_views(corpus, seed)
    reader = Reader(prior, sample.corpus, words, measure_traits(sample.corpus, words, classes))

    firsts = sample.corpus.starts[:-1]
    is_linked = np.logical_or.reduceat(notes.heads >= 0, firsts)
    heads = reader.closest_convention(_spread(sample, is_linked, CONVENTION_TOKENS), notes.heads)
    taught = batches(sample.corpus, _spread(sample, is_noted[chosen], MOST_TAUGHT_TOKENS))
    evidence = list(map_shards(reader.evidence, taught, heads))
    teacher = Teacher.trained(evidence, notes, Spellings.of(sample.corpus, *classes), seed)

    is_lacking = (notes.heads < 0) | ((notes.relations < 0) & (given.labels is not None))
    is_lacking |= (notes.tags < 0) & (given.upos is not None)
    unfinished = np.flatnonzero(np.logical_or.reduceat(is_lacking[:-1], firsts))
    waiting, filled = list(batches(sample.corpus, unfinished)), notes.at(np.arange(len(notes.tags)))
    parsed = map_shards(_completed, waiting, reader, heads, teacher, notes)
    for places, found in track(parsed, "Parsing", len(waiting)):
        filled.tags[places], filled.heads[places], filled.relations[places] = found
    return _parses_with(given, chosen, filled.at(np.arange(len(sample.corpus.tokens))))


def _completed(
    sentences: Places, reader: Reader, heads: Convention, teacher: Teacher, notes: Notes
) -> tuple[Places, Notes]:
    evidence = reader.evidence(sentences, heads)
    return evidence.places, teacher.completed(evidence, notes)


def _spread(parses: Parses, among: NDArray[np.bool_], tokens: int) -> Places:
    numbers = np.flatnonzero(among)
    return (
        numbers[spread_sample(parses.corpus.select(numbers), tokens)] if len(numbers) else numbers
    )


def _notes_of(parses: Parses) -> Notes:
    heads, links = token_heads(parses)
    unknown = np.full(len(heads), -1, np.int32)
    tags = unknown if parses.upos is None else parses.upos.astype(np.int32)
    relations = unknown
    if parses.labels is not None:
        is_named = np.array([bool(name) for name in parses.label_names])[parses.labels]
        relations = np.append(np.where(is_named, parses.labels, -1), -1)[links].astype(np.int32)
    with_wall: Any = partial(np.pad, pad_width=(0, 1), constant_values=-1)
    return Notes(with_wall(tags), with_wall(heads), with_wall(relations))


def _parses_with(given: Parses, chosen: Places, notes: Notes) -> Parses:
    """`notes` are those of the chosen sentences; the others get no links."""
    corpus, lengths = given.corpus, given.corpus.lengths[chosen]
    positions = concatenated_ranges(np.ones_like(lengths), lengths).astype(np.int16)
    sizes, upos = np.zeros(len(corpus), np.int64), given.upos
    sizes[chosen] = lengths
    if upos is not None:
        upos = upos.copy()
        upos[concatenated_ranges(corpus.starts[chosen], lengths)] = notes.tags
    return replace(
        given,
        link_starts=offsets_of(sizes),
        left=np.minimum(positions, notes.heads),
        right=np.maximum(positions, notes.heads),
        heads=np.where(notes.heads < positions, HEAD_LEFT, HEAD_RIGHT).astype(np.int8),
        labels=None if given.labels is None else notes.relations,
        upos=upos,
    )
