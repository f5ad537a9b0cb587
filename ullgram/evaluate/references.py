"""The reference parse of each sentence: from a dictionary, a parse file or the corpus itself."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from ullgram.cache import digest_of_files
from ullgram.corpus.sentence import Sentence
from ullgram.dictionary.finding import locate
from ullgram.dictionary.installed import languages_folder
from ullgram.errors import InputError, UllgramError
from ullgram.evaluate.alignment import pair_by_text
from ullgram.evaluate.cached import cached_parses
from ullgram.evaluate.corpora import EvaluationCorpus, load_corpus
from ullgram.files import StrPath, suffix_of
from ullgram.linkparser import ParseResult, ParseSettings, dictionary_folder, fingerprint
from ullgram.names import Name, is_path
from ullgram.parser.results import Engine
from ullgram.parsing import grammar_behind
from ullgram.progress import track

OWN_PARSES = "corpus"
# Link Grammar English lacks under 3% of the uncapitalised words of English treebanks and books,
# and half or more of those in eight other languages.
MOST_UNKNOWN = 0.25
STRAY_WORDS = 3  # so few may be nonce words, unless they are most of the text
FIRST_LOOK = 100  # sentences; the wrong language is refused before the rest are parsed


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


def place_of(corpus: EvaluationCorpus) -> str:
    """For a message: its file, if it has just one."""
    return corpus.paths[0] if len(set(corpus.paths)) == 1 else corpus.name


def dictionary_label(dictionary: StrPath, engine: Engine | None = None) -> str:
    """Its name, and the start of a fingerprint of what the engine reads."""
    source = grammar_behind(dictionary) if engine == "builtin" else None
    content = digest_of_files(source[:1]) if source else fingerprint(dictionary_folder(dictionary))
    return f"{Path(dictionary).resolve().name}@{content[:8]}"


def references_for(
    corpora: list[EvaluationCorpus], reference: StrPath | None, encoding: str
) -> list[References]:
    """Without `reference`, a corpus of parses is its own, and text is parsed with English."""
    if reference is not None and _is_parse_files(reference):
        with suppress(UllgramError):  # say so if a dictionary has this name too
            is_path(reference, f"the dictionary {locate(Name(reference))}")
        parses = load_parses(reference, encoding)
        return [_from_file(parses, corpus) for corpus in corpora]
    if reference is not None:
        return list(_from_dictionary(reference, corpora))
    parsed = _from_dictionary(None, [corpus for corpus in corpora if not corpus.has_parses])
    return [
        References(OWN_PARSES, list(corpus.sentences)) if corpus.has_parses else next(parsed)
        for corpus in corpora
    ]


def _from_file(parses: EvaluationCorpus, corpus: EvaluationCorpus) -> References:
    paired = pair_by_text(parses.sentences, corpus.sentences)
    if all(index is None for index in paired):
        raise InputError(f"has none of the sentences of {corpus.name}", parses.name)
    found = [None if index is None else parses.sentences[index] for index in paired]
    return References(Path(parses.name).name, found)


def _from_dictionary(name: StrPath | None, corpora: list[EvaluationCorpus]) -> Iterator[References]:
    """In one stream, so that the dictionary loads once."""
    dictionary = languages_folder() / "en" if name is None else name
    texts = [sentence.text for corpus in corpora for sentence in corpus.sentences]
    label = dictionary_label(dictionary)
    with closing(cached_parses(dictionary, texts, ParseSettings())) as parsed:
        for corpus in corpora:
            size, results = len(corpus.sentences), []
            for result in track(islice(parsed, size), f"Parsing {corpus.name} with {label}", size):
                results.append(result)
                if name is None and len(results) in (FIRST_LOOK, size):
                    _refuse_unless_english(corpus, results)
            outcomes = Counter(result.status.value for result in results)
            outcomes["sampled"] = sum(result.sampled for result in results)
            yield References(label, [r.sentence if r.linkages else None for r in results], outcomes)


def _refuse_unless_english(corpus: EvaluationCorpus, results: list[ParseResult]) -> None:
    unknown = [
        (start, end) in result.unknown
        for result in results
        for start, end in result.sentence.spans
        if (word := result.text[start:end])[:1].isalpha() and not word.istitle()
    ]
    if sum(unknown) > max(MOST_UNKNOWN * len(unknown), min(STRAY_WORDS, len(unknown) / 2)):
        raise InputError(
            "the default reference, Link Grammar English, cannot read this text: it lacks "
            f"{sum(unknown) / len(unknown):.0%} of the words. Name a dictionary or parse file with "
            "--reference, or score on a treebank",
            place_of(corpus),
        )


def _is_parse_files(reference: StrPath) -> bool:
    path, exists = Path(reference), is_path(reference)
    if exists and path.is_dir():
        return any(suffix_of(file) in (".ull", ".conllu") for file in path.iterdir()) and not any(
            (path / name).exists() for name in ("4.0.dict", "dict.db")
        )
    return suffix_of(path) != ".ulg" and (exists or bool(path.suffix))
