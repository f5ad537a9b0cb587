"""The probability of a word in each class: by its count, or if it is new, by its spelling."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from ullgram.corpus.tokeniser import Tokeniser, fold_quotes
from ullgram.grammar.model import Grammar, Shape
from ullgram.grammar.shapes import shape_fits
from ullgram.grammar.unknown import ANY
from ullgram.judging.process import Floats, Numbers

EDGE = 0xFF  # stands before and after a word; UTF-8 never has it
UNSEEN_PAIRS = 5.0  # how many bytes the backoff counts as, after each byte


@dataclass(frozen=True)
class Vocabulary:
    tokeniser: Tokeniser
    words: list[str]
    shapes: list[Shape]
    cells: list[tuple[int, int, float]]  # a word, or after them a shape; a class; the count
    class_count: int

    @classmethod
    def of(cls, grammar: Grammar) -> Self:
        """What has no count counts 1."""
        classes = {each.name: number for number, each in enumerate(grammar.word_classes)}
        listed = [
            (fold_quotes(word), number, count or 1)
            for number, each in enumerate(grammar.word_classes)
            for word, count in each.words.items()
            if count != 0
        ]
        rows = {word: row for row, word in enumerate(dict.fromkeys(x[0] for x in listed))}
        cells = [(rows[word], number, count) for word, number, count in listed]
        for row, rule in enumerate(grammar.unknown, len(rows)):
            cells += ((row, classes[name], n or 1) for name, n in rule.classes.items() if n != 0)
        tokeniser = grammar.tokeniser
        whole = {word for word in rows if not word.isalnum() and len(tokeniser.split(word)) > 1}
        tokeniser = replace(tokeniser, abbreviations=tokeniser.abbreviations | whole)
        shapes = [rule.shape for rule in grammar.unknown]
        return cls(tokeniser, list(rows), shapes, cells, len(classes))

    @cached_property
    def counts(self) -> sparse.csr_array:
        rows, classes, counts = np.array(self.cells, float).reshape(-1, 3).T
        size = len(self.words) + len(self.shapes), self.class_count
        return sparse.csr_array((counts, (rows.astype(np.int64), classes.astype(np.int64))), size)

    @cached_property
    def class_totals(self) -> Floats:
        return self.counts.sum(axis=0)

    @cached_property
    def totals(self) -> Floats:
        return self.counts.sum(axis=1)

    @cached_property
    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def at_start(self, token: str) -> str:
        """Without its capital, unless the word more often has one."""
        lower, own = self.rows.get(token[0].lower() + token[1:]), self.rows.get(token)
        is_lower = lower is not None and (own is None or self.totals[lower] > self.totals[own])
        return token[0].lower() + token[1:] if is_lower else token

    def weights(self, tokens: list[str]) -> tuple[Floats, sparse.csr_array]:
        """The log of each token's frequency; and in each class, its probability over that."""
        rows = np.array([self.rows.get(token, -1) for token in tokens], np.int64)
        known, new = np.flatnonzero(rows >= 0), np.flatnonzero(rows < 0)
        # One count more, for a word of any shape, leaves no word without a frequency.
        logs = np.log(self.totals[np.maximum(rows, 0)])
        cells = [(1 / self.totals[rows[known]], known, rows[known])]
        if len(new):
            spelled = self._spellings([tokens[place] for place in new.tolist()])
            with np.errstate(divide="ignore"):
                counts = np.log(np.append(self.totals[len(self.words) :], 1))
            logs[new] = np.logaddexp.reduce(spelled + counts, axis=1)
            places, shapes = np.nonzero(np.isfinite(spelled + counts)[:, :-1])
            shares = np.exp(spelled[places, shapes] - logs[new[places]])
            cells.append((shares, new[places], len(self.words) + shapes))
        values, *indices = map(np.concatenate, zip(*cells, strict=True))
        mixed = sparse.csr_array((values, indices), (len(tokens), len(self.totals))) @ self.counts
        total = self.totals.sum() + 1
        mixed.data *= total / self.class_totals[mixed.indices]
        mixed.sort_indices()
        return logs - np.log(total), mixed

    def _spellings(self, tokens: list[str]) -> Floats:
        """[token, shape]: the log probability among the spellings that are not listed."""
        spellers = self._spellers
        return np.array([_spelled(tokens, table, end) - rest for table, end, rest in spellers]).T

    @cached_property
    def _spellers(self) -> list[tuple[Floats, str, float]]:
        """For each shape, and then any: a table of bytes, an ending, and the log share unlisted."""
        rare = [w for w, row in self.rows.items() if self.totals[row] <= self._rare_count]
        tables, spellers = dict[Shape, Floats](), []
        for shape in [*self.shapes, ANY]:
            kind = ANY if shape.ending else shape  # the stem is spelled like any word
            if kind not in tables:
                tables[kind] = _byte_table([word for word in rare if shape_fits(kind, word)])
            listed = [word for word in self.words if word.endswith(shape.ending)]
            share = np.exp(_spelled(listed, tables[kind], shape.ending)).sum()
            spellers.append((tables[kind], shape.ending, float(np.log1p(-share))))
        return spellers

    @cached_property
    def _rare_count(self) -> float:
        return float(np.median(self.totals[: len(self.words)]))


def _byte_pairs(words: list[str]) -> Numbers:
    """Each byte with the one before it, as one number. A word's last pair ends in `EDGE`."""
    spelled = bytes([EDGE]).join([b"", *(w.encode(errors="surrogatepass") for w in words), b""])
    codes = np.frombuffer(spelled, np.uint8).astype(np.int64)
    return codes[:-1] * 256 + codes[1:]


def _byte_table(words: list[str]) -> Floats:
    """By pair, the log probability of a byte after another."""
    seen = np.bincount(_byte_pairs(words), minlength=256**2).reshape(256, 256)
    usual = seen.sum(axis=0) + 1 / 256
    usual[EDGE] += 1
    table = seen + UNSEEN_PAIRS * usual / usual.sum()
    table[EDGE, EDGE] = 0  # no word is empty
    with np.errstate(divide="ignore"):
        return np.log(table / table.sum(axis=1, keepdims=True)).ravel()


def _spelled(words: list[str], table: Floats, ending: str) -> Floats:
    """The log probability of a stem that `ending` makes into each word."""
    stems = [w.removesuffix(ending) if w.endswith(ending) else "" for w in words]
    pairs = _byte_pairs(stems)
    return np.bincount(np.cumsum(pairs // 256 == EDGE) - 1, table[pairs], len(words)).astype(float)
