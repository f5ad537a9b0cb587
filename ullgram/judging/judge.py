"""The probability of a sentence, its score, and the place where it goes wrong."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, pairwise
from math import log
from typing import Any

import numpy as np

from ullgram.corpus.arrays import offsets_of
from ullgram.corpus.tokeniser import CAPITAL_AFTER, fold_quotes
from ullgram.files import StrPath
from ullgram.grammar import Grammar, read_grammar
from ullgram.judging.linkages import LinkageModel
from ullgram.judging.loading import grammar_file, load_counts
from ullgram.judging.sampling import END_CHANCE
from ullgram.judging.trees import TreeModel
from ullgram.limits import MAX_PARSED_CHARACTERS
from ullgram.parallel import map_shards
from ullgram.parser.chart import Words
from ullgram.parser.results import Text, checked_texts
from ullgram.parser.search import Sentences

SALAD_SHARE = 1e-6  # of all probability: for words in any order, so that no sentence has none
SHARD_SENTENCES = 500


@dataclass(frozen=True)
class Judgement:
    """A sentence that is empty or too long has None for its numbers."""

    text: str
    tokens: tuple[str, ...]  # as the grammar reads them
    log_probability: float | None = None  # natural
    score: float | None = (
        None  # by token: how much higher that is than for words drawn by frequency
    )
    place: int | None = None  # where it goes wrong, as an index into `tokens`
    unknown: tuple[str, ...] = ()

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"word": None if self.place is None else self.tokens[self.place]}


class Judge:
    """A grammar, kept loaded. A sentence is a text or a list of tokens."""

    def __init__(self, dictionary: StrPath | Grammar) -> None:
        process, self.vocabulary = load_counts(dictionary)
        has_words = self.vocabulary.class_totals > 0
        self._model: TreeModel | LinkageModel
        if process:
            self._model = TreeModel(process, has_words)
        elif isinstance(dictionary, Grammar):
            self._model = LinkageModel(dictionary, has_words)
        else:
            self._model = LinkageModel(read_grammar(grammar_file(dictionary)), has_words)
        self.longest = self._model.longest  # in tokens

    @classmethod
    def of(cls, dictionary: "StrPath | Grammar | Judge") -> "Judge":
        return dictionary if isinstance(dictionary, Judge) else cls(dictionary)

    def __call__(self, sentence: Text) -> Judgement:
        return _judge_shard(list(checked_texts([sentence])), self, True)[0]

    def judge_all(self, sentences: Iterable[Text], places: bool = True) -> Iterator[Judgement]:
        """One for each, in order. Without `places` it is quicker."""
        texts = iter(checked_texts(sentences))
        shards = iter(lambda: list(islice(texts, SHARD_SENTENCES)), [])
        return chain.from_iterable(map_shards(_judge_shard, shards, self, places))

    def tokens(self, sentence: Text) -> tuple[str, ...]:
        if isinstance(sentence, str):
            tokens = self.vocabulary.tokeniser.split(sentence)
        else:
            tokens = [fold_quotes(token) or " " for token in sentence]
        return tuple(
            self.vocabulary.at_start(token) if before in CAPITAL_AFTER else token
            for before, token in pairwise([".", *tokens])
        )

    def numbers(
        self, sentences: Sequence[tuple[str, ...]], places: bool
    ) -> Iterator[tuple[float, float, int | None]]:
        """The log probability, score and place of each, from its tokens."""
        model, tokens = self._model, list(chain.from_iterable(sentences))
        lengths = np.array(list(map(len, sentences)))
        frequencies, weights = self.vocabulary.weights(tokens)
        classes, starts = model.class_numbers[weights.indices], offsets_of(lengths)
        usable, entries = classes >= 0, np.arange(len(tokens))
        senses = Words(  # the last entry is the wall's
            np.append(offsets_of(usable)[weights.indptr], usable.sum() + 1),
            np.append(classes[usable], model.wall or 0).astype(np.int32),
            np.append(weights.data[usable], 1),
        )
        by_frequency = np.add.reduceat(frequencies, starts[:-1])
        if model.wall is not None:
            entries = np.insert(entries, starts[:-1], len(tokens))
            starts = starts + np.arange(len(starts))
        given = Sentences.of(senses, entries, starts)
        salad = (lengths - 1) * log(1 - END_CHANCE) + log(END_CHANCE)
        logs = np.logaddexp(
            model.log_weights(given) + log(1 - SALAD_SHARE), salad + log(SALAD_SHARE)
        )
        found = model.places(given) if places else [None] * len(sentences)
        scores = (logs - salad) / lengths
        return zip((logs + by_frequency).tolist(), scores.tolist(), found, strict=True)


def _judge_shard(shard: list[Text], judge: Judge, places: bool) -> list[Judgement]:
    texts = [each if isinstance(each, str) else " ".join(each) for each in shard]
    split = [
        judge.tokens(each) if len(text) <= MAX_PARSED_CHARACTERS else ()
        for each, text in zip(shard, texts, strict=True)
    ]
    fitting = list(dict.fromkeys(each for each in split if 0 < len(each) <= judge.longest))
    numbers = dict(zip(fitting, judge.numbers(fitting, places), strict=True)) if fitting else {}
    judgements = []
    for text, tokens in zip(texts, split, strict=True):
        log_probability, score, place = numbers.get(tokens, (None, None, None))
        unknown = tuple(token for token in tokens if token not in judge.vocabulary.rows)
        judgements.append(Judgement(text, tokens, log_probability, score, place, unknown))
    return judgements
