"""A grammar's process and vocabulary, kept in the cache."""

from pathlib import Path

import msgspec
import numpy as np

from ullgram.cache import Entry
from ullgram.errors import UllgramError
from ullgram.files import StrPath, read_text
from ullgram.garbage import gc_paused
from ullgram.grammar import Grammar, parse_grammar
from ullgram.judging.process import Process, process_of
from ullgram.judging.words import Vocabulary
from ullgram.parsing import grammar_behind


def grammar_file(dictionary: StrPath) -> Path:
    if not (source := grammar_behind(dictionary)):
        raise UllgramError(
            f"probabilities need a grammar, and {dictionary} holds none; `ullgram import` makes "
            "one from a flat dictionary"
        )
    return source[0]


@gc_paused()
def load_counts(dictionary: StrPath | Grammar) -> tuple[Process | None, Vocabulary]:
    if isinstance(dictionary, Grammar):
        return process_of(dictionary), Vocabulary.of(dictionary)
    text = read_text(path := grammar_file(dictionary))

    def save(folder: Path) -> None:
        process, vocabulary = load_counts(parse_grammar(text, path))
        np.savez(folder / "process.npz", *(process or ()))
        (folder / "words.msgpack").write_bytes(msgspec.msgpack.encode(vocabulary))

    folder = Entry("probabilities", text).find_or_make(save)
    vocabulary = msgspec.msgpack.decode((folder / "words.msgpack").read_bytes(), type=Vocabulary)
    with np.load(folder / "process.npz") as tables:
        return Process._make(tables.values()) if tables.files else None, vocabulary
