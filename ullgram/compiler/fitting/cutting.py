"""Cuts trees at the punctuation marks that long links cross.

Such links are often wrong, and allowing them multiplies a sentence's linkages most. A mark at a
cut hangs on the wall, and the phrase after it hangs on the mark.
"""

import numpy as np
from numpy.typing import NDArray

from ullgram.compiler.fitting.roles import Closings, Numbers
from ullgram.parser.automata import NONE
from ullgram.parser.tree_chart import Heads

LONGEST_UNCUT = 7  # a shorter link may cross a mark, if `choosing` finds it worth its linkages


def cut_at_marks(
    found: Heads, starts: Numbers, is_mark: NDArray[np.bool_], closings: Closings
) -> Heads:
    positions, walls = np.arange(len(is_mark)), np.repeat(starts[:-1], np.diff(starts))
    heads, is_word = positions + found.offsets, found.offsets != 0
    first, last = np.minimum(positions, heads), np.maximum(positions, heads)
    on_wall = is_word & (heads == walls)
    is_long = ~on_wall & (last - first > LONGEST_UNCUT)
    opened, closed = (
        np.bincount(ends, minlength=len(heads)) for ends in (first[is_long] + 1, last[is_long])
    )
    is_cut = is_mark & (on_wall | ((opened - closed).cumsum() > 0))
    # What the word at each position hangs on, if it heads a phrase: the last cut, or the wall.
    anchors = np.maximum.accumulate(np.where(is_cut | (positions == walls), positions, 0))
    is_loose = is_word & (on_wall | is_cut[heads] | (anchors[heads] != anchors))
    heads = np.where(is_cut, walls, np.where(is_loose, anchors, heads))
    taken = np.where(
        is_cut | is_loose, closings.first_added + 2 * found.classes + is_cut, found.closings
    )
    taken[taken == NONE] = np.argmin(
        closings.places
    )  # sentences without a tree count as bare walls
    return found._replace(offsets=(heads - positions).astype(np.int32), closings=taken)
