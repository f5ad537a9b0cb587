"""Which senses a token takes: what the compiled dictionary's entries and regexes do, in Python."""

import heapq
from collections import defaultdict
from dataclasses import dataclass
from itertools import count

from ullgram.corpus.tokeniser import Tokeniser, fold_quotes
from ullgram.grammar.model import Shape
from ullgram.grammar.shapes import shape_fits
from ullgram.lexicon.costs import Senses
from ullgram.lexicon.plan import Plan
from ullgram.lexicon.vocabulary import case_pairs

NO_SENSES, WALL_ENTRY = 0, 1
CASELESS_WORDS = 100


@dataclass(frozen=True)
class Lookup:
    """An entry is a number for a set of senses."""

    tokeniser: Tokeniser
    has_wall: bool
    listed: dict[str, int]
    caseless: dict[str, int]  # by folded case; for tokens with a capital that are not listed
    firm_capitals: frozenset[str]  # listed, and not taken for a lower-case word at a start
    shapes: list[tuple[Shape, int]]
    fallback: int

    def known(self, token: str, at_start: bool) -> int | None:
        """`at_start` says that a capital may only mark the start of a sentence or a quotation."""
        if at_start and "A" <= token[0] <= "Z" and token not in self.firm_capitals:
            lowered = self.listed.get(token[0].lower() + token[1:])
            if lowered is not None:
                return lowered
        entry = self.listed.get(token)
        return self.caseless.get(token.lower()) if entry is None and token[0].isupper() else entry

    def guessed(self, token: str) -> int:
        fitting = (entry for shape, entry in self.shapes if shape_fits(shape, token))
        return next(fitting, self.fallback)


def make_lookup(plan: Plan) -> tuple[Lookup, list[Senses]]:
    """With the senses of each entry."""
    vocabulary, (shapes, fallbacks) = plan.vocabulary, plan.guesses
    walls = tuple((each.name, 0.0) for each in plan.lexicon.categories if each.is_wall)
    numbers: defaultdict[Senses, int] = defaultdict(count(WALL_ENTRY + 1).__next__)
    listed = {w: numbers[senses] for w, senses in vocabulary.senses.items() if w == fold_quotes(w)}
    for word, senses in vocabulary.senses.items():  # a grammar may spell a word with curly quotes
        listed.setdefault(word if word in listed else fold_quotes(word), numbers[senses])
    counts = vocabulary.counts
    firm = {b for a, b in case_pairs(vocabulary) if counts.get(a, 0) <= counts.get(b, 0)}
    lookup = Lookup(
        vocabulary.tokeniser,
        bool(walls),
        listed,
        {word.lower(): numbers[vocabulary.senses[word]] for word in caseless_words(plan)[::-1]},
        frozenset(firm | (vocabulary.kept_whole & listed.keys())),
        [(shape, numbers[senses]) for shape, senses in shapes.items()],
        numbers[tuple(sense for senses in fallbacks for sense in senses)],
    )
    return lookup, [(), walls, *numbers]


def caseless_words(plan: Plan) -> list[str]:
    """Words that also stand for their spellings with capitals, wherever those are unknown.

    Where a rule guesses at capitals, only the commonest do: the rest are likelier names.
    """
    vocabulary = plan.vocabulary
    words = [word for word in vocabulary.counts if word.isalnum() or word[0].isalpha()]
    words = [word for word in words if word[-1].isalnum() and word not in vocabulary.kept_whole]
    if Shape("capital") not in plan.guesses.shapes:
        return words
    return heapq.nlargest(CASELESS_WORDS, words, key=vocabulary.counts.__getitem__)
