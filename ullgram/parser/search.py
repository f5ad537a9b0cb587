"""The cheapest linkage of each of many sentences, as arrays."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numba
import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import concatenated_ranges, offsets_of
from ullgram.corpus.sentence import HEAD_LEFT, HEAD_RIGHT, NO_HEAD
from ullgram.parser.automata import NONE, Automata, Records
from ullgram.parser.chart import DONE, FULL, Chart, Words, fill

FIRST_NODES = 1 << 18  # a chart starts with this much room, and grows when a sentence needs more
MOST_NODES = 1 << 25  # 1.6 GB
EDGES_PER_NODE = 4
ENDLESS = 1 << 62

OUTCOME = np.dtype([("cost", np.int64), ("count", np.float64), ("verdict", np.int64)])

Result = TypeVar("Result")


class Search(NamedTuple):
    nulls: bool = True  # try again with null links if there is no complete linkage
    most_steps: int = ENDLESS  # of each try


class Sentences(NamedTuple):
    """Sentence `s` is the words `starts[s] : starts[s + 1]`, the first being any wall."""

    words: Words
    starts: NDArray[np.int64]

    @classmethod
    def of(
        cls, lexicon: Words, entries: NDArray[np.integer], starts: NDArray[np.int64]
    ) -> "Sentences":
        """`lexicon` has the senses of each entry, and `entries` the entry at each position."""
        sizes = np.diff(lexicon.edges)[entries]
        senses = concatenated_ranges(lexicon.edges[entries], sizes)
        return cls(Words(offsets_of(sizes), lexicon.classes[senses], lexicon.costs[senses]), starts)

    def select(self, numbers: NDArray[np.integer]) -> "Sentences":
        sizes = np.diff(self.starts)[numbers]
        positions = concatenated_ranges(self.starts[numbers], sizes)
        return self.of(self.words, positions, offsets_of(sizes))

    def with_costs(self, costs: NDArray[Any]) -> "Sentences":
        return self._replace(words=self.words._replace(costs=costs))


class Found(NamedTuple):
    outcomes: Records  # by sentence; a count of 0 means no linkage
    classes: NDArray[np.int32]  # by position; NONE for a null link
    links: NDArray[np.int32]  # rows of left, right, link type and the head's end
    link_starts: NDArray[np.int64]

    @classmethod
    def blank(cls, sentences: int, positions: int) -> "Found":
        links = np.zeros((2 * positions, 4), np.int32)  # a planar linkage has fewer
        classes, starts = np.full(positions, NONE, np.int32), np.zeros(sentences + 1, np.int64)
        return cls(np.zeros(sentences, OUTCOME), classes, links, starts)


def cheapest_linkages(automata: Automata, sentences: Sentences, search: Search) -> Found:
    count = len(sentences.starts) - 1
    found = Found.blank(count, int(sentences.starts[-1]))
    done, room = 0, FIRST_NODES
    while done < count:
        done = _search_all(Chart.sized(room), automata, sentences, search, found, done)
        if room >= MOST_NODES:  # the sentence keeps its verdict, FULL
            done, room = done + 1, FIRST_NODES
        else:
            room *= 2
    return found


def with_edges(work: Callable[[Chart], Result]) -> tuple[Result, Chart]:
    """Do `work` on a chart that keeps its edges, and again on a larger one if that fills up."""
    room = FIRST_NODES
    while True:
        chart = Chart.sized(room, EDGES_PER_NODE * room)
        result = work(chart)
        if chart.cursor[0]["verdict"] != FULL or room >= MOST_NODES // 2:
            return result, chart
        room *= 2


@numba.njit(cache=True, nogil=True)
def sentence_words(sentences: Sentences, number: int) -> Words:
    words, starts = sentences
    return Words(words.edges[starts[number] : starts[number + 1] + 1], words.classes, words.costs)


@numba.njit(cache=True, nogil=True)
def search_one(chart: Chart, automata: Automata, words: Words, search: Search) -> int:
    """Fill the chart and return its root, or NONE."""
    for nulls in range(1 + search.nulls):
        root = fill(chart, automata, words, nulls > 0, search.most_steps)
        if root != NONE or chart.cursor[0].verdict != DONE:
            break
    return root


@numba.njit(cache=True, nogil=True)
def trace(
    chart: Chart,
    automata: Automata,
    root: int,
    classes: NDArray[np.int32],
    links: NDArray[np.int32],
) -> int:
    """Write the classes and links of the linkage that the nodes point to; return how many links.

    A link's head is given as the end nearer to the first linked word, which holds only in a tree.
    """
    waiting = np.empty((4 * len(classes), 2), np.int64)
    waiting[0, 0], waiting[0, 1], depth, count = root, NO_HEAD, 1, 0
    while depth:
        depth -= 1
        node, head = chart.nodes[waiting[depth, 0]], waiting[depth, 1]
        if node.right == NONE:
            head = HEAD_LEFT
        elif node.left == NONE:
            head = HEAD_RIGHT
        if node.link != NONE:
            links[count, 0], links[count, 1] = node.start, node.end
            links[count, 2], links[count, 3] = automata.moves[node.move].link, head
            count += 1
        if node.first == NONE and node.left == NONE:
            classes[node.start] = automata.states[node.right].owner
        for child in node.first, node.second:
            if child != NONE:
                waiting[depth, 0], waiting[depth, 1] = child, head
                depth += 1
    return count


@numba.njit(cache=True, nogil=True)
def _search_all(
    chart: Chart, automata: Automata, sentences: Sentences, search: Search, found: Found, first: int
) -> int:
    """Stops at the first sentence that the chart has no room for, and returns its number."""
    for number in range(first, len(found.outcomes)):
        root = search_one(chart, automata, sentence_words(sentences, number), search)
        outcome, filled = found.outcomes[number], found.link_starts[number]
        outcome.verdict = chart.cursor[0].verdict
        if root != NONE:
            outcome.cost, outcome.count = chart.nodes[root].cost, chart.nodes[root].count
            classes = found.classes[sentences.starts[number] : sentences.starts[number + 1]]
            filled += trace(chart, automata, root, classes, found.links[filled:])
        found.link_starts[number + 1] = filled
        if outcome.verdict == FULL:
            return number
    return len(found.outcomes)
