"""A whole experiment in small: generate text from a known grammar, learn it back, and score."""

from dataclasses import dataclass
from pathlib import Path

from ullgram.calibrate import generate_sentences
from ullgram.evaluate import Evaluation, evaluate_dictionary
from ullgram.experiment.dictionary import Learned, learn_dictionary
from ullgram.files import GRAMMARS, write_text
from ullgram.linkparser import ParseResult, parse_sentences

KNOWN_GRAMMAR = GRAMMARS / "fragment.ulg"
LENGTHS = range(3, 11)
TRAINING_SENTENCES, TEST_SENTENCES = 1500, 60  # of each length
SHOWN_LENGTH = 8


@dataclass(frozen=True)
class Demo:
    learned: Learned
    example: ParseResult
    evaluation: Evaluation  # on sentences that were not learned from, against the known grammar


def run_demo(folder: Path) -> Demo:
    """Write the two texts and the dictionary into `folder`."""
    training = list(generate_sentences(KNOWN_GRAMMAR, LENGTHS, TRAINING_SENTENCES, "cost"))
    drawn = generate_sentences(KNOWN_GRAMMAR, LENGTHS, TEST_SENTENCES, "cost", seed=1)
    unseen = sorted(set(drawn).difference(training))
    write_text(folder / "training.txt", "\n".join(training))
    write_text(folder / "unseen.txt", "\n".join(unseen))
    dictionary = folder / "learned"
    learned = learn_dictionary(folder / "training.txt", dictionary)
    shown = min(unseen, key=lambda text: abs(len(text.split()) - SHOWN_LENGTH))
    [example] = parse_sentences(dictionary, [shown])
    evaluation = evaluate_dictionary(dictionary, [folder / "unseen.txt"], KNOWN_GRAMMAR)
    return Demo(learned, example, evaluation)
