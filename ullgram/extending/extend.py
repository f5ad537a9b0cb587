"""Finds the likeliest entries of the words that a dictionary lacks, and writes its copy."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ullgram.compiler import read_dictionary
from ullgram.corpus.arrays import Corpus
from ullgram.corpus.passage import Layout
from ullgram.dictionary.finding import grammar_of, locate
from ullgram.dictionary.model import Dictionary
from ullgram.dictionary.seals import is_sealed
from ullgram.errors import UllgramError
from ullgram.extending.additions import Addition, Extension, Likeness, format_additions
from ullgram.extending.clues import clues_of
from ullgram.extending.folder import check_output, copied_files, include, write_copy
from ullgram.extending.network import entry_probabilities
from ullgram.extending.words import (
    entries_by_word,
    has_rule_for_names,
    made_of_parts,
    model_words,
    unlisted_words,
)
from ullgram.files import StrPath
from ullgram.garbage import gc_paused
from ullgram.learn.engine.source import Inputs, Source
from ullgram.linkparser import Parser, ParseSettings, dictionary_folder
from ullgram.overwriting import protecting_inputs
from ullgram.parallel import serial_blas
from ullgram.settings import Checked, Count, Positive, Share

LEAST_PROBABILITY = 0.5  # of a word's further entries; taking less likely ones gained nothing
EXAMPLE_TOKENS = 10


@dataclass(frozen=True)
class ExtendSettings(Checked):
    min_count: Positive = 2  # a word seen once is often a misprint
    min_confidence: Share = 0.4
    capitalised: bool = False  # add such words even if the dictionary has a regex for them
    seed: Count = 0


@gc_paused()
def extend_dictionary(
    dictionary: StrPath,
    inputs: Inputs,
    output: StrPath,
    settings: ExtendSettings = ExtendSettings(),
    encoding: str = "utf-8",
    layout: Layout = "auto",
    column: str | None = None,
) -> Extension:
    """Copy `dictionary` to the folder `output`, with the words of `inputs` that it lacks."""
    folder = Path(output).resolve()
    with protecting_inputs():
        source = _hand_written(dictionary)
        check_output(folder)
        original, files = read_dictionary(source), copied_files(source, folder.name)
        corpus = Source(inputs, encoding, layout=layout, column=column).corpus
        additions, left_out = _find_additions(original, corpus, settings)
        name = include(files, folder.name, format_additions(additions))
        write_copy(folder, files)
    return Extension(Path(output, name), additions, +left_out)


def _hand_written(name: StrPath) -> Path:
    if grammar_of(name) or is_sealed(locate(name) / "4.0.dict"):
        raise UllgramError(
            f"{name} is a grammar or was compiled from one, and `extend` is for hand-written "
            "dictionaries; add words to the .ulg file, or learn it again from more text"
        )
    folder = dictionary_folder(name)
    if (folder / "dict.db").exists():
        raise UllgramError(f"{name} is a database; `extend` needs a 4.0.dict")
    return folder


def _find_additions(
    dictionary: Dictionary, corpus: Corpus, settings: ExtendSettings
) -> tuple[list[Addition], Counter[str]]:
    entries_of = entries_by_word(dictionary)
    models = model_words(dictionary, corpus, entries_of)
    unlisted, left_out = unlisted_words(corpus, entries_of), Counter[str]()
    with Parser(dictionary.path.parent, ParseSettings(nulls=False)) as parser:
        compound = made_of_parts(parser, list(unlisted), list(entries_of))
    missing = {word: count for word, count in unlisted.items() if word not in compound}

    def leave_out(reason: str, is_unwanted: Callable[[str], bool]) -> None:
        for word in list(filter(is_unwanted, missing)):
            del missing[word]
            left_out[reason] += 1

    name = next(filter(str.istitle, missing), None)
    if name and not settings.capitalised and has_rule_for_names(dictionary, name):
        reason = "with a capital, for which the dictionary has a regex (--capitalised)"
        leave_out(reason, lambda word: word[0].isupper())
    reason = f"with a count under {settings.min_count} (--min-count)"
    leave_out(reason, lambda word: missing[word] < settings.min_count)
    if not missing:
        return [], left_out
    if not models:
        raise UllgramError(
            f"the text holds too few of the words of {dictionary.path} to show how its entries "
            "are used; give more text, in the dictionary's language"
        )

    numbers = {word: number for number, word in enumerate(corpus.words)}
    # Words made of parts teach that a word like them belongs in no entry.
    known = [word for word in corpus.words if word in entries_of or word in compound]
    columns = {entry: column for column, entry in enumerate(models)}
    listed = np.zeros((len(known), len(columns)), bool)
    for row, word in zip(listed, known, strict=True):
        row[[columns[entry] for entry in entries_of.get(word, ()) if entry in columns]] = True
    clues = clues_of(corpus, [numbers[word] for word in (*known, *missing)], entries_of)
    with serial_blas():
        probabilities = entry_probabilities(clues, listed, settings.seed)

    additions, names = [], list(models.values())
    examples = _examples(corpus, [numbers[word] for word in missing])
    for (word, count), row, example in zip(missing.items(), probabilities, examples, strict=True):
        if row.max() < settings.min_confidence:
            left_out[f"with a confidence under {settings.min_confidence} (--min-confidence)"] += 1
            continue
        likely = np.flatnonzero(row >= min(LEAST_PROBABILITY, row.max()))
        entries = [Likeness(names[n], float(row[n])) for n in sorted(likely, key=lambda n: -row[n])]
        additions.append(Addition(word, count, entries, example))
    # Not by spelling: the library loads sorted entries in quadratic time.
    return sorted(additions, key=lambda each: (-each.count, -each.confidence)), left_out


def _examples(corpus: Corpus, words: list[int]) -> Iterator[str]:
    """For each word, its sentence whose length is nearest to a handy one."""
    places = np.flatnonzero(np.isin(corpus.tokens, words))
    sentences = np.searchsorted(corpus.starts, places, "right") - 1
    worst_first = np.argsort(abs(corpus.lengths[sentences] - EXAMPLE_TOKENS), kind="stable")[::-1]
    best = dict(
        zip(corpus.tokens[places[worst_first]].tolist(), sentences[worst_first], strict=True)
    )
    for word in words:
        tokens = corpus.sentence(best[word])
        start = max(0, tokens.index(corpus.words[word]) - 2 * EXAMPLE_TOKENS)
        yield " ".join(tokens[start : start + 4 * EXAMPLE_TOKENS])
