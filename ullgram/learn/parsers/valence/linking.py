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

OPENING, CLOSING = 1, 2
BRACKETS = {"Ps": OPENING, "Pe": CLOSING}  # by Unicode category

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
    categories = (unicodedata.category(word[0]) for word in corpus.words)
    brackets = np.array([BRACKETS.get(category, 0) for category in categories], np.int8)
    _complete(heads, sample.starts, corpus.marks[sample.tokens], brackets[sample.tokens])
    sizes = np.zeros(len(corpus), np.int64)
    sizes[chosen] = sample.lengths
    sides = np.where(heads < positions, HEAD_LEFT, HEAD_RIGHT).astype(np.int8)
    ends = np.minimum(positions, heads), np.maximum(positions, heads)
    return Parses(corpus, offsets_of(sizes), *ends, sides)


def _best_heads(batch: Batch, model: Model) -> Heads:
    return safest_trees(posteriors(*batch, model, Model.filled(model.stop.shape[1], 0)).links)


@numba.njit(cache=True, nogil=True)
def _complete(
    all_heads: Heads, starts: Places, all_marks: NDArray[np.bool_], all_brackets: NDArray[np.int8]
) -> None:
    """Join the runs of each sentence, and attach its marks, in place.

    Marks after the last word stay on the wall. One that ends a phrase whose head is further right
    hangs on that phrase. Any other hangs on the next word, and a bracket on what it encloses.
    """
    for sentence in range(len(starts) - 1):
        start, end = starts[sentence], starts[sentence + 1]
        heads, brackets = all_heads[start:end], all_brackets[start:end]
        words = np.flatnonzero(~all_marks[start:end]) + 1
        root = WALL
        for word in words:
            if heads[word - 1] == WALL:
                heads[word - 1], root = root, int(word)
        previous = WALL
        for word in words:
            if word > previous + 1:
                ended, goes_left = _phrase_ending_at(previous, words, heads), False
                for mark in range(word - 1, previous, -1):
                    bracket = brackets[mark - 1]
                    goes_left |= bracket == CLOSING or (ended != WALL and bracket != OPENING)
                    heads[mark - 1] = (ended or previous) if goes_left and previous else word
            previous = int(word)


@numba.njit(cache=True, nogil=True)
def _phrase_ending_at(last: int, words: Places, heads: Heads) -> int:
    """The dependent of the shortest link over the gap after `last`, if on its left, or `WALL`."""
    shortest, found = len(heads), WALL
    for word in words:
        head = heads[word - 1]
        if head != WALL and (word <= last) != (head <= last) and abs(head - word) < shortest:
            shortest, found = abs(head - word), word if word <= last else WALL
    return found
