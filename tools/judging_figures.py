"""The figures of docs/judging.md: python tools/judging_figures.py DATA [GRAMMAR]

GRAMMAR was learned from DATA/books. It is scored on the minimal pairs and the starred sentences,
and its perplexity on two other books is set beside that of a trigram from the same text.
"""

import argparse
from pathlib import Path

import numpy as np

from ullgram import Judge, judge_corpora, judge_pairs
from ullgram.learn import Source

HELD_OUT = "gutenberg-raw/1342.txt", "gutenberg-raw/11-0.txt"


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


def print_perplexities(judge, corpus, held_out):
    """The trigram has the grammar's tokens and vocabulary, and spells unknown words as it does."""
    rows, totals = judge.vocabulary.rows, judge.vocabulary.totals
    size, new_share = len(rows) + 2, (totals[len(rows) :].sum() + 1) / (totals.sum() + 1)
    train = np.array([rows.get(word, size - 2) for word in corpus.words])[corpus.tokens]
    print(f"Training: {len(train):,} tokens, {np.sum(train == size - 2):,} not in the grammar")
    train = with_edges(train, corpus.starts, size - 1)
    for judged in judge_corpora(judge, held_out, places=False).corpora:
        sentences = [each.tokens for each in judged.judged()]
        tokens = [token for sentence in sentences for token in sentence]
        test = np.array([rows.get(token, size - 2) for token in tokens])
        starts = np.cumsum([0, *map(len, sentences)])
        logs = trigram_logs(train, with_edges(test, starts, size - 1), size)
        assert len(logs) == len(tokens) + len(sentences)
        new = [token for token in tokens if token not in rows]
        spelling = (judge.vocabulary.weights(new)[0] - np.log(new_share)).sum()
        print(f"{judged.name}: {len(tokens):,} tokens, {len(new):,} unknown")
        for name, total in ("grammar", judged.log_probability), ("trigram", logs.sum() + spelling):
            whole, unspelled = (np.exp(-x / len(logs)) for x in (total, total - spelling))
            print(f"  {name}: perplexity {whole:.1f}; {unspelled:.1f} without the spellings")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("grammar", nargs="?", default="english")
    arguments = parser.parse_args()
    data, judge = arguments.data, Judge(arguments.grammar)
    print(judge_pairs(judge, data / "blimp.tsv").as_text())
    print(judge_corpora(judge, data / "test/corpus-basic.batch", places=False).as_text())
    print_perplexities(judge, Source(data / "books").corpus, [data / name for name in HELD_OUT])
