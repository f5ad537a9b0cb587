"""The fitted prior: a small network that weighs each possible link by the traits of its words.

Two dense layers read each word's traits, two-way LSTM layers read the sentence, and one more layer
reads each pair of words. `tools/prior` fits it.
"""

from dataclasses import dataclass
from itertools import repeat
from pathlib import Path
from typing import Literal, get_args

import numba
import numpy as np

from ullgram.files import StrPath
from ullgram.learn.core.archive import load_archive, save_archive
from ullgram.learn.parsers.prior.pairs import PAIR_TRAITS, pair_traits
from ullgram.learn.parsers.prior.traits import TRAITS, Traits
from ullgram.learn.parsers.valence.posteriors import Choices, Table
from ullgram.learn.parsers.valence.words import Places

KIND = "a prior on links over traits of version 1"
SHIPPED = Path(__file__).with_name("prior.npz")
STRENGTH = 0.8  # the networks are too sure of themselves in a new language
LEAST_LINK_SCORE = -30.0  # under a word's best head; with the next, it keeps a chart in range
MOST_CHILDLESS_SCORE = 9.0

Convention = Literal["function", "content", "link-grammar"]


@dataclass(frozen=True)
class Layer:
    weights: Table  # [input, output]
    bias: Table

    def __call__(self, inputs: Table) -> Table:
        outputs = inputs.reshape(-1, inputs.shape[-1]) @ self.weights.astype(np.float32)
        outputs += self.bias
        return outputs.reshape(*inputs.shape[:-1], -1)


@dataclass(frozen=True)
class Recurrent:
    """One way of an LSTM. Its gates are input, forget, output, and the new content."""

    entry: Layer
    loop: Table

    def __call__(self, inputs: Table) -> Table:
        """Both are [position, run, value]."""
        drives, loop, size = self.entry(inputs), self.loop.astype(np.float32), len(self.loop)
        states = np.empty((*inputs.shape[:2], size), np.float32)
        cell = np.zeros_like(states[0])
        for position, drive in enumerate(drives):
            if position:
                drive += states[position - 1] @ loop
            # The file has halved the gates' weights, since sigmoid(x) = (1 + tanh(x / 2)) / 2.
            _update(cell, np.tanh(drive, out=drive))
            np.tanh(cell, out=states[position])
            states[position] *= drive[:, 2 * size : 3 * size]
        return states


@dataclass(frozen=True)
class Network:
    dense: list[Layer]
    forwards: list[Recurrent]
    backwards: list[Recurrent]
    ends: Layer  # what a word adds to a pair as its left end, then as its right
    pair: Table
    link: Table  # [convention, head on the left or right, hidden value]
    word: Layer  # for each convention: no dependent on the left, none on the right, the root

    def is_sound(self) -> bool:
        """The kernels check no bounds, so they must be given no part of the wrong size."""
        conventions, hidden = len(get_args(Convention)), self.pair.shape[1]
        ways = [*self.forwards, *self.backwards]
        if (
            self.pair.shape != (PAIR_TRAITS, hidden)
            or self.link.shape != (conventions, 2, hidden)
            or self.ends.weights.shape[1:] != (2 * hidden,)
            or self.word.weights.shape[1:] != (3 * conventions,)
            or any(way.entry.weights.shape[1:] != (4 * len(way.loop),) for way in ways)
        ):
            return False
        traits, pairs = (
            np.ones((2, 1, TRAITS), np.float32),
            np.ones((1, 1, PAIR_TRAITS), np.float32),
        )
        return all(np.isfinite(part).all() for part in self.scores(self.states(traits), pairs, 0))

    def states(self, traits: Table) -> Table:
        """Each word in its sentence. Both are [position, run, value]."""
        for layer in self.dense:
            traits = layer(traits)
            np.maximum(traits, 0, out=traits)
        for forward, backward in zip(self.forwards, self.backwards, strict=True):
            traits += np.concatenate([forward(traits), backward(traits[::-1])[::-1]], axis=2)
        return traits

    def scores(self, states: Table, pairs: Table, convention: int) -> Choices:
        """Log weights, from states[position, run, value] and pairs[run, pair, trait]."""
        hidden = pairs.reshape(-1, len(self.pair)) @ self.pair.astype(np.float32)
        links = _link_scores(hidden, self.ends(states), self.link[convention].astype(np.float32))
        of_words = self.word(states)[..., 3 * convention : 3 * convention + 3].transpose(1, 0, 2)
        links[:, 0, 1:] = of_words[..., 2]
        return Choices(links, np.pad(of_words[..., :2], ((0, 0), (1, 0), (0, 0))))


@dataclass(frozen=True)
class Prior:
    """Networks that were fitted apart. Each errs in its own way on a new language."""

    networks: list[Network]
    credits: list[str]  # the treebanks that they were fitted to

    @classmethod
    def load(cls, path: StrPath = SHIPPED) -> "Prior":
        types = [cls, Network, Layer, Recurrent]
        return load_archive(path, KIND, types, is_sound=cls._is_sound)

    def _is_sound(self) -> bool:
        return bool(self.networks) and all(network.is_sound() for network in self.networks)

    def save(self, path: StrPath) -> None:
        save_archive(path, KIND, self)

    def read(self, words: Places, traits: Traits, heads: Convention) -> tuple[Table, Choices]:
        """For the runs words[run, position]: all states[run, position, value], and log weights."""
        inputs, pairs = traits.of(words.T), pair_traits(words, traits.pairing)
        convention = get_args(Convention).index(heads)
        states = [network.states(inputs) for network in self.networks]
        scores = map(Network.scores, self.networks, states, repeat(pairs), repeat(convention))
        means = (np.mean(part, axis=0) for part in zip(*scores, strict=True))
        return np.concatenate(states, axis=2).swapaxes(0, 1), Choices(*means)

    def scores(self, words: Places, traits: Traits, heads: Convention) -> Choices:
        return self.read(words, traits, heads)[1]

    def weights(self, words: Places, traits: Traits, heads: Convention) -> Choices:
        return as_weights(self.scores(words, traits, heads), STRENGTH)


def as_weights(scores: Choices, strength: float = 1.0) -> Choices:
    links = strength * (scores.links - scores.links.max(axis=1, keepdims=True))
    childless = (strength * scores.childless).clip(-MOST_CHILDLESS_SCORE, MOST_CHILDLESS_SCORE)
    return Choices(np.exp(links.clip(LEAST_LINK_SCORE)), np.exp(childless, order="C"))


@numba.njit(cache=True, nogil=True, fastmath=True)
def _update(cell: Table, gates: Table) -> None:
    size, half = cell.shape[1], np.float32(0.5)
    for run in range(len(cell)):
        row, values = gates[run], cell[run]
        for gate in range(3 * size):
            row[gate] = half + half * row[gate]
        entering, keeping, content = row[:size], row[size : 2 * size], row[3 * size :]
        for unit in range(size):
            values[unit] = keeping[unit] * values[unit] + entering[unit] * content[unit]


@numba.njit(cache=True, nogil=True, fastmath=True)
def _link_scores(hidden: Table, ends: Table, link: Table) -> Table:
    """[run, head, dependent], from hidden[pair, value] and ends[position, run, value]."""
    length, runs, size = ends.shape[0], ends.shape[1], hidden.shape[1]
    scores = np.full((runs, length + 1, length + 1), -1e3, np.float32)
    pair = 0
    for run in range(runs):
        for left in range(length):
            for right in range(left + 1, length):
                own, as_left, as_right = hidden[pair], ends[left, run], ends[right, run, size:]
                rightwards = leftwards = np.float32(0)
                for unit in range(size):
                    value = max(own[unit] + as_left[unit] + as_right[unit], np.float32(0))
                    rightwards += value * link[0, unit]
                    leftwards += value * link[1, unit]
                scores[run, left + 1, right + 1] = rightwards
                scores[run, right + 1, left + 1] = leftwards
                pair += 1
    return scores
