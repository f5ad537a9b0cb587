"""Word classes that each have one part of speech, and whose words behave alike in the trees.

A *sense* is a word with one of the text's classes and one part of speech.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ullgram.corpus.arrays import Corpus, Parses, numbered, tallied
from ullgram.learn.builders.factored.trees import Trees
from ullgram.learn.core.clustering import Clustering
from ullgram.learn.core.linear import kmeans, membership

Numbers = NDArray[np.int64]

# Of the tokens in trees: what a word needs for a class of its own, and the size of other classes.
WORD_SHARE, LEAST_WORD_COUNT = 1 / 1000, 30
CLASS_SHARE, LEAST_CLASS_COUNT = 1 / 100, 500
BORROWED = 8.0  # tokens of words like it that are added to a word's own
AMPLE_TOKENS = (
    500_000  # with less text, words are too rare to be told apart within a part of speech
)
MOST_HABITS = 200
CLUSTERED_TOKENS = 3000  # for each part of speech
UNIVERSAL_TAGS = frozenset(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()  # noqa: SIM905
)


def split_by_upos(
    parses: Parses, upos: NDArray[np.int16], tags: NDArray[np.uint16], seed: int
) -> tuple[NDArray[np.uint16], list[str]]:
    """Each token's class, and each class's part of speech. `tags` are the text's own classes."""
    corpus = parses.corpus
    shape = len(corpus.words), int(tags.max()) + 1, len(parses.upos_names) + 1
    keys = np.ravel_multi_index((corpus.tokens, tags, upos + 1), shape)
    distinct = np.unique(keys)
    senses = np.searchsorted(distinct, keys)
    words, classes, parts = np.unravel_index(distinct, shape)
    short, long = (
        np.unique([word[-length:] for word in corpus.words], return_inverse=True)[1][words]
        for length in (1, 3)
    )
    parts, weights = parts - 1, np.bincount(senses)
    for groups in numbered(words, classes), words, numbered(classes, long), classes, 0 * words:
        parts = np.where(parts < 0, _commonest(parts, groups, weights), parts)

    trees = Trees.of(parses, senses)
    counts = np.bincount(trees.classes[trees.offsets != 0], minlength=len(distinct))
    habits = _habits(trees, parts)
    own = numbered(parts, words)
    least = max(LEAST_WORD_COUNT, WORD_SHARE * counts.sum())
    alone = np.bincount(own, counts)[own] >= least
    size = max(LEAST_CLASS_COUNT, CLASS_SHARE * counts.sum())
    clusters, random = np.zeros_like(parts), np.random.default_rng(seed)
    for part in np.unique(parts).tolist() if len(tags) >= AMPLE_TOKENS else ():
        rows = np.flatnonzero((parts == part) & ~alone)
        if (count := round(counts[rows].sum() / size)) > 1:
            views = classes[rows], short[rows], long[rows], words[rows]
            profiles = _profiles(habits[rows], counts[rows], *views)
            drawn = random.choice(len(rows), CLUSTERED_TOKENS, p=counts[rows] / counts[rows].sum())
            members = membership(kmeans(profiles[drawn], count, seed))
            centres = (members @ profiles[drawn]) / members.sum(axis=1)[:, None]
            clusters[rows] = (2 * profiles @ centres.T - (centres**2).sum(axis=1)).argmax(axis=1)
    split = numbered(parts, np.where(alone, own, -1), clusters)
    names = [parses.upos_names[part] for part in parts[np.unique(split, return_index=True)[1]]]
    return split.astype(np.uint16)[senses], names


def user_labels(clustering: Clustering, corpus: Corpus, tags: NDArray[np.uint16]) -> list[str]:
    """For each class of `tags`, the label that a class file gave most of its tokens, or none."""
    if not clustering.labels:
        return []
    classes = clustering.main_classes(len(corpus.words), gaps=True)
    votes = tallied((int(tags.max()) + 1, len(clustering.labels) + 1), tags, classes[corpus.tokens])
    return [[*clustering.labels, ""][number] for number in votes.argmax(axis=1).tolist()]


def _commonest(parts: Numbers, groups: Numbers, weights: Numbers) -> Numbers:
    """For each sense, the commonest known part of speech in its group, or -1."""
    known = np.flatnonzero(parts >= 0)
    pairs = numbered(groups[known], parts[known])
    rising = known[np.argsort(np.bincount(pairs, weights[known])[pairs], kind="stable")]
    best = np.full(groups.max() + 1, -1)
    best[groups[rising]] = parts[rising]
    return best[groups]


def _habits(trees: Trees, parts: Numbers) -> sparse.csr_array:
    """How often each sense has each sort of head, and each sort of dependent."""
    words = np.flatnonzero(trees.offsets)
    own, above = trees.classes[words], trees.classes[trees.heads[words]]
    sides, relations, parts = trees.offsets[words] > 0, trees.relations[words], np.append(parts, -1)
    upward, downward = (numbered(2 * relations + sides, parts[other]) for other in (above, own))
    rows = np.append(own, above[above >= 0])
    columns = np.append(upward, upward.max() + 1 + downward[above >= 0])
    shape = len(parts) - 1, int(columns.max()) + 1
    return sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape)


def _profiles(
    habits: sparse.csr_array,
    counts: Numbers,
    classes: Numbers,
    short: Numbers,
    long: Numbers,
    words: Numbers,
) -> NDArray[np.float32]:
    """A word takes after those of its class with its `long` ending, and they after wider groups."""
    habits = habits[:, np.argsort(-habits.sum(axis=0), kind="stable")[:MOST_HABITS]]

    def rates(groups: Numbers, backoff: NDArray[np.float32]) -> NDArray[np.float32]:
        members = membership(groups := numbered(groups)).astype(np.float32)
        totals = (members @ counts + BORROWED).astype(np.float32)[groups, None]
        return ((members @ habits).toarray()[groups] + BORROWED * backoff) / totals

    usual = (habits.sum(axis=0) / counts.sum()).astype(np.float32)
    found = (rates(classes, usual) + rates(long, rates(short, usual))) / 2
    for groups in numbered(classes, short), numbered(classes, long), words:
        found = rates(groups, found)
    return np.sqrt(found)
