"""A provisional parser that learns from nothing: a valence model, by EM on the text alone."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from ullgram.corpus.arrays import Corpus, Parses
from ullgram.learn.options import Checked, Positive, Range, Share
from ullgram.learn.parsers.valence.em import Training
from ullgram.learn.parsers.valence.linking import parse_with_guide
from ullgram.learn.parsers.valence.posteriors import Choices, Tags
from ullgram.learn.parsers.valence.words import Places, Words


@dataclass(frozen=True)
class ValenceSettings(Checked):
    rounds: Positive = 12
    longest: Positive = 14  # words in a sentence to train on, unless most are longer
    sharing: Share = 0.8  # of statistics among similar classes
    length_power: Annotated[float, Range(0, 3)] = 1.0  # a link's weight falls by length ** this
    tokens: Positive = 2_000_000  # of a larger corpus, evenly spread sentences are parsed


def valence_parses(
    corpus: Corpus, tags: Tags, settings: ValenceSettings = ValenceSettings()
) -> Parses:
    """Trees from a valence model, trained by EM from a uniform start, with no fitted prior."""

    def guide(sample: Corpus, words: Words, runs: list[Places]) -> list[Choices]:
        return [_short_links(len(each), each.shape[1], settings.length_power) for each in runs]

    training = Training(settings.rounds, settings.sharing, 1.0, settings.longest)
    return parse_with_guide(corpus, tags, guide, training, settings.tokens)


def _short_links(runs: int, words: int, power: float) -> Choices:
    tokens = np.arange(words + 1, dtype=np.float32)
    links = np.abs(tokens - tokens[:, None]).clip(1) ** -power
    links[0] = 1  # any word may be the root
    return Choices(np.tile(links, (runs, 1, 1)), np.ones((runs, words + 1, 2), np.float32))
