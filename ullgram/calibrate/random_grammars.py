"""Random grammars, drawn with the parameters of the generator in OpenCog's `learn` project.

A tag is a set of disjuncts. A word class has one tag or more, and a word one class or more.
"""

from dataclasses import asdict, dataclass, replace
from itertools import product
from string import ascii_uppercase
from typing import Annotated

import numpy as np

from ullgram.calibrate.language import Language
from ullgram.calibrate.lexicon import Block, Lexicon
from ullgram.errors import UllgramError
from ullgram.grammar.model import (
    WALL_CLASS,
    Alternative,
    Connector,
    ConnectorClass,
    Grammar,
    Rule,
    WordClass,
)
from ullgram.settings import Checked, Range, Share

LONGEST = 12  # every disjunct is used in some sentence of at most this many tokens
REPAIRS = 60
ATTEMPTS = 200
SYLLABLES = ["".join(letters) for letters in product("bdfgklmnprstvz", "aeiou")]

# Link type `t` has the connectors `2 * t`, pointing left, and `2 * t + 1`. Nearer ones come first.
Disjunct = tuple[int, ...]
Size = Annotated[int, Range(1, 1000)]
Exponent = Annotated[float, Range(-20, 20)]


@dataclass(frozen=True)
class RandomSettings(Checked):
    """Each count with an exponent is a maximum: k is drawn with probability ∝ k ** -exponent."""

    num_link_types: Size = 6
    link_type_exp: Exponent = 1.0
    max_disjunct_size: Size = 3
    disjunct_exp: Exponent = 0.5
    section_size: Size = 20
    section_exp: Exponent = 0.0
    num_pos: Size = 10
    num_classes: Size = 10
    class_size: Size = 8
    class_exp: Exponent = -0.1
    num_wall_types: Size = 1
    num_to_wall: Size = 1
    sentence_enders: str = "."
    num_synonyms: Size = 6
    synonym_exp: Exponent = 0.5
    sense_frac: Share = 0.0
    num_senses: Size = 3
    sense_exp: Exponent = 0.5
    unambiguous: bool = False  # no sentence of up to 12 tokens has two linkages

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.num_to_wall > self.num_classes:
            raise UllgramError("num_to_wall cannot exceed num_classes")


_SPARSE = RandomSettings(num_link_types=10, link_type_exp=0.5, section_size=4, class_size=1)
RANDOM_PRESETS = {
    "unambiguous": replace(_SPARSE, unambiguous=True),
    "senses": replace(_SPARSE, sense_frac=0.3),
    "overlapping": replace(_SPARSE, section_size=6, class_size=2, sense_frac=0.3),
    "original": RandomSettings(),
    "mixed": RandomSettings(sense_frac=0.3),
}


def random_grammar(settings: RandomSettings, seed: int = 0) -> Grammar:
    """A grammar whose every class and disjunct is usable, and which has long sentences."""
    rng = np.random.default_rng(seed)
    for _ in range(ATTEMPTS):
        draft = _Draft(settings, rng)
        if draft.repair():
            about = {"random seed": str(seed)} | {
                name.replace("_", "-"): str(value) for name, value in asdict(settings).items()
            }
            return replace(draft.grammar(), about=about)
    raise UllgramError(
        f"these settings gave no usable grammar in {ATTEMPTS} draws; "
        "try fewer link types or more disjuncts"
    )


class _Draft:
    def __init__(self, settings: RandomSettings, rng: np.random.Generator) -> None:
        self.settings, self.rng = settings, rng
        self.tags = [
            [self.disjunct() for _ in range(self.zipf(settings.section_size, settings.section_exp))]
            for _ in range(settings.num_pos)
        ]
        # First tags are dealt out in turn, so that no two classes are alike by accident.
        self.class_tags = [
            [number % settings.num_pos, *self.more_tags()] for number in range(settings.num_classes)
        ]
        self.ender_type = settings.num_link_types + settings.num_wall_types
        self.wall_types = range(settings.num_link_types, self.ender_type)
        self.carriers = [
            rng.choice(settings.num_classes, settings.num_to_wall, replace=False).tolist()
            for _ in self.wall_types
        ]
        self.words = self.vocabulary()
        self.usable: list[tuple[int, Disjunct]] = []

    def zipf(self, most: int, exponent: float) -> int:
        shares = np.arange(1.0, most + 1) ** -exponent
        return int(self.rng.choice(most, p=shares / shares.sum())) + 1

    def more_tags(self) -> list[int]:
        count = self.zipf(self.settings.class_size, self.settings.class_exp) - 1
        return self.rng.integers(self.settings.num_pos, size=count).tolist()

    def disjunct(self) -> Disjunct:
        settings = self.settings
        connectors = [
            2 * self.zipf(settings.num_link_types, settings.link_type_exp)
            - int(self.rng.integers(1, 3))
            for _ in range(self.zipf(settings.max_disjunct_size, settings.disjunct_exp))
        ]
        return tuple(sorted(connectors, key=lambda connector: connector % 2))

    def vocabulary(self) -> list[list[str]]:
        settings, rng = self.settings, self.rng
        counts = [self.zipf(settings.num_synonyms, settings.synonym_exp) for _ in self.class_tags]
        shape = (len(SYLLABLES),) * (2 if sum(counts) < 1000 else 4)
        numbers = np.unravel_index(rng.choice(np.prod(shape), sum(counts), replace=False), shape)
        fresh = ("".join(SYLLABLES[n] for n in word) for word in zip(*numbers, strict=True))
        own = [[next(fresh) for _ in range(count)] for count in counts]
        words = [list(members) for members in own]
        for number, members in enumerate(own):
            others = np.delete(np.arange(len(own)), number)
            for word in members:
                if rng.random() < settings.sense_frac:
                    extra = self.zipf(settings.num_senses, settings.sense_exp)
                    for other in rng.permutation(others)[:extra]:
                        words[other].append(word)
        return [*words, list(settings.sentence_enders)] if settings.sentence_enders else words

    def entries(self) -> list[tuple[int, Disjunct]]:
        """Every class with each of its disjuncts. A link to the wall is the farthest."""
        entries = []
        for number, tags in enumerate(self.class_tags):
            endings = [()] + [
                (2 * link_type,)
                for link_type, carriers in zip(self.wall_types, self.carriers, strict=True)
                if number in carriers
            ]
            own = [disjunct for tag in tags for disjunct in self.tags[tag]]
            entries += [(number, disjunct + end) for end in endings for disjunct in own]
        if self.settings.sentence_enders:
            entries.append((len(self.class_tags), (2 * self.ender_type,)))
        return list(dict.fromkeys(entries))

    def wall(self) -> Disjunct:
        last = self.ender_type + bool(self.settings.sentence_enders)
        return tuple(2 * link_type + 1 for link_type in range(self.wall_types.start, last))

    def language(self, entries: list[tuple[int, Disjunct]]) -> Language:
        blocks = []
        for number, disjunct in entries:
            left, right = (tuple(c for c in disjunct[::-1] if c % 2 == side) for side in (0, 1))
            blocks.append(Block(number, ({left: 0.0}, {right: 0.0})))
        lexicon = Lexicon(
            [dict.fromkeys(words, 0.0) for words in self.words],
            blocks,
            ({self.wall()[::-1]: 0.0}, None),
            [[connector ^ 1] for connector in range(2 * self.ender_type + 2)],
        )
        return Language(lexicon, LONGEST)

    def repair(self) -> bool:
        """Redraw unusable disjuncts until none is left, and say whether the result will do."""
        for _ in range(REPAIRS):
            entries = self.entries()
            language = self.language(entries)
            used = language.used_blocks()
            self.usable = [entry for entry, kept in zip(entries, used, strict=True) if kept]
            inner = 2 * self.settings.num_link_types
            alive = {tuple(c for c in disjunct if c < inner) for _, disjunct in self.usable}
            dead = [
                (tag, place)
                for tag in sorted({tag for tags in self.class_tags for tag in tags})
                for place, disjunct in enumerate(self.tags[tag])
                if disjunct not in alive
            ]
            if not dead:
                return self.will_do(language)
            for tag, place in dead:
                self.tags[tag][place] = self.disjunct()
        return False

    def will_do(self, language: Language) -> bool:
        lengths = [length for length in range(1, LONGEST + 1) if language.linkage_count(length)]
        if len({number for number, _ in self.usable}) < len(self.words):
            return False
        if lengths[-1] < LONGEST - 1 and self.settings.max_disjunct_size > 1:
            return False
        return not self.settings.unambiguous or all(
            language.size(length) == language.linkage_count(length) for length in lengths
        )

    def grammar(self) -> Grammar:
        names = [f"L{_letters(number)}" for number in range(self.settings.num_link_types)]
        names += [f"W{_letters(number)}" for number in range(len(self.wall_types))] + ["END"]

        def rules(disjuncts: list[Disjunct]) -> list[Rule]:
            spelled = (
                tuple(Connector(names[c // 2], "+" if c % 2 else "-") for c in disjunct)
                for disjunct in disjuncts
            )
            return [Rule([[Alternative(connectors) for connectors in spelled]])]

        classes = [WordClass(WALL_CLASS, {}, rules([self.wall()]))]
        for number, words in enumerate(self.words):
            name = f"class-{_letters(number).lower()}" if number < len(self.class_tags) else "ender"
            own = [disjunct for owner, disjunct in self.usable if owner == number]
            classes.append(WordClass(name, dict.fromkeys(words), rules(own)))
        linked = sorted({c // 2 for _, disjunct in self.usable for c in disjunct})
        return Grammar(classes, [ConnectorClass(names[link_type]) for link_type in linked])


def _letters(number: int) -> str:
    return (_letters(number // 26 - 1) if number >= 26 else "") + ascii_uppercase[number % 26]
