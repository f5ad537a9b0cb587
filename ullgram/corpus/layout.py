"""From the lines of plain text to its paragraphs, however it was wrapped or numbered."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ullgram.corpus.gutenberg import text_ranges
from ullgram.corpus.passage import Layout, LeftOut, Passage
from ullgram.corpus.tokeniser import STOPS

SAMPLED_LINES = 1_000
WRAP_WIDTHS = range(20, 501)
LIST_CAPITALS = 0.75  # the share of lines that start with a capital, in a list of sentences
FULL_LINE = 0.75  # of the width: text wrapped by hand or around long words is ragged
NEARLY_ALL = 0.8  # of the lines: a title or a heading may differ from the rest

_STOP = f"[{re.escape(''.join(sorted(STOPS)))}]"
_ENDS_SENTENCE = re.compile(rf"{_STOP}\W*$")
_HOLDS_STOP = re.compile(rf"{_STOP}\W*(\s|$)")
_COMMENT = re.compile(r"#(?!\w)")  # not #MeToo or #1
_ITEM = re.compile(r"(?:[-*+•]|\(?\d{1,9}[.):]|\[\d{1,9}\]|(?P<bare>\d{1,12}))\s+(?=\S)")
_BROKEN_WORD = re.compile(r"\w-$")

Lines = list[tuple[int, str]]  # each with its number


def plain_passages(text: str, layout: Layout, left_out: LeftOut) -> list[Passage]:
    """A Project Gutenberg book is a passage apart from any text that was joined to it."""
    lines = list(map(str.strip, text.split("\n")))
    ranges = list(text_ranges(lines)) if "***" in text else [range(len(lines))]
    parts = [lines[part.start : part.stop] for part in ranges]
    kept = sum(len(part) - part.count("") for part in parts)
    left_out["lines of Project Gutenberg's header and licence"] += (
        len(lines) - lines.count("") - kept
    )
    numbered = (list(enumerate(part, at.start + 1)) for at, part in zip(ranges, parts, strict=True))
    return [_passage(_without_comments(part, left_out), layout) for part in numbered]


def unwrapped(numbered: Lines) -> Lines | None:
    """The paragraphs of hard-wrapped lines, or None if the lines are not wrapped."""
    numbered = _single_spaced(numbered)
    width = _wrap_width([line for _, line in numbered[:SAMPLED_LINES]])
    return list(_paragraphs(numbered, width)) if width else None


def _passage(numbered: Lines, layout: Layout) -> Passage:
    if layout == "tokens":
        return Passage.of(numbered, layout)
    if _is_list([line for _, line in numbered[:SAMPLED_LINES] if line]):
        return Passage.of(((n, _without_marker(line)) for n, line in numbered), layout)
    if layout != "lines" and (paragraphs := unwrapped(numbered)):
        return Passage.of(paragraphs, "prose")
    return Passage.of(numbered, layout)


def _without_comments(numbered: Lines, left_out: LeftOut) -> Lines:
    comments = {number for number, line in numbered if line[:1] == "#" and _COMMENT.match(line)}
    left_out["comment lines"] += len(comments)
    return [(n, "" if n in comments else line) for n, line in numbered] if comments else numbered


def _is_list(lines: list[str]) -> bool:
    """Whether the lines have bullets or numbers. Bare numbers must rise, as `3 dogs ran` won't."""
    items = [item for item in map(_ITEM.match, lines) if item]
    if len(items) < max(2, NEARLY_ALL * len(lines)):
        return False
    bare = [item for item in items if item["bare"]]
    if 2 * len(bare) < len(items):
        return True
    rises = sum(int(one["bare"]) < int(other["bare"]) for one, other in pairwise(bare))
    counts_things = sum(item.string[item.end()].islower() for item in bare)
    return rises >= NEARLY_ALL * (len(bare) - 1) and (len(bare) > 9 or not counts_things)


def _without_marker(line: str) -> str:
    return line[item.end() :] if (item := _ITEM.match(line)) else line


def _single_spaced(numbered: Lines) -> Lines:
    """Where a blank line follows every line, only a second one parts paragraphs."""
    top = [line for _, line in numbered[:SAMPLED_LINES]]
    if sum(all(pair) for pair in pairwise(top)) > 0.02 * len(top):
        return numbered
    return [now for before, now in pairwise([(0, ""), *numbered]) if now[1] or not before[1]]


def _paragraphs(numbered: Lines, width: int) -> Iterator[tuple[int, str]]:
    first, parts, previous = 0, list[str](), ""
    for number, line in [*numbered, (0, "")]:
        if previous and line and _runs_on(previous, line, width):
            parts += (
                [line] if previous[-1] == "-" and _BROKEN_WORD.search(previous) else [" ", line]
            )
        else:
            yield first, "".join(parts)
            first, parts = number, [line]
        previous = line


def _runs_on(line: str, following: str, width: int) -> bool:
    return _is_full(line, following, width) or (following[0].islower() and line[-1].isalpha())


def _is_full(line: str, following: str, width: int) -> bool:
    return len(line) + 1 + len(following.split(maxsplit=1)[0]) > FULL_LINE * width


def _wrap_width(lines: list[str]) -> int:
    """The width that the text was wrapped to, or 0 if each line ends a sentence.

    Wrapped text uses stops, yet most of its longest lines break off without one. In a list of
    sentences, the longest lines have a stop as often as the others, or the lines that follow them
    start with a capital.
    """
    lengths = sorted(len(line) for line in lines if line)
    width = lengths[int(0.98 * len(lengths))] if lengths else 0
    if width not in WRAP_WIDTHS:
        return 0
    full = [pair for pair in pairwise(lines) if all(pair) and _is_full(pair[0], pair[1], width)]
    broken_off = sum(not _ENDS_SENTENCE.search(line[-10:]) for line, _ in full)
    capitals = sum(following[0].isupper() and not following.isupper() for _, following in full)
    if broken_off <= 0.5 * len(full) or capitals >= LIST_CAPITALS * len(full):
        return 0
    with_stop = sum(bool(_HOLDS_STOP.search(line)) for line in lines)
    return width if with_stop >= max(0.5 * (len(lengths) - len(full)), 0.1 * len(lengths)) else 0
