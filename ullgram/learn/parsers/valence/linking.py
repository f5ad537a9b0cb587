"""One tree for each whole sentence, punctuation included."""

import unicodedata
from collections.abc import Callable

import numba
import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import Corpus, Parses, concatenated_ranges, offsets_of
from ullgram.corpus.sentence import HEAD_LEFT, HEAD_RIGHT, WALL
from ullgram.learn.parsers.valence.em import Batch, Training, numbered_from_one, train
from ullgram.learn.parsers.valence.posteriors import (
    Choices,
    Heads,
    Model,
    Tags,
    posteriors,
    safest_trees,
)
from ullgram.learn.parsers.valence.words import Places, Words, spread_sample
from ullgram.parallel import map_shards
from ullgram.progress import track

Guide = Callable[[Corpus, Words, list[Places]], list[Choices]]


def parse_with_guide(
    corpus: Corpus, tags: Tags, guide: Guide, training: Training, most_tokens: int
) -> Parses:
    """Trees for an even sample of the sentences; the others get no links.

    `guide` is given the sample, its words and their batches, and weighs the links of each batch.
    """
    chosen = spread_sample(corpus, most_tokens)
    sample = corpus.select(chosen)
    words = Words.of(sample)
    firsts = np.repeat(sample.starts[:-1], sample.lengths)
    positions = (np.arange(len(firsts)) - firsts + 1).astype(np.int16)
    heads = np.full(len(positions), WALL, np.int16)
    if runs := list(words.batches()):
        tags = tags[concatenated_ranges(corpus.starts[chosen], sample.lengths)[words.places]]
        tags = numbered_from_one(tags)
        batches = [
            Batch(np.pad(tags[numbers], ((0, 0), (1, 0))), weights)
            for numbers, weights in zip(runs, guide(sample, words, runs), strict=True)
        ]
        parsed = map_shards(_best_heads, batches, train(batches, tags, training))
        for numbers, found in zip(runs, track(parsed, "Parsing", len(runs)), strict=True):
            places = words.places[numbers]
            in_sentence = np.pad(positions[places], ((0, 0), (1, 0)), constant_values=WALL)
            heads[places] = np.take_along_axis(in_sentence, found, axis=1)
    closing = np.array([unicodedata.category(word[0]) == "Pe" for word in corpus.words], bool)
    _complete(heads, sample.starts, corpus.marks[sample.tokens], closing[sample.tokens])
    sizes = np.zeros(len(corpus), np.int64)
    sizes[chosen] = sample.lengths
    sides = np.where(heads < positions, HEAD_LEFT, HEAD_RIGHT).astype(np.int8)
    ends = np.minimum(positions, heads), np.maximum(positions, heads)
    return Parses(corpus, offsets_of(sizes), *ends, sides)


def _best_heads(batch: Batch, model: Model) -> Heads:
    return safest_trees(posteriors(*batch, model, Model.filled(model.stop.shape[1], 0)).links)


@numba.njit(cache=True, nogil=True)
def _complete(
    all_heads: Heads, starts: Places, all_marks: NDArray[np.bool_], all_closing: NDArray[np.bool_]
) -> None:
    """Join the runs of each sentence, and attach its marks, in place.

    Marks after the last word stay on the wall. A closing bracket goes with the word before it,
    as does any mark that it would otherwise cross. Other marks go with the word after them.
    """
    for sentence in range(len(starts) - 1):
        span = slice(starts[sentence], starts[sentence + 1])
        heads, marks, closing = all_heads[span], all_marks[span], all_closing[span]
        root = previous = WALL
        for token in range(len(heads)):
            if marks[token]:
                continue
            if heads[token] == WALL:
                heads[token], root = root, token + 1
            head = token + 1
            for mark in range(token - 1, previous - 1, -1):
                head = previous if closing[mark] and previous != WALL else head
                heads[mark] = head
            previous = token + 1
