"""A whole experiment in small: generate text from a known grammar, learn it back, and compare."""

from dataclasses import dataclass
from pathlib import Path

from ullgram.calibrate import LanguageComparison, compare_languages, generate_sentences
from ullgram.experiment.dictionary import Learned, learn_dictionary
from ullgram.files import GRAMMARS, write_text
from ullgram.learn import Settings
from ullgram.linkparser import ParseResult, parse_sentences

KNOWN_GRAMMAR = GRAMMARS / "fragment.ulg"
LENGTHS = range(3, 11)
TRAINING_SENTENCES = 1500  # of each length
SETTINGS = Settings("exact", {"exact.rounds": 9})  # fewer rounds than usual, to be quick
# Each pair differs in one point of grammar: number, case, transitivity.
PROBES = (
    "the farmer who likes these birds sings .",
    "the farmer who likes these birds sing .",
    "Mary thinks that we can follow them .",
    "Mary thinks that us can follow them .",
    "every child finds the book which Peter likes .",
    "every child sleeps the book which Peter likes .",
)


@dataclass(frozen=True)
class Demo:
    learned: Learned
    probes: list[ParseResult]  # by the learned dictionary, of those that it was not shown
    comparison: LanguageComparison  # with the known grammar


def run_demo(folder: Path) -> Demo:
    """Write the text and the dictionary into `folder`."""
    training = list(generate_sentences(KNOWN_GRAMMAR, LENGTHS, TRAINING_SENTENCES))
    write_text(folder / "training.txt", "\n".join(training))
    dictionary = folder / "learned"
    learned = learn_dictionary(folder / "training.txt", dictionary, SETTINGS)
    probes = parse_sentences(dictionary, [text for text in PROBES if text not in training])
    return Demo(learned, list(probes), compare_languages(dictionary, KNOWN_GRAMMAR, LENGTHS))
