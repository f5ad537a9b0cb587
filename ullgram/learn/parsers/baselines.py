"""Provisional parses that look at no word: sequential and random."""

from dataclasses import dataclass

import numpy as np

from ullgram.corpus.arrays import Corpus, Parses, concatenated_ranges
from ullgram.learn.options import Checked
from ullgram.learn.published.planar import draw_graphs, graph_counts
from ullgram.learn.published.spanning import joined_parses


@dataclass(frozen=True)
class RandomSettings(Checked):
    cycles: bool = True


def sequential_parses(corpus: Corpus) -> Parses:
    """The wall and each token linked to the next token."""
    left = concatenated_ranges(np.zeros(len(corpus), np.int64), corpus.lengths).astype(np.int16)
    return Parses(corpus, corpus.starts, left, left + np.int16(1))


def random_parses(corpus: Corpus, settings: RandomSettings, seed: int) -> Parses:
    """One of each sentence's connected planar graphs, all equally likely."""
    counts, random = graph_counts(settings.cycles), np.random.default_rng(seed)
    return joined_parses(corpus, [draw_graphs(corpus.lengths, *counts, random)])
