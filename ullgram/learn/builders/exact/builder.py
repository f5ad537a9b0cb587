"""A grammar that generates the language of its text, and as little else as it can."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import Corpus, concatenated_ranges
from ullgram.corpus.tokeniser import is_stop
from ullgram.errors import UllgramError
from ullgram.grammar.model import Grammar
from ullgram.learn.builders.exact.fitting import sketch
from ullgram.learn.builders.exact.likelihood import Sample
from ullgram.learn.builders.exact.model import Extent, Floats
from ullgram.learn.builders.exact.refining import settle, split
from ullgram.learn.builders.exact.writing import grammar_of
from ullgram.learn.core.formal import LONGEST
from ullgram.learn.options import Checked, Positive, Range
from ullgram.progress import track

FLATTENING = 0.3  # the power of a sentence's count that it weighs: what occurs, not how often
LEAST_REPEATS = 5  # the mean count of a sequence of classes
MOST_UNEVENNESS = 0.2  # in nats for each sentence
MAX_STATES = 400  # past this, no more are split


@dataclass(frozen=True)
class ExactSettings(Checked):
    senses: Annotated[int, Range(2, MAX_STATES)] = 128  # states at the start; link types are half
    rounds: Annotated[int, Range(0, 100)] = 16  # of splitting and merging
    sentences: Positive = 20_000  # different ones to learn from, at most


def exact_grammar(
    corpus: Corpus, classes: NDArray[np.int32], settings: ExactSettings, seed: int
) -> Grammar:
    """Recovers a small formal language: it takes what never occurs to be ungrammatical."""
    rng, stop = np.random.default_rng(seed), _stop_class(corpus, classes)
    sample = _sample(corpus, classes, stop is not None, settings.sentences, rng)
    sizes = np.bincount(classes).astype(float)
    is_even = _is_even(sample, sizes)
    # Where some sentences are far likelier than others, a rule may be rare and yet right.
    first_loss = settings.rounds // 3 if is_even else settings.rounds
    sample = _flattened(sample)
    extent = Extent(len(sizes), settings.senses, settings.senses // 2)
    model = settle(sample, sketch(sample, extent, rng, is_even), sizes)
    for number in track(range(settings.rounds), "Narrowing the grammar"):
        if model.extent.states <= MAX_STATES:
            model = settle(sample, split(sample, model, rng), sizes, number >= first_loss)
    return grammar_of(model, corpus, classes, stop)


def _stop_class(corpus: Corpus, classes: NDArray[np.int32]) -> int | None:
    """The class of stops that ends every sentence and is nowhere else. It hangs on the wall."""
    last = classes[corpus.tokens[corpus.starts[1:] - 1]]
    members = np.flatnonzero(classes == last[0])
    is_final = (last == last[0]).all() and corpus.counts[members].sum() == len(corpus)
    are_stops = all(is_stop(corpus.words[word]) for word in members)
    return int(last[0]) if is_final and are_stops and corpus.lengths.min() > 1 else None


def _sample(
    corpus: Corpus, classes: NDArray[np.int32], has_stop: bool, most: int, rng: np.random.Generator
) -> Sample:
    short = rng.permutation(np.flatnonzero(corpus.lengths <= LONGEST))
    if not len(short):
        raise UllgramError(f"the exact learner needs sentences of at most {LONGEST} tokens")
    lengths = corpus.lengths[short] - has_stop
    rows = np.full((len(short), LONGEST), -1, np.int32)
    tokens = corpus.tokens[concatenated_ranges(corpus.starts[short], lengths)]
    rows[np.arange(LONGEST) < lengths[:, None]] = classes[tokens]
    rows, firsts, numbers = np.unique(rows, axis=0, return_index=True, return_inverse=True)
    read = np.append(np.sort(firsts), len(short))[: most + 1][-1]  # until one more would be new
    counts = np.bincount(numbers.ravel()[:read], minlength=len(rows))
    return Sample(rows, lengths[firsts], counts.astype(float)).part(np.flatnonzero(counts))


def _shared_out(sample: Sample, weights: Floats) -> Floats:
    """Each length's count of sentences, divided in proportion to `weights`."""
    totals = [
        np.bincount(sample.lengths, each)[sample.lengths] for each in (sample.counts, weights)
    ]
    return weights * totals[0] / totals[1]


def _flattened(sample: Sample) -> Sample:
    return sample._replace(counts=_shared_out(sample, sample.counts**FLATTENING))


def _is_even(sample: Sample, sizes: Floats) -> bool:
    """Whether sentences of one length look equally likely, at the lengths where they repeat."""
    repeats = _shared_out(sample, np.ones(len(sample.rows)))
    sample = sample.part(np.flatnonzero(repeats >= LEAST_REPEATS))
    if not len(sample.rows):
        return False
    even = _shared_out(sample, np.where(sample.rows < 0, 1, sizes[sample.rows]).prod(axis=1))
    return bool(np.average(np.log(sample.counts / even), weights=sample.counts) < MOST_UNEVENNESS)
