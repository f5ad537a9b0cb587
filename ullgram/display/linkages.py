"""Linkages as HTML. `shared.css` lays them out on a grid, so the browser measures the words.

A word is a `<b>` at place `--a`. A link is an `<i>` from `--a` to `--b` at level `--l`.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from html import escape
from typing import NamedTuple
from unicodedata import bidirectional

from ullgram.corpus.diagram import link_levels
from ullgram.corpus.sentence import HEAD_LEFT, HEAD_RIGHT, NO_HEAD, WALL, Link, Sentence

_ARROWS = {NO_HEAD: "", HEAD_LEFT: " to-b", HEAD_RIGHT: " to-a"}
_escaped = lru_cache(maxsize=1 << 16)(escape)


class Arc(NamedTuple):
    link: Link
    kind: str = "plain"  # or right, wrong, missed, uncounted
    type: str = ""  # for a page to pick it out by


def draw_linkage(
    sentence: Sentence,
    name: str = "",
    remark: str = "",
    arcs: Sequence[Arc] | None = None,
) -> str:
    """`arcs` stand in for the sentence's links; missed ones hang under the words."""
    arcs = list(map(Arc, sentence.links)) if arcs is None else arcs
    above = [arc for arc in arcs if arc.kind != "missed"]
    linked = {position for arc in above for position in arc.link[:2]}
    parts = ["<b class=wall style=--a:0></b>"] * any(arc.link.left == WALL for arc in arcs)
    categories = sentence.categories or [""] * len(sentence.spans)
    for position, (token, category) in enumerate(zip(sentence.tokens, categories, strict=True), 1):
        unlinked = "" if position in linked else " class=unlinked"
        beneath = category and f"<small>{_escaped(category)}</small>"
        parts.append(f"<b{unlinked} style=--a:{position}>{_escaped(token)}{beneath}</b> ")
    heights = []
    for side in above, [arc for arc in arcs if arc.kind == "missed"]:
        levels = link_levels([arc.link for arc in side])
        heights.append(max(levels, default=-1) + 1)
        # The tallest come first, so that they do not lie over the others and take their clicks.
        parts += (_arc(*each) for each in sorted(zip(levels, side, strict=True), reverse=True))
    caption = f"<div class=who dir=ltr><strong>{escape(name)}</strong> {escape(remark)}</div>"
    size = f"--up:{heights[0]};--down:{heights[1]}"
    return f"{caption * bool(name or remark)}<div class=linkage style={size}>{''.join(parts)}</div>"


def _arc(level: int, arc: Arc) -> str:
    left, right, label, head = arc.link
    typed = arc.type and f' data-type="{_escaped(arc.type)}"'
    place = f"--a:{left};--b:{right};--l:{level + 1}"
    return f'<i class="{arc.kind}{_ARROWS[head]}"{typed} style={place}>{_escaped(label)}</i>'


def stacked(drawings: Iterable[str], sentences: Sequence[Sentence], heading: str = "") -> str:
    """Drawings of these parses of one text, one over another with their words in line."""
    size = 1 + max(len(sentence.spans) for sentence in sentences)
    strong = (kind for kind in map(bidirectional, sentences[0].text) if kind in ("L", "R", "AL"))
    direction = "ltr" if next(strong, "L") == "L" else "rtl"
    grid = f"<div class=linkages style=--words:{size}>{''.join(drawings)}</div>"
    heading = heading and f"<p>{escape(heading)}</p>"
    return f"{heading}<div class=scroll dir={direction}>{grid}</div>"
