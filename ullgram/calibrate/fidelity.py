"""How faithfully a dictionary learned from a parser's output reproduces that parser."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ullgram.compiler import check_folder
from ullgram.corpus.parse_arrays import parses_of
from ullgram.corpus.passage import Layout
from ullgram.errors import UllgramError
from ullgram.evaluate import Evaluation, EvaluationCorpus, evaluate_dictionary, load_corpus
from ullgram.experiment import Learned, learn_dictionary
from ullgram.files import StrPath
from ullgram.learn import Settings
from ullgram.linkparser import parse_sentences
from ullgram.overwriting import protecting_inputs
from ullgram.progress import track


@dataclass(frozen=True)
class RoundTrip:
    unparsed: int  # sentences on which the first dictionary failed; they are in neither part
    learned: Learned
    evaluation: Evaluation


@protecting_inputs()
def round_trip(
    dictionary: StrPath,
    text: StrPath,
    settings: Settings | None = None,
    held_out: float = 0.1,
    folder: StrPath | None = None,
    encoding: str = "utf-8",
    layout: Layout = "auto",
    column: str | None = None,
) -> RoundTrip:
    """Parse `text`, learn from most of the parses, and score the result on the rest.

    No held-out sentence occurs in the training part. `folder` keeps the learned dictionary.
    """
    settings = settings or Settings()
    if not 0 < held_out < 1:
        raise UllgramError(f"held_out must be a share between 0 and 1, not {held_out!r}")
    if folder:
        check_folder(folder, keep_source=True)
    sentences = load_corpus(text, encoding, layout, column, [dictionary]).sentences
    texts = [sentence.text for sentence in sentences]
    distinct = list(dict.fromkeys(texts))
    results = track(parse_sentences(dictionary, distinct), "Parsing", len(distinct))
    parsed = {result.text: result.sentence for result in results if result.sentence.links}
    count = max(1, round(held_out * len(parsed)))
    if count >= len(parsed):
        raise UllgramError(
            f"{dictionary} links {len(parsed)} different sentences of {text}: too few to split"
        )
    chosen = np.random.default_rng(settings.seed).permutation(len(parsed)) < count
    test = {each: parsed[each] for each, held in zip(parsed, chosen, strict=True) if held}
    training = parses_of(parsed[each] for each in texts if each in parsed and each not in test)
    with tempfile.TemporaryDirectory() as scratch:
        place = folder or Path(scratch, "learned")
        learned = learn_dictionary(training, place, settings)
        corpus = EvaluationCorpus("held-out", list(test.values()), has_parses=True)
        evaluation = evaluate_dictionary(place, corpus)
    return RoundTrip(sum(each not in parsed for each in texts), learned, evaluation)
