"""Eisner's algorithm on dense rows of states: the chart for trees alone, and tens of times faster.

A learned grammar lets nearly any word link to any other, so nearly every state is reached in every
span, and tables beat the general chart's lists. The search is exact.

Each side is worked in its own direction: on the left, places count back from the last word. So a
head at `place` has its dependents at higher places on both sides.
"""

from typing import Any, NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from ullgram.parser.automata import NONE, RIGHT
from ullgram.parser.chart import Words, step
from ullgram.parser.grid import INNER, OUTER, Grid, Weights
from ullgram.parser.search import Sentences, sentence_words
from ullgram.parser.semirings import LANES, NO_WAY, accumulate, nothing, plus, spread, store, times

HEAD = np.dtype(
    [
        ("word", np.int64),
        ("size", np.int64),  # of a row: the slots of all its senses, in whole vectors
        ("halves", np.int64),  # where in the room it has a row for each width
        ("linked", np.int64),  # and one for each closing that it can link to
        ("rows", np.int64),  # how many of those there are so far
        ("closings", np.int64),  # its first, as a dependent on this side of a head
    ]
)
CLOSING = np.dtype(
    [
        ("number", np.int64),  # in the grid
        ("place", np.int64),
        ("sense", np.int64),
        ("inner", np.int64),  # where its sense's slots start in the word's rows
        ("outer", np.int64),
    ]
)


class Leanings(NamedTuple):
    """Extra costs, by which training steers a parse towards a given tree, or away from it."""

    offsets: NDArray[np.int32]  # by position: to the head that is wanted; empty for no leaning
    labels: NDArray[np.int64]  # by position: the label that is wanted
    link_labels: NDArray[np.int64]  # by link type
    wrong_head: int
    wrong_label: int


NO_LEANINGS = Leanings(np.zeros(0, np.int32), np.zeros(0, np.int64), np.zeros(0, np.int64), 0, 0)


class Heads(NamedTuple):
    costs: NDArray[np.int64]  # by sentence, in ticks; at least NO_WAY // 2 if there is no tree
    classes: NDArray[np.int32]  # by position
    offsets: NDArray[np.int32]  # to the head
    closings: NDArray[np.int64]


class _Chart(NamedTuple):
    heads: NDArray[Any]  # [side, place]; one more for the end
    closings: NDArray[Any]  # [side, in the order of their places]
    row_closings: NDArray[np.int32]  # [side, place, linked row]
    room: NDArray[Any]  # starts with a spare row
    offered: NDArray[Any]  # [side, closing, width of the inner half]
    sealed: NDArray[Any]  # [side, the place where the outer half stops, closing]


@numba.njit(cache=True, nogil=True)
def _laid_out(grid: Grid, words: Words, room: NDArray[Any]) -> _Chart:
    """`room` is used again if it is large enough."""
    length, most = len(words.edges) - 1, 0
    for word_class in words.classes[words.edges[0] : words.edges[-1]]:
        most += grid.closing_starts[2 * word_class + 2] - grid.closing_starts[2 * word_class]
    heads: Any = np.zeros((2, length + 1), HEAD)
    closings: Any = np.empty((2, most), CLOSING)
    for side in range(2):
        count = 0
        for place in range(length):
            head = heads[side, place]
            head.word, head.closings = place if side == RIGHT else length - 1 - place, count
            inner = outer = 0
            for sense in range(words.edges[head.word], words.edges[head.word + 1]):
                own = words.classes[sense]
                for number in range(
                    grid.closing_starts[2 * own + side], grid.closing_starts[2 * own + side + 1]
                ):
                    closing = closings[side, count]
                    closing.number, closing.place, closing.sense = number, place, sense
                    closing.inner, closing.outer = inner, outer
                    count += 1
                inner += grid.columns[1 - side, own + 1] - grid.columns[1 - side, own]
                outer += grid.columns[side, own + 1] - grid.columns[side, own]
            head.size = -(-outer // LANES) * LANES
        heads[side, length].closings = count
    used = heads["size"].max()
    for side, place in np.ndindex(2, length):
        head = heads[side, place]
        head.halves, head.linked = used, used + (length - place) * head.size
        used = (
            head.linked
            + (heads[side, length].closings - heads[side, place + 1].closings) * head.size
        )
    return _Chart(
        heads,
        closings,
        np.empty((2, length, most), np.int32),
        room if used <= len(room) else np.empty(2 * used, room.dtype),
        np.empty((2, most, length), room.dtype),
        np.empty((2, length, most), room.dtype),
    )


@step
def _sum_of_terms(chart: _Chart, grid: Grid, weights: Weights, terms: int, row: int) -> Any:
    total = nothing(chart.room)
    for term in range(grid.term_starts[terms], grid.term_starts[terms + 1]):
        total = plus(total, times(chart.room[row + grid.term_slots[term]], weights.terms[term]))
    return total


@step
def _link(
    chart: _Chart,
    grid: Grid,
    weights: Weights,
    words: Words,
    side: int,
    place: int,
    closing: int,
    extra: Any,
) -> None:
    """A row for the head with this closing as its last dependent, less that one's outer half."""
    room, head, none = chart.room, chart.heads[side, place], nothing(chart.room)
    link = grid.links[chart.closings[side, closing].number]
    width, row = chart.closings[side, closing].place - place, head.linked + head.rows * head.size
    offered = chart.offered[side, closing]
    for lane in range(0, head.size, LANES):
        total = spread(none)
        for covered in range(width):
            half = head.halves + covered * head.size + lane
            total = accumulate(total, room, half, offered[width - 1 - covered])
        store(room, lane, total)
        store(room, row + lane, spread(none))
    first, cells, targets = 0, weights.cells[link], grid.targets[link]
    for sense in range(words.edges[head.word], words.edges[head.word + 1]):
        column, stop = (
            grid.columns[side, words.classes[sense]],
            grid.columns[side, words.classes[sense] + 1],
        )
        for slot in range(stop - column):
            target = np.uint64(row + first + targets[np.uint64(column + slot)])
            value = times(
                times(room[np.uint64(first + slot)], cells[np.uint64(column + slot)]), extra
            )
            room[target] = plus(room[target], value)
        first += stop - column
    chart.row_closings[side, place, head.rows] = closing
    head.rows += 1


@step
def _leaning(leanings: Leanings, position: int, offset: int, link: int) -> int:
    if not len(leanings.offsets):
        return 0
    cost = leanings.wrong_head * (leanings.offsets[position] != offset)
    return cost + leanings.wrong_label * (leanings.labels[position] != leanings.link_labels[link])


@step
def _fill(
    chart: _Chart, grid: Grid, weights: Weights, words: Words, leanings: Leanings, wall: int
) -> None:
    """`words.costs` are in the semiring; `wall` is the sentence's first position in `leanings`."""
    length, room, none = len(words.edges) - 1, chart.room, nothing(chart.room)
    for width in range(length):
        for side in range(2):
            for place in range(length - width):
                head, reach = chart.heads[side, place], place + width
                senses = range(words.edges[head.word], words.edges[head.word + 1])
                word = chart.heads[side, reach].word
                for closing in range(
                    chart.heads[side, reach].closings,
                    chart.heads[side, reach + 1].closings if width else 0,
                ):
                    link, is_taken = grid.links[chart.closings[side, closing].number], False
                    for sense in senses:
                        is_taken |= grid.takes[link, words.classes[sense]]
                    extra = weights.lengths[grid.curve_of[link], width]
                    if is_taken and extra != none:
                        extra += _leaning(leanings, wall + word, head.word - word, link)
                        _link(chart, grid, weights, words, side, place, closing, extra)

                row = head.halves + width * head.size
                sealed, row_closings = chart.sealed[side, reach], chart.row_closings[side, place]
                for lane in range(0, head.size, LANES):
                    total = spread(none)
                    for linked in range(head.rows):
                        factor = sealed[np.uint32(row_closings[linked])]
                        total = accumulate(
                            total, room, head.linked + linked * head.size + lane, factor
                        )
                    store(room, row + lane, total)
                if width == 0:
                    filled = row
                    for sense in senses:
                        own = words.classes[sense]
                        for column in range(grid.columns[side, own], grid.columns[side, own + 1]):
                            room[filled] = weights.starts[side, column]
                            filled += 1

                for closing in range(head.closings, chart.heads[side, place + 1].closings):
                    own = chart.closings[side, closing]
                    sealed[closing] = _sum_of_terms(
                        chart, grid, weights, 2 * own.number + OUTER, row + own.outer
                    )
                facing = chart.heads[1 - side, length - 1 - place : length + 1 - place]
                for closing in range(facing[0].closings, facing[1].closings):
                    own = chart.closings[1 - side, closing]
                    inner = _sum_of_terms(
                        chart, grid, weights, 2 * own.number + INNER, row + own.inner
                    )
                    chart.offered[1 - side, closing, width] = times(inner, words.costs[own.sense])


@numba.njit(cache=True, nogil=True)
def total_weights(grid: Grid, weights: Weights, sentences: Sentences) -> NDArray[np.float64]:
    """The sum over each sentence's trees. The senses' costs are given as weights too."""
    totals, room = np.zeros(len(sentences.starts) - 1), np.empty(0)
    none = Leanings(np.zeros(0, np.int32), np.zeros(0, np.int64), np.zeros(0, np.int64), 0, 0)
    for number in range(len(totals)):
        words = sentence_words(sentences, number)
        chart = _laid_out(grid, words, room)
        _fill(chart, grid, weights, words, none, 0)
        room = chart.room
        for closing in range(chart.heads[RIGHT, 1].closings):
            totals[number] += chart.offered[RIGHT, closing, 0] * chart.sealed[RIGHT, -1, closing]
    return totals


@numba.njit(cache=True, nogil=True)
def cheapest_trees(grid: Grid, weights: Weights, sentences: Sentences, leanings: Leanings) -> Heads:
    """The senses' costs are given in the semiring too."""
    starts, room = sentences.starts, np.empty(0, np.int32)
    found = Heads(
        np.full(len(starts) - 1, NO_WAY),
        np.full(starts[-1], NONE, np.int32),
        np.zeros(starts[-1], np.int32),
        np.full(starts[-1], NONE),
    )
    for number in range(len(found.costs)):
        words = sentence_words(sentences, number)
        chart = _laid_out(grid, words, room)
        _fill(chart, grid, weights, words, leanings, starts[number])
        room, root = chart.room, np.int64(NONE)
        for closing in np.arange(chart.heads[RIGHT, 1].closings):
            cost = chart.offered[RIGHT, closing, 0] + chart.sealed[RIGHT, -1, closing]
            if cost < found.costs[number]:
                found.costs[number], root = cost, closing
        if found.costs[number] < NO_WAY // 2:
            _trace(chart, grid, weights, words, root, found, starts[number])
    return found


@step
def _cheapest_slot(chart: _Chart, grid: Grid, weights: Weights, terms: int, row: int) -> int:
    least, best = 4 * NO_WAY, 0
    for term in range(grid.term_starts[terms], grid.term_starts[terms + 1]):
        cost = chart.room[row + grid.term_slots[term]] + weights.terms[term]
        if cost < least:
            least, best = cost, grid.term_slots[term]
    return best


@numba.njit(cache=True, nogil=True)
def _trace(
    chart: _Chart, grid: Grid, weights: Weights, words: Words, root: Any, found: Heads, wall: int
) -> None:
    """Find again the cheapest way to each half of the best tree, from the outside in."""
    length, room = len(words.edges) - 1, chart.room
    waiting = [(RIGHT, root, 0, length - 1)]  # side, closing, inner and outer width
    while waiting:
        own_side, closing, inner_width, outer_width = waiting.pop()
        own = chart.closings[own_side, closing]
        position, own_class = wall + chart.heads[own_side, own.place].word, words.classes[own.sense]
        found.classes[position], found.closings[position] = own_class, own.number
        for terms in range(2):
            side, place, first, width = own_side, own.place, own.outer, outer_width
            if terms == INNER:
                side, place, first, width = 1 - side, length - 1 - place, own.inner, inner_width
            head, column = chart.heads[side, place], grid.columns[side, own_class]
            row = head.halves + width * head.size + first
            slot = _cheapest_slot(chart, grid, weights, 2 * own.number + terms, row)
            while width:
                least, taken = 4 * NO_WAY, 0
                for linked in range(head.rows):
                    other = chart.row_closings[side, place, linked]
                    if chart.closings[side, other].place <= place + width:
                        cost = room[head.linked + linked * head.size + first + slot]
                        if cost + chart.sealed[side, place + width, other] < least:
                            least, taken = cost + chart.sealed[side, place + width, other], other
                dependent = chart.closings[side, taken]
                link, distance = grid.links[dependent.number], dependent.place - place
                least, before, covered = 4 * NO_WAY, 0, 0
                for source in range(grid.columns[side, own_class + 1] - column):
                    for inner in range(
                        distance if grid.targets[link, column + source] == slot else 0
                    ):
                        cost = room[head.halves + inner * head.size + first + source]
                        cost += chart.offered[side, taken, distance - 1 - inner]
                        if cost + weights.cells[link, column + source] < least:
                            least = cost + weights.cells[link, column + source]
                            before, covered = source, inner
                word = chart.heads[side, dependent.place].word
                found.offsets[wall + word] = head.word - word
                waiting.append((side, taken, distance - 1 - covered, width - distance))
                slot, width = before, covered
