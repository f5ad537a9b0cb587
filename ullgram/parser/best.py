"""Each sentence's cheapest linkage: by the tree chart where it can, else by the general one."""

import numpy as np

from ullgram.corpus.arrays import concatenated_ranges, offsets_of
from ullgram.corpus.sentence import NO_HEAD
from ullgram.parser.automata import TICK
from ullgram.parser.grid import as_costs, as_counts
from ullgram.parser.model import Model
from ullgram.parser.search import OUTCOME, Found, Search, Sentences, cheapest_linkages
from ullgram.parser.semirings import NO_WAY
from ullgram.parser.tree_chart import NO_LEANINGS, cheapest_trees, total_weights


def best_linkages(model: Model, sentences: Sentences, search: Search, counting: bool) -> Found:
    """Without `counting`, a count may be NaN."""
    if not (tables := model.tree_tables):
        return cheapest_linkages(model.automata, sentences, search)
    grid, senses, starts = tables.grid, sentences.words.costs, sentences.starts
    trees = cheapest_trees(grid, tables.costs, sentences.with_costs(as_costs(senses)), NO_LEANINGS)
    outcomes = np.zeros(len(trees.costs), OUTCOME)
    outcomes["cost"] = trees.costs * TICK
    outcomes["count"] = np.nan
    if counting:
        counts = total_weights(grid, tables.counts, sentences.with_costs(as_counts(senses)))
        outcomes["count"] = np.where(np.isfinite(counts), counts, np.nan)  # past 1e308

    words = np.flatnonzero(trees.offsets)
    owners = np.searchsorted(starts, words, "right") - 1
    ends = words - starts[owners], words - starts[owners] + trees.offsets[words]
    links = np.c_[
        np.minimum(*ends),
        np.maximum(*ends),
        grid.links[trees.closings[words]],
        np.full_like(words, NO_HEAD),
    ].astype(np.int32)
    if len(failed := np.flatnonzero(trees.costs >= NO_WAY // 2)):  # they need null links
        rest = cheapest_linkages(model.automata, sentences.select(failed), search)
        outcomes[failed] = rest.outcomes
        trees.classes[concatenated_ranges(starts[failed], np.diff(starts)[failed])] = rest.classes
        owners = np.append(owners, np.repeat(failed, np.diff(rest.link_starts)))
        links = np.r_[links, rest.links[: rest.link_starts[-1]]][np.argsort(owners, kind="stable")]
    return Found(
        outcomes, trees.classes, links, offsets_of(np.bincount(owners, minlength=len(outcomes)))
    )
