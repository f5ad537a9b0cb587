"""Linkages drawn in text, in the manner of link-parser. Links may cross."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from operator import add
from unicodedata import combining, east_asian_width

from ullgram.corpus.sentence import HEAD_LEFT, HEAD_RIGHT, NO_HEAD, WALL, Link, Sentence

_ENDS = {NO_HEAD: ("+-", "-+"), HEAD_LEFT: ("+-", ">+"), HEAD_RIGHT: ("+<", "-+")}


def draw_diagram(sentence: Sentence, width: int | None = None) -> str:
    """Unlinked words are in brackets. A diagram wider than `width` goes on underneath."""
    words, links = _shown_words(sentence), sorted(sentence.links, key=lambda x: (x.right, -x.left))
    if len(words) == 1:
        return sentence.text
    widths = list(map(text_width, words))
    starts, centres = _columns(widths, links)
    levels = link_levels(links)
    rows = [[" "] * (centres[-1] + 1) for _ in range(max(levels, default=-1) + 2)]
    heights = [0] * len(words)  # of the upright above each word
    for (left, right, label, head), level in zip(links, levels, strict=True):
        first, last = centres[left], centres[right]
        opening, closing = _ENDS[head]
        rows[level + 1][first : last + 1] = (
            f"{opening}{label.center(last - first - 3, '-')}{closing}"
        )
        for word in left, right:
            if heights[word] <= level:
                heights[word] = level + 1
    for column, height in zip(centres, heights, strict=True):
        for row in rows[:height]:
            if row[column] in " -":
                row[column] = "|"
    ends_at = list(map(add, starts, widths))
    parts = []
    for first, last in pairwise(_breaks(starts, ends_at, width)):
        end = starts[last] if last < len(words) else None
        lines = ["".join(row[starts[first] : end]).rstrip() for row in reversed(rows)]
        gaps = [0] + [starts[word] - ends_at[word - 1] for word in range(first + 1, last)]
        bottom = "".join(" " * gap + w for gap, w in zip(gaps, words[first:last], strict=True))
        parts.append("\n".join([*filter(None, lines), bottom]))
    return "\n\n".join(parts)


def link_levels(links: Sequence[Link]) -> list[int]:
    """For each link the lowest level, from 0, above every shorter link that it overlaps."""
    heights = [0] * max((link.right for link in links), default=0)  # over each gap between words
    levels = [0] * len(links)
    for index in sorted(range(len(links)), key=lambda at: links[at].right - links[at].left):
        left, right = links[index][:2]
        levels[index] = max(heights[left:right])
        heights[left:right] = [levels[index] + 1] * (right - left)
    return levels


def _shown_words(sentence: Sentence) -> list[str]:
    linked = {position for link in sentence.links for position in link[:2]}
    words = ["LEFT-WALL" if WALL in linked else ""]
    for position, token in enumerate(sentence.tokens, 1):
        category = sentence.categories[position - 1] if sentence.categories else ""
        word = f"{token}.{category}" if category else token
        words.append(word if position in linked else f"[{token}]")
    return words


def _columns(widths: list[int], links: list[Link]) -> tuple[list[int], list[int]]:
    """Where each word starts and where its links end, with room for every label."""
    arriving: list[list[Link]] = [[] for _ in widths]
    for link in links:
        arriving[link.right].append(link)
    starts, centres, free = list[int](), list[int](), 0
    for width, its_links in zip(widths, arriving, strict=True):
        centre = free + width // 2
        for left, _, label, _ in its_links:
            centre = max(centre, centres[left] + len(label) + 3)
        centres.append(centre)
        starts.append(centre - width // 2)
        free = starts[-1] + width + bool(width)
    return starts, centres


def _breaks(starts: list[int], ends: list[int], width: int | None) -> list[int]:
    breaks = [0]
    for word in range(1, len(starts)):
        if width and ends[word] - starts[breaks[-1]] > width - 4:
            breaks.append(word)
    return [*breaks, len(starts)]


@lru_cache(maxsize=1 << 16)
def text_width(word: str) -> int:
    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in word)
