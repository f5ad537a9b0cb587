"""Every spelling that a dictionary takes, with its senses, and how raw text reaches it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import filterfalse

from ullgram.corpus.tokeniser import (
    DOUBLE_QUOTES,
    LOWER_CASE_ONLY,
    SCHOLARLY,
    SINGLE_QUOTES,
    Tokeniser,
    capitalised,
    fold_quotes,
    is_chunk,
    is_mark,
    literal,
    visible,
)
from ullgram.grammar.model import WALL_CLASS
from ullgram.lexicon.costs import SenseCosts, Senses
from ullgram.lexicon.model import Lexicon
from ullgram.lexicon.summary import Summary
from ullgram.limits import MAX_TOKEN_BYTES

UNKNOWN_WORD = "<UNKNOWN-WORD>"
MUCH_COMMONER = 10
LONGEST_KEPT = 150  # bytes of pattern for a word that the affix rules would split
RARE_SHARE = 1e-5  # of tokens; a commoner `al` is a word of the language, and not `et al.`

_UNTYPABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")
_QUOTE = re.compile(f"[{SINGLE_QUOTES}{DOUBLE_QUOTES}]")
_HYPHENATED = re.compile("[a-zA-Z]+(?:-[a-zA-Z]+)+")  # common, and never split


@dataclass
class Vocabulary:
    senses: dict[str, Senses]  # the grammar's words, then other spellings of them
    counts: dict[str, float]  # of the grammar's words alone
    kept_whole: set[str]  # what the affix rules must not split
    base_tokeniser: Tokeniser  # the grammar's

    @property
    def tokeniser(self) -> Tokeniser:
        """The one that splits text as the dictionary does."""
        return replace(self.base_tokeniser, abbreviations=frozenset(self.kept_whole))

    def remove(self, words: list[str], reason: str, summary: Summary) -> None:
        summary.drop(f"words {reason}", (word for word in words if word in self.counts))
        for word in words:
            del self.senses[word]
            self.counts.pop(word, None)
            self.kept_whole.discard(word)


def gather_vocabulary(
    lexicon: Lexicon, tokeniser: Tokeniser, sense_costs: SenseCosts, summary: Summary
) -> Vocabulary:
    classes: dict[str, tuple[tuple[str, float | None], ...]] = {}
    counts: dict[str, float] = {}
    for category in lexicon.categories:
        for word, count in category.words.items():
            classes[word] = (*classes.get(word, ()), (category.name, count))
            counts[word] = counts.get(word, 0) + (count or 0)
    costs = {seen: sense_costs(dict(seen)) for seen in set(classes.values())}  # rare words agree
    senses = {word: costs[seen] for word, seen in classes.items()}
    tokeniser = _with_scholarly(tokeniser, counts)
    vocabulary = Vocabulary(senses, counts, set(), tokeniser)
    marked = filterfalse(str.isalnum, classes)
    untypable = [word for word in marked if not is_chunk(visible(word)) or _UNTYPABLE.search(word)]
    vocabulary.remove(untypable, "that hold a space or a control character", summary)
    _add_spellings(vocabulary, tokeniser)
    _keep_whole(vocabulary, tokeniser, summary)
    reserved = {UNKNOWN_WORD} | {each.name for each in lexicon.categories} & {WALL_CLASS}
    clashes = sorted(reserved & vocabulary.senses.keys())
    vocabulary.remove(clashes, "that the library reserves", summary)
    return vocabulary


def case_pairs(vocabulary: Vocabulary) -> Iterator[tuple[str, str]]:
    """`will` and `Will`, where both are defined and the library would lower the second."""
    for word in vocabulary.senses:
        if "a" <= word[0] <= "z" and word not in vocabulary.kept_whole:
            capital = capitalised(word)
            if capital in vocabulary.senses and capital not in vocabulary.kept_whole:
                yield word, capital


def _with_scholarly(tokeniser: Tokeniser, counts: dict[str, float]) -> Tokeniser:
    most = RARE_SHARE * sum(counts.values())
    kept = {word for word in SCHOLARLY if word[:-1] not in counts or 0 < counts[word[:-1]] < most}
    return replace(tokeniser, abbreviations=tokeniser.abbreviations | kept)


def _add_spellings(vocabulary: Vocabulary, tokeniser: Tokeniser) -> None:
    senses, counts = vocabulary.senses, Counter(vocabulary.counts)
    for word in list(filterfalse(str.isprintable, senses)):
        senses.setdefault(visible(word), senses[word])
    for stopped in sorted(tokeniser.abbreviations):
        for known, other in ((stopped, stopped[:-1]), (stopped[:-1], stopped)):
            if known in senses and other:
                senses.setdefault(other, senses[known])
    # The dictionary's locale is C, so that it acts alike everywhere. The library then lowers only
    # an ASCII capital at the start of a sentence, and any other needs a spelling of its own.
    for word in [word for word in senses if not word[0].isascii() and word[0].islower()]:
        capital = capitalised(word)
        if capital not in senses or counts[word] > MUCH_COMMONER * counts[capital] > 0:
            senses[capital] = senses[word]
    for word in list(filter(_QUOTE.search, senses)):
        for spelling in _requoted(word):
            senses.setdefault(spelling, senses[word])


def _requoted(word: str) -> Iterator[str]:
    """The word with each style of quote."""
    folded = fold_quotes(word)
    for quotes in (SINGLE_QUOTES, DOUBLE_QUOTES):
        if quotes[0] in folded:
            yield from (folded.replace(quotes[0], quote) for quote in quotes)


def _keep_whole(vocabulary: Vocabulary, tokeniser: Tokeniser, summary: Summary) -> None:
    """A grammar may list `50%`, which the tokeniser splits; the library would try both."""
    senses = vocabulary.senses
    marked = filterfalse(_HYPHENATED.fullmatch, filterfalse(str.isalnum, senses))
    split = {word for word in marked if len(tokeniser.split(word)) > 1}
    too_long = [
        word
        for word in senses
        if len(word.encode()) > MAX_TOKEN_BYTES
        or (word in split and len(literal(word).encode()) > LONGEST_KEPT)
    ]
    vocabulary.kept_whole = split | tokeniser.abbreviations
    for abbreviation in tokeniser.abbreviations:
        vocabulary.kept_whole.update(_requoted(abbreviation))
    # Else a kept word could be peeled off the front of a longer one: `..` off `...`.
    starts = {word[0] for word in split}
    vocabulary.kept_whole.update(
        word for word in senses if word[0] in starts and len(word) > 1 and is_mark(word[-1])
    )
    # The library never lowers these.
    for word in sorted((vocabulary.kept_whole - LOWER_CASE_ONLY) & senses.keys()):
        senses.setdefault(capitalised(word), senses[word])
        vocabulary.kept_whole.add(capitalised(word))
    vocabulary.remove(too_long, "too long for a dictionary", summary)
