"""The published methods: stages on the books, the commands, and a race with Brown clustering."""

import importlib.util
import resource
import time

import numpy as np

from ullgram.corpus.arrays import Corpus
from ullgram.learn import Run, Settings, Source, save_sections, stage_names
from ullgram.learn.contract import check_stage
from ullgram.learn.exchange import ExchangeSettings, count_bigrams, exchange_classes
from ullgram.learn.published.similarity import Measure
from ullgram.learn.published.trimming import trimmed

SWEEP = """
inputs = "books.ulm"
corpora = "small.ull"
preset = "mst-discrim"
set = { compile.unknown = "ranked" }
vary = { discrim.cut = [0.5, 0.65, 0.75] }
"""
RACE_TOKENS, RACE_CLASSES, RACE_LEAST_COUNT = 1_000_000, 200, 5


def run(bench):
    for name in (
        "mpg",
        "discrim",
        "majority",
        "ale",
        "wordspace",
        "exchange",
        "probability-jaccard",
    ):
        check_stage(name)  # compiles the kernels
    source = Source(bench.data / "books")
    stages(bench, source)
    commands(bench)
    race(bench, source.corpus)


def stages(bench, source):
    planar = Run(source, Settings(changes={"parser": "mpg"}))
    bench.call("books: read, count pairs, MI and MPG parses", planar.get, "parses")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"| (this process's peak so far) | | | {peak} |")
    del planar

    trees = Run(source, Settings(changes={"parser": "mst"}))
    bench.call("books: count pairs, MI and MST parses", trees.get, "parses")
    sections = bench.call("books: count sections", trees.get, "untrimmed")
    del trees
    save_sections(sections, bench.scratch / "books.ulm")
    rows = sections.commonest(2000)
    for name in stage_names("measure"):
        bench.call(
            f"2,000 words, all pairs, untrimmed: {name}", Measure(name), sections.counts, rows, rows
        )
    mini_sized = trimmed(sections, "huge")
    for name in ("discrim", "disinfo"):
        clustering = Run(Source(mini_sized), Settings(changes={"clusterer": name}))
        bench.call(f"{name}, {len(mini_sized.numbers):,} words", clustering.get, "clustering")


def commands(bench):
    small, parses = bench.data / "test" / "ull-silver-short.txt", bench.data / "parses"
    small_parses = bench.data / "ull" / "CDS-LG-English-clean.ull"
    (bench.scratch / "small.ull").write_bytes(small_parses.read_bytes())
    (bench.scratch / "sweep.toml").write_text(SWEEP)
    for name, *arguments in [
        ("learn --preset ull-ale, parses", "learn", parses, "-o", "ale", "--preset=ull-ale"),
        ("learn --preset mst-discrim, small", "learn", small, "-o", "a", "--preset=mst-discrim"),
        ("the same, books' matrix", "learn", "books.ulm", "-o", "b", "--preset=mst-discrim"),
        ("sweep, 3 variants of that", "sweep", "sweep.toml", "-o", "sweep"),
        ("matrix count, small", "matrix", "count", small, "-o", "small.ulm", "--parser=mst"),
        ("matrix neighbours, small", "matrix", "neighbours", "small.ulm", "the"),
        ("matrix neighbours, books", "matrix", "neighbours", "books.ulm", "the"),
        ("matrix components, books", "matrix", "components", "books.ulm", "--trim=mini"),
        ("wordspace build, small", "wordspace", "build", small, "-o", "small.ulw"),
        ("wordspace build, books", "wordspace", "build", bench.data / "books", "-o", "books.ulw"),
        ("wordspace words, books", "wordspace", "words", "books.ulw", "suit NOT coat"),
        ("wordspace senses, books", "wordspace", "senses", "books.ulw", "suit"),
    ]:
        bench.command(name, *arguments)


def race(bench, books):
    """Both get the same text, in which the rare words are one word."""
    first = books.select(np.arange(np.searchsorted(books.starts, RACE_TOKENS)))
    spellings = np.where(first.counts >= RACE_LEAST_COUNT, np.array(first.words, object), "<rare>")
    sentences = [part.tolist() for part in np.split(spellings[first.tokens], first.starts[1:-1])]
    corpus = Corpus.from_sentences(sentences)
    racers = {"exchange": lambda: exchange_classes(corpus, ExchangeSettings(classes=RACE_CLASSES))}
    if importlib.util.find_spec("brown_clustering"):
        racers["brown-clustering"] = lambda: brown_classes(sentences, corpus.words)
    else:
        print("| brown-clustering: pip install it to compare | | | |")
    for name, racer in racers.items():
        began = time.perf_counter(), time.process_time()
        classes = racer()
        spent = time.perf_counter() - began[0], time.process_time() - began[1]
        bits = log_likelihood(corpus, classes)
        bench.report(f"{name}, 1M tokens: log likelihood {bits:.4f} bits a token", *spent, "")


def brown_classes(sentences, words):
    """With next to no smoothing, so that it too maximises the likelihood."""
    from brown_clustering import BigramCorpus, BrownClustering

    clusters = BrownClustering(BigramCorpus(sentences, alpha=1e-6), RACE_CLASSES).train()
    labels = {word: label for label, cluster in enumerate(clusters) for word in cluster}
    return np.array([labels[word] for word in words], np.int32)


def log_likelihood(corpus, classes):
    """Of the class-bigram model, with a boundary between sentences."""

    def weighted_logs(counts):
        return counts[counts > 0] @ np.log2(counts[counts > 0])

    bigrams = count_bigrams(corpus, classes)
    words = np.append(corpus.counts, len(corpus))
    total = weighted_logs(bigrams.data) - 2 * weighted_logs(bigrams.sum(axis=1))
    return (total + weighted_logs(words)) / words.sum()
