"""From the lines of a text file to its paragraphs, however it was wrapped."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from ullgram.corpus.tokeniser import STOPS

SAMPLED_LINES = 20_000
WRAP_WIDTHS = range(20, 161)
LIST_CAPITALS = 0.75  # the share of lines that start with a capital, in a list of sentences
FULL_LINE = 0.75  # of the width: text wrapped by hand or around long words is ragged

_STOP = f"[{re.escape(''.join(sorted(STOPS)))}]"
_ENDS_SENTENCE = re.compile(rf"{_STOP}\W*$")
_HOLDS_STOP = re.compile(rf"{_STOP}\W*(\s|$)")
_HEADER_END = re.compile(r"\*\*\* ?START OF (THE|THIS) PROJECT GUTENBERG[^*]*\*\*\*", re.I)
_FOOTER_START = re.compile(
    r"\n *(\*\*\* ?END OF (THE|THIS) PROJECT GUTENBERG|End of (the )?Project Gutenberg)", re.I
)


def unwrap(text: str) -> Iterator[tuple[int, str]]:
    """Each paragraph, or line that stands alone, with its line number.

    A Project Gutenberg header and footer are left out.
    """
    width = _wrap_width(text)
    first_line, held = 0, list[str]()
    for number, line in _body_lines(text):
        if held and not (line and _is_full(held[-1], line, width)):
            yield first_line, " ".join(held)
            held = []
        if line and not width:
            yield number, line
        elif line:
            first_line = first_line if held else number
            held.append(line)
    if held:
        yield first_line, " ".join(held)


def is_wrapped(text: str) -> bool:
    return _wrap_width(text) > 0


def _body_lines(text: str) -> Iterator[tuple[int, str]]:
    number, counted = 1, 0
    for start, end in _bodies(text):
        number += text.count("\n", counted, start)
        while start < end:
            stop = text.find("\n", start, end)
            stop = end if stop < 0 else stop
            yield number, text[start:stop].strip()
            start, number = stop + 1, number + 1
        counted = start


def _bodies(text: str) -> Iterator[tuple[int, int]]:
    """What lies between each Project Gutenberg header and its footer; without a header, all."""
    headers = list(_HEADER_END.finditer(text)) if "***" in text else []
    if not headers:
        yield 0, len(text)
    for header, limit in zip(headers, [*(h.start() for h in headers[1:]), len(text)], strict=False):
        footer = _FOOTER_START.search(text, header.end(), limit)
        yield header.end(), footer.start() if footer else limit


def _is_full(line: str, following: str, width: int) -> bool:
    return len(line) + 1 + len(following.split(maxsplit=1)[0]) > FULL_LINE * width


def _wrap_width(text: str) -> int:
    """The width that the text was wrapped to, or 0 if each line ends a sentence.

    Wrapped text uses stops, yet most of its longest lines break off without one. In a list of
    sentences, the longest lines have a stop as often as the others, or the lines that follow them
    start with a capital.
    """
    lines = [line for _, line in islice(_body_lines(text), SAMPLED_LINES)]
    lengths = sorted(len(line) for line in lines if line)
    width = lengths[int(0.98 * len(lengths))] if lengths else 0
    if width not in WRAP_WIDTHS:
        return 0
    full = [pair for pair in pairwise(lines) if all(pair) and _is_full(pair[0], pair[1], width)]
    broken_off = sum(not _ENDS_SENTENCE.search(line) for line, _ in full)
    capitals = sum(following[0].isupper() for _, following in full)
    with_stop = sum(bool(_HOLDS_STOP.search(line)) for line in lines)
    punctuated = with_stop >= max(0.5 * (len(lengths) - len(full)), 0.1 * len(lengths))
    is_list = broken_off <= 0.5 * len(full) or capitals >= LIST_CAPITALS * len(full)
    return width if punctuated and not is_list else 0
