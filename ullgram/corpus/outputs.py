"""Tells what ullgram wrote from a user's text, so that it is never read as sentences."""

import re
from pathlib import Path

from ullgram.files import StrPath

_NAME = re.compile(r"4\.0\.(dict|affix|regex|(constituent-)?knowledge)|dict\.db|.*\.ul[gmw]", re.I)
_END_CHARACTERS = 20_000
_CONTENT = re.compile(
    r"ullgram:\d[\w.+]*\\?\|"  # the signature of a score, which every report holds
    r"|<title>ullgram"
    r'|\A\{"text": .*"status": .*"linkages": '  # parses as JSON Lines
    r"|^linkage \d+ of [\w .+]+; cost "  # diagrams
    r"|\A.*\n(no linkage|unknown word|too long|timed out|crashed)(: .*)?\n\n"
    r"|\Aulg \d+$",
    re.M,
)


def has_output_name(path: StrPath) -> bool:
    """Whether it is named as a dictionary's file, a grammar, a matrix or word vectors."""
    return bool(_NAME.fullmatch(Path(path).name))


def is_output(text: str) -> bool:
    """Whether it is a report, a grammar, or parses in a form that ullgram does not read back."""
    return any(map(_CONTENT.search, (text[:_END_CHARACTERS], text[-_END_CHARACTERS:])))
