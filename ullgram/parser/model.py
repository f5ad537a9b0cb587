"""All that the built-in parser needs of a grammar, in a form that loads at once from the cache."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from ullgram.corpus.arrays import offsets_of
from ullgram.corpus.sentence import HEAD_LEFT, HEAD_RIGHT, NO_HEAD
from ullgram.garbage import gc_paused
from ullgram.grammar.model import Grammar
from ullgram.lexicon.lookup import Lookup, make_lookup
from ullgram.lexicon.model import LINK_SHIFT
from ullgram.lexicon.names import class_labels, connector_names
from ullgram.lexicon.plan import Plan, make_plan
from ullgram.lexicon.settings import CompileSettings
from ullgram.lexicon.summary import Summary
from ullgram.parser.automata import LEFT, RIGHT, Automata, cost_units, packed
from ullgram.parser.chart import Words
from ullgram.parser.drafting import drafted
from ullgram.parser.grid import Grid, Weights, as_costs, as_counts, grid_of, weights_of

_HEADS = {None: NO_HEAD, LEFT: HEAD_LEFT, RIGHT: HEAD_RIGHT}


@dataclass(frozen=True)
class Names:
    """How results spell things; as in the compiled dictionary."""

    classes: list[str]
    tags: list[str]
    links: list[str]
    relations: list[str]
    heads: list[int]  # by link type, where the grammar says


class TreeTables(NamedTuple):
    grid: Grid
    costs: Weights
    counts: Weights


@dataclass(frozen=True)
class Model:
    automata: Automata
    senses: Words  # by entry of `lookup`
    lookup: Lookup
    names: Names

    @cached_property
    def tree_tables(self) -> TreeTables | None:
        grid = grid_of(self.automata)
        return grid and TreeTables(
            grid, *(weights_of(self.automata, grid, way) for way in (as_costs, as_counts))
        )

    @classmethod
    @gc_paused()
    def of(cls, grammar: Grammar, settings: CompileSettings | None = None) -> Self:
        return cls.of_plan(make_plan(grammar, settings or CompileSettings(), Summary()))

    @classmethod
    def of_plan(cls, plan: Plan) -> Self:
        lexicon, (lookup, entries) = plan.lexicon, make_lookup(plan)
        numbers = {category.name: number for number, category in enumerate(lexicon.categories)}
        senses = Words(
            offsets_of(list(map(len, entries))),
            np.array([numbers[name] for entry in entries for name, _ in entry], np.int32),
            cost_units([cost for entry in entries for _, cost in entry]),
        )
        connectors = connector_names(lexicon, "_")
        names = Names(
            list(class_labels(lexicon).values()),
            [category.tag for category in lexicon.categories],
            [connectors.get(link << LINK_SHIFT, "")[:-1] for link in range(len(lexicon.links))],
            [link.relation for link in lexicon.links],
            [_HEADS[link.head_side] for link in lexicon.links],
        )
        return cls(packed(drafted(lexicon))[0], senses, lookup, names)

    def save(self, folder: Path) -> None:
        for number, table in enumerate([*self.automata, *self.senses]):
            np.save(folder / f"{number}.npy", np.asarray(table))
        (folder / "words.msgpack").write_bytes(msgspec.msgpack.encode((self.lookup, self.names)))

    @classmethod
    def load(cls, folder: Path) -> Self:
        count = len(Automata._fields)
        tables: list[NDArray[np.generic]] = [
            np.load(folder / f"{number}.npy") for number in range(count + len(Words._fields))
        ]
        automata = Automata._make(tables[:count])
        packed_words = (folder / "words.msgpack").read_bytes()
        return cls(
            automata._replace(is_rooted=bool(automata.is_rooted)),
            Words._make(tables[count:]),
            *msgspec.msgpack.decode(packed_words, type=tuple[Lookup, Names]),
        )
