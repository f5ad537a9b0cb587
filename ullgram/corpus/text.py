"""Raw text to sentences of tokens. Each distinct string between spaces is split only once."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import Corpus, concatenated_ranges, count_ids, offsets_of
from ullgram.corpus.casing import true_case
from ullgram.corpus.layout import unwrap
from ullgram.corpus.sentence import Sentence
from ullgram.corpus.spelling import learn_tokeniser
from ullgram.corpus.tokeniser import Tokeniser, is_punctuation, is_stop
from ullgram.errors import InputError, UllgramError
from ullgram.files import STANDARD_INPUT, StrPath, read_text
from ullgram.limits import MAX_SENTENCE_TOKENS, MAX_TOKEN_BYTES
from ullgram.progress import track

BLOCK_CHUNKS = 1 << 20
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\ufeff"))  # soft hyphens; BOMs left by joining files


def corpus_files(paths: Iterable[StrPath]) -> list[StrPath]:
    """The files named, and those in the folders named: in order of name, hidden ones left out."""
    files: list[StrPath] = []
    for path in paths:
        if path == STANDARD_INPUT or (Path(path).exists() and not Path(path).is_dir()):
            files.append(path)
            continue
        if not Path(path).is_dir():
            raise InputError("no such file or folder", path)
        inside = [
            file
            for file in sorted(Path(path).rglob("*"))
            if file.is_file() and not any(p.startswith(".") for p in file.relative_to(path).parts)
        ]
        if not inside:
            raise InputError("the folder holds no files", path)
        files += inside
    return files


def read_corpus(paths: Iterable[StrPath], encoding: str = "utf-8") -> Corpus:
    """Read files, folders or `-`. Sentences past the limits are skipped and counted."""
    files = corpus_files(paths)
    texts = (read_text(file, encoding) for file in track(files, "Reading"))
    return corpus_of(texts, files[0] if len(files) == 1 else "the corpus")


def corpus_of(texts: Iterable[str], name: StrPath = "the corpus") -> Corpus:
    corpus = _Chunks(paragraph for text in texts for _, paragraph in unwrap(text)).corpus()
    if not len(corpus):
        reason = (
            f"every sentence is over {MAX_SENTENCE_TOKENS} tokens or has a token over "
            f"{MAX_TOKEN_BYTES} bytes; text needs spaces, and stops or a line for each sentence"
            if corpus.skipped
            else "there are no words to learn from"
        )
        raise UllgramError(f"{name}: {reason}")
    return true_case(corpus)


def split_sentences(text: str) -> list[Sentence]:
    """The sentences of `text` as they are spelled, each with its paragraph's line number."""
    paragraphs = list(unwrap(text))
    chunks = _Chunks(paragraph for _, paragraph in paragraphs)
    lines = iter(line for line, paragraph in paragraphs)
    sentences = []
    for block, paragraph_ends in chunks.blocks:
        start, line, last_chunks = 0, 0, set(paragraph_ends.tolist())
        for last in chunks.sentence_ends(block, paragraph_ends).tolist():
            line = line or next(lines)
            spelled = " ".join(chunks.spellings[chunk] for chunk in block[start : last + 1])
            sentences.append(Sentence(spelled, line=line))
            start, line = last + 1, 0 if last in last_chunks else line
    return sentences


class _Chunks:
    """Text as numbered chunks, the strings between spaces, in blocks of whole paragraphs."""

    def __init__(self, paragraphs: Iterable[str]) -> None:
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self.blocks = list(_numbered_blocks(paragraphs, numbers))
        self.spellings = list(numbers)
        visible = [c if c.isascii() else c.translate(_INVISIBLE) for c in self.spellings]
        counts, final_counts = np.zeros((2, len(visible)), np.int64)
        for block, paragraph_ends in self.blocks:
            counts += count_ids(block, len(visible))
            np.add.at(final_counts, block[paragraph_ends], 1)
        self.tokeniser: Tokeniser = learn_tokeniser(visible, counts.tolist(), final_counts.tolist())

        words: defaultdict[str, int] = defaultdict(count().__next__)
        tokens, sizes, flags = array("i"), array("i"), array("b")
        for chunk in visible:
            pieces = [chunk] if chunk.isalnum() else self.tokeniser.split(chunk)
            tokens.extend(map(words.__getitem__, pieces))
            sizes.append(len(pieces))
            flags.extend(_boundary_flags(pieces))
        self.words = list(words)
        self.tokens, self.sizes = np.array(tokens, np.int32), np.array(sizes, np.int32)
        self.offsets = offsets_of(self.sizes)
        self.ends, self.may_end, self.lower_case, self.trails = (
            np.array(flags, bool).reshape(-1, 4).T.copy()
        )

    def sentence_ends(
        self, block: NDArray[np.int32], paragraph_ends: NDArray[np.int64]
    ) -> NDArray[np.intp]:
        """The place of each sentence's last chunk."""
        this, following = block[:-1], block[1:]
        ends = self.ends[this] | (self.may_end[this] & ~self.lower_case[following])
        ends = np.append(ends & ~self.trails[following], True)
        ends[paragraph_ends] = True
        return np.flatnonzero(ends)

    def corpus(self) -> Corpus:
        """Uses up the blocks, so that the text is in memory only once."""
        too_long = np.array([len(word.encode()) > MAX_TOKEN_BYTES for word in self.words], bool)
        is_word = np.array([not is_punctuation(word) for word in self.words], bool)
        tokens = np.empty(sum(self.sizes[block].sum() for block, _ in self.blocks), np.int32)
        filled, skipped, kept_lengths = 0, 0, [np.zeros(0, np.int64)]
        while self.blocks:
            block, paragraph_ends = self.blocks.pop(0)
            sizes = self.sizes[block]
            split = self.tokens[concatenated_ranges(self.offsets[block], sizes)]
            starts = np.append(0, offsets_of(sizes)[self.sentence_ends(block, paragraph_ends) + 1])
            lengths = np.diff(starts)
            past_limit = lengths > MAX_SENTENCE_TOKENS
            past_limit |= np.diff(offsets_of(too_long[split])[starts]) > 0
            keep = ~past_limit & (np.diff(offsets_of(is_word[split])[starts]) > 0)
            split = split[np.repeat(keep, lengths)]
            tokens[filled : filled + len(split)] = split
            filled, skipped = filled + len(split), skipped + int(past_limit.sum())
            kept_lengths.append(lengths[keep])
        starts = offsets_of(np.concatenate(kept_lengths))
        return Corpus(self.words, tokens[:filled], starts, self.tokeniser, skipped)


def _numbered_blocks(
    paragraphs: Iterable[str], numbers: defaultdict[str, int]
) -> Iterator[tuple[NDArray[np.int32], NDArray[np.int64]]]:
    block, paragraph_ends = array("i"), array("q")
    for paragraph in paragraphs:
        block.extend(map(numbers.__getitem__, paragraph.split()))
        paragraph_ends.append(len(block) - 1)
        if len(block) >= BLOCK_CHUNKS:
            yield np.array(block, np.int32), np.array(paragraph_ends, np.int64)
            block, paragraph_ends = array("i"), array("q")
    if block:
        yield np.array(block, np.int32), np.array(paragraph_ends, np.int64)


def _boundary_flags(tokens: list[str]) -> tuple[bool, bool, bool, bool]:
    """Whether a chunk ends a sentence; may end one; starts in lower case; trails the last stop."""
    marks = len(tokens)
    while marks and is_punctuation(tokens[marks - 1]):
        marks -= 1
    stops = [token for token in tokens[marks:] if is_stop(token)]
    may_end = bool(stops) and tokens[-1] not in (",", ";", ":")
    ends = may_end and stops == [tokens[-1]] and tokens[-1] not in ("?", "!", "...", "…")
    lower_case = marks > 0 and next(t for t in tokens if not is_punctuation(t))[0].islower()
    return ends, may_end, lower_case, marks == 0 and (bool(stops) or tokens[:1] in ([")"], ["]"]))
