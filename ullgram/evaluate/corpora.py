"""Test corpora: plain text, `.batch`, `.ull` and CoNLL-U."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Literal

from ullgram.corpus.batch import Expectation, read_batch
from ullgram.corpus.catalogue import corpus_paths, expand_groups
from ullgram.corpus.formats import format_of, parses_in
from ullgram.corpus.layout import is_wrapped
from ullgram.corpus.sentence import Sentence
from ullgram.corpus.text import split_sentences
from ullgram.errors import InputError, UllgramError
from ullgram.files import STANDARD_INPUT, StrPath, read_text

Layout = Literal["auto", "lines", "prose"]

PROSE_SENTENCES_PER_LINE = 1.5  # a list of sentences has stops inside a few of its lines

_COMMENT = re.compile(r"^#.*", re.M)


@dataclass
class EvaluationCorpus:
    name: str
    sentences: list[Sentence] = field(default_factory=list)
    paths: list[str] = field(default_factory=list)  # the file of each sentence
    starred: list[Sentence] | None = None  # in a `.batch` file, those that must not parse
    has_parses: bool = False
    is_prose: bool = False  # its sentences are not its lines

    def place(self, index: int) -> tuple[str, int]:
        return self.paths[index] if self.paths else self.name, self.sentences[index].line


Corpora = StrPath | EvaluationCorpus | Iterable[StrPath | EvaluationCorpus]


def load_corpus(
    name: StrPath, encoding: str = "utf-8", layout: Layout = "auto"
) -> EvaluationCorpus:
    """A file, a folder of files, `-` or a name from the catalogue, as one corpus."""
    corpus, kinds = EvaluationCorpus(str(name)), set()
    for path in corpus_paths([name]):
        text = read_text(path, encoding)
        kind = format_of(path, text)
        if kind == "text":
            sentences, is_prose = _plain_sentences(text, layout)
            corpus.is_prose |= is_prose
        elif kind == "batch":
            sentences, corpus.starred = [], corpus.starred or []
            for line in read_batch(text):
                kept = corpus.starred if line.expectation is Expectation.FAILS else sentences
                kept.append(Sentence(line.text, line=line.line))
        else:
            sentences = list(parses_in(text, path))
        kinds.add(kind in ("ull", "conllu"))
        corpus.sentences += sentences
        corpus.paths += [str(path)] * len(sentences)
    if len(kinds) > 1:
        raise InputError("the folder mixes text and parses; name files of one kind", name)
    if not corpus.sentences and not corpus.starred:
        raise InputError("holds no sentences", "standard input" if name == STANDARD_INPUT else name)
    corpus.has_parses = kinds.pop()
    return corpus


def load_corpora(
    corpora: Corpora, encoding: str = "utf-8", layout: Layout = "auto"
) -> list[EvaluationCorpus]:
    """Load each name or path, and give it the shortest name that tells it from the others."""
    loaded, read = list[EvaluationCorpus](), list[EvaluationCorpus]()
    for item in [corpora] if isinstance(corpora, str | PathLike | EvaluationCorpus) else corpora:
        if isinstance(item, EvaluationCorpus):
            loaded.append(item)
            continue
        for name in expand_groups([item]):
            read.append(load_corpus(name, encoding, layout))
            loaded.append(read[-1])
    if not loaded:
        raise UllgramError("name at least one corpus")
    for corpus, short in zip(read, short_names([corpus.name for corpus in read]), strict=True):
        corpus.name = short
    return loaded


def short_names(paths: list[str]) -> list[str]:
    """Each path's last part without its suffix, unless two would then be the same."""
    names = [
        "stdin" if path == STANDARD_INPUT else _stem(Path(path.removesuffix(".gz")))
        for path in paths
    ]
    counts, seen, distinct = Counter(names), Counter[str](), []
    for name, path in zip(names, paths, strict=True):
        seen[path] += 1
        repeat = f" ({seen[path]})" if seen[path] > 1 else ""
        distinct.append((name if counts[name] == paths.count(path) else path) + repeat)
    return distinct


def _stem(path: Path) -> str:
    return path.resolve().name if path.is_dir() else path.stem


def _plain_sentences(text: str, layout: Layout) -> tuple[list[Sentence], bool]:
    text = _COMMENT.sub("", text)
    numbered = enumerate(map(str.strip, text.split("\n")), 1)
    lines = [Sentence(line, line=number) for number, line in numbered if line]
    if layout == "lines" or not lines:
        return lines, False
    sentences = split_sentences(text)
    holds_paragraphs = len(sentences) > PROSE_SENTENCES_PER_LINE * len(lines)
    is_prose = layout == "prose" or holds_paragraphs or is_wrapped(text)
    return sentences if is_prose else lines, is_prose
