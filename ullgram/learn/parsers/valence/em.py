"""EM for a valence model over word classes (Klein and Manning, 2004), beside a fixed guide.

A tree weighs the product of the two, so the model need only learn what the guide leaves open.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ullgram.learn.classes.exchange import likeness
from ullgram.learn.parsers.valence.chart import FIRST
from ullgram.learn.parsers.valence.posteriors import Choices, Model, Tags, posteriors
from ullgram.parallel import map_shards
from ullgram.progress import track

MOST_TAGS = 500  # rarer ones are pooled
SIMILARITY_POWER = 6.7
SMOOTHING = 5.0  # dependents, as common as in the whole text, that are added to each head's

Floats = NDArray[np.float64]


class Batch(NamedTuple):
    tags: Tags  # [run, token]; the wall, token 0, has tag 0
    guide: Choices


class Training(NamedTuple):
    rounds: int
    sharing: float  # of statistics among similar classes
    weight: float  # the power that the model's probabilities are raised to
    longest: int = 40  # words in a run, unless most are longer


def numbered_from_one(tags: Tags) -> Tags:
    ranks = np.argsort(np.argsort(-np.bincount(tags), kind="stable"))
    return (ranks.clip(max=MOST_TAGS) + 1).astype(np.uint16)[tags]


def train(batches: Sequence[Batch], tags: Tags, training: Training) -> Model:
    """`tags` are those of all the words. Long runs are slow and say little, and are left out."""
    lengths = np.array([batch.tags.shape[1] - 1 for batch in batches])
    longest = max(training.longest, int(np.quantile(lengths, 0.25)))
    batches = [batch for batch, length in zip(batches, lengths, strict=True) if length <= longest]
    size = int(tags.max()) + 1
    shares = (np.bincount(tags) + 0.01) / len(tags)
    similar = _similar_tags(tags, shares)
    model = Model.filled(size, 1)
    for _ in track(range(training.rounds), "Learning links"):
        counts = Model.filled(size, 0)
        for found in map_shards(_expected_counts, batches, model):
            counts = Model(counts.attach + found.attach, counts.stop + found.stop)
        tables = _estimate(counts, shares, similar, training.sharing)
        model = Model(*((table**training.weight).astype(np.float32, order="C") for table in tables))
    return model


def _expected_counts(batch: Batch, model: Model) -> Model:
    counts = Model.filled(model.stop.shape[1], 0)
    posteriors(*batch, model, counts)
    return counts


def _similar_tags(tags: Tags, shares: Floats) -> Floats:
    """Row `t` spreads a weight of 1 over the tags whose neighbours are like those of `t`."""
    size = len(shares)
    neighbours = np.bincount(tags[:-1].astype(np.int32) * size + tags[1:], minlength=size * size)
    weights = likeness(neighbours.reshape(size, size) + 0.1) ** SIMILARITY_POWER * shares
    weights[0] = np.arange(size) == 0
    return weights / weights.sum(axis=1, keepdims=True)


def _estimate(
    expected: Model, shares: Floats, similar: Floats, sharing: float
) -> tuple[Floats, Floats]:
    """Link weights are relative to the dependent's own frequency, which keeps products near 1."""
    counts = expected.attach.transpose(3, 0, 1, 2).astype(np.float64, order="C")
    totals = counts.sum(axis=3, keepdims=True)

    def mixed_with(other: Floats) -> Floats:
        borrowed = totals * other / (other.sum(axis=-1, keepdims=True) + 1e-9)
        return (1 - sharing) * counts + sharing * borrowed

    # A class learns mostly what its like agree on, which keeps quirks from taking root.
    counts = mixed_with(counts.sum(axis=0))
    counts = mixed_with(similar @ counts @ similar)
    going = totals[..., 0]
    stopping = np.stack([expected.stop[..., 0], going[FIRST]])
    stop = (stopping + 1) / (stopping + going + 2)
    attach = (counts + SMOOTHING * shares) / (totals + SMOOTHING) / shares * (1 - stop)[..., None]
    return attach.transpose(1, 2, 3, 0), stop.transpose(1, 2, 0)
