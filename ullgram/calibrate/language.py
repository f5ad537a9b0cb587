"""The sentences of a lexicon, length by length: counted, drawn at random or listed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ullgram.calibrate.charts import count_linkages, draw_linkages, used_symbols, weigh_by_length
from ullgram.calibrate.diagrams import Diagrams, TooLarge
from ullgram.calibrate.lexicon import Lexicon
from ullgram.calibrate.phrases import phrases_of
from ullgram.errors import UllgramError
from ullgram.parallel import map_shards

MAX_LENGTH = 60  # positions are bits of one integer
SHARD_SENTENCES = 256
OVERDRAW = 4  # linkages drawn for each sentence kept, where sentences cannot be drawn directly


def checked_lengths(lengths: Iterable[int]) -> list[int]:
    if not (listed := list(lengths)) or not all(n in range(1, MAX_LENGTH + 1) for n in listed):
        raise UllgramError(f"lengths must be from 1 to {MAX_LENGTH} tokens")
    return listed


class Language:
    """Words that are in just the same classes are of one kind, and are interchangeable."""

    def __init__(self, lexicon: Lexicon, longest: int) -> None:
        self.lexicon, self.longest = lexicon, longest
        self.phrases = phrases_of(lexicon)
        classes_of = defaultdict(list)
        for number, words in enumerate(lexicon.word_classes):
            for word in words:
                classes_of[word].append(number)
        kinds = defaultdict(list)
        for word in sorted(classes_of):
            kinds[tuple(classes_of[word])].append(word)
        self.kinds: list[list[str]] = list(kinds.values())
        self.kind_of = {word: kind for kind, words in enumerate(self.kinds) for word in words}
        self._class_kinds: list[list[int]] = [[] for _ in lexicon.word_classes]
        for kind, classes in enumerate(kinds):
            for number in classes:
                self._class_kinds[number].append(kind)
        self._block_classes = np.array([block.word_class for block in lexicon.blocks], np.int32)
        self.diagrams = Diagrams(
            self.phrases,
            [self._class_kinds[number] for number in self._block_classes],
            [len(words) for words in self.kinds],
        )
        self._weighed: dict[bool, tuple[NDArray[np.float64], NDArray[np.float64]]] = {}

    def linkage_count(self, length: int) -> float:
        return float(self._weights(False)[1][self.phrases.sentence, length])

    def used_blocks(self) -> NDArray[np.bool_]:
        rules, sentence = self.phrases.rules, self.phrases.sentence
        used = used_symbols(rules, self._weights(False)[1], sentence, self.longest)
        return used[1 : len(self.lexicon.blocks) + 1]

    def diagram(self, length: int) -> int | None:
        """The node of all sentences of a length, or None if it has none or that is out of reach."""
        if not self.linkage_count(length):
            return None
        try:
            return self.diagrams.root(length, self._weights(False)[1])
        except TooLarge:
            return None

    def is_exact(self, length: int) -> bool:
        """Whether link-parser accepts every sentence of this length that is generated here."""
        return self.lexicon.exact_up_to is None or length <= self.lexicon.exact_up_to

    def size(self, length: int) -> int | None:
        """The number of sentences, if it can be counted exactly."""
        if not self.linkage_count(length):
            return 0
        root = self.diagram(length) if self.is_exact(length) else None
        return None if root is None else self.diagrams.sizes[root]

    def sentences(self, root: int) -> Iterator[tuple[str, ...]]:
        for kinds in self.diagrams.paths(root):
            yield from product(*(self.kinds[kind] for kind in kinds))

    def draw_weighted(
        self, length: int, count: int, rng: np.random.Generator
    ) -> tuple[list[list[str]], NDArray[np.float64]]:
        """Sentences with weights that make the sample uniform, and whose mean is the size."""
        if (root := self.diagram(length)) is not None:
            rows = self.diagrams.draw(root, length, count, rng)
            sizes = np.array([len(words) for words in self.kinds])
            words = np.array([word for words in self.kinds for word in words], object)
            chosen = (sizes.cumsum() - sizes)[rows] + rng.integers(sizes[rows])
            return words[chosen].tolist(), np.full(count, float(self.diagrams.sizes[root]))
        sentences = self.draw_by_linkage(length, count, rng, by_cost=False)
        return sentences, self.linkage_count(length) / self.ambiguity(sentences)

    def draw_uniformly(self, length: int, count: int, rng: np.random.Generator) -> list[list[str]]:
        if self.diagram(length) is not None:
            return self.draw_weighted(length, count, rng)[0]
        sentences, weights = self.draw_weighted(length, OVERDRAW * count, rng)
        chosen = rng.choice(len(sentences), count, replace=False, p=weights / weights.sum())
        return [sentences[number] for number in chosen]

    def draw_by_linkage(
        self, length: int, count: int, rng: np.random.Generator, by_cost: bool
    ) -> list[list[str]]:
        """Each linkage is equally likely, or as likely as e to the minus its cost."""
        blocks = np.zeros((count, length), np.int32)
        rules, sentence = self.phrases.rules, self.phrases.sentence
        draw_linkages(rules, *self._weights(by_cost), sentence, blocks, rng.integers(1 << 31))
        classes = self._block_classes[blocks].ravel()
        words, order = np.empty(len(classes), object), np.argsort(classes, kind="stable")
        for places in np.split(order, np.flatnonzero(np.diff(classes[order])) + 1):
            members = self.lexicon.word_classes[classes[places[0]]]
            shares = np.exp(-np.array(list(members.values())) * by_cost)
            choices = np.array(list(members), object)
            words[places] = rng.choice(choices, len(places), p=shares / shares.sum())
        return words.reshape(count, length).tolist()

    def ambiguity(self, sentences: list[list[str]]) -> NDArray[np.float64]:
        """The number of linkages of each sentence; all have one length and known words."""
        rows = np.array([[self.kind_of[word] for word in words] for words in sentences], np.int32)
        distinct, inverse = np.unique(rows, axis=0, return_inverse=True)
        shards = np.split(distinct, range(SHARD_SENTENCES, len(distinct), SHARD_SENTENCES))
        shared = self.phrases.rules, self._fits, self.phrases.sentence
        return np.concatenate(list(map_shards(count_linkages, shards, *shared)))[inverse.ravel()]

    @cached_property
    def _fits(self) -> NDArray[np.bool_]:
        in_class = np.zeros((len(self.kinds), len(self._class_kinds)), np.bool_)
        for number, kinds in enumerate(self._class_kinds):
            in_class[kinds, number] = True
        return np.ascontiguousarray(in_class[:, self._block_classes])

    def _weights(self, by_cost: bool) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The weight of each rule, and the totals by symbol and length."""
        if by_cost not in self._weighed:
            weights = np.exp(-self.phrases.costs * by_cost)
            class_weights = np.array(
                [
                    np.exp(-np.array(list(words.values()), float) * by_cost).sum()
                    for words in self.lexicon.word_classes
                ]
            )
            blocks = class_weights[self._block_classes]
            totals = weigh_by_length(self.phrases.rules, weights, blocks, self.longest)
            self._weighed[by_cost] = weights, totals
        return self._weighed[by_cost]
