"""Hashed features of tokens and of links. A key is a random-looking number for each token."""

from typing import Any, NamedTuple, Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import Corpus
from ullgram.learn.classes.affixes import Numbers, kinds_of
from ullgram.learn.parsers.taught.evidence import Evidence

Keys = NDArray[np.uint32]

COMMON_WORDS = 150  # may mark the role of their head, as a preposition does
PUNCTUATION = 3  # among the kinds of words

# A template names the keys that it joins. `tag-1` is the part of speech of the token before.
_TAG_TEMPLATES = (
    "kind, kind opens, word, fine, coarse, end1, end2, end3, end4, end5, begin2, begin4, "
    "fine end1, fine end2, coarse kind, coarse end2, word-1, word+1, fine-1, fine+1, end2-1, "
    "end2+1, coarse-1 coarse, coarse coarse+1, coarse-1 coarse+1, word coarse-1, word coarse+1, "
    "coarse-2, coarse+2, kind-1 kind kind+1, fine fine-1, fine fine+1"
)
# The head's keys / the dependent's / what is known of the two together.
_LINK_TEMPLATES = (
    "//prior, //distance, //reverse, tag//prior, /tag/prior, /tag/reverse, tag/tag/side, "
    "tag/tag/distance, tag/tag/prior, tag/tag/reverse, tag/tag/marks, tag/tag/like_head, "
    "tag/tag/like_dependent, tag/tag/rhyme, /tag/distance, tag//distance, /kind/cover, "
    "tag/word/cover, /word/distance, /word/prior, tag/word/side, word/tag/side, word/word/side, "
    "fine/tag/side, tag/fine/side, fine/fine/side, /fine/distance, coarse/coarse/distance, "
    "end2/tag/side, tag/end2/side, tag/end1/distance, end1/end1/side, "
    "tag tag+1/tag tag-1/side, tag tag-1/tag tag+1/side, tag tag-1/tag tag-1/side, "
    "tag tag+1/tag tag+1/side, tag/tag tag-1/side, tag/tag tag+1/side, tag tag-1/tag/side, "
    "tag tag+1/tag/side, tag/tag marker/side, fine/marker/side, tag marker/tag/side, "
    "tag marker/tag marker/side, word/marker/side"
)
_RELATION_TEMPLATES = (
    "//side, //distance, /tag/side, tag//side, tag/tag/side, tag/tag/distance, /word/side, "
    "word/tag/side, tag/word/side, /fine/side, tag/fine/side, fine/tag/side, tag/end1/side, "
    "tag/end2/side, /end3/side, end2/tag/side, tag/tag marker/side, /marker/side, "
    "tag marker/tag/side, tag/tag tag-1/side, tag/tag tag+1/side, /tag word-1/side, "
    "tag/tag/marks, tag/tag/like_dependent, tag/tag/rhyme, tag/tag children/side, "
    "tag children/tag/side, /tag children/side"
)
OF_TAGS = _TAG_TEMPLATES.split(", ")
OF_LINKS, OF_RELATIONS = (
    [template.split("/") for template in templates.split(", ")]
    for templates in (_LINK_TEMPLATES, _RELATION_TEMPLATES)
)

_DISTANCES = np.array([1, 2, 3, 4, 5, 7, 10, 15, 25])
_PROBABILITIES = np.array([1e-9, 1e-4, 1e-3, 0.01, 0.04, 0.12, 0.3, 0.6, 0.85, 0.96], np.float32)
_FEW_PROBABILITIES = np.array([0.02, 0.2, 0.6], np.float32)


def mixed(keys: NDArray[Any]) -> Keys:
    result = (keys.astype(np.uint32) + np.uint32(1)) * np.uint32(0x9E3779B1)
    result ^= result >> 15
    result *= np.uint32(0x85EBCA77)
    return result ^ (result >> 13)


class Spellings(NamedTuple):
    tokens: Numbers  # the corpus's, and last the wall
    keys: dict[str, Keys]  # by word; likewise

    @classmethod
    def of(cls, corpus: Corpus, fine: Numbers, coarse: Numbers) -> Self:
        lowered = [word.lower() for word in corpus.words]
        parts = {"word": slice(None), "begin2": slice(2), "begin4": slice(4)}
        parts |= {f"end{length}": slice(-length, None) for length in range(1, 6)}
        keys: dict[str, Any] = {
            name: [crc32(word[part].encode()) for word in lowered] for name, part in parts.items()
        }
        keys |= {"fine": fine, "coarse": coarse, "kind": kinds_of(corpus)}
        keys["common"] = (np.arange(len(lowered)) < COMMON_WORDS) & ~corpus.marks
        with_wall = {name: np.append(values, -1).astype(np.uint32) for name, values in keys.items()}
        return cls(np.append(corpus.tokens, -1), with_wall)


class Features:
    """For sentences of one length. Keys are [sentence, position]."""

    def __init__(self, spellings: Spellings, evidence: Evidence) -> None:
        words, self.prior = spellings.tokens[evidence.places], evidence.links
        self.keys = {name: values[words] for name, values in spellings.keys.items()}
        self.keys["opens"] = (np.indices(words.shape)[1] == 1).astype(np.uint32)
        self._mark(evidence.links)

    def of_tokens(self) -> Keys:
        """[sentence, position, template]"""
        return np.stack([self._joined(names, n) for n, names in enumerate(OF_TAGS)], axis=-1)

    def of_links(self) -> Keys:
        """[template, sentence, head, dependent], once the key `tag` is set."""
        keys = np.empty((len(OF_LINKS), *self.prior.shape), np.uint32)
        between = self._between()
        for number, (head, dependent, both) in enumerate(OF_LINKS):
            of_heads, of_dependents = self._joined(head, number), self._joined(dependent, ~number)
            np.add(of_heads[:, :, None], of_dependents[:, None], out=keys[number])
            keys[number] += between[both]
        return keys

    def of_relations(self, heads: NDArray[np.integer]) -> Keys:
        """[sentence, position, template], for the links to heads[sentence, position]."""
        rows, positions = np.indices(heads.shape)
        is_child = np.zeros(self.prior.shape, np.float32)
        is_child[rows, heads, positions] = positions > 0
        self._mark(is_child)
        self.keys["children"] = np.zeros(heads.shape, np.uint32)
        bits = np.uint32(1) << self.keys["tag"] % 32
        np.bitwise_or.at(self.keys["children"], (rows, heads), bits)
        between = {name: keys[rows, heads, positions] for name, keys in self._between().items()}
        columns = [
            self._joined(head, n)[rows, heads] + self._joined(dependent, ~n) + between[both]
            for n, (head, dependent, both) in enumerate(OF_RELATIONS)
        ]
        return np.stack(columns, axis=-1)

    def _mark(self, links: NDArray[np.float32]) -> None:
        """A token's marker is the farthest common word that is likely to depend on it."""
        positions = np.arange(links.shape[1])
        reach = (links > 0.5) * (self.keys["common"] == 1)[:, None]
        farthest = (reach * np.abs(positions - positions[:, None])).argmax(axis=2)
        self.keys["marker"] = np.take_along_axis(self.keys["word"], farthest, axis=1)

    def _joined(self, names: str, salt: int) -> Keys:
        joined = mixed(np.full(self.prior.shape[:2], salt))
        for name in names.split():
            if name[-2] in "+-":  # past either end stands the wall
                joined = mixed(joined + np.roll(self.keys[name[:-2]], -int(name[-2:]), axis=1))
            else:
                joined = mixed(joined + self.keys[name])
        return joined

    def _between(self) -> dict[str, Keys]:
        """[sentence, head, dependent]. Each tells the side too."""
        positions = np.arange(self.prior.shape[1])
        low, high = (end.outer(positions, positions) for end in (np.minimum, np.maximum))
        side = positions[:, None] < positions
        tags, endings = self.keys["tag"], self.keys["end1"]
        is_mark = self.keys["kind"] == PUNCTUATION
        marks = is_mark.cumsum(axis=1)
        alike = (tags[:, :, None] == tags[:, None]).cumsum(axis=2)
        like_head = alike[:, positions[:, None], high - 1] - alike[:, positions[:, None], low]
        # A mark hangs on a phrase by whether its head, or a dependent, lies past the mark.
        upward, downward = self.prior.transpose(0, 2, 1).cumsum(axis=2), self.prior.cumsum(axis=2)
        up, down = (np.where(side, x[..., -1:] - x, x) > 0.5 for x in (upward, downward))
        values = {
            "side": 0 * side,
            "distance": np.searchsorted(_DISTANCES, high - low, "right"),
            "prior": np.searchsorted(_PROBABILITIES, self.prior),
            "reverse": np.searchsorted(_FEW_PROBABILITIES, self.prior.transpose(0, 2, 1)),
            "marks": (marks[:, high - 1] - marks[:, low]).clip(0, 2),
            "like_head": like_head.clip(0, 2),
            "like_dependent": like_head.clip(0, 2).transpose(0, 2, 1),
            "rhyme": endings[:, :, None] == endings[:, None],
            "cover": up + 2 * down + 4 * (self.prior[:, 0, :, None] > 0.4) + 8 * (high - low == 1),
        }
        shape, table = self.prior.shape, mixed(np.arange(32))
        return {name: np.broadcast_to(table[2 * v + side], shape) for name, v in values.items()}
