"""Scripts that are written without spaces between words."""

import regex

from ullgram.corpus.documents import Document
from ullgram.errors import InputError

SAMPLED_PARAGRAPHS = 500
SAMPLED_CHARACTERS = 20_000

# Their letters, and a mean length of run that text cut into words stays well under.
_LONGEST_MEAN_RUN = {
    regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー]+"): 3.5,
    regex.compile(r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]+"): 12,
}


def refuse_unsegmented(document: Document) -> None:
    """Whole clauses would be learned as words."""
    for passage in document.passages:
        top = " ".join(x[:1000] for x in passage.paragraphs[:SAMPLED_PARAGRAPHS])
        top = top[:SAMPLED_CHARACTERS]
        for script, longest in _LONGEST_MEAN_RUN.items():
            runs = script.findall(top)
            letters = sum(map(len, runs))
            if letters > longest * len(runs) and 2 * letters > len("".join(top.split())):
                fault = "the text needs spaces between its words; segment it first"
                raise InputError(fault, document.path, passage.lines[0])
