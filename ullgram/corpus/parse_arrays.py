"""Parsed sentences, from parse files or a parser, as flat arrays."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count

import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import Corpus, Parses, offsets_of
from ullgram.corpus.casing import true_case
from ullgram.corpus.clitics import LEAST_COUNT, MOSTLY
from ullgram.corpus.conllu import LINKS_IN_MISC
from ullgram.corpus.sentence import (
    HEAD_LEFT,
    HEAD_RIGHT,
    NO_HEAD,
    UNKNOWN_HEAD,
    WALL,
    Link,
    Sentence,
    spaced_spans,
)
from ullgram.corpus.tokeniser import Tokeniser, fold_quotes
from ullgram.corpus.tree import tree_of
from ullgram.errors import UllgramError
from ullgram.limits import MAX_SENTENCE_TOKENS, MAX_TOKEN_BYTES

MOST_UPOS = 500
STAND_IN_UPOS = frozenset({"X", "PUNCT"})  # all that ullgram writes when it knows no tags


class LinkArrays:
    """Collects the links of one sentence after another."""

    def __init__(self) -> None:
        self._label_numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._sizes, self._labels = array("i"), array("i")
        self._left, self._right, self._heads = array("h"), array("h"), array("b")

    def add(self, links: Iterable[Link]) -> None:
        columns = tuple(zip(*sorted(links), strict=True)) or ((), (), (), ())
        self._sizes.append(len(columns[0]))
        self._left.extend(columns[0])
        self._right.extend(columns[1])
        self._labels.extend(map(self._label_numbers.__getitem__, columns[2]))
        self._heads.extend(columns[3])

    def parses(self, corpus: Corpus) -> Parses:
        heads, labelled = np.array(self._heads, np.int8), any(self._label_numbers)
        return Parses(
            corpus,
            offsets_of(self._sizes),
            np.array(self._left, np.int16),
            np.array(self._right, np.int16),
            heads if heads.any() else None,
            np.array(self._labels, np.int32) if labelled else None,
            list(self._label_numbers) if labelled else (),
        )


def parses_of(sentences: Iterable[Sentence], keep_case: bool = False) -> Parses:
    """Sentences past the limits are skipped and counted. Words are spelled as in raw text's
    corpus: quotes are straight and, unless `keep_case`, an opening capital is lowered.
    """
    links, skipped, attached = LinkArrays(), 0, Counter[str]()
    upos, upos_numbers = array("h"), defaultdict[str, int](count().__next__, {"": -1})

    def kept_tokens() -> Iterator[list[str]]:
        nonlocal skipped
        for sentence in sentences:
            text = sentence.text if sentence.text.isascii() else fold_quotes(sentence.text)
            tokens = [text[start:end] for start, end in sentence.spans]
            if len(tokens) > MAX_SENTENCE_TOKENS or _has_long_token(text, tokens):
                skipped += 1
            elif tokens:
                links.add(sentence.links)
                # Of a token that is several words, such as `du`, the first word's.
                tags = (tag.partition("+")[0] for tag in sentence.upos or [""] * len(tokens))
                upos.extend(map(upos_numbers.__getitem__, tags))
                if len(upos_numbers) > MOST_UPOS:
                    raise UllgramError(f"the column UPOS has over {MOST_UPOS} different tags")
                if "'" in text:
                    begins = (begin for begin, _ in sentence.spans)
                    pairs = zip(tokens, begins, strict=True)
                    attached.update(
                        w for w, at in pairs if "'" in w and text[at - 1 : at].isalnum()
                    )
                yield tokens

    corpus = Corpus.from_sentences(kept_tokens())
    if len(corpus) and not keep_case:
        corpus = true_case(corpus)
    parses = links.parses(
        replace(corpus, tokeniser=_tokeniser_of(corpus, attached), skipped=skipped)
    )
    names = list(upos_numbers)[1:]
    if STAND_IN_UPOS.issuperset(names):
        return parses
    return replace(parses, upos=np.array(upos, np.int16), upos_names=names)


def with_text(parses: Parses, text: Corpus) -> Parses:
    """The text's sentences follow, without links. Its tokeniser serves both."""
    own = parses.corpus
    numbers = {word: number for number, word in enumerate(text.words)}
    renumbered = np.array([numbers.setdefault(word, len(numbers)) for word in own.words], np.int32)
    corpus = Corpus(
        list(numbers),
        np.concatenate([renumbered[own.tokens], text.tokens]),
        np.append(own.starts[:-1], own.starts[-1] + text.starts),
        text.tokeniser,
        own.skipped + text.skipped,
    )
    upos = parses.upos
    return replace(
        parses,
        corpus=true_case(corpus),
        link_starts=np.pad(parses.link_starts, (0, len(text)), "edge"),
        upos=None if upos is None else np.pad(upos, (0, len(text.tokens)), constant_values=-1),
    )


def token_heads(parses: Parses) -> tuple[NDArray[np.int16], NDArray[np.int64]]:
    """Each token's head, and the number of the link to it; -1 where they are not known.

    Where links name no heads, these are the heads of `tree_of`.
    """
    corpus, left, right = parses.corpus, parses.left, parses.right
    owners = np.repeat(np.arange(len(corpus)), np.diff(parses.link_starts))
    sides = np.full(len(left), NO_HEAD) if parses.heads is None else parses.heads
    lefts, rights = corpus.starts[owners] + left - 1, corpus.starts[owners] + right - 1
    heads, links = np.full(len(corpus.tokens), -1, np.int16), np.full(len(corpus.tokens), -1)
    points_left = sides == HEAD_RIGHT
    heads[np.where(points_left, lefts, rights)] = np.where(points_left, right, left)
    headless = np.unique(owners[sides == NO_HEAD])
    for number, sentence in zip(headless, sentences_of(parses.select(headless)), strict=True):
        heads[corpus.starts[number] : corpus.starts[number + 1]] = tree_of(sentence)
    for words, is_used in (rights, heads[rights] == left), (lefts, heads[lefts] == right):
        is_used &= (words == rights) | (left != WALL)
        links[words[is_used]] = np.flatnonzero(is_used)
    return heads, links


def as_corrected(sentence: Sentence) -> Sentence:
    """For CoNLL-U that ullgram wrote from a tree: the columns, which a person may have corrected,
    and not the links in MISC.
    """
    block, links = sentence.block, sentence.links
    if not (block and LINKS_IN_MISC in block.comments and all(link.head for link in links)):
        return sentence
    if len(links) > len(sentence.spans):
        return sentence
    rows = zip(count(1), block.heads, sentence.relations)
    tree = (
        Link(min(word, head), max(word, head), label, HEAD_LEFT if head < word else HEAD_RIGHT)
        for word, head, label in rows
        if head != UNKNOWN_HEAD
    )
    return replace(sentence, links=tuple(tree))


def sentences_of(parses: Parses) -> Iterator[Sentence]:
    """The reverse of `parses_of`, with a space between tokens."""
    for number in range(len(parses.corpus)):
        tokens = parses.corpus.sentence(number)
        links = (
            Link(
                int(parses.left[link]),
                int(parses.right[link]),
                "" if parses.labels is None else parses.label_names[parses.labels[link]],
                0 if parses.heads is None else int(parses.heads[link]),
            )
            for link in range(*parses.link_starts[number : number + 2])
        )
        yield Sentence(" ".join(tokens), spaced_spans(tokens), tuple(links))


def _has_long_token(text: str, tokens: list[str]) -> bool:
    return len(text.encode()) > MAX_TOKEN_BYTES and any(
        len(token.encode()) > MAX_TOKEN_BYTES for token in tokens
    )


def _tokeniser_of(corpus: Corpus, attached: Counter[str]) -> Tokeniser:
    """The rules under which raw text splits into these tokens: Mr. keeps its stop, 's is a word.

    `attached` counts the tokens with an apostrophe that follow a letter, such as n't.
    """
    counts = Counter(dict(zip(corpus.words, corpus.counts.tolist(), strict=True)))

    def commoner_than(marked: str, bare: str) -> bool:
        return bare.replace(".", "").isalpha() and counts[marked] > counts[bare]

    inner = (w for w, seen in attached.items() if seen >= max(LEAST_COUNT, MOSTLY * counts[w]))
    return Tokeniser(
        frozenset(w for w in counts if w.endswith(".") and commoner_than(w, w[:-1])),
        frozenset(w for w in counts if w.startswith("'") and commoner_than(w, w[1:]))
        | {w for w in inner if w.replace("'", "").isalpha() and "'" in w[1:-1]},
        frozenset(w.lower() for w in counts if w.endswith("'") and commoner_than(w, w[:-1])),
    )
