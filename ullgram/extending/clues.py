"""What a word's neighbours, spelling and relatives say about it, as sparse rows of features."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ullgram.corpus.arrays import Corpus, offsets_of

OFFSETS = (-2, -1, 1, 2)
COMMON_WORDS = 300  # as neighbours these stand for themselves, and the others for their entries
LONGEST_ENDING = 4
LONGEST_BEGINNING = 3
SHORTEST_STEM = 3
INFLECTIONS = 40  # the endings by which two words may be relatives
LEAST_WORDS = 3  # that share a feature
MOST_FEATURES = 4000  # of each kind
FORM_WEIGHT = 0.5  # of one feature; a neighbour's is 1 if it is always there


class Clues(NamedTuple):
    """A row for each word."""

    in_text: sparse.csr_array
    in_dictionary: sparse.csr_array  # its relatives' entries


def clues_of(
    corpus: Corpus, rows: Sequence[int], entries_of: Mapping[str, tuple[int, ...]]
) -> Clues:
    """`rows` are word numbers. No clue to a word comes from its own entries."""
    words, counts = [corpus.words[row] for row in rows], corpus.counts[rows].tolist()
    families, seen = _Families({*corpus.words, *entries_of}), set(corpus.words)
    relatives = [list(families.relatives(word)) for word in words]
    forms = _matrix(
        [*_form(word), times.bit_length(), *(change for change, other in its if other in seen)]
        for word, times, its in zip(words, counts, relatives, strict=True)
    )
    listed = _matrix(
        [(change, entry) for change, other in its for entry in entries_of.get(other, ())]
        for its in relatives
    )
    neighbours = _neighbours(corpus, rows, entries_of)
    return Clues(sparse.hstack([neighbours, forms], format="csr"), listed)


def _neighbours(
    corpus: Corpus, rows: Sequence[int], entries_of: Mapping[str, tuple[int, ...]]
) -> sparse.csr_array:
    numbers: defaultdict[Hashable, int] = defaultdict(count(1).__next__)  # 0: a sentence's edge
    kinds = [
        word if number < COMMON_WORDS else entries_of.get(word, word[0].isupper())
        for number, word in enumerate(corpus.words)
    ]
    edge = len(corpus.words)
    units = np.array([*map(numbers.__getitem__, kinds), 0], np.int32)
    shape = (edge + 1, len(OFFSETS) * (len(numbers) + 1))
    counts = sparse.csr_array(shape, dtype=np.float32)
    for tokens, starts in corpus.shards():
        stream = np.insert(tokens, starts.repeat(max(OFFSETS)), edge)
        beside = [np.roll(units[stream], -by) * len(OFFSETS) + n for n, by in enumerate(OFFSETS)]
        places = np.tile(stream, len(OFFSETS)), np.concatenate(beside)
        counts += sparse.csr_array((np.ones(len(places[0]), np.float32), places), shape)
    counts = counts[rows]
    counts.data = np.sqrt(counts.data / corpus.counts[rows].repeat(np.diff(counts.indptr)))
    return _widespread(counts)


def _form(word: str) -> Iterator[Hashable]:
    yield "shape", word[0].isupper(), word.isalpha()
    yield "length", len(word) // 2
    yield from (("ends", word[-size:]) for size in range(1, LONGEST_ENDING + 1))
    yield from (("begins", word[:size].lower()) for size in range(1, LONGEST_BEGINNING + 1))


class _Families:
    """Words that differ only in a common ending: `baked` and `baking`."""

    def __init__(self, words: set[str]) -> None:
        added = Counter(ending for word in words for stem, ending in _cuts(word) if stem in words)
        common = set(sorted(added, key=lambda ending: (-added[ending], ending))[:INFLECTIONS])
        self._endings: defaultdict[str, list[str]] = defaultdict(list)
        for word in sorted(words):
            for stem, ending in _cuts(word):
                if ending in common:
                    self._endings[stem].append(ending)

    def relatives(self, word: str) -> Iterator[tuple[tuple[str, str], str]]:
        """Each with the change of ending that leads to it."""
        for stem, ending in _cuts(word):
            if ending in (others := self._endings.get(stem, ())):
                for other in others:
                    if other[:1] != ending[:1]:  # else a longer stem relates the two
                        yield (ending, other), stem + other


def _cuts(word: str) -> Iterator[tuple[str, str]]:
    for cut in range(max(SHORTEST_STEM, len(word) - LONGEST_ENDING), len(word) + 1):
        yield word[:cut], word[cut:]


def _matrix(rows: Iterable[Sequence[Hashable]]) -> sparse.csr_array:
    numbers: defaultdict[Hashable, int] = defaultdict(count().__next__)
    columns, sizes = list[int](), list[int]()
    for features in rows:
        columns += map(numbers.__getitem__, features)
        sizes.append(len(features))
    content = np.full(len(columns), FORM_WEIGHT), np.array(columns, np.int64), offsets_of(sizes)
    return _widespread(sparse.csr_array(content, (len(sizes), len(numbers))))


def _widespread(features: sparse.csr_array) -> sparse.csr_array:
    words = np.bincount(features.indices, minlength=features.shape[1])
    best = np.argsort(-words, kind="stable")[:MOST_FEATURES]
    return features[:, np.sort(best[words[best] >= LEAST_WORDS])].astype(np.float32)
