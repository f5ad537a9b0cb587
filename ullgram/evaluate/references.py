"""The reference parse of each sentence: from a dictionary, a parse file or the corpus itself."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from ullgram.corpus.sentence import Sentence
from ullgram.errors import InputError
from ullgram.evaluate.alignment import pair_by_text
from ullgram.evaluate.corpora import EvaluationCorpus, load_corpus
from ullgram.evaluate.parsing import cached_parses
from ullgram.files import StrPath, suffix_of
from ullgram.linkparser import ParseSettings, dictionary_folder, fingerprint
from ullgram.progress import track

DEFAULT_REFERENCE = "en"
OWN_PARSES = "corpus"


@dataclass
class References:
    name: str
    sentences: list[Sentence | None]  # one for each of the corpus's
    outcomes: Counter[str] = field(default_factory=Counter)


def load_parses(path: StrPath, encoding: str) -> EvaluationCorpus:
    corpus = load_corpus(path, encoding)
    if not corpus.has_parses:
        raise InputError("holds no parses: expected a .ull or CoNLL-U file", path)
    return corpus


def dictionary_label(dictionary: StrPath) -> str:
    """Its name and the start of its fingerprint."""
    name = Path(dictionary).resolve().name
    return f"{name}@{fingerprint(dictionary_folder(dictionary))[:8]}"


class ReferenceSource:
    """Without `reference`, a corpus of parses is its own, and text is parsed with English."""

    def __init__(self, reference: StrPath | None, encoding: str) -> None:
        self.reference, self.parses = reference, None
        if reference is not None and _is_parse_files(Path(reference)):
            self.parses = load_parses(reference, encoding)
        elif reference is not None:
            dictionary_folder(reference)  # a wrong name shows before the slow part

    def references(self, corpora: list[EvaluationCorpus]) -> list[References]:
        if self.parses:
            return [_from_file(self.parses, corpus) for corpus in corpora]
        to_parse = [corpus for corpus in corpora if self.reference or not corpus.has_parses]
        parsed = _from_dictionary(self.reference or DEFAULT_REFERENCE, to_parse)
        return [
            next(parsed)
            if self.reference or not corpus.has_parses
            else References(OWN_PARSES, list(corpus.sentences))
            for corpus in corpora
        ]


def _from_file(parses: EvaluationCorpus, corpus: EvaluationCorpus) -> References:
    paired = pair_by_text(parses.sentences, corpus.sentences)
    if all(index is None for index in paired):
        raise InputError(f"has none of the sentences of {corpus.name}", parses.name)
    found = [None if index is None else parses.sentences[index] for index in paired]
    return References(Path(parses.name).name, found)


def _from_dictionary(dictionary: StrPath, corpora: list[EvaluationCorpus]) -> Iterator[References]:
    """In one stream, so that the dictionary loads once."""
    texts = [sentence.text for corpus in corpora for sentence in corpus.sentences]
    label = dictionary_label(dictionary)
    with closing(cached_parses(dictionary, texts, ParseSettings())) as parsed:
        unread = iter(list(track(parsed, "Parsing the reference", len(texts))))
    for corpus in corpora:
        results = list(islice(unread, len(corpus.sentences)))
        outcomes = Counter(result.status.value for result in results)
        outcomes["sampled"] = sum(result.sampled for result in results)
        yield References(label, [r.sentence if r.linkages else None for r in results], outcomes)


def _is_parse_files(path: Path) -> bool:
    if path.is_dir():
        return any(suffix_of(file) in (".ull", ".conllu") for file in path.iterdir()) and not any(
            (path / name).exists() for name in ("4.0.dict", "dict.db")
        )
    return suffix_of(path) != ".ulg" and (path.exists() or bool(path.suffix))
