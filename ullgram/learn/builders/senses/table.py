"""Which disjuncts each sense has, and which of them are worth the ambiguity that they bring."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ullgram.grammar.model import WordClass
from ullgram.learn.builders.senses.disjuncts import Disjuncts

FACTORED_WEIGHT = 3.0  # in tokens, for each distinct disjunct of a sense
LEAST_HALF_SHARE = 0.0005
SINGLETON_TOKENS = 100_000  # in a larger corpus, a half that was seen once is taken for noise
MOST_SELECTIVITY = 10.0


class DisjunctTable:
    """P(disjunct | sense): what was seen, mixed with what independent halves would give.

    Past 1,000 linkages link-parser samples blindly, so unlikely disjuncts do harm. One whose link
    types are rare or many seldom fits a wrong place, and may be that much less likely.
    """

    def __init__(self, disjuncts: Disjuncts, sections: list[NDArray[np.int64]]) -> None:
        """`sections` has, for each sense, the two halves of each of its tokens."""
        self.disjuncts, self.token_count = disjuncts, sum(map(len, sections))
        keys, shares = zip(*map(self._smoothed, sections), strict=True)
        distinct, rows = np.unique(np.concatenate(keys), return_inverse=True)
        columns = np.repeat(np.arange(len(keys)), list(map(len, keys)))
        shape = len(distinct), len(keys)
        self.shares = sparse.csc_array((np.concatenate(shares), (rows, columns)), shape=shape)
        self.lefts, self.rights = np.divmod(distinct, disjuncts.half_count)
        refunds = disjuncts.refunds[self.lefts] + disjuncts.refunds[self.rights]
        self.selectivity = np.exp(
            np.minimum(disjuncts.usual_refund - refunds, np.log(MOST_SELECTIVITY))
        )

    def word_class(
        self, name: str, words: dict[str, float], mixture: NDArray[np.float64], least: float
    ) -> WordClass:
        """A class with a mixture of the senses' disjuncts, down to the share `least`."""
        senses = np.flatnonzero(mixture)
        shares = self.shares[:, senses] @ mixture[senses]
        worth = shares * self.selectivity
        kept = np.flatnonzero((worth >= min(least, worth.max())) & (shares > 0))
        # The compiler charges for P(word | class), so P(class) is charged here.
        weight = sum(words.values()) / self.token_count if words else 1.0
        rule = self.disjuncts.rule(self.lefts[kept], self.rights[kept], shares[kept] * weight)
        return WordClass(name, dict(words), [rule])

    def _smoothed(self, halves: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        size, width = max(1, len(halves)), self.disjuncts.half_count
        whole, counts = np.unique(halves[:, 0] * width + halves[:, 1], return_counts=True)
        sides = []
        for column in halves.T:
            numbers, totals = np.unique(column, return_counts=True)
            common = totals >= max(
                LEAST_HALF_SHARE * size, 1 + (self.token_count > SINGLETON_TOKENS)
            )
            sides.append((numbers[common], totals[common] / size))
        (lefts, left_shares), (rights, right_shares) = sides
        trust = size / (size + FACTORED_WEIGHT * len(whole))
        keys = np.add.outer(lefts * width, rights).ravel()
        shares = np.outer(left_shares, right_shares).ravel() * (1 - trust)
        known = np.isin(whole, keys)
        shares[np.searchsorted(keys, whole[known])] += trust * counts[known] / size
        empty = self.disjuncts.is_empty
        links = ~np.outer(empty[lefts], empty[rights]).ravel()
        return (keys[links], shares[links]) if links.any() else (whole, counts / size)
