"""The running text of HTML, Markdown, WikiExtractor's output and CHAT transcripts."""

import html
import re
from collections.abc import Iterator
from html.parser import HTMLParser
from itertools import pairwise

from ullgram.corpus.layout import Lines
from ullgram.corpus.passage import LeftOut, count_lines
from ullgram.errors import InputError
from ullgram.files import StrPath

NOT_PROSE = "lines of headings, code and other markup"

_INLINE_TAG = re.compile(
    "a|abbr|b|bdi|bdo|big|cite|code|data|del|dfn|em|font|i|img|ins|kbd|mark|q|s|samp|small|span|"
    "strong|sub|sup|time|tt|u|var|wbr"
)
_NOT_PROSE_TAG = re.compile(
    "title|script|style|template|nav|footer|pre|h[1-6]|th|svg|button|select"
)
_FRONT_MATTER = re.compile(r"\A---\n(?:.*\n)*?---$", re.M)
_WIKI_TAG = re.compile(r'</doc>|<doc\s[^>]*?(?:title="(?P<title>.*)")?\s*>')
_CHAT_ENDING = re.compile(r'\+[/"!.]*([.?])')  # as in +... for trailing off


class _Paragraphs(HTMLParser):
    def __init__(self, left_out: LeftOut) -> None:
        super().__init__()
        self.found: Lines = []
        self._left_out = left_out
        self._parts: list[str] = []
        self._line = 0
        self._outside_prose = ""  # the tag that must close before prose goes on

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag == "br":
            self._parts.append(" ")
        elif not _INLINE_TAG.fullmatch(tag):
            self.end_paragraph()
            if _NOT_PROSE_TAG.fullmatch(tag):
                self._outside_prose = self._outside_prose or tag

    def handle_endtag(self, tag: str) -> None:
        if not _INLINE_TAG.fullmatch(tag) and tag != "br":
            self.end_paragraph()
            if tag == self._outside_prose:
                self._outside_prose = ""

    def handle_data(self, data: str) -> None:
        if not self._line and data.strip():
            self._line = self.getpos()[0]
        self._parts.append(data)

    def end_paragraph(self) -> None:
        text = "".join(self._parts)
        if self._outside_prose:
            self._left_out[NOT_PROSE] += count_lines(text)
        elif self._line:
            self.found.append((self._line, " ".join(text.split())))
        self._parts, self._line = [], 0


def html_paragraphs(text: str, left_out: LeftOut) -> Lines:
    parser = _Paragraphs(left_out)
    parser.feed(text)
    parser.close()
    parser.end_paragraph()
    return parser.found


def markdown_lines(text: str, left_out: LeftOut) -> Iterator[tuple[int, str]]:
    """The lines of paragraphs and list items, with a blank line after each of these."""
    from markdown_it import MarkdownIt

    body = _FRONT_MATTER.sub(lambda match: "\n" * match[0].count("\n"), text)
    tokens, kept = MarkdownIt().enable(["table", "strikethrough"]).parse(body), 0
    for opening, token in pairwise(tokens):
        if opening.type == "paragraph_open" and token.map:
            kept += token.map[1] - token.map[0]
            parts = (
                "\n" if child.type.endswith("break") else child.content
                for child in token.children or ()
                if child.type not in ("image", "html_inline")
            )
            yield from enumerate([*"".join(parts).split("\n"), ""], token.map[0] + 1)
    left_out[NOT_PROSE] += count_lines(text) - kept


def wiki_paragraphs(text: str, left_out: LeftOut) -> Iterator[tuple[int, str]]:
    """Without the `<doc>` lines, and the title that follows each."""
    title = None
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        tag = _WIKI_TAG.fullmatch(line) if line.startswith("<") else None
        line = html.unescape(line)
        if tag or line == title:
            left_out["lines of tags and titles"] += 1
            title = html.unescape(tag["title"]) if tag and tag["title"] else None
        elif line:
            title = None
            yield number, line


def chat_utterances(text: str, path: StrPath, left_out: LeftOut) -> Iterator[tuple[int, str]]:
    """What was said, without speakers, retracings, fillers and the tiers of annotation."""
    from pylangacq import CHAT

    lines = text.split("\n")
    numbers = [number for number, line in enumerate(lines, 1) if line.startswith("*")]
    left_out["header and annotation lines"] += sum(line.startswith(("@", "%")) for line in lines)
    try:
        utterances = CHAT.from_strs([text], parallel=False, strict=False).words(by_utterance=True)
        spoken = list(zip(numbers, utterances, strict=True))
    except ValueError as error:
        raise InputError(f"not a CHAT transcript: {error}", path) from None
    for number, words in spoken:
        if any(map(str.isalpha, "".join(words))):
            yield number, _CHAT_ENDING.sub(r"\1", " ".join(words))
        else:
            left_out["lines without words"] += 1
