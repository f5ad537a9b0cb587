"""A tagger, a linker and a labeller of relations, which fill in what sentences lack."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ullgram.learn.classes.affixes import Numbers
from ullgram.learn.parsers.taught.evidence import Evidence
from ullgram.learn.parsers.taught.features import Features, Keys, Spellings
from ullgram.learn.parsers.taught.labeller import Examples, Labeller
from ullgram.learn.parsers.taught.linker import Lesson, Linker
from ullgram.learn.parsers.valence.posteriors import Heads
from ullgram.learn.parsers.valence.words import Places

FOLDS = 4
LABELLED_AT_ONCE = 20_000


class Notes(NamedTuple):
    """By token, and last for the wall; negative where one is not known."""

    tags: Numbers
    heads: Heads
    relations: Numbers

    def at(self, places: Places) -> "Notes":
        return Notes(self.tags[places], self.heads[places], self.relations[places])


class Teacher(NamedTuple):
    spellings: Spellings
    tagger: Labeller
    linker: Linker
    labeller: Labeller

    @classmethod
    def trained(
        cls, batches: Sequence[Evidence], notes: Notes, spellings: Spellings, seed: int
    ) -> Self:
        given = notes.at(np.concatenate([batch.places.ravel() for batch in batches]))
        states = np.concatenate([_flat(batch.states) for batch in batches])
        features = [Features(spellings, batch) for batch in batches]
        keys = np.concatenate([_flat(each.of_tokens()) for each in features])
        examples = Examples(keys, states, np.arange(len(keys))[:, None])
        tagger = Labeller.trained(examples, given.tags, seed)

        # The linker must learn how far to trust tags, so it is given ones that may be wrong.
        sizes = np.concatenate([np.full(*batch.places.shape) for batch in batches])
        folds = np.repeat(np.arange(len(sizes)) % FOLDS, sizes)
        guessed = np.zeros_like(given.tags)
        for fold in np.unique(folds).tolist():
            blind = Labeller.trained(examples, np.where(folds == fold, -1, given.tags), seed)
            own = np.flatnonzero(folds == fold)
            for part in np.array_split(own, -(-len(own) // LABELLED_AT_ONCE)):
                guessed[part] = blind.labels(examples, part)

        lessons, relation_keys, ends, first = [], [], [], 0
        for batch, its_features in zip(batches, features, strict=True):
            tags = guessed[first : first + batch.places.size].reshape(batch.places.shape)
            lessons.append(_lesson(batch, tags, notes.heads[batch.places]))
            its_examples = _relation_examples(lessons[-1], its_features)
            relation_keys.append(its_examples.keys)
            ends.append(first + its_examples.tokens)
            first += tags.size
        linker = Linker.trained(lessons, spellings, max(int(notes.tags.max()), 0) + 2, seed)
        examples = Examples(np.concatenate(relation_keys), states, np.concatenate(ends))
        return cls(spellings, tagger, linker, Labeller.trained(examples, given.relations, seed))

    def completed(self, evidence: Evidence, notes: Notes) -> Notes:
        """[sentence, position]. What `notes` has is kept."""
        given, features = notes.at(evidence.places), Features(self.spellings, evidence)
        states = _flat(evidence.states)
        examples = Examples(_flat(features.of_tokens()), states, np.arange(len(states))[:, None])
        tags = _filled(given.tags, self.tagger.labels(examples))
        lesson = _lesson(evidence, tags, given.heads)
        heads = np.where(given.heads >= 0, given.heads, self.linker.heads(lesson, features))
        lesson = lesson._replace(heads=heads)
        relations = self.labeller.labels(_relation_examples(lesson, features))
        return Notes(tags, heads, _filled(given.relations, relations))


def _lesson(evidence: Evidence, tags: Numbers, heads: Heads) -> Lesson:
    return Lesson(evidence, np.where(evidence.places < 0, 0, tags + 1).astype(np.uint16), heads)


def _relation_examples(lesson: Lesson, features: Features) -> Examples:
    heads, tokens = lesson.heads.clip(0), np.arange(lesson.tags.size).reshape(lesson.tags.shape)
    features.keys["tag"] = lesson.tags.astype(np.uint32)
    keys: Keys = features.of_relations(heads)
    ends = np.stack([tokens, tokens[:, :1] + heads], axis=-1)
    return Examples(_flat(keys), _flat(lesson.evidence.states), _flat(ends))


def _filled(given: Numbers, guessed: Numbers) -> Numbers:
    return np.where(given >= 0, given, guessed.reshape(given.shape))


def _flat(table: NDArray[Any]) -> NDArray[Any]:
    return table.reshape(-1, table.shape[-1])
