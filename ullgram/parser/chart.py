"""The chart: every planar, connected way to link a sentence, in time cubic in its length.

This is Eisner's algorithm over split heads (Eisner and Satta, 1999), widened to graphs with cycles.
A node stands for the linkages of a span that leave its two end words in given states. It keeps the
cheapest of them and their number. On request every way to make each node is kept, as an edge.

Each span has these lists of nodes. *First* and *last* are its end words.

    HALF + FIRST     the first word's links to the right, with all that hangs on them; (state, none)
    HALF + LAST      the mirror image; (none, state)
    SEALED + end     a half that takes no more links, with its block in place of its state
    OFFERS + end     a half that has made one more link, to a word not yet known; (link, state)
    LINKED + end     the end words are linked, and that end is sealed
    CHAINED          the end words are linked, or joined through others, and the last is sealed
"""

from typing import Any, NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from ullgram.parser.automata import FORBIDDEN, LEFT, NONE, NULL_COST, RIGHT, Automata, Records

FIRST, LAST = 0, 1
HALF, SEALED, OFFERS, LINKED, CHAINED, LISTS = 0, 2, 4, 6, 8, 9
BUCKETS = 1 << 12  # of the hash table for the list being filled
JOIN_BUCKETS = 1 << 8  # of those for the lists that end at the newest word
DONE, FULL, TIRED = range(3)  # how a search ends

NODE = np.dtype(
    [
        ("cost", np.int64),
        ("count", np.float64),
        ("left", np.int32),  # the keys that tell a list's nodes apart
        ("right", np.int32),
        ("next", np.int32),  # in its bucket
        ("first", np.int32),  # this and the next two: the cheapest edge
        ("second", np.int32),
        ("move", np.int32),
        ("start", np.int16),  # the span
        ("end", np.int16),
        ("link", np.int32),  # the type of the link that `move` completes, or NONE
    ]
)
# An edge makes `node` from up to two earlier ones by one of the automata's moves, or by none.
EDGE = np.dtype(
    [
        ("cost", np.int64),  # of the cheapest linkages through it
        ("node", np.int32),
        ("first", np.int32),
        ("second", np.int32),
        ("move", np.int32),
    ]
)
CURSOR = np.dtype(
    [
        ("nodes", np.int64),  # how many there are
        ("edges", np.int64),
        ("opened", np.int64),  # the first node of the list being filled
        ("start", np.int64),  # its span
        ("end", np.int64),
        ("steps", np.int64),
        ("verdict", np.int64),
    ]
)


class Words(NamedTuple):
    """Sentence positions, a wall included. Word `w` has the senses `edges[w] : edges[w + 1]`."""

    edges: NDArray[np.int64]
    classes: NDArray[np.int32]
    costs: NDArray[Any]  # the tree chart takes them in its semiring


class Chart(NamedTuple):
    """Room for one sentence at a time. No table needs clearing: stale entries are told by range."""

    nodes: Records
    edges: Records  # empty if only the cheapest linkage is wanted
    buckets: NDArray[np.int32]
    cursor: Records  # one record: how much is filled, and the list being filled

    @classmethod
    def sized(cls, nodes: int, edges: int = 0) -> "Chart":
        tables = np.zeros(nodes, NODE), np.zeros(edges, EDGE), np.zeros(BUCKETS, np.int32)
        return cls(*tables, np.zeros(1, CURSOR))


# Without reference counts, and inlined, the steps below cost no more than loops written in place.
step = numba.njit(forceinline=True, _nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True)


@step
def _open(chart: Chart) -> int:
    cursor = chart.cursor[0]
    cursor.opened = cursor.nodes
    return cursor.nodes


@step
def _add(
    chart: Chart, left: int, right: int, cost: int, count: float, first: int, second: int, move: int
) -> None:
    """Enter an edge into the open list. Only linkages with the fewest null links are counted."""
    nodes, cursor = chart.nodes, chart.cursor[0]
    bucket = (left * 613 + right) & (BUCKETS - 1)
    head = chart.buckets[bucket] if cursor.opened <= chart.buckets[bucket] < cursor.nodes else NONE
    found = head
    while found != NONE and (nodes[found].left != left or nodes[found].right != right):
        found = nodes[found].next
    if found == NONE:
        if cursor.nodes == len(nodes):
            cursor.verdict = FULL
            return
        found = chart.buckets[bucket] = cursor.nodes
        cursor.nodes += 1
        node = nodes[found]
        node.left, node.right, node.next, node.link = left, right, head, NONE
        node.start, node.end, node.cost = cursor.start, cursor.end, FORBIDDEN + NULL_COST
    node = nodes[found]
    gain = node.cost - cost
    if gain > NULL_COST // 2:
        node.count = count
    elif gain > -NULL_COST // 2:
        node.count += count
    if gain > 0:
        node.cost, node.first, node.second, node.move = cost, first, second, move
    if cursor.edges < len(chart.edges):
        edge = chart.edges[cursor.edges]
        edge.cost, edge.node, edge.first, edge.second, edge.move = cost, found, first, second, move
        cursor.edges += 1
    elif len(chart.edges):
        cursor.verdict = FULL


@step
def _add_at(
    chart: Chart,
    end: int,
    key: int,
    other: int,
    cost: int,
    count: float,
    first: int,
    second: int,
    move: int,
) -> None:
    """Add a node with `key` at `end` and `other` at the other end."""
    left, right = (key, other) if end == FIRST else (other, key)
    _add(chart, left, right, cost, count, first, second, move)


@step
def _keys(node: Records, end: int) -> tuple[int, int]:
    return (node.left, node.right) if end == FIRST else (node.right, node.left)  # type: ignore[attr-defined]


@step
def _filed(lists: NDArray[np.int32], kind: int, start: int, end: int) -> tuple[int, int]:
    """The range of nodes in one of a span's lists."""
    return lists[kind, start, end, 0], lists[kind, start, end, 1]


@step
def _look_up(automata: Automata, state: int, link: int) -> int:
    table = automata.states[state].table
    mask, probe = automata.states[state].offers - table - 1, np.int64(link)
    while automata.moves[table + (probe & mask)].link != link:
        if automata.moves[table + (probe & mask)].link == NONE:
            return NONE
        probe += 1
    return table + (probe & mask)


@step
def _begin(chart: Chart, automata: Automata, words: Words, word: int, end: int, nulls: int) -> None:
    """Halves with no link yet. The right one takes in the null-linked words that follow."""
    for sense in range(words.edges[word], words.edges[word + 1]):
        group = 2 * words.classes[sense] + (RIGHT if end == FIRST else LEFT)
        cost = nulls * NULL_COST if end == FIRST else words.costs[sense]
        for place in range(automata.start_edges[group], automata.start_edges[group + 1]):
            _add_at(chart, end, automata.starts[place], NONE, cost, 1.0, NONE, NONE, NONE)


@step
def _seal(chart: Chart, automata: Automata, begin: int, stop: int, end: int) -> None:
    for number in range(begin, stop):
        node = chart.nodes[number]
        state, other = _keys(node, end)
        if other != NONE and automata.states[other].has_head:
            continue  # in a tree, it is the dependent that is finished first
        for move in range(automata.states[state].finals, automata.states[state].end):
            final = automata.moves[move]
            cost = node.cost + final.cost
            _add_at(chart, end, final.target, other, cost, node.count, number, NONE, move)


@step
def _offer(chart: Chart, automata: Automata, begin: int, stop: int, end: int) -> None:
    for number in range(begin, stop):
        node = chart.nodes[number]
        state = automata.states[_keys(node, end)[0]]
        chart.cursor[0].steps += state.finals - state.offers
        for move in range(state.offers, state.finals):
            offer = automata.moves[move]
            cost = node.cost + offer.cost
            _add(chart, offer.link, offer.target, cost, node.count, number, NONE, move)


@step
def _link(
    chart: Chart, automata: Automata, lists: NDArray[np.int32], start: int, end: int, giver: int
) -> None:
    """Link the end words over two halves that meet; `giver` is the end that offers the link."""
    nodes = chart.nodes
    for cut in range(start, end):
        early, late = (start, cut), (cut + 1, end)
        offered, taking = (early, late) if giver == FIRST else (late, early)
        begin, stop = _filed(lists, HALF + 1 - giver, *taking)
        if begin == stop:
            continue
        for number in range(*_filed(lists, OFFERS + giver, *offered)):
            offer = nodes[number]
            length_cost = automata.curves[automata.curve_of[offer.left], end - start]
            if length_cost == FORBIDDEN:
                continue
            chart.cursor[0].steps += stop - begin
            for half in range(begin, stop):
                move = _look_up(automata, _keys(nodes[half], 1 - giver)[0], offer.left)
                if move != NONE:
                    taken = automata.moves[move]
                    cost = offer.cost + length_cost + nodes[half].cost + taken.cost
                    count = offer.count * nodes[half].count
                    _add_at(
                        chart, giver, offer.right, taken.target, cost, count, half, number, move
                    )


@step
def _close_cycles(chart: Chart, automata: Automata, begin: int, stop: int, giver: int) -> None:
    """Link end words that are already joined through others."""
    for number in range(begin, stop):
        node = chart.nodes[number]
        state, other = _keys(node, giver)
        offers = range(automata.states[state].offers, automata.states[state].finals)
        chart.cursor[0].steps += len(offers)
        for offer in offers:
            given = automata.moves[offer]
            length_cost = automata.curves[automata.curve_of[given.link], node.end - node.start]
            move = _look_up(automata, other, given.link)
            if move != NONE and length_cost != FORBIDDEN:
                taken = automata.moves[move]
                cost = node.cost + length_cost + given.cost + taken.cost
                _add_at(
                    chart, giver, given.target, taken.target, cost, node.count, number, NONE, move
                )


@step
def _index(chart: Chart, buckets: NDArray[np.int32], begin: int, stop: int) -> None:
    """Chain a list's nodes by the block at their first end."""
    for number in range(begin, stop):
        bucket = chart.nodes[number].left & (JOIN_BUCKETS - 1)
        chart.nodes[number].next = buckets[bucket] if begin <= buckets[bucket] < number else NONE
        buckets[bucket] = number


@step
def _join(
    chart: Chart,
    lists: NDArray[np.int32],
    index: NDArray[np.int32],
    early: int,
    late: int,
    start: int,
    end: int,
    middles: range,
) -> None:
    """Put two spans together at a word that they share, whose two sides end in the same block."""
    nodes = chart.nodes
    for middle in middles:
        begin, stop = _filed(lists, late, middle, end)
        if begin == stop:
            continue
        for number in range(*_filed(lists, early, start, middle)):
            node = nodes[number]
            match = index[middle, node.right & (JOIN_BUCKETS - 1)]
            match = match if begin <= match < stop else NONE
            while match != NONE:
                other = nodes[match]
                chart.cursor[0].steps += 1
                if other.left == node.right:
                    cost, count = node.cost + other.cost, node.count * other.count
                    _add(chart, node.left, other.right, cost, count, number, match, NONE)
                match = other.next


@step
def _close(chart: Chart, lists: NDArray[np.int32], kind: int) -> tuple[int, int]:
    """File the open list under the current span, and open another."""
    cursor = chart.cursor[0]
    begin, stop = cursor.opened, cursor.nodes
    lists[kind, cursor.start, cursor.end, 0], lists[kind, cursor.start, cursor.end, 1] = begin, stop
    _open(chart)
    return begin, stop


@numba.njit(cache=True, nogil=True)
def fill(chart: Chart, automata: Automata, words: Words, nulls: bool, most_steps: int) -> int:
    """The node of all the sentence's linkages, or NONE. The cursor says how the search ended."""
    size, cursor = len(words.edges) - 1, chart.cursor[0]
    cursor.nodes = cursor.edges = cursor.steps = 0
    cursor.verdict = DONE
    lists = np.zeros((LISTS, size, size, 2), np.int32)
    sealed_index = np.empty((size, JOIN_BUCKETS), np.int32)
    linked_index = np.empty((size, JOIN_BUCKETS), np.int32)
    reach = np.zeros((size, 2, 2), np.int32)
    for word in range(size):
        for sense in range(words.edges[word], words.edges[word + 1]):
            for side, offered in np.ndindex(2, 2):
                longest = automata.reach[words.classes[sense], side, offered]
                reach[word, side, offered] = max(reach[word, side, offered], longest)
    rightmost = np.arange(size)  # the farthest word that each is linked to, so far
    for end in range(size):
        leftmost = end
        for start in range(end, -1, -1):
            cursor.start, cursor.end, width = start, end, end - start
            chains = _open(chart)
            if not automata.is_rooted:
                middles = range(max(start + 1, leftmost), end)
                _join(chart, lists, linked_index, CHAINED, LINKED + FIRST, start, end, middles)
            pairs = _open(chart)
            for giver in range(2):
                if width <= min(reach[start, RIGHT, 1 - giver], reach[end, LEFT, giver]):
                    _link(chart, automata, lists, start, end, giver)
                    _close_cycles(chart, automata, chains, pairs, giver)
            stop = _open(chart)
            for number in range(pairs, stop):
                chart.nodes[number].link = automata.moves[chart.nodes[number].move].link
            if pairs < stop:
                rightmost[start], leftmost = end, start
                for side in range(2):
                    _seal(chart, automata, pairs, stop, side)
                    linked = _close(chart, lists, LINKED + side)
                    if side == FIRST:
                        _index(chart, linked_index[start], *linked)
            if not automata.is_rooted:
                _seal(chart, automata, chains, stop, LAST)
                _close(chart, lists, CHAINED)

            for side in range(2):
                if width == 0 or (nulls and side == FIRST):
                    _begin(chart, automata, words, start, side, width)
                if side == FIRST:
                    middles = range(start + 1, rightmost[start] + 1)
                    _join(
                        chart,
                        lists,
                        sealed_index,
                        LINKED + LAST,
                        SEALED + FIRST,
                        start,
                        end,
                        middles,
                    )
                else:
                    _join(
                        chart,
                        lists,
                        linked_index,
                        SEALED + LAST,
                        LINKED + FIRST,
                        start,
                        end,
                        range(leftmost, end),
                    )
                begin, stop = _close(chart, lists, HALF + side)
                if begin < stop:
                    _seal(chart, automata, begin, stop, side)
                    sealed = _close(chart, lists, SEALED + side)
                    if side == FIRST:
                        _index(chart, sealed_index[start], *sealed)
                    _offer(chart, automata, begin, stop, side)
                    _close(chart, lists, OFFERS + side)
            if cursor.steps > most_steps:
                cursor.verdict = TIRED
            if cursor.verdict != DONE:
                return NONE
    first = 0
    while nulls and first < size - 1 and words.edges[first] == words.edges[first + 1]:
        first += 1
    return _finish(chart, lists, first, size - 1)


@step
def _finish(chart: Chart, lists: NDArray[np.int32], first: int, last: int) -> int:
    """As in link-parser, all hangs on the first word that has a sense, which is never null."""
    nodes, cursor = chart.nodes, chart.cursor[0]
    cursor.start, cursor.end = 0, last
    root = _open(chart)
    for left in range(*_filed(lists, SEALED + LAST, first, first)):
        for right in range(*_filed(lists, SEALED + FIRST, first, last)):
            if nodes[left].right == nodes[right].left:
                cost = first * NULL_COST + nodes[left].cost + nodes[right].cost
                _add(chart, NONE, NONE, cost, nodes[right].count, left, right, NONE)
    return root if cursor.nodes > root and cursor.verdict == DONE else NONE
