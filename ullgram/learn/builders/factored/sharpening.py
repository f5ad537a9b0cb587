"""Costs trained to tell the given trees from their rivals, by a margin.

Counts say what is common; a parser needs to know what decides. Each cost is its count's, plus
weights that it shares with like choices. Every sentence is parsed twice, leaning towards its tree
and away from it, and AdaGrad moves the weights in favour of the first parse.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ullgram.corpus.arrays import numbered
from ullgram.learn.builders.factored.inventory import FIRST, PLACES
from ullgram.learn.builders.factored.tables import BANDS, Tables, band_of
from ullgram.learn.builders.factored.trees import Trees
from ullgram.parallel import map_shards
from ullgram.parser.automata import FORBIDDEN, LONGEST, NAT, NONE, TICK, cost_units, packed
from ullgram.parser.chart import Words
from ullgram.parser.grid import Grid, Weights, as_costs, grid_of, weights_of
from ullgram.parser.search import Sentences
from ullgram.parser.tree_chart import Heads, Leanings, cheapest_trees
from ullgram.progress import track

BATCH_TOKENS = 5000
LONGEST_TRAINED = 50
RATE = 0.4
# In nats, for each wrong head and each wrong label: the pull towards the tree, and the margin.
PULL = 10.0, 5.0
MARGIN = 1.5, 0.5


class Lexicon(NamedTuple):
    """The senses that a parser would give the words: a rare one's are those of its shape."""

    senses: Words
    entries: NDArray[np.int64]  # by word; the last is the wall's


def sharpen(tables: Tables, trees: Trees, lexicon: Lexicon, tokens: int, seed: int) -> None:
    """Change `tables.costs`, after seeing about `tokens` tokens."""
    sizes, inventory = np.diff(trees.starts), tables.inventory
    usable = np.flatnonzero(sizes <= LONGEST_TRAINED)
    automata, places = packed(tables.draft())
    if not (len(usable) and tokens and (grid := grid_of(automata))):
        return
    random, features = np.random.default_rng(seed), _features(tables)
    batch_size = max(1, min(len(usable), round(BATCH_TOKENS / sizes[usable].mean())))
    steps = max(1, round(tokens / (batch_size * sizes[usable].mean())))
    passes = -(-steps * batch_size // len(usable))
    order = np.concatenate([random.permutation(usable) for _ in range(passes)])
    is_allowed, bands = automata.curves < FORBIDDEN, band_of(np.arange(LONGEST))
    senses = lexicon.senses._replace(costs=as_costs(lexicon.senses.costs))
    kinds, has_labels = inventory.kinds, trees.relations.max() > 0
    link_labels = inventory.type_roles // PLACES * len(kinds) + inventory.type_kinds
    leanings = np.array([PULL, np.negative(MARGIN)]) * (1, has_labels) * (NAT // TICK)

    counted, weights = tables.costs.copy(), np.zeros(features.shape[1])
    squares, average = np.ones_like(weights), np.zeros_like(counted)
    for step in track(range(steps), "Training costs"):
        batch = trees.select(order[step * batch_size : (step + 1) * batch_size])
        sentences = Sentences.of(senses, lexicon.entries[batch.words], batch.starts)
        labels = np.maximum(batch.relations, 0) * len(kinds) + kinds[batch.classes]
        ways = [Leanings(batch.offsets, labels, link_labels, *map(int, way)) for way in leanings]
        parsed = map_shards(_parse, ways, grid, weights_of(automata, grid, as_costs), sentences)
        right, wrong = (
            tables.uses(
                batch._replace(offsets=each.offsets), np.append(grid.blocks, NONE)[each.closings]
            )
            for each in parsed
        )
        gradient = (wrong - right) @ features
        squares += gradient**2
        weights += RATE * gradient / np.sqrt(squares)
        costs = counted + features @ weights
        average += (costs - average) * 3 / (step + 3)  # later steps weigh more
        automata.moves["cost"][places] = cost_units(costs[: len(places)])
        automata.curves[is_allowed] = cost_units(tables.split(costs)[2])[:, bands][is_allowed]
    tables.costs[:] = average


def _parse(leanings: Leanings, grid: Grid, weights: Weights, sentences: Sentences) -> Heads:
    return cheapest_trees(grid, weights, sentences, leanings)


def _features(tables: Tables) -> sparse.csr_array:
    """Which weights each cost takes in."""
    inventory, types = tables.inventory, tables.types
    rules, sides, slots = (
        each[tables.states] for each in (tables.rules, tables.sides, tables.slots)
    )
    classes, roles, later = inventory.classes[rules], inventory.roles[rules], slots != FIRST
    kinds, type_sorts = (
        inventory.kinds[classes],
        numbered(inventory.type_roles, inventory.type_kinds),
    )
    sorts = np.append(type_sorts, NONE)[types]
    of_choices = [
        (kinds, sides, sorts),
        (kinds, roles, sides, slots, sorts),
        (kinds, sides, later, types),
        (classes, sides, later, sorts),
        (classes, sides, types),
        (tables.states, sorts),
    ]
    of_rules = [(inventory.classes,), (np.arange(len(inventory.classes)),)]
    linked, bands = np.indices((inventory.stop, len(BANDS))).reshape(2, -1)
    of_lengths = [
        (inventory.type_roles[linked], bands),
        (type_sorts[linked], bands),
        (linked, bands),
    ]

    def indicators(columns: tuple[NDArray[np.integer], ...]) -> sparse.csr_array:
        numbers = numbered(*columns)
        return sparse.csr_array((np.ones(len(numbers)), (np.arange(len(numbers)), numbers)))

    groups = of_choices, of_rules, of_lengths
    return sparse.block_diag([sparse.hstack(list(map(indicators, g))) for g in groups], "csr")
