"""The figures of docs/judging.md: python tools/judging_figures.py DATA [GRAMMAR] [--every N]

Scores GRAMMAR on the minimal pairs. Then learns a grammar from every Nth book, and compares its
perplexity on a book that is left out with a trigram's, on the same tokens and vocabulary.
"""

import argparse
from pathlib import Path

import numpy as np

from ullgram import Judge, Settings, judge_corpora, judge_pairs
from ullgram.learn import Run, Source

HELD_OUT = "frances-hodgson-burnett_the-secret-garden.txt"


def with_edges(tokens, starts, edge):
    """Trigrams, as three columns. Two `edge`s stand before each sentence, and one after it."""
    stream = np.insert(tokens.astype(np.int64), np.repeat(starts, 2), edge)
    rows = np.c_[stream[:-2], stream[1:-1], stream[2:]][:-1]
    return rows[(rows[:, 1] != edge) | (rows[:, 2] != edge)]


def looked_up(keys, values, wanted):
    places = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return np.where(keys[places] == wanted, values[places], 0)


def interpolated(grams, counts, wanted, size, lower):
    """One order of modified Kneser-Ney (Chen and Goodman, 1998). An n-gram is one number."""
    n = np.bincount(counts, minlength=5)
    y = n[1] / (n[1] + 2 * n[2])
    discounts = np.array([0] + [k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3)])
    taken = discounts[np.minimum(counts, 3)]
    contexts, rows = np.unique(grams // size, return_inverse=True)
    total, spare = (
        looked_up(contexts, np.bincount(rows, x), wanted // size) for x in (counts, taken)
    )
    kept = looked_up(grams, counts - taken, wanted)
    return np.where(total > 0, (kept + spare * lower) / np.maximum(total, 1), lower)


def trigram_logs(train, test, size):
    """The log probability of each test trigram. Words are below `size`; the last two are the
    unknown word and the edge. The unknown word gets the mass that the unigrams spare.
    """
    seen, wanted = ((rows[:, 0] * size + rows[:, 1]) * size + rows[:, 2] for rows in (train, test))
    trigrams, counts = np.unique(seen, return_counts=True)
    bigrams, before = np.unique(trigrams % size**2, return_counts=True)
    opening = bigrams // size == size - 1  # nothing comes before these, so they keep their counts
    before[opening] = looked_up(trigrams, counts, (size - 1) * size**2 + bigrams[opening])
    words, kinds = np.unique(bigrams % size, return_counts=True)
    chances = interpolated(words, kinds, wanted % size, size, wanted % size == size - 2)
    chances = interpolated(bigrams, before, wanted % size**2, size, chances)
    return np.log(interpolated(trigrams, counts, wanted, size, chances))


def perplexities(books, held_out):
    run = Run(Source(books), Settings())
    judge, corpus = Judge(run.grammar()), run.source.corpus
    [judged] = judge_corpora(judge, held_out, places=False).corpora
    rows, size = judge.vocabulary.rows, len(judge.vocabulary.rows) + 2
    sentences = [each.tokens for each in judged.judged()]
    tokens = [token for sentence in sentences for token in sentence]
    train = np.array([rows.get(word, size - 2) for word in corpus.words])[corpus.tokens]
    test = np.array([rows.get(token, size - 2) for token in tokens])
    starts = np.cumsum([0, *map(len, sentences)])
    logs = trigram_logs(
        with_edges(train, corpus.starts, size - 1), with_edges(test, starts, size - 1), size
    )
    assert len(logs) == len(tokens) + len(sentences)
    # The trigram spells an unknown word as the grammar does.
    new = [token for token in tokens if token not in rows]
    totals = judge.vocabulary.totals
    share = (totals[len(rows) :].sum() + 1) / (totals.sum() + 1)
    spelling = (judge.vocabulary.weights(new)[0] - np.log(share)).sum()
    print(
        f"{len(books)} books, {len(train):,} tokens; {len(test):,} held out, {len(new):,} unknown"
    )
    for name, total in ("grammar", judged.log_probability), ("trigram", logs.sum() + spelling):
        whole, unspelled = (np.exp(-x / len(logs)) for x in (total, total - spelling))
        print(f"  {name}: perplexity {whole:.1f}; {unspelled:.1f} without the spellings")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("grammar", nargs="?", default="english")
    parser.add_argument("--every", type=int, nargs="*", default=[75, 10, 1], metavar="N")
    arguments = parser.parse_args()
    print(judge_pairs(arguments.grammar, arguments.data / "blimp.tsv").as_text(), flush=True)
    books = sorted(
        set((arguments.data / "books").glob("*.txt")) - {arguments.data / "books" / HELD_OUT}
    )
    for step in arguments.every:
        perplexities(books[::step], arguments.data / "books" / HELD_OUT)
