"""Heads, relations and tags against a treebank, as the CoNLL 2018 shared task scored them.

Both sides are read from their CoNLL-U rows, so the figures are those that `udeval` gives for the
file that `parse` writes.
"""

from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

from ullgram.corpus.conllu_writer import conllu_rows
from ullgram.corpus.sentence import Sentence
from ullgram.corpus.tokeniser import is_punctuation
from ullgram.evaluate.alignment import letters
from ullgram.evaluate.statistics import Counts, pooled

SHORT_SENTENCE = 10  # words, as in the WSJ10 corpus of Klein and Manning (2004)
ROOT = 0

Span = tuple[int, int]
Stretch = tuple[list[Sentence], list[Sentence]]  # the test's and the reference's, of one text


class Attachments(NamedTuple):
    """Words that are right, that the test has and that the treebank has, for each measure."""

    words: Counts
    upos: Counts
    uas: Counts
    las: Counts


class _Word(NamedTuple):
    number: int
    form: str
    span: Span  # of its token, in the text without spaces
    in_multiword: bool
    tag: str
    head: int | None
    relation: str
    sentence: int


def attachment_scores(stretches: Iterable[Stretch]) -> dict[str, Attachments]:
    """For all the words, and for the subsets that the literature scores."""
    every, spoken, short = [], [], []
    for tests, references in stretches:
        ours, theirs = _words(tests), _words(references)
        partners = dict(_aligned(ours, theirs))
        every.append(_counts(ours, theirs, partners))
        starts, homes = [word.span[0] for word in theirs], [word.sentence for word in theirs]
        theirs = [word for word in theirs if not _is_mark(word)]
        ours = [word for word in ours if not _is_mark(partners.get(word, word._replace(tag="_")))]
        spoken.append(_counts(ours, theirs, partners))
        lengths = Counter(word.sentence for word in theirs)
        ours, theirs = (
            [w for w in side if lengths[homes[bisect(starts, w.span[0]) - 1]] <= SHORT_SENTENCE]
            for side in (ours, theirs)
        )
        short.append(_counts(ours, theirs, partners))
    subsets = {"all": every, "no-punctuation": spoken, f"up-to-{SHORT_SENTENCE}": short}
    return {
        name: Attachments(*map(pooled, zip(*sentences, strict=True)))
        for name, sentences in subsets.items()
        if any(each.words.expected for each in sentences)
    }


def common_stretches(tests: list[Sentence], references: list[Sentence]) -> list[Stretch] | None:
    """If both have the same text, it is cut wherever both end a sentence."""
    texts = [[letters(each.text) for each in side] for side in (tests, references)]
    if "".join(texts[0]) != "".join(texts[1]):
        return None
    ends = [accumulate(len(text) for text in side) for side in texts]
    ours, theirs = ({end: count for count, end in enumerate(side, 1)} for side in ends)
    cuts = [(0, 0), *((ours[end], theirs[end]) for end in ours if end in theirs)]
    return [(tests[a:c], references[b:d]) for (a, b), (c, d) in pairwise(cuts)]


def _counts(ours: list[_Word], theirs: list[_Word], partners: dict[_Word, _Word]) -> Attachments:
    numbers: dict[int | None, int] = {own.number: other.number for own, other in partners.items()}
    numbers[ROOT] = ROOT
    found = [(word, partners[word]) for word in ours if word in partners]
    tagged = [own for own, other in found if own.tag == other.tag]
    attached = [(own, other) for own, other in found if numbers.get(own.head, -1) == other.head]
    labelled = [own for own, other in attached if own.relation == other.relation]
    right = len(found), len(tagged), len(attached), len(labelled)
    return Attachments(*(Counts(count, len(ours), len(theirs)) for count in right))


def _is_mark(word: _Word) -> bool:
    return is_punctuation(word.form) if word.tag == "_" else word.tag == "PUNCT"


def _words(sentences: list[Sentence]) -> list[_Word]:
    """Numbered from 1 through all the sentences."""
    words, span = list[_Word](), (0, 0)
    for index, sentence in enumerate(sentences):
        before, multiword_end = len(words), 0
        for name, form, _, tag, _, _, head, relation, *_ in conllu_rows(sentence):
            first, _, last = name.partition("-")
            inside = int(first) <= multiword_end
            if not inside:
                span = span[1], span[1] + len(letters(form))
            if last:
                multiword_end = int(last)
                continue
            parent = None if head == "_" else ROOT if head == "0" else before + int(head)
            relation = relation.partition(":")[0]
            words.append(_Word(len(words) + 1, form, span, inside, tag, parent, relation, index))
    return words


def _aligned(ours: list[_Word], theirs: list[_Word]) -> Iterator[tuple[_Word, _Word]]:
    """Words pair by their place in the text; inside multiword tokens, by their forms."""
    regions: list[Span] = []
    for start, end in sorted({word.span for word in ours + theirs if word.in_multiword}):
        if regions and start < regions[-1][1]:
            start, earlier_end = regions.pop()
            end = max(end, earlier_end)
        regions.append((start, end))

    def place(word: _Word) -> Span:
        before = bisect(regions, word.span[0], key=itemgetter(0))
        is_inside = before and word.span[1] <= regions[before - 1][1]
        return regions[before - 1] if is_inside else word.span

    multiwords = set(regions)
    others = {span: list(words) for span, words in groupby(theirs, place)}
    for span, words in groupby(ours, place):
        if span in multiwords:
            yield from _common_subsequence(list(words), others.get(span, []))
        else:
            yield from zip(words, others.get(span, []), strict=False)


def _common_subsequence(ours: list[_Word], theirs: list[_Word]) -> list[tuple[_Word, _Word]]:
    """The longest, by forms without letter case."""
    later: list[list[tuple[_Word, _Word]]] = [[]] * (len(ours) + 1)
    for other in reversed(theirs):
        best = later.copy()  # best[n] is for `ours[n:]`, and `theirs` from `other` on
        for n, own in reversed(list(enumerate(ours))):
            if own.form.lower() == other.form.lower():
                best[n] = [(own, other), *later[n + 1]]
            else:
                best[n] = max(later[n], best[n + 1], key=len)
        later = best
    return later[0]
