"""Measure `extend`: python tools/hidden_words.py TEXT... --test CORPUS... [--seed N]

Hides nouns, verbs and adjectives from Link Grammar English and extends it from TEXT. The test
sentences that hold a hidden word are then parsed before and after, against the full dictionary.
"""

import argparse
import random
import re
import tempfile
import time
from pathlib import Path

from ullgram.compiler import read_dictionary
from ullgram.evaluate import ScoreSettings, score_parses
from ullgram.evaluate.corpora import load_corpora
from ullgram.extending import extend_dictionary
from ullgram.extending.folder import copied_files, write_copy
from ullgram.learn.engine.source import Source
from ullgram.linkparser import ParseSettings
from ullgram.linkparser.engine import Engine

WORD_FILES = ("words.n.", "words.v.", "words.adj.")
WORD = re.compile(r"\w+")


def draw_hidden(english, corpus, count, seed):
    """Words of the text that only those files list, so that the guesser takes over each of them."""
    # An expression may refer to a word by its name, and a word of an idiom is never guessed.
    kept = set(re.findall(r"(\w+)\.\w", re.sub("%.*", "", english.path.read_text("utf-8"))))
    listed = set()
    for word in (word for entry in english.entries for word in entry.words):
        listed.add(word.text)
        if "_" in word.text or not word.place.path.name.startswith(WORD_FILES):
            kept.update(word.text.split("_"))
    words = [
        word for word in corpus.words if word.isalpha() and word in listed and word not in kept
    ]
    return set(random.Random(seed).sample(words, count))


def write_without(english, hidden, folder):
    files = copied_files(english.path.parent, folder.name)
    for name, content in files.items():
        if Path(name).name.startswith(WORD_FILES):
            kept = [w for w in content.decode().split() if w.partition(".")[0] not in hidden]
            files[name] = "\n".join([*kept, ""]).encode()
    write_copy(folder, files)


def timed_parses(dictionaries, texts):
    """Results and CPU seconds for each. They take turns, so that a busy machine slows all alike."""
    engines = [Engine(str(folder), ParseSettings(timeout=5)) for folder in dictionaries]
    results, seconds = [[] for _ in engines], [[] for _ in engines]
    for number, text in enumerate(texts):
        for turn in range(len(engines)):
            which, began = (number + turn) % len(engines), time.process_time()
            results[which].append(engines[which].parse(text))
            seconds[which].append(time.process_time() - began)
    return results, seconds


def link_errors(results, references):
    """Links that are missed, and links that are wrong."""
    sentences = ([each.sentence for each in side] for side in (results, references))
    counts = score_parses(*sentences, ScoreSettings(resamples=1)).corpora[0].counts
    return round(counts.expected + counts.produced - 2 * counts.matched)


def print_calibration(english, additions):
    words_of = {str(word): entry.words for entry in english.entries for word in entry.words}
    print("\n| Confidence | Hidden words | Likeliest entry is right |\n|---|--:|--:|")
    for low, high in ((0, 0.7), (0.7, 0.9), (0.9, 1)):
        right = [
            any(word.text == each.word for word in words_of[each.entries[0].model])
            for each in additions
            if low < each.confidence <= high
        ]
        print(f"| {low} to {high} | {len(right)} | {sum(right) / max(len(right), 1):.0%} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="+")
    parser.add_argument("--test", nargs="+", required=True)
    parser.add_argument("--hide", type=int, default=2000)
    parser.add_argument("--longest", type=int, default=25, help="words in a test sentence")
    parser.add_argument("--controls", type=int, default=300, help="sentences with no added word")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    english, corpus = read_dictionary("en"), Source(arguments.texts).corpus
    hidden = draw_hidden(english, corpus, arguments.hide, arguments.seed)
    tests = {
        sentence.text: set(WORD.findall(sentence.text.lower()))
        for each in load_corpora(arguments.test)
        for sentence in each.sentences
        if len(sentence.text.split()) <= arguments.longest
    }
    texts = [text for text, words in tests.items() if words & hidden]
    with tempfile.TemporaryDirectory() as scratch:
        reduced, extended = Path(scratch, "reduced"), Path(scratch, "extended")
        write_without(english, hidden, reduced)
        extension = extend_dictionary(reduced, corpus, extended)
        print(f"{extension}\n\n{len(texts)} sentences hold a hidden word.\n")
        print(
            "| Dictionary | Link errors | Same links | Null-linked | CPU s |\n|---|--:|--:|--:|--:|"
        )
        parses, times = timed_parses([english.path.parent, reduced, extended], texts)
        for name, results, seconds in zip(
            ("Full", "Guesser", "Extended"), parses, times, strict=True
        ):
            pairs = zip(results, parses[0], strict=True)
            same = sum(one.sentence.links == full.sentence.links for one, full in pairs)
            errors, nulls = link_errors(results, parses[0]), sum(each.nulls > 0 for each in results)
            print(f"| {name} | {errors} | {same} | {nulls} | {sum(seconds):.2f} |")
        faster = sum(after < before for before, after in zip(*times[1:], strict=True))
        print(f"\nExtended, it parses {faster} of them faster than with the guesser.")
        print_calibration(english, [each for each in extension.additions if each.word in hidden])

        added = [set(WORD.findall(each.word.lower())) for each in extension.additions]
        others = [text for text, words in tests.items() if not any(map(words.issuperset, added))]
        others = random.Random(0).sample(others, min(arguments.controls, len(others)))
        (before, after), _ = timed_parses([reduced, extended], others)
        changed = sum(old != new for old, new in zip(before, after, strict=True))
        print(f"\nOf {len(others)} sentences with no added word, {changed} parse otherwise.")


if __name__ == "__main__":
    main()
