"""The default provisional parser: a valence model over word classes, learned from raw text."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import Corpus, Parses, Shard
from ullgram.corpus.sentence import HEAD_LEFT, HEAD_RIGHT, WALL
from ullgram.learn.parsers.valence.compounds import Compounds
from ullgram.learn.parsers.valence.fronting import join_fronted
from ullgram.learn.parsers.valence.kernels import Heads, Model, Tags, decode
from ullgram.learn.parsers.valence.phrases import LONGEST_PHRASE, Phrases
from ullgram.learn.parsers.valence.training import ValenceSettings, train
from ullgram.learn.parsers.valence.traits import measure_traits
from ullgram.parallel import map_shards
from ullgram.progress import track

SMALL_CORPUS = 100_000  # tokens; its classes are rough, so short links are preferred twice as much


def valence_parses(
    corpus: Corpus, tags: Tags, settings: ValenceSettings = ValenceSettings(), seed: int = 0
) -> Parses:
    """Trees from a valence model, trained by EM on the phrases between punctuation marks."""
    if len(tags) < SMALL_CORPUS:
        settings = replace(settings, length_power=2 * settings.length_power)
    wall = int(tags.max()) + 1
    phrases = _training_phrases(corpus, tags, wall, settings, seed)
    traits = measure_traits(corpus, tags, wall)
    model, compounds = train(phrases, traits, settings), Compounds.of(traits)
    regroups = settings.compounds and compounds.are_head_last(corpus, tags)
    heads = find_heads(corpus, tags, model, compounds if regroups else None)
    if settings.fronting:
        join_fronted(corpus, tags, heads)
    return _as_parses(corpus, heads)


def find_heads(corpus: Corpus, tags: Tags, model: Model, compounds: Compounds | None) -> Heads:
    """The position of each token's head. Punctuation hangs on the wall."""
    heads, filled = np.empty(len(tags), np.int16), 0
    shards = list(corpus.shards(tags))
    parsed = map_shards(_parse_shard, shards, corpus.marks, model, compounds)
    for found in track(parsed, "Parsing", len(shards)):
        heads[filled : (filled := filled + len(found))] = found
    return heads


def _as_parses(corpus: Corpus, heads: Heads) -> Parses:
    """Uses up `heads`, which may fill much of the memory."""
    left, sides = np.empty_like(heads), np.empty(len(heads), np.int8)
    for _, starts, right, shard_left, shard_sides in corpus.shards(heads, left, sides):
        positions = _positions(starts)
        shard_sides[:] = np.where(right < positions, HEAD_LEFT, HEAD_RIGHT)
        shard_left[:], right[:] = np.minimum(positions, right), np.maximum(positions, right)
    return Parses(corpus, corpus.starts, left, heads, sides)


def _positions(starts: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.arange(1, starts[-1] + 1) - np.repeat(starts[:-1], np.diff(starts))


def _parse_shard(
    shard: Shard, marks: NDArray[np.bool_], model: Model, compounds: Compounds | None
) -> Heads:
    tokens, starts, tags = shard
    positions = _positions(starts)
    head_positions = np.full(len(tokens), WALL, np.int16)
    wall = model.stop.shape[1] - 1
    for group, rows in Phrases.between(marks[tokens], starts).by_length(tags, wall):
        heads = decode(rows, model)
        heads = (compounds.regroup(rows, heads) if compounds else heads)[:, 1:]
        in_sentence = heads + positions[group.firsts, None] - 1
        in_sentence[(heads == 0) & group.on_wall[:, None]] = WALL
        head_positions[group.firsts[:, None] + np.arange(heads.shape[1])] = in_sentence
    return head_positions


def _training_phrases(
    corpus: Corpus, tags: Tags, wall: int, settings: ValenceSettings, seed: int
) -> list[Tags]:
    def all_phrases() -> Iterator[tuple[Phrases, Tags]]:
        for tokens, starts, shard_tags in corpus.shards(tags):
            yield Phrases.between(corpus.marks[tokens], starts), shard_tags

    by_length = np.cumsum(
        sum(np.bincount(found.lengths, minlength=LONGEST_PHRASE + 1) for found, _ in all_phrases())
    )
    longest = max(settings.longest, int(np.searchsorted(by_length, by_length[-1] / 2)))
    share = settings.phrases / by_length[min(longest, LONGEST_PHRASE)]
    random = np.random.default_rng(seed)
    drawn = defaultdict(list)
    for found, shard_tags in all_phrases():
        chosen = (found.lengths <= longest) & (random.random(len(found.lengths)) < share)
        for _, rows in found.where(chosen).by_length(shard_tags, wall):
            drawn[rows.shape[1]].append(rows)
    return [np.concatenate(drawn[length]) for length in sorted(drawn)]
