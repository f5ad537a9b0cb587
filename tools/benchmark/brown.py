"""Exchange clustering against PyPI's brown-clustering, which has to be installed and is slow."""

import importlib.util
import time

import numpy as np

from ullgram.corpus.arrays import Corpus
from ullgram.learn import Source
from ullgram.learn.classes.exchange import ExchangeSettings, count_bigrams, exchange_classes

TOKENS, CLASSES, LEAST_COUNT = 1_000_000, 200, 5


def run(bench):
    """Both get the same text, in which the rare words are one word."""
    books = Source(bench.data / "books").corpus
    first = books.select(np.arange(np.searchsorted(books.starts, TOKENS)))
    spellings = np.where(first.counts >= LEAST_COUNT, np.array(first.words, object), "<rare>")
    sentences = [part.tolist() for part in np.split(spellings[first.tokens], first.starts[1:-1])]
    corpus = Corpus.from_sentences(sentences)
    racers = {"exchange": our_classes}
    if importlib.util.find_spec("brown_clustering"):
        racers["brown-clustering"] = brown_classes
    else:
        print("| brown-clustering: pip install it to compare | | | |")
    for name, racer in racers.items():
        racer(sentences[:20], Corpus.from_sentences(sentences[:20]), 4)  # compiles its kernels
        began = time.perf_counter(), time.process_time()
        classes = racer(sentences, corpus, CLASSES)
        spent = time.perf_counter() - began[0], time.process_time() - began[1]
        bits = log_likelihood(corpus, classes)
        bench.report(f"{name}, 1M tokens: log likelihood {bits:.4f} bits a token", *spent, "")


def our_classes(sentences, corpus, count):
    return exchange_classes(corpus, ExchangeSettings(classes=count))


def brown_classes(sentences, corpus, count):
    """With next to no smoothing, so that it too maximises the likelihood."""
    from brown_clustering import BigramCorpus, BrownClustering

    clusters = BrownClustering(BigramCorpus(sentences, alpha=1e-6), count).train()
    labels = {word: label for label, cluster in enumerate(clusters) for word in cluster}
    return np.array([labels[word] for word in corpus.words], np.int32)


def log_likelihood(corpus, classes):
    """Of the class-bigram model, with a boundary between sentences."""

    def weighted_logs(counts):
        return counts[counts > 0] @ np.log2(counts[counts > 0])

    bigrams = count_bigrams(corpus, classes)
    words = np.append(corpus.counts, len(corpus))
    total = weighted_logs(bigrams.data) - 2 * weighted_logs(bigrams.sum(axis=1))
    return (total + weighted_logs(words)) / words.sum()
