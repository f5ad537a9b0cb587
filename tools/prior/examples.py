"""Trees to fit the prior to, with the traits that their words have in raw text."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from trees import Sentence, as_sentence, projective, read_trees
from variants import made_up

from ullgram.corpus.arrays import Corpus, offsets_of
from ullgram.corpus.casing import true_case
from ullgram.corpus.text import corpus_of
from ullgram.files import read_text
from ullgram.learn.parsers.prior.traits import Traits, class_views, measure_traits
from ullgram.learn.parsers.valence.words import LONGEST_RUN, Words, spread_sample

TAGS = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()  # noqa: SIM905
# Tokens of raw text beside the trees, and whether all is read backwards.
TEXT_SIZES = (
    (2_000_000, False),
    (600_000, True),
    (300_000, False),
    (100_000, True),
    (80_000, False),
)
MADE_UP = 10  # languages from each treebank


class Examples(NamedTuple):
    """The trees of one language, real or made up."""

    traits: Traits
    starts: np.ndarray
    heads: np.ndarray  # [word, convention]
    tags: np.ndarray
    mirrored: bool
    made_up: bool
    with_text: bool


def examples_of(treebank: Path, text: Path | None, seed: int) -> Iterator[Examples]:
    """`text` must end with the treebank's sentences, one a line."""
    trees, random = list(read_trees(treebank)), np.random.default_rng(seed)
    sentences = _usable(map(as_sentence, trees))
    if text:
        raw = corpus_of(["\n".join(read_text(text).splitlines()[: -len(trees)])])
        for size, mirrored in TEXT_SIZES:
            around = [raw.sentence(number) for number in spread_sample(raw, size)]
            yield measured(sentences, around, mirrored, False, random)
    for mirrored in (False, True):
        yield measured(sentences, [], mirrored, False, random)
    for _ in range(MADE_UP):
        changed = _usable(map(as_sentence, made_up(trees, random)))
        yield measured(changed, [], random.random() < 0.3, True, random)


def measured(
    sentences: list[Sentence],
    around: list[list[str]],
    mirrored: bool,
    is_made_up: bool,
    random: np.random.Generator,
) -> Examples:
    corpus = true_case(Corpus.from_sentences([*(s.tokens for s in sentences), *around]))
    lengths = np.array([len(sentence.tags) for sentence in sentences])
    heads = np.concatenate([np.array(s.heads, np.int16).T for s in sentences])
    tags = np.array([TAGS.index(tag) for s in sentences for tag in s.tags], np.int8)
    if mirrored:
        corpus = replace(corpus, tokens=corpus.tokens[_backwards(corpus.lengths)])
        heads = np.where(heads > 0, np.repeat(lengths, lengths)[:, None] + 1 - heads, 0)
        heads, tags = heads[_backwards(lengths)], tags[_backwards(lengths)]
    classes = class_views(corpus, int(random.integers(1 << 30)))
    traits = _of_first(measure_traits(corpus, Words.of(corpus), classes), len(tags))
    return Examples(traits, offsets_of(lengths), heads, tags, mirrored, is_made_up, bool(around))


def _usable(sentences: Iterator[Sentence]) -> list[Sentence]:
    kept = (s for s in sentences if 0 < len(s.tags) <= LONGEST_RUN and all(s.tokens))
    return [s._replace(heads=tuple(map(projective, s.heads))) for s in kept]


def _backwards(lengths: np.ndarray) -> np.ndarray:
    starts = offsets_of(lengths)
    return np.repeat(starts[:-1] + starts[1:] - 1, lengths) - np.arange(starts[-1])


def _of_first(traits: Traits, count: int) -> Traits:
    """Only the words of the trees are kept, to save memory."""
    views = []
    for units, table in traits.views:
        used, units = np.unique(units[:count], return_inverse=True)
        views.append((units, table[used]))
    by_word = {
        k: v[:count].copy()
        for k, v in traits.pairing._asdict().items()
        if k not in ("information", "alike")
    }
    return Traits(
        traits.own[:count].copy(), views, traits.language, traits.pairing._replace(**by_word)
    )
