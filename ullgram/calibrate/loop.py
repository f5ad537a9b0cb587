"""The closed loop: generate from a known grammar, learn, compile, and compare the languages."""

import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from statistics import median

from ullgram.calibrate.ambiguity import Ambiguity, measure_ambiguity
from ullgram.calibrate.comparison import COMPARED_LENGTHS, LanguageComparison, compare_languages
from ullgram.calibrate.generation import DEFAULT_LENGTHS, Method, generate_sentences
from ullgram.calibrate.random_grammars import RandomSettings, random_grammar
from ullgram.errors import UllgramError
from ullgram.experiment import learn_dictionary
from ullgram.files import GRAMMARS, StrPath, write_text
from ullgram.grammar import format_grammar
from ullgram.learn import Settings
from ullgram.learn.core.formal import NoExactGrammar
from ullgram.progress import track

DEFAULT_GRAMMAR = GRAMMARS / "verb-final.ulg"
CALIBRATION_PRESET = "exact"
DEFAULT_SIZE = 2000


@dataclass(frozen=True)
class Trial:
    seed: int
    size: int  # sentences of each length
    sentences: int
    preset: str  # `default` where the exact learner found no grammar
    ambiguity: Ambiguity  # of the true grammar
    comparison: LanguageComparison


@dataclass(frozen=True)
class Calibration:
    """`precision` and `recall` are medians over the seeds, at the largest size."""

    trials: list[Trial]

    def by_size(self) -> dict[int, list[LanguageComparison]]:
        return {
            size: [trial.comparison for trial in self.trials if trial.size == size]
            for size in sorted({trial.size for trial in self.trials})
        }

    @property
    def largest(self) -> list[LanguageComparison]:
        return list(self.by_size().values())[-1]

    @property
    def precision(self) -> float:
        return median(each.precision for each in self.largest)

    @property
    def recall(self) -> float:
        return median(each.recall for each in self.largest)


def calibrate(
    grammar: StrPath | RandomSettings = DEFAULT_GRAMMAR,
    settings: Settings | None = None,
    seeds: Iterable[int] = (0,),
    sizes: Iterable[int] = (DEFAULT_SIZE,),
    method: Method = "uniform",
    training_lengths: Sequence[int] = DEFAULT_LENGTHS,
    lengths: Sequence[int] = COMPARED_LENGTHS,
    keep: StrPath | None = None,
) -> Calibration:
    """One trial for each seed and size. The learner is given a text file and nothing else.

    A seed draws the corpus, the learner's start and, from `RandomSettings`, the grammar too.
    The folder `keep` receives each trial's grammar, text and learned dictionary.
    """
    settings, trials = settings or Settings(CALIBRATION_PRESET), []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(keep or scratch)
        if folder.exists() and any(folder.iterdir()):
            raise UllgramError(f"{keep} is not empty; name a new folder")
        for seed, size in track(list(product(seeds, sorted(set(sizes)))), "Calibrating"):
            place = folder / f"seed-{seed}-size-{size}"
            true = place / "true.ulg" if isinstance(grammar, RandomSettings) else grammar
            if isinstance(grammar, RandomSettings):
                write_text(true, format_grammar(random_grammar(grammar, seed)))
            sentences = list(generate_sentences(true, training_lengths, size, method, seed))
            if not sentences:
                raise UllgramError(f"{true} has no sentence of the training lengths")
            write_text(place / "text.txt", "\n".join(sentences) + "\n")
            preset = _learn(place, replace(settings, seed=seed))
            comparison = compare_languages(
                place / "learned", true, lengths, training=sentences, seed=seed
            )
            ambiguity = measure_ambiguity(true, lengths)
            trials.append(Trial(seed, size, len(sentences), preset, ambiguity, comparison))
    if not trials:
        raise UllgramError("give at least one seed and one size")
    return Calibration(trials)


def _learn(place: Path, settings: Settings) -> str:
    """Returns the preset used. One text that is too varied must not end a run of many trials."""
    try:
        learn_dictionary(place / "text.txt", place / "learned", settings)
    except NoExactGrammar:
        if settings.changes:
            raise
        return _learn(place, replace(settings, preset="default"))
    return settings.preset or "automatic"
