"""Parsing with any Link Grammar dictionary, on this machine's cores or on a cluster."""

import weakref
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, Self

from ullgram.dictionary.contents import dictionary_files, temporary_copy
from ullgram.dictionary.installed import load_library
from ullgram.errors import UllgramError
from ullgram.files import StrPath
from ullgram.linkparser.pool import Pool
from ullgram.parallel import map_shards, on_cluster, worker_count
from ullgram.parser.results import ParseResult, ParseSettings, Status, Text, checked_texts

SHARD_SENTENCES = 250
SUBSCRIPT_MARK = "\x03"
DEFAULT_SETTINGS = ParseSettings()


class Entry(NamedTuple):
    word: str
    subscript: str


class Disjunct(NamedTuple):
    """As the library lists it. On each side, earlier connectors reach nearer words."""

    entry: str  # the word with its subscript
    cost: float
    left: tuple[str, ...]
    right: tuple[str, ...]


def dictionary_folder(dictionary: StrPath) -> Path:
    """The folder for a path, a `.ulg` file, a shipped grammar or a Link Grammar language."""
    from ullgram.compiler import resolve_dictionary  # here, so that workers never load it

    load_library()  # first, so that a missing library is what the user hears of
    return Path(resolve_dictionary(dictionary))


class Parser:
    """A dictionary kept loaded in worker processes, which serve one call at a time."""

    def __init__(
        self,
        dictionary: StrPath,
        settings: ParseSettings = DEFAULT_SETTINGS,
        workers: int | None = None,
    ) -> None:
        self.folder, self.settings = dictionary_folder(dictionary), settings
        self._pool = Pool(self.folder, settings, workers or worker_count())
        weakref.finalize(self, self._pool.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._pool.close()

    def parse(self, text: Text) -> ParseResult:
        """`text` is a sentence, or a list of its tokens, which stay as they are."""
        (result,) = self.parse_all([text])
        return result

    def parse_all(self, texts: Iterable[Text]) -> Iterator[ParseResult]:
        """One result for each text, in order, failures included."""
        for given, answer in self._pool.run("parse", checked_texts(texts)):
            text = given if isinstance(given, str) else " ".join(given)
            failed = isinstance(answer, Status)
            yield ParseResult(text, answer) if failed else ParseResult.from_record(text, answer)

    def listed(self, words: Iterable[str]) -> set[str]:
        """Those of `words` that the dictionary knows without guessing."""
        return {word for word, answer in self._pool.run("lists", words) if answer is True}

    def disjuncts(self, word: str) -> list[Disjunct]:
        """The disjuncts of `word` that are within the cost limit."""
        listed = self._ask("disjuncts", word)
        return [Disjunct(entry, cost, tuple(a), tuple(b)) for entry, cost, a, b in listed]

    def word_classes(self) -> list[list[Entry]]:
        """The words of each entry of the dictionary."""
        return [[Entry(*w.partition(SUBSCRIPT_MARK)[::2]) for w in c] for c in self._ask("classes")]

    def _ask(self, task: str, word: str = "") -> Any:
        ((_, answer),) = self._pool.run(task, [word])
        if isinstance(answer, Status):
            raise UllgramError(
                f"Link Grammar {answer} while listing {task} of {word or self.folder}"
            )
        return answer


def parse_sentences(
    dictionary: StrPath, texts: Iterable[Text], settings: ParseSettings = DEFAULT_SETTINGS
) -> Iterator[ParseResult]:
    """One result for each text, in order, failures included.

    `dictionary` is a folder, a `.ulg` file, a shipped grammar or a Link Grammar language.
    """
    if not on_cluster():
        with Parser(dictionary, settings) as parser:
            yield from parser.parse_all(texts)
        return
    folder, source = dictionary_folder(dictionary), checked_texts(texts)
    shards = iter(lambda: list(islice(source, SHARD_SENTENCES)), [])
    files = dictionary_files(folder)
    for results in map_shards(_parse_shard, shards, folder.name, files, settings):
        yield from results


def _parse_shard(
    texts: list[Text], name: str, files: dict[str, bytes], settings: ParseSettings
) -> list[ParseResult]:
    """The dictionary travels with the task, so that a cluster needs no shared disk."""
    with temporary_copy(name, files) as folder, Parser(folder, settings, workers=1) as parser:
        return list(parser.parse_all(texts))
