"""Word classes from other tools: Brown `paths`, word-tab-class lines and ULL's `cat_tree.txt`."""

import csv
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ullgram.corpus.tokeniser import fold_quotes
from ullgram.errors import InputError
from ullgram.files import StrPath, read_text
from ullgram.learn.clustering import Clustering, Vocabulary
from ullgram.learn.options import Positive, require_file

Row = tuple[int, list[str]]  # a line's number and fields

_BITS = re.compile("[01]+")
_HEADINGS = {"word", "words", "token", "class", "cluster", "path", "bits", "label", "count", "tag"}
_EXPECTED = "expected `word<tab>class`, Brown's `bits<tab>word<tab>count` or a line of cat_tree.txt"


@dataclass(frozen=True)
class ClassFileSettings:
    path: Path | None = None
    bits: Positive | None = None  # cut Brown paths to this length, for coarser classes

    def __post_init__(self) -> None:
        require_file(self.path)


def file_classes(vocabulary: Vocabulary, settings: ClassFileSettings) -> Clustering:
    """The classes in a file: Brown paths, word-tab-class lines or ULL's cat_tree.txt."""
    path = require_file(settings.path)
    exact = read_classes(path, settings.bits)
    caseless = {word.casefold(): labels for word, labels in reversed(exact.items())}
    numbers: dict[str, int] = {}
    senses = []
    for number, (word, count) in enumerate(zip(*vocabulary, strict=True)):
        labels = exact.get(word) or exact.get(word.lower()) or caseless.get(word.casefold(), [])
        for label in labels:
            senses.append((number, numbers.setdefault(label, len(numbers)), count / len(labels)))
    if not senses:
        raise InputError(
            f"none of its words, such as {next(iter(exact))!r}, is in the corpus", path
        )
    words, classes, weights = np.array(senses).T.copy()
    return Clustering(words.astype(np.int32), classes.astype(np.int32), weights)


def read_classes(path: StrPath, bits: int | None = None) -> dict[str, list[str]]:
    """Each word's classes. The format is the one that most lines have, and all must have it."""
    rows = _rows(read_text(path))
    forms = [_form(fields) for _, fields in rows]
    tally = Counter(form for form in forms if form)
    if not tally:
        raise InputError(_EXPECTED, path, rows[0][0] if rows else None)
    [(usual, _)] = tally.most_common(1)
    classes: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for (line, fields), form in zip(rows, forms, strict=True):
        is_heading = not classes and _HEADINGS.issuperset(field.lower() for field in fields)
        if is_heading or (form != usual and (not classes or fields[0].startswith("#"))):
            continue  # a title, headings or a comment
        if form != usual and (usual, len(fields)) == ("pair", 3) and form == "brown":
            form = usual  # the word is 0 or 1
        if form != usual:
            raise InputError(f"{_EXPECTED}, like the other lines", path, line)
        if usual == "brown":
            label, words = fields[0][:bits], fields[1:2]
        elif usual == "tree":  # a node that was merged into its parent has no label
            label, words = fields[0], fields[4].split() if fields[0] else []
        else:
            label, words = fields[1], fields[:1]
        for word in words:
            classes[fold_quotes(word)][label] = None
    if not classes:
        raise InputError("holds no word classes", path)
    return {word: list(labels) for word, labels in classes.items()}


def _rows(text: str) -> list[Row]:
    """Fields part at tabs; in a file with none, at spaces; failing those, as in a CSV file."""
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]

    def mostly(pattern: str) -> bool:
        return 2 * sum(bool(re.search(pattern, line)) for _, line in lines) > len(lines)

    def split(line: str) -> list[str]:
        if delimiter == " ":
            return line.split()
        if delimiter == "\t" and not line.startswith('""""'):  # how a spreadsheet quotes a quote
            return [re.sub(r'^"(.+)"$', r"\1", field.strip()) for field in line.split("\t")]
        try:
            return [field.strip() for field in next(csv.reader([line], delimiter=delimiter))]
        except csv.Error:
            return [line]

    patterns = {"\t": "\t", ",": ".,", ";": ".;"}
    delimiter = next((mark for mark, pattern in patterns.items() if mostly(pattern)), " ")
    rows = [(number, split(line)) for number, line in lines]
    for _, fields in rows:
        while fields and not fields[-1]:
            fields.pop()
    return [row for row in rows if row[1]]


def _form(fields: list[str]) -> str | None:
    if len(fields) in (5, 6) and fields[1].isdecimal() and fields[2].isdecimal():
        return "tree"
    if not all(fields):
        return None
    if len(fields) == 3 and _BITS.fullmatch(fields[0]) and fields[2].isdecimal():
        return "brown"
    has_count = len(fields) == 3 and fields[2].isdecimal()  # as ClusterCat can print
    return "pair" if (len(fields) == 2 or has_count) and len(fields[0].split()) == 1 else None
