"""Word classes from other tools: Brown `paths`, word-tab-class lines and ULL's `cat_tree.txt`."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import Corpus, numbered, tallied
from ullgram.corpus.tokeniser import fold_quotes
from ullgram.errors import InputError
from ullgram.files import StrPath, read_text
from ullgram.learn.classes.exchange import exchange_classes
from ullgram.learn.classes.word_tables import spellings_in, table_rows
from ullgram.learn.core.clustering import NO_CLASS, Clustering, Vocabulary
from ullgram.learn.options import Checked, Positive, require_file

WHOLE_SHARE = 0.9  # of the tokens of words; a file that lists fewer is a hint

_BITS = re.compile("[01]+")
_NUMBER = re.compile(r"\d[\d.,]*([eE]\+?\d+)?")
_HEADINGS = {"word", "words", "token", "class", "cluster", "path", "bits", "label", "count", "tag"}
_EXPECTED = "expected `word<tab>class`, Brown's `bits<tab>word<tab>count` or a line of cat_tree.txt"


@dataclass(frozen=True)
class ClassFileSettings(Checked):
    path: Path | None = None
    bits: Positive | None = None  # cut Brown paths to this length, for coarser classes

    def __post_init__(self) -> None:
        super().__post_init__()
        require_file(self.path, "file")


def file_classes(
    vocabulary: Vocabulary, settings: ClassFileSettings, corpus: Corpus | None = None, seed: int = 0
) -> Clustering:
    """The classes in a file: Brown paths, word-tab-class lines or ULL's cat_tree.txt.

    A file that lists only some words is a hint, unless the input is a matrix, with no `corpus`.
    """
    path = require_file(settings.path, "file")
    listed = read_classes(path, settings.bits)
    numbers: dict[str, int] = {}
    senses = []
    for word, spelling in enumerate(spellings_in(listed, vocabulary.words)):
        labels = listed[spelling] if spelling else []
        for label in labels:
            weight = vocabulary.counts[word] / len(labels)
            senses.append((word, numbers.setdefault(label, len(numbers)), weight))
    if not senses:
        example = next(iter(listed))
        raise InputError(f"none of its words, such as {example!r}, is in the corpus", path)
    words, classes, weights = np.array(senses).T.copy()
    names = [] if all(map(str.isdecimal, numbers)) else list(numbers)
    given = Clustering(words.astype(np.int32), classes.astype(np.int32), weights, labels=names)
    if corpus is None:
        return given
    counts = corpus.counts * ~corpus.marks
    if counts[np.unique(given.words)].sum() >= WHOLE_SHARE * counts.sum():
        return given
    return _hinted(given, exchange_classes(corpus, seed=seed), corpus)


def _hinted(given: Clustering, own: NDArray[np.int32], corpus: Corpus) -> Clustering:
    """The text's `own` classes, split where the given ones disagree with them.

    A word that is not listed takes the label that most listed words of its class have.
    """
    votes = tallied((own.max() + 1, given.class_count), own[given.words], given.classes)
    usual = np.where(votes.any(axis=1), votes.argmax(axis=1), NO_CLASS)
    others = np.setdiff1d(np.arange(len(own)), given.words)
    words = np.append(given.words, others).astype(np.int32)
    labels = np.append(given.classes, np.where(corpus.marks[others], NO_CLASS, usual[own[others]]))
    classes = numbered(own[words], labels).astype(np.int32)
    of_classes = labels[np.unique(classes, return_index=True)[1]]
    names = [[*given.labels, ""][label] for label in of_classes] if given.labels else []
    return Clustering(words, classes, np.append(given.weights, corpus.counts[others]), labels=names)


def read_classes(path: StrPath, bits: int | None = None) -> dict[str, list[str]]:
    """Each word's classes. The format is the one that most lines have, and all must have it."""
    rows = [
        (line, fields if _is_node(fields) else list(filter(None, fields)))
        for line, fields in table_rows(read_text(path))
    ]
    forms = [_form(fields) for _, fields in rows]
    tally = Counter(form for form in forms if form)
    if not tally:
        raise InputError(_EXPECTED, path, rows[0][0] if rows else None)
    [(usual, _)] = tally.most_common(1)
    if bits and usual != "brown":
        raise InputError("file.bits cuts Brown paths, which this file does not hold", path)
    classes: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for (line, fields), form in zip(rows, forms, strict=True):
        if not classes and _HEADINGS.issuperset(field.lower() for field in fields):
            continue
        if form != usual and (usual, form) != ("pair", "brown"):  # the word may be 0 or 1
            if fields[0].startswith("#") or not (classes or _resembles(fields, usual)):
                continue  # a comment or a title
            raise InputError(f"{_EXPECTED}, like the other lines", path, line)
        if usual == "brown":
            label, words = fields[0], fields[1:2]
        elif usual == "tree":  # a node that was merged into its parent has no label
            label, words = fields[0], fields[4].split() if fields[0] else []
        else:
            label, words = fields[1], fields[:1]
        for word in words:
            classes[fold_quotes(word)][label] = None
    if not classes:
        raise InputError("holds no word classes", path)
    if usual == "brown" and _lost_zeros({label for own in classes.values() for label in own}):
        raise InputError("the paths have lost their leading zeros, as in a spreadsheet", path)
    return {word: list({label[:bits]: None for label in own}) for word, own in classes.items()}


def _is_node(fields: list[str]) -> bool:
    return len(fields) >= 6 and all(map(_NUMBER.fullmatch, fields[1:3])) and bool(fields[4])


def _form(fields: list[str]) -> str | None:
    if _is_node(fields):
        return "tree"
    has_count = len(fields) == 3 and _NUMBER.fullmatch(fields[2])
    if has_count and _BITS.fullmatch(fields[0]):
        return "brown"
    return "pair" if len(fields) == 2 or has_count else None


def _resembles(fields: list[str], form: str) -> bool:
    """Whether a line that lacks the form is a damaged one of that form, and so not a title."""
    if form == "brown":
        return bool(_BITS.fullmatch(fields[0]))
    return form == "tree" and any(map(_NUMBER.fullmatch, fields[1:3])) and len(fields) > 3


def _lost_zeros(paths: set[str]) -> bool:
    """No leaf's path starts another's."""
    clash = any(later.startswith(path) for path, later in pairwise(sorted(paths)))
    return clash and all(path == "0" or path[0] == "1" for path in paths)
