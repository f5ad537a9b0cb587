"""Heads compounds and names by their last word, where a model of single links chains them.

"Last" is in the direction that function words lean, so the phrases of a language that leans left
are regrouped in mirror image. Whether a language's compounds are headed so is measured.
"""

from typing import NamedTuple, Self

import numba
import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import Corpus
from ullgram.learn.parsers.valence.chart import LEFT
from ullgram.learn.parsers.valence.kernels import Heads, Tags
from ullgram.learn.parsers.valence.prior import kinds_of
from ullgram.learn.parsers.valence.traits import Traits

LEAST_AFFIXED = 0.09  # the share of a tag's tokens that come straight after an affix
LEAST_HEAD_LAST = 0.55  # the share of compounds that must look so
SAMPLED_SENTENCES = 100_000


class Compounds(NamedTuple):
    """Each table is indexed by tag."""

    mirrored: bool
    is_affix: NDArray[np.bool_]
    takes_affix: NDArray[np.bool_]
    is_name: NDArray[np.bool_]

    @classmethod
    def of(cls, traits: Traits) -> Self:
        kinds = kinds_of(traits)
        facing = traits.neighbours.T if kinds.lean == LEFT else traits.neighbours
        is_affix = kinds.affix > 0.5
        takes_affix = (kinds.affix @ facing / facing.sum(axis=0) > LEAST_AFFIXED) & ~is_affix
        is_name = (traits.capitals > 0.5) & (traits.openness > 0.4)
        return cls(kinds.lean == LEFT, is_affix, takes_affix, is_name)

    def are_head_last(self, corpus: Corpus, tags: Tags) -> bool:
        """Of a compound's two words, the head more often follows an affix by itself.

        "The paper" is likelier than "the morning", but "la maison" than "la blanche".
        """
        starts = corpus.starts[: SAMPLED_SENTENCES + 1]
        step = -1 if self.mirrored else 1
        words = np.insert(corpus.tokens[: starts[-1]], starts, len(corpus.words))[::step]
        tags = np.insert(tags[: starts[-1]], starts, len(self.is_affix) - 1)[::step]
        takes_affix = self.takes_affix[tags] & ~np.append(corpus.marks, True)[words]
        opens = takes_affix & np.roll(self.is_affix[tags], 1)
        goes_on = np.roll(takes_affix, -1)
        elsewhere = np.bincount(words) - 1
        alone = np.bincount(words, opens & ~goes_on) / elsewhere.clip(1)
        pairs = np.flatnonzero(opens & goes_on & ~np.roll(takes_affix, -2))
        pairs = pairs[(elsewhere[words[pairs]] > 0) & (elsewhere[words[pairs + 1]] > 0)]
        lead = alone[words[pairs + 1]] - alone[words[pairs]]
        return bool((lead > 0).sum() > LEAST_HEAD_LAST * np.count_nonzero(lead))

    def regroup(self, phrases: Tags, heads: Heads) -> Heads:
        """Both are [phrase, token], and token 0 is the opener."""
        order = np.arange(phrases.shape[1], dtype=np.int16)
        if self.mirrored:
            order[1:] = order[:0:-1]
        turned = np.ascontiguousarray(order[heads[:, order]])
        _regroup(np.ascontiguousarray(phrases[:, order]), turned, self)
        return order[turned[:, order]]


@numba.njit(cache=True, nogil=True)
def _regroup(phrases: Tags, heads: Heads, tables: Compounds) -> None:
    for phrase in range(len(phrases)):
        _head_compounds(phrases[phrase], heads[phrase], tables)
        _lift_affixes(phrases[phrase], heads[phrase], tables)


@numba.njit(cache=True, nogil=True)
def _head_compounds(tags: Tags, heads: Heads, tables: Compounds) -> None:
    """In "the morning paper", "paper" takes the place of "morning", and its article."""
    for word in range(1, len(tags) - 1):
        tag, following = tags[word], tags[word + 1]
        if heads[word + 1] != word or not (
            (tables.takes_affix[tag] and tables.takes_affix[following])
            or (tables.is_name[tag] and tables.is_name[following])
        ):
            continue
        past_affix = False
        for other in range(len(tags) - 1, 0, -1):
            if heads[other] == word:
                past_affix |= other < word and tables.is_affix[tags[other]]
                heads[other] = word + 1 if past_affix or other > word else word
        heads[word + 1], heads[word] = heads[word], word + 1


@numba.njit(cache=True, nogil=True)
def _lift_affixes(tags: Tags, heads: Heads, tables: Compounds) -> None:
    """An affix that opens a modifier belongs to the word that is modified."""
    for word in range(1, len(tags)):
        while (
            tables.is_affix[tags[word]]
            and word < heads[word] < heads[heads[word]]
            and tables.takes_affix[tags[heads[heads[word]]]]
            and heads[word] not in heads[1:word]
        ):
            heads[word] = heads[heads[word]]
