"""All the sentences of one length as a minimal acyclic automaton, so that counts are exact.

However many linkages a sentence has, it is one path. Arcs read word kinds.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ullgram.calibrate.phrases import Phrases

END = 0  # the node that every path ends at
NO_KIND = -1  # of a word that a language lacks
MAX_STEPS = 1_500_000  # arcs visited for one language, a second or two


class TooLarge(Exception):
    """The automaton would take longer to build than sampling takes."""


class Diagrams:
    """The nodes of every length of one language. Equal sets of word strings are one node."""

    def __init__(
        self, phrases: Phrases, block_kinds: Sequence[Sequence[int]], kind_sizes: Sequence[int]
    ) -> None:
        self.phrases, self.block_kinds, self.kind_sizes = phrases, block_kinds, kind_sizes
        self.arcs: list[dict[int, int]] = [{}]
        self.sizes = [1]  # how many strings of words lead from each node to the end
        self._nodes: dict[tuple[tuple[int, int], ...], int] = {}
        self._joined: dict[tuple[int, int], int] = {}
        self._united: dict[frozenset[int], int] = {}
        self._spelled: dict[tuple[int, int], int] = {}
        self._steps = 0

    def root(self, length: int, totals: NDArray[np.float64]) -> int:
        """The sentences of a length that has some; `totals` has linkages by symbol and length."""
        return self._spell(self.phrases.sentence, length, totals > 0)

    def holds(self, node: int, kinds: Iterable[int]) -> bool:
        for kind in kinds:
            if kind not in self.arcs[node]:
                return False
            node = self.arcs[node][kind]
        return node == END

    def paths(self, node: int) -> Iterator[tuple[int, ...]]:
        if node == END:
            yield ()
        for kind, child in self.arcs[node].items():
            for rest in self.paths(child):
                yield kind, *rest

    def draw(
        self, root: int, length: int, count: int, rng: np.random.Generator
    ) -> NDArray[np.int32]:
        """Rows of word kinds, each as likely as the number of sentences that it stands for."""
        rows = np.zeros((count, length), np.int32)
        waiting = {root: [np.arange(count)]}
        for position in range(length):
            onwards = defaultdict(list)
            for node, groups in waiting.items():
                members, arcs = rng.permutation(np.concatenate(groups)), self.arcs[node].items()
                shares = [
                    self.kind_sizes[kind] * self.sizes[child] / self.sizes[node]
                    for kind, child in arcs
                ]
                cuts = rng.multinomial(len(members), shares).cumsum()[:-1]
                for (kind, child), group in zip(arcs, np.split(members, cuts), strict=True):
                    if len(group):
                        rows[group, position] = kind
                        onwards[child].append(group)
            waiting = onwards
        return rows

    def _node(self, arcs: dict[int, int]) -> int:
        key = tuple(sorted(arcs.items()))
        if key not in self._nodes:
            self._nodes[key] = len(self.arcs)
            self.arcs.append(dict(key))
            self.sizes.append(sum(self.kind_sizes[kind] * self.sizes[child] for kind, child in key))
        return self._nodes[key]

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise TooLarge

    def _spell(self, symbol: int, length: int, possible: NDArray[np.bool_]) -> int:
        if length == 0:
            return END
        if symbol <= len(self.block_kinds):
            return self._node(dict.fromkeys(self.block_kinds[symbol - 1], END))
        if (symbol, length) not in self._spelled:
            rules = self.phrases.rules
            own = slice(rules.starts[symbol], rules.starts[symbol + 1])
            first, second = rules.first[own], rules.second[own]
            found = np.argwhere(possible[first, : length + 1] & possible[second, length::-1])
            self._spend(10 + len(found))
            self._spelled[symbol, length] = self._unite(
                self._join(
                    self._spell(int(first[rule]), cut, possible),
                    self._spell(int(second[rule]), length - cut, possible),
                )
                for rule, cut in found.tolist()
            )
        return self._spelled[symbol, length]

    def _join(self, head: int, tail: int) -> int:
        if END in (head, tail):
            return head + tail
        if (head, tail) not in self._joined:
            self._spend(len(self.arcs[head]))
            arcs = {kind: self._join(child, tail) for kind, child in self.arcs[head].items()}
            self._joined[head, tail] = self._node(arcs)
        return self._joined[head, tail]

    def _unite(self, nodes: Iterable[int]) -> int:
        members = frozenset(nodes)
        if len(members) == 1:
            return min(members)
        if members not in self._united:
            children = defaultdict(list)
            for node in members:
                self._spend(len(self.arcs[node]))
                for kind, child in self.arcs[node].items():
                    children[kind].append(child)
            arcs = {kind: self._unite(group) for kind, group in children.items()}
            self._united[members] = self._node(arcs)
        return self._united[members]


class Overlap:
    """What two languages share. `words[kind][other kind]` lists the words that are of both kinds.

    The other kind is NO_KIND for words that the other language lacks.
    """

    def __init__(
        self, own: Diagrams, other: Diagrams, words: Sequence[Mapping[int, Sequence[str]]]
    ) -> None:
        self.own, self.other, self.words = own, other, words
        self.shared = cache(self._shared)

    def _steps(
        self, node: int, other: int | None
    ) -> Iterator[tuple[Sequence[str], int, int | None]]:
        for kind, child in self.own.arcs[node].items():
            for other_kind, words in self.words[kind].items():
                yield (
                    words,
                    child,
                    None if other is None else self.other.arcs[other].get(other_kind),
                )

    def _shared(self, node: int, other: int | None) -> int:
        if other is None or node == END:
            return int(other == END)
        return sum(
            len(words) * self.shared(child, other_child)
            for words, child, other_child in self._steps(node, other)
        )

    def draw_unshared(self, node: int, other: int | None, rng: np.random.Generator) -> list[str]:
        """One of the sentences that only our own language has, all being equally likely."""
        sentence = []
        while node != END:
            steps = list(self._steps(node, other))
            counts = [
                len(words) * (self.own.sizes[child] - self.shared(child, other_child))
                for words, child, other_child in steps
            ]
            total = sum(counts)
            words, node, other = steps[rng.choice(len(steps), p=[n / total for n in counts])]
            sentence.append(words[int(rng.integers(len(words)))])
        return sentence
