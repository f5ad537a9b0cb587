"""Score the three ways with unknown words: python tools/unknown_words.py CORPUS [GRAMMAR]

Only the sentences with a word that the grammar lacks are scored, since the rest parse alike.
"""

import argparse
import os
import tempfile
from pathlib import Path

from ullgram.compiler import CompileSettings, compile_grammar
from ullgram.evaluate import EvaluationCorpus, evaluate_dictionary, load_corpus
from ullgram.grammar import read_grammar
from ullgram.linkparser import ParseSettings


def children_seconds():
    return os.times().children_user + os.times().children_system


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("grammar", nargs="?", default="english")
    parser.add_argument("--timeout", type=int, default=5, help="CPU seconds for each try")
    arguments = parser.parse_args()

    grammar, parsing = read_grammar(arguments.grammar), ParseSettings(timeout=arguments.timeout)
    known = {word.lower() for word_class in grammar.word_classes for word in word_class.words}
    sentences, split = load_corpus(arguments.corpus).sentences, grammar.tokeniser.split
    chosen = [each for each in sentences if not known.issuperset(split(each.text.lower()))]
    corpus = EvaluationCorpus(arguments.corpus, chosen)
    evaluate_dictionary("adjacent", corpus)  # parses the reference, untimed

    print(f"{len(chosen)} of {len(sentences)} sentences have an unknown word\n")
    print("| `--unknown` | P | R | F1 | Timed out | CPU time against `ranked` |")
    print("|---|--:|--:|--:|--:|--:|")
    seconds = {}
    for way in ("ranked", "every-class", "none"):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch, way)
            compile_grammar(grammar, folder, CompileSettings(unknown=way))
            before = children_seconds()
            (score,) = evaluate_dictionary(folder, corpus, parsing=parsing).corpora
            seconds[way] = children_seconds() - before
        print(
            f"| `{way}` | {score.precision:.3f} | {score.recall:.3f} | {score.f1:.3f} "
            f"| {score.outcomes['timed out']} | {seconds[way] / seconds['ranked']:.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
