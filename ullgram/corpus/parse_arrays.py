"""Parsed sentences, from parse files or a parser, as flat arrays."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count

import numpy as np

from ullgram.corpus.arrays import Corpus, Parses, offsets_of
from ullgram.corpus.casing import true_case
from ullgram.corpus.sentence import Link, Sentence, spaced_spans
from ullgram.corpus.tokeniser import Tokeniser, fold_quotes
from ullgram.limits import MAX_SENTENCE_TOKENS, MAX_TOKEN_BYTES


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
    links, skipped = LinkArrays(), 0

    def kept_tokens() -> Iterator[list[str]]:
        nonlocal skipped
        for sentence in sentences:
            text = sentence.text if sentence.text.isascii() else fold_quotes(sentence.text)
            tokens = [text[start:end] for start, end in sentence.spans]
            if len(tokens) > MAX_SENTENCE_TOKENS or _has_long_token(text, tokens):
                skipped += 1
            elif tokens:
                links.add(sentence.links)
                yield tokens

    corpus = Corpus.from_sentences(kept_tokens())
    if len(corpus) and not keep_case:
        corpus = true_case(corpus)
    return links.parses(replace(corpus, tokeniser=_tokeniser_of(corpus), skipped=skipped))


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


def _tokeniser_of(corpus: Corpus) -> Tokeniser:
    """The rules under which raw text splits into these tokens: Mr. keeps its stop, 's is a word."""
    counts = Counter(dict(zip(corpus.words, corpus.counts.tolist(), strict=True)))

    def commoner_than(marked: str, bare: str) -> bool:
        return bare.replace(".", "").isalpha() and counts[marked] > counts[bare]

    return Tokeniser(
        frozenset(w for w in counts if w.endswith(".") and commoner_than(w, w[:-1])),
        frozenset(w for w in counts if w.startswith("'") and commoner_than(w, w[1:])),
        frozenset(w.lower() for w in counts if w.endswith("'") and commoner_than(w, w[:-1])),
    )
