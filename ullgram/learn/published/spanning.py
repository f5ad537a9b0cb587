"""Provisional parses from link weights: maximum spanning trees and maximal planar graphs."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from ullgram.corpus.arrays import Corpus, Parses, Shard, offsets_of
from ullgram.errors import UllgramError
from ullgram.learn.core.sequences import grouped
from ullgram.learn.options import Amount, Checked, Positive
from ullgram.learn.published import spanning_kernel as kernel
from ullgram.learn.published.pairs import pair_information, with_walls
from ullgram.limits import MAX_SENTENCE_TOKENS
from ullgram.parallel import map_shards
from ullgram.progress import track

Linked = tuple[NDArray[np.int64], NDArray[np.int16]]  # links a sentence, and their two ends

_ALGORITHMS = {"greedy": kernel.GREEDY, "exact": kernel.EXACT, "mpg": kernel.PLANAR}


@dataclass(frozen=True)
class SpanningSettings(Checked):
    algorithm: Literal["greedy", "exact", "mpg"] = "greedy"
    reach: Positive = 16
    taper: bool = False  # weights that are not negative fall off over the second half of the reach
    loops_above: float | None = None  # mpg closes a loop only with a link of more weight
    wall: bool = True


@dataclass(frozen=True)
class MstSettings(SpanningSettings):
    pairs_above: Amount = 0  # a pair with no higher count is taken as never seen


@dataclass(frozen=True)
class MpgSettings(MstSettings):
    algorithm: Literal["greedy", "exact", "mpg"] = "mpg"


def mst_parses(corpus: Corpus, pairs: csr_array, settings: MstSettings) -> Parses:
    """A spanning tree of high pair MI: grown greedily as in the original, or the exact best."""
    return parse_by_word_pairs(corpus, pair_information(pairs, settings.pairs_above), settings)


def mpg_parses(corpus: Corpus, pairs: csr_array, settings: MpgSettings) -> Parses:
    """The greedy spanning tree, then every further link that crosses none, best first."""
    return mst_parses(corpus, pairs, settings)


def parse_by_word_pairs(corpus: Corpus, weights: csr_array, settings: SpanningSettings) -> Parses:
    """`weights` has the shape of pair counts; a pair that it does not store is never linked."""
    table = (
        weights.indptr.astype(np.int64),
        weights.indices.astype(np.int32, copy=False),
        weights.data.astype(np.float32, copy=False),
    )
    shards = track(list(corpus.shards()), "Parsing")
    return joined_parses(corpus, map_shards(_parse_shard, shards, table, settings))


def parse_by_weights(
    corpus: Corpus, weights: Iterable[ArrayLike], settings: SpanningSettings | None = None
) -> Parses:
    """`weights` has a square matrix for each sentence, with the wall as row and column 0.

    `[left, right]` above the diagonal is the weight of that link; minus infinity forbids it.
    """
    settings = settings or SpanningSettings()

    def parse(length: int, square: ArrayLike) -> Linked:
        square = np.asarray(square, np.float32)
        if square.shape != (length + 1, length + 1) or not np.all(square < np.inf):
            raise UllgramError(
                f"a sentence of {length} tokens needs {length + 1} by {length + 1} link weights, "
                "each a number or minus infinity"
            )
        band = np.full((length + 1, min(settings.reach, length)), -np.inf, np.float32)
        for step in range(band.shape[1]):
            band[: length - step, step] = square.diagonal(step + 1)
        return _link(band, np.array([0, length + 1]), settings)

    pairs = zip(corpus.lengths.tolist(), weights, strict=True)
    return joined_parses(corpus, (parse(*pair) for pair in track(pairs, "Parsing", len(corpus))))


def joined_parses(corpus: Corpus, shards: Iterable[Linked]) -> Parses:
    sizes, links = map(np.concatenate, zip(*shards, strict=True))
    return Parses(corpus, offsets_of(sizes), links[:, 0].copy(), links[:, 1].copy())


def _parse_shard(
    shard: Shard, table: tuple[NDArray[np.generic], ...], settings: SpanningSettings
) -> Linked:
    size = len(table[0]) - 1
    points, starts = with_walls(shard, size - 1)
    reach = min(settings.reach, MAX_SENTENCE_TOKENS)
    band = kernel.look_up_weights(points, starts, *grouped(points, size), *table, reach)
    return _link(band, starts, settings)


def _link(
    band: NDArray[np.float32], starts: NDArray[np.int64], settings: SpanningSettings
) -> Linked:
    if settings.taper:
        left_of_reach = settings.reach - np.arange(band.shape[1])
        factors = np.minimum(1, left_of_reach / (settings.reach // 2 + 1))
        np.multiply(band, factors, out=band, where=band > 0, casting="same_kind")
    if not settings.wall:
        band, starts = np.delete(band, starts[:-1], axis=0), starts - np.arange(len(starts))
    loops_above = -np.inf if settings.loops_above is None else settings.loops_above
    sizes, links = kernel.link_sentences(band, starts, _ALGORITHMS[settings.algorithm], loops_above)
    return sizes, links + np.int16(not settings.wall)
