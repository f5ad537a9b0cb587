"""EM for the valence model (Klein and Manning, 2004), under a prior, with shared statistics."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from ullgram.learn.options import Positive, Range, Share
from ullgram.learn.parsers.valence.chart import FIRST
from ullgram.learn.parsers.valence.kernels import Model, Tags, add_expected_counts
from ullgram.learn.parsers.valence.phrases import LONGEST_PHRASE
from ullgram.learn.parsers.valence.prior import link_penalties
from ullgram.learn.parsers.valence.traits import Floats, Traits, similar_tags
from ullgram.parallel import map_shards
from ullgram.progress import track

SHARDS = 8
LATE_SHARING = 0.5
PARSING_POWER = 1.6  # times the length power: in doubt, the shorter link is the safer


@dataclass(frozen=True)
class ValenceSettings:
    rounds: Positive = 24
    phrases: Positive = 150_000  # about this many are drawn for training
    longest: Positive = 14  # words in a training phrase, unless most phrases are longer
    prior: Annotated[float, Range(0, 3)] = 1.0  # its strength
    sharing: Share = 1.0  # of statistics among similar classes
    length_power: Annotated[float, Range(0, 3)] = 1.0  # a link's weight falls by length ** this
    compounds: bool = True  # head them by their last word, if the text shows that they are
    fronting: bool = True  # join a fronted phrase to its clause


def train(phrases: Sequence[Tags], traits: Traits, settings: ValenceSettings) -> Model:
    """`phrases` holds an array for each length."""
    prior, similar = np.exp(-settings.prior * link_penalties(traits)), similar_tags(traits)
    by_length = np.arange(LONGEST_PHRASE + 1, dtype=np.float32).clip(1) ** -settings.length_power
    stop = np.full((2, len(similar), 2), 0.5, np.float32)
    model = Model((prior / 2).astype(np.float32), stop, by_length)
    shards = [[rows[shard::SHARDS].copy() for rows in phrases] for shard in range(SHARDS)]
    for done in track(range(settings.rounds), "Learning links"):
        counted = zip(*map_shards(_expected_counts, shards, model), strict=True)
        links, childless = (np.sum(column, axis=0) for column in counted)
        # At first a class learns only what its like agree on, which keeps quirks from taking root.
        shared = settings.sharing * (1 if done < settings.rounds // 2 else LATE_SHARING)
        attach, stop = _estimate(links, childless, traits.shares, similar, shared)
        model = Model((attach * prior).astype(np.float32, order="C"), stop, by_length)
    return model._replace(by_length=by_length**PARSING_POWER)


def _expected_counts(phrases: Sequence[Tags], model: Model) -> tuple[NDArray[np.float32], ...]:
    links, childless = np.zeros_like(model.attach), np.zeros_like(model.stop[..., 0])
    for rows in phrases:
        if len(rows):
            add_expected_counts(rows, model, links, childless)
    return links, childless


def _estimate(
    links: NDArray[np.float32],
    childless: NDArray[np.float32],
    shares: Floats,
    similar: Floats,
    shared: float,
) -> tuple[Floats, NDArray[np.float32]]:
    """Link weights are relative to the dependent's own frequency, which keeps products near 1."""
    counts = links.transpose(3, 0, 1, 2).astype(np.float64, order="C")
    totals = counts.sum(axis=3, keepdims=True)

    def mixed_with(other: Floats) -> Floats:
        return (1 - shared) * counts + shared * totals * other / (
            other.sum(-1, keepdims=True) + 1e-9
        )

    counts = mixed_with(counts.sum(axis=0))
    counts = mixed_with(similar @ counts @ similar)
    going = totals[..., 0]
    stopping = np.stack([childless, going[FIRST]])
    stop = (stopping + 0.1) / (stopping + going + 0.2)
    chance = shares + 1e-9
    attach = (counts + chance) / (totals + 1) / chance * (1 - stop)[..., None]
    return attach.transpose(1, 2, 3, 0), stop.transpose(1, 2, 0).astype(np.float32, order="C")
