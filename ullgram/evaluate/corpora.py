"""The sentences that a dictionary is tried on, from files of any format."""

from bisect import bisect
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from heapq import merge
from operator import itemgetter
from os import PathLike
from pathlib import Path

from ullgram.corpus.batch import Expectation
from ullgram.corpus.catalogue import expand_groups, is_hidden_name
from ullgram.corpus.documents import Document, Reading, name_of, read_documents
from ullgram.corpus.passage import Layout, LeftOut
from ullgram.corpus.sentence import Sentence
from ullgram.corpus.text import split_passages
from ullgram.errors import InputError, UllgramError
from ullgram.evaluate.abbreviations import abbreviations_of
from ullgram.evaluate.baselines import BASELINE_PARSERS
from ullgram.files import STANDARD_INPUT, StrPath, uncompressed_name
from ullgram.garbage import gc_paused
from ullgram.names import is_path

__all__ = ["Corpora", "EvaluationCorpus", "Layout", "load_corpora", "load_corpus", "short_names"]

Place = tuple[str, int]  # file and line


@dataclass
class EvaluationCorpus:
    name: str
    sentences: list[Sentence] = field(default_factory=list)
    paths: list[str] = field(default_factory=list)  # the file of each sentence
    starred: list[Sentence] | None = None  # in a `.batch` file, those that must not parse
    starred_places: list[int] = field(default_factory=list)  # the sentence each stands before
    starred_paths: list[str] = field(default_factory=list)
    expectations: dict[Place, Expectation] = field(default_factory=dict)  # of `.batch` lines
    has_parses: bool = False
    is_prose: bool = False  # its sentences are not its lines
    left_out: LeftOut = field(default_factory=LeftOut)

    def with_starred(self) -> list[Sentence]:
        return [sentence for sentence, _ in self.placed()]

    def placed(self) -> list[tuple[Sentence, Place]]:
        """Every sentence, starred or not, in the order of the files."""
        stars = zip(self.starred_places, self.starred or (), self.starred_paths, strict=True)
        starred = ((at, each, (path, each.line)) for at, each, path in stars)
        others = ((at, each, self.place(at)) for at, each in enumerate(self.sentences))
        return [each[1:] for each in merge(starred, others, key=itemgetter(0))]

    def place(self, index: int) -> Place:
        return self.paths[index] if self.paths else self.name, self.sentences[index].line


Corpora = StrPath | EvaluationCorpus | Iterable[StrPath | EvaluationCorpus]


@gc_paused()
def load_corpus(
    name: StrPath,
    encoding: str = "utf-8",
    layout: Layout = "auto",
    column: str | None = None,
    dictionaries: Collection[StrPath] = (),
) -> EvaluationCorpus:
    """A file, a folder of files, `-` or a name from the catalogue, as one corpus.

    Prose is split with the abbreviations of `dictionaries`.
    """
    documents = list(read_documents([name], Reading(encoding, layout, column)))
    corpus = EvaluationCorpus(str(name), has_parses=any(each.parses for each in documents))
    passages = [passage for document in documents for passage in document.passages]
    if corpus.has_parses and passages:
        raise InputError("the folder mixes text and parses; name files of one kind", name)
    may_be_prose = any(passage.layout in ("auto", "prose") for passage in passages)
    splits = iter(split_passages(passages, _abbreviations(dictionaries) if may_be_prose else ()))
    for document in documents:
        sentences = list(document.parses or ())
        for split in (next(splits) for _ in document.passages):
            sentences += split.sentences
            corpus.is_prose |= split.is_prose
        if document.starred is not None:
            corpus.starred = (corpus.starred or []) + document.starred
            corpus.starred_places += [len(corpus.sentences) + n for n in _places(document)]
            corpus.starred_paths += [str(document.path)] * len(document.starred)
            for line, expectation in document.expectations.items():
                corpus.expectations[str(document.path), line] = expectation
        corpus.sentences += sentences
        corpus.paths += [str(document.path)] * len(sentences)
        corpus.left_out += document.left_out
    if not corpus.sentences and not corpus.starred:
        raise InputError("holds no sentences", name_of([name]))
    return corpus


def _places(document: Document) -> list[int]:
    """How many of its other sentences stand before each starred one."""
    lines = [line for line, _ in document.paragraphs()]
    return [bisect(lines, starred.line) for starred in document.starred or ()]


def _abbreviations(dictionaries: Collection[StrPath]) -> set[str]:
    real = (name for name in dictionaries if name not in BASELINE_PARSERS or is_path(name))
    return {word for name in real for word in abbreviations_of(name)}


def load_corpora(
    corpora: Corpora,
    encoding: str = "utf-8",
    layout: Layout = "auto",
    column: str | None = None,
    dictionaries: Collection[StrPath] = (),
) -> list[EvaluationCorpus]:
    """Load each name or path, and give it the shortest name that tells it from the others."""
    loaded, read = list[EvaluationCorpus](), list[EvaluationCorpus]()
    hiding: list[bool] = []
    for item in [corpora] if isinstance(corpora, str | PathLike | EvaluationCorpus) else corpora:
        if isinstance(item, EvaluationCorpus):
            loaded.append(item)
            continue
        for name in expand_groups([item]):
            read.append(load_corpus(name, encoding, layout, column, dictionaries))
            hiding.append(is_hidden_name(name))
            loaded.append(read[-1])
    if not loaded:
        raise UllgramError("name at least one corpus")
    names = short_names([corpus.name for corpus in read])
    for corpus, short, hides_name in zip(read, names, hiding, strict=True):
        corpus.name = f"./{corpus.name}" if hides_name else short
    return loaded


def short_names(paths: list[str]) -> list[str]:
    """Each path's last part without its suffix, unless two would then be the same."""
    names = [
        "stdin" if path == STANDARD_INPUT else _stem(uncompressed_name(path)) for path in paths
    ]
    counts, seen, distinct = Counter(names), Counter[str](), []
    for name, path in zip(names, paths, strict=True):
        seen[path] += 1
        repeat = f" ({seen[path]})" if seen[path] > 1 else ""
        distinct.append((name if counts[name] == paths.count(path) else path) + repeat)
    return distinct


def _stem(path: Path) -> str:
    return path.resolve().name if path.is_dir() else path.stem
