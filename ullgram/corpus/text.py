"""Passages of text to sentences: as they are spelled, or as a corpus of tokens."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from itertools import count, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.abbreviations import find_abbreviations
from ullgram.corpus.arrays import Corpus, count_ids, offsets_of
from ullgram.corpus.boundaries import Boundaries
from ullgram.corpus.casing import true_case
from ullgram.corpus.chunks import ChunkTokens, number_chunks, split_chunks
from ullgram.corpus.clitics import find_clitics
from ullgram.corpus.documents import Reading, document_of, read_documents
from ullgram.corpus.passage import Layout, LeftOut, Passage
from ullgram.corpus.sentence import Sentence, sentence_of_tokens
from ullgram.corpus.tokeniser import SINGLE_QUOTES, Tokeniser, is_punctuation
from ullgram.corpus.traits import Block, Traits
from ullgram.errors import UllgramError
from ullgram.files import StrPath
from ullgram.garbage import gc_paused
from ullgram.limits import MAX_SENTENCE_TOKENS, MAX_TOKEN_BYTES
from ullgram.parallel import map_shards, on_cluster, using_workers

BLOCK_CHARACTERS = 4_000_000
PROSE_SENTENCES_PER_LINE = 1.5  # a list of sentences has stops inside a few of its lines


class Split(NamedTuple):
    sentences: list[Sentence]
    is_prose: bool  # the sentences are not the lines


@gc_paused()
def split_passages(passages: Sequence[Passage], abbreviations: Collection[str] = ()) -> list[Split]:
    """`abbreviations` are a dictionary's. Those that the text itself shows are used as well."""
    wanted = [passage for passage in passages if passage.layout in ("auto", "prose")]
    text = _Text(wanted, abbreviations, keep_offsets=True)
    cuts, is_prose = text.cuts(), iter(text.is_prose)
    splits = []
    for passage in passages:
        numbered = zip(passage.lines, passage.paragraphs, strict=True)
        if passage.layout == "tokens":
            splits.append(Split([sentence_of_tokens(x.split(), n) for n, x in numbered], False))
        elif passage.layout == "lines":
            splits.append(Split([Sentence(x, line=n) for n, x in numbered], False))
        else:
            sentences = [
                Sentence(" ".join(paragraph[begin:end].split()), line=line)
                for line, paragraph in numbered
                for begin, end in pairwise([*next(cuts), len(paragraph)])
            ]
            splits.append(Split(sentences, next(is_prose)))
    return splits


def split_sentences(text: str, abbreviations: Collection[str] = ()) -> list[Sentence]:
    """The sentences of prose as they are spelled, each with its paragraph's line number."""
    passages = document_of(text, "the text", Reading(layout="prose")).passages
    return [each for split in split_passages(passages, abbreviations) for each in split.sentences]


def read_corpus(paths: Iterable[StrPath], encoding: str = "utf-8") -> Corpus:
    documents = read_documents(paths, Reading(encoding))
    return corpus_of_passages(each for document in documents for each in document.passages)


def corpus_of(texts: Iterable[str], name: StrPath = "the corpus") -> Corpus:
    documents = (document_of(text, name, Reading()) for text in texts)
    return corpus_of_passages((each for document in documents for each in document.passages), name)


@gc_paused()
def corpus_of_passages(
    passages: Iterable[Passage],
    name: StrPath = "the corpus",
    left_out: LeftOut | None = None,
    adjusted: Callable[[Tokeniser], Tokeniser] = lambda found: found,
) -> Corpus:
    """Sentences past the limits are skipped, and those without words counted in `left_out`.

    `adjusted` is called once the passages are read, and may change the rules that they showed.
    """
    corpus, wordless = _Text(passages).corpus(adjusted)
    if left_out is not None:
        left_out["sentences without words"] += wordless
    if not len(corpus):
        reason = (
            f"every sentence is over {MAX_SENTENCE_TOKENS} tokens or has a token over "
            f"{MAX_TOKEN_BYTES} bytes; text needs spaces, and stops or a line for each sentence"
            if corpus.skipped
            else "there are no words to learn from"
        )
        raise UllgramError(f"{name}: {reason}")
    return true_case(corpus)


class _Text:
    """Passages as blocks of numbered chunks, and where their sentences start."""

    def __init__(
        self, passages: Iterable[Passage], known: Collection[str] = (), keep_offsets: bool = False
    ) -> None:
        self._layouts: list[Layout] = []
        self._sizes: list[int] = []  # of each passage, in paragraphs
        self._blocks: list[Block] = []
        self._offsets: list[NDArray[np.int32]] = []
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        for part in _map_here(number_chunks, self._batches(passages)):
            renumbered = np.fromiter(map(numbers.__getitem__, part.spellings), np.int32)
            self._blocks.append(Block(renumbered[part.chunks], part.starts))
            self._offsets += [part.offsets] * keep_offsets
        self._counts = np.zeros(len(numbers), np.int64)
        for block in self._blocks:
            self._counts += count_ids(block.chunks, len(numbers))
        self._traits = traits = Traits(list(numbers), self._counts)
        self._abbreviations = find_abbreviations(traits, self._blocks)
        boundaries = Boundaries(traits, self._abbreviations.union(known))
        self._starts = list(_map_here(boundaries.sentence_starts, self._blocks))
        self.is_prose = self._keep_lines_whole()

    def _batches(self, passages: Iterable[Passage]) -> Iterator[list[str]]:
        batch, characters = list[str](), 0
        for passage in passages:
            self._layouts.append(passage.layout)
            self._sizes.append(len(passage.paragraphs))
            for paragraph in passage.paragraphs:
                batch.append(paragraph)
                characters += len(paragraph)
                if characters >= BLOCK_CHARACTERS:
                    yield batch
                    batch, characters = [], 0
        if batch:
            yield batch

    def _keep_lines_whole(self) -> list[bool]:
        """Undo the splitting in passages that are lists of sentences; say which are prose."""
        blocks = list(zip(self._blocks, self._starts, strict=True))
        per_paragraph = [np.diff(np.searchsorted(starts, block.starts)) for block, starts in blocks]
        totals = offsets_of(np.concatenate([np.zeros(0, np.int64), *per_paragraph]))
        is_prose = [
            layout == "prose" or (layout == "auto" and found > PROSE_SENTENCES_PER_LINE * size)
            for layout, size, found in zip(
                self._layouts,
                self._sizes,
                np.diff(totals[offsets_of(self._sizes)]).tolist(),
                strict=True,
            )
        ]
        is_split, done = np.repeat(np.array(is_prose, bool), self._sizes), 0
        for number, ((block, starts), sizes) in enumerate(zip(blocks, per_paragraph, strict=True)):
            wanted = is_split[done : done + len(sizes)].repeat(sizes)
            self._starts[number] = starts[np.append(wanted, True) | np.isin(starts, block.starts)]
            done += len(sizes)
        return is_prose

    def cuts(self) -> Iterator[list[int]]:
        """For each paragraph, the characters at which its sentences start."""
        for block, starts, offsets in zip(self._blocks, self._starts, self._offsets, strict=True):
            characters = offsets[starts[:-1]].tolist()
            for first, last in pairwise(np.searchsorted(starts, block.starts).tolist()):
                yield characters[first:last]

    def corpus(self, adjusted: Callable[[Tokeniser], Tokeniser]) -> tuple[Corpus, int]:
        """And how many sentences had no word. Uses up the blocks, to hold the text only once."""
        tokeniser = adjusted(replace(self._clitics(), abbreviations=self._abbreviations))
        table = ChunkTokens(split_chunks(self._traits.chunks, tokeniser))
        too_long = np.array([len(word.encode()) > MAX_TOKEN_BYTES for word in table.words], bool)
        is_word = np.array([w.isalnum() or not is_punctuation(w) for w in table.words], bool)
        tokens = np.empty(self._counts @ table.sizes, np.int32)
        filled, skipped, wordless, kept_lengths = 0, 0, 0, [np.zeros(0, np.int64)]
        blocks = ((self._blocks.pop(0).chunks, starts) for starts in self._starts)
        for kept, lengths, past_limit, without_word in _map_here(
            _kept_sentences, blocks, table, too_long, is_word
        ):
            tokens[filled : filled + len(kept)] = kept
            filled, skipped = filled + len(kept), skipped + past_limit
            wordless += without_word
            kept_lengths.append(lengths)
        starts = offsets_of(np.concatenate(kept_lengths))
        return Corpus(table.words, tokens[:filled], starts, tokeniser, skipped), wordless

    def _clitics(self) -> Tokeniser:
        """Of the marks around a word only apostrophes matter here, so the others are dropped."""
        traits, counts = self._traits, defaultdict[str, int](int)
        apostrophes = set(SINGLE_QUOTES)
        for chunk, core, seen in zip(
            traits.chunks, traits.cores, self._counts.tolist(), strict=True
        ):
            if apostrophes.isdisjoint(chunk):
                counts[core if core.replace("-", "").isalnum() else ""] += seen
            else:
                counts[core if apostrophes.isdisjoint(chunk.replace(core, "")) else chunk] += seen
        return find_clitics(counts)


def _kept_sentences(
    block: tuple[NDArray[np.int32], NDArray[np.int64]],
    table: ChunkTokens,
    too_long: NDArray[np.bool_],
    is_word: NDArray[np.bool_],
) -> tuple[NDArray[np.int32], NDArray[np.int64], int, int]:
    """Their tokens and lengths, and how many others were past a limit or without a word."""
    chunks, chunk_starts = block
    tokens = table.tokens[table.places(chunks)]
    starts = offsets_of(table.sizes[chunks])[chunk_starts]
    lengths = np.diff(starts)
    past_limit = lengths > MAX_SENTENCE_TOKENS
    past_limit[np.searchsorted(starts, np.flatnonzero(too_long[tokens]), "right") - 1] = True
    wordless = ~past_limit & (np.diff(np.append(0, is_word[tokens].cumsum())[starts]) == 0)
    keep = ~(past_limit | wordless)
    return tokens[keep.repeat(lengths)], lengths[keep], int(past_limit.sum()), int(wordless.sum())


def _map_here(function: Callable[..., Any], shards: Iterable[Any], *shared: Any) -> Iterator[Any]:
    """On this machine's threads: sending text to a cluster takes longer than reading it."""
    with using_workers() if on_cluster() else nullcontext():
        yield from map_shards(function, shards, *shared)
