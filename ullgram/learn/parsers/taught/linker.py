"""A conditional random field over trees, which starts as the prior and learns where it errs."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ullgram.learn.parsers.taught.evidence import Evidence
from ullgram.learn.parsers.taught.features import Features, Keys, Spellings
from ullgram.learn.parsers.taught.labeller import SLOTS, passes_over
from ullgram.learn.parsers.valence.posteriors import (
    Choices,
    Heads,
    Model,
    Table,
    Tags,
    posteriors,
    safest_trees,
)
from ullgram.progress import track

# Weights and rates were chosen with 100 Hungarian and 100 German trees, on other training trees.
PRIOR_WEIGHT, PRIOR_FLOOR = (
    0.45,
    0.002,
)  # of the log of its probability, which the floor is added to
FEATURE_RATE, STATE_RATE, VALENCE_RATE = 0.025, 0.008, 0.1
BATCH_TOKENS = 150
LEAST_SCORE = -20.0  # under a token's best head, which keeps a chart in range
WRONG_HEAD = 12.0  # a penalty and not a ban, since a given tree may have crossing links
LEAST_GRADIENT = 0.003  # a link that is off by less changes no feature


class Lesson(NamedTuple):
    """Sentences of one length."""

    evidence: Evidence
    tags: Tags  # [sentence, position]; the wall's is 0
    heads: Heads  # likewise; negative where it is not known


class Linker(NamedTuple):
    of_features: Table  # by slot
    of_states: Table  # [value, as head or as dependent, side, the other's tag]
    attach: Table  # the logs of a `Model`
    stop: Table

    @classmethod
    def trained(
        cls, lessons: Sequence[Lesson], spellings: Spellings, tag_count: int, seed: int
    ) -> Self:
        """By AdaGrad, towards the trees that have the known heads."""
        shape = lessons[0].evidence.states.shape[2], 2, 2, tag_count
        valence = Model.filled(tag_count, 0)
        model = cls(np.zeros(SLOTS, np.float32), np.zeros(shape, np.float32), *valence)
        squares = cls(*(np.full_like(part, 0.1) for part in model))
        random, steps = np.random.default_rng(seed), []
        for _ in range(passes_over(sum(lesson.tags.size for lesson in lessons))):
            batches = [
                (lesson, rows)
                for lesson in lessons
                for rows in np.array_split(
                    random.permutation(len(lesson.tags)),
                    min(-(-lesson.tags.size // BATCH_TOKENS), len(lesson.tags)),
                )
            ]
            steps += [batches[number] for number in random.permutation(len(batches))]
        for (evidence, tags, heads), rows in track(steps, "Learning from the trees"):
            lesson = Lesson(evidence.select(rows), tags[rows], heads[rows])
            model._learn(lesson, Features(spellings, lesson.evidence), squares)
        return model

    def heads(self, lesson: Lesson, features: Features) -> Heads:
        """The trees with the most expected links, given the heads that are known."""
        scores = self._scores(lesson, self._slots(lesson, features))
        found = safest_trees(self._expected(lesson.tags, scores - _penalties(lesson.heads))[0])
        return np.pad(found, ((0, 0), (1, 0)))

    def _learn(self, lesson: Lesson, features: Features, squares: "Linker") -> None:
        slots, tags = self._slots(lesson, features), lesson.tags
        scores = self._scores(lesson, slots)
        wanted, wanted_counts = self._expected(tags, scores - _penalties(lesson.heads))
        found, found_counts = self._expected(tags, scores)
        errors = wanted - found
        wrong = np.abs(errors) > LEAST_GRADIENT
        used, places = np.unique(slots[:, wrong], return_inverse=True)
        gradient = np.bincount(places.ravel(), np.tile(errors[wrong], len(slots)))
        squares.of_features[used] += gradient**2
        self.of_features[used] += FEATURE_RATE * gradient / np.sqrt(squares.of_features[used])

        is_tag = np.eye(self.of_states.shape[3], dtype=np.float32)[tags]
        sides = np.tril(errors), np.triu(errors)
        by_tag = [side @ is_tag for side in sides] + [
            side.swapaxes(1, 2) @ is_tag for side in sides
        ]
        states = lesson.evidence.states.reshape(tags.size, -1).astype(np.float32)
        of_states = states.T @ np.stack(by_tag, axis=2).reshape(tags.size, -1)
        gradients = of_states, *map(np.subtract, wanted_counts, found_counts)
        rates = STATE_RATE, VALENCE_RATE, VALENCE_RATE
        for part, total, change, rate in zip(self[1:], squares[1:], gradients, rates, strict=True):
            change = change.reshape(part.shape)
            total += change**2
            part += rate * change / np.sqrt(total)

    @staticmethod
    def _slots(lesson: Lesson, features: Features) -> Keys:
        features.keys["tag"] = lesson.tags.astype(np.uint32)
        keys = features.of_links()
        keys &= SLOTS - 1
        return keys

    def _scores(self, lesson: Lesson, slots: Keys) -> Table:
        """[sentence, head, dependent]"""
        tags, (_, states, prior) = lesson.tags, lesson.evidence
        scores: Table = PRIOR_WEIGHT * np.log(prior + np.float32(PRIOR_FLOOR))
        for template in slots:
            scores += self.of_features.take(template)
        likings = np.tensordot(states.astype(np.float32), self.of_states, 1)
        rows, heads, dependents = np.ix_(*map(np.arange, scores.shape))
        sides = (heads < dependents).astype(np.intp)
        scores += likings[rows, heads, 0, sides, tags[:, None]]
        scores += likings[rows, dependents, 1, sides, tags[:, :, None]]
        return scores

    def _expected(self, tags: Tags, scores: Table) -> tuple[Table, Model]:
        """The probability of each link, and the counts of the valence model."""
        is_loop = np.eye(tags.shape[1], dtype=bool)
        best = scores.max(axis=1, keepdims=True, where=~is_loop, initial=-np.inf)
        weights = np.exp((scores - best).clip(LEAST_SCORE, 0))
        guide = Choices(weights, np.ones((*tags.shape, 2), np.float32))
        model, counts = (
            Model(np.exp(self.attach), np.exp(self.stop)),
            Model.filled(len(self.stop[0]), 0),
        )
        return posteriors(tags, guide, model, counts).links, counts


def _penalties(heads: Heads) -> NDArray[np.float32]:
    known = heads[:, None]
    is_wrong = (np.arange(heads.shape[1])[:, None] != known) & (known >= 0)
    return is_wrong * np.float32(WRONG_HEAD)
