"""How often a dictionary's halves, lengths and roles occur in the linkages of sample sentences."""

from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from ullgram.parser.automata import LONGEST, NAT, NONE, NULL_COST, Automata
from ullgram.parser.chart import FULL, Chart
from ullgram.parser.forest import edge_weights, inside_outside
from ullgram.parser.search import Search, Sentences, search_one, sentence_words

WANTED, ANY = 0, 1
MOST_STEPS = 2_000_000  # a sentence that takes more is passed over

Floats = NDArray[np.float64]


class Usage(NamedTuple):
    """Expected counts, in the linkages that are close to the WANTED tree, and in ANY of them."""

    moves: Floats  # [WANTED or ANY, move]
    lengths: Floats  # [WANTED or ANY, link type, length]
    senses: Floats  # [WANTED or ANY, sense of a position]
    by_group: Floats  # [group of the word, final move], WANTED


class Wanted(NamedTuple):
    offsets: NDArray[np.int32]  # from each position to its head
    groups: NDArray[np.int32]  # by sense of a position
    group_count: int
    wrong_link: float  # what a linkage weighs for each link that the tree lacks
    harmless: float  # ANY counts less in a sentence of fewer linkages than about this


@numba.njit(cache=True, nogil=True)
def usage_in(chart: Chart, automata: Automata, sentences: Sentences, wanted: Wanted) -> Usage:
    usage = Usage(
        np.zeros((2, len(automata.moves))),
        np.zeros((2, len(automata.curve_of), LONGEST)),
        np.zeros((2, len(sentences.words.classes))),
        np.zeros((wanted.group_count, len(automata.moves))),
    )
    for number in range(len(sentences.starts) - 1):
        words, offsets = (
            sentence_words(sentences, number),
            wanted.offsets[sentences.starts[number] :],
        )
        root = search_one(chart, automata, words, Search(True, MOST_STEPS))
        if chart.cursor[0].verdict == FULL:
            break
        if root == NONE:
            continue
        every = edge_weights(chart, 1.0)
        close = every.copy()
        for edge in range(len(close)):
            node = chart.nodes[chart.edges[edge].node]
            width = node.end - node.start
            if node.link != NONE and offsets[node.start] != width and offsets[node.end] != -width:
                close[edge] *= wanted.wrong_link
        inside_outside(chart, root, close)
        count = inside_outside(chart, root, every) * np.exp(
            -(chart.nodes[root].cost % NULL_COST) / NAT
        )
        harm = count / (count + wanted.harmless) if wanted.harmless else 1.0
        for edge in range(len(close)):
            if not every[edge]:
                continue
            move, node = chart.edges[edge].move, chart.nodes[chart.edges[edge].node]
            source, shares = chart.nodes[chart.edges[edge].first], (close[edge], harm * every[edge])
            if node.link != NONE:
                for way in range(2):
                    usage.lengths[way, automata.moves[move].link, node.end - node.start] += shares[
                        way
                    ]
            elif move != NONE and automata.moves[move].link == NONE:
                state = automata.states[source.left]
                is_right = source.left != NONE and state.finals <= move < state.end
                sense = words.edges[node.start if is_right else node.end]
                while words.classes[sense] != automata.moves[move].target:
                    sense += 1
                usage.by_group[wanted.groups[sense], move] += close[edge]
                for way in range(2):
                    usage.moves[way, move] += shares[way]
                    usage.senses[way, sense] += shares[way] / 2
    return usage
