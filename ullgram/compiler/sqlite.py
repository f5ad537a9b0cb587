"""The SQLite back end: `dict.db`, with the nearest equivalent of all that it cannot express."""

import sqlite3
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import closing
from math import inf
from operator import itemgetter

from ullgram.dictionary.expression import Disjunct, Expression, cheapest_disjuncts, joined
from ullgram.dictionary.joiners import hide_joiners
from ullgram.grammar.model import WALL_CLASS
from ullgram.lexicon.costs import DECIMALS, Senses
from ullgram.lexicon.model import LINK_SHIFT, MULTI, Category, Connectors
from ullgram.lexicon.names import class_labels, connector_names, distinct, subscript
from ullgram.lexicon.plan import Plan
from ullgram.lexicon.vocabulary import UNKNOWN_WORD, case_pairs

FIXED_CUTOFF = 2.7
MAX_ROWS = 1_000_000  # for factored rules multiplied out; whole disjuncts are never cut
MULTI_LINKS = 4
SENSE_COST_STEPS = (10**-DECIMALS, 0.5, 2.0, inf)

_SCHEMA = """
CREATE TABLE Morphemes (morpheme TEXT NOT NULL, subscript TEXT NOT NULL, classname TEXT NOT NULL);
CREATE TABLE Disjuncts (classname TEXT NOT NULL, disjunct TEXT NOT NULL, cost REAL);
"""
_INDEXES = """
CREATE INDEX morph_idx ON Morphemes (morpheme);
CREATE INDEX class_idx ON Disjuncts (classname);
"""
_SETTINGS = {"<dictionary-version-number>": "V5v12v0+", "<dictionary-locale>": "C+"}
_UNLINKED = "Unlinked"  # no label starts with a capital


def database_file(plan: Plan) -> bytes:
    _simplify(plan)
    names, labels = connector_names(plan.lexicon, ""), class_labels(plan.lexicon)
    rows = _class_rows(plan, names)
    words: list[tuple[str, Senses]] = [
        *plan.vocabulary.senses.items(),
        *((UNKNOWN_WORD, senses) for senses in plan.guesses.fallback),
        *[(WALL_CLASS, ((WALL_CLASS, 0.0),))] * (WALL_CLASS in rows),
    ]
    # A word has no cost of its own, so each cost of a sense needs a copy of the class.
    rounded = _rounded_senses({sense for _, senses in words for sense in senses}, rows, plan)
    copies = {
        (name, cost): f"{labels[name]} +{cost:g}" if cost else labels[name]
        for name, cost in sorted(set(rounded.values()))
    }
    # link-generator leaves out a class in angle brackets, so unknown words get their own copies.
    guessed = sorted({rounded[sense] for senses in plan.guesses.fallback for sense in senses})
    worded = {rounded[s] for word, senses in words if word != UNKNOWN_WORD for s in senses}
    labelled = [(copy, label) for copy, label in copies.items() if copy in worded]
    labelled += [(copy, f"<{copies[copy]}>") for copy in guessed]
    dearest = max(abs(rows[name][end].cost + cost) for name, cost in copies for end in (0, -1))
    scale = 1.0 if dearest <= FIXED_CUTOFF else (FIXED_CUTOFF - 10**-DECIMALS) / dearest
    if scale < 1:
        what = f"classes whose costs are multiplied by {scale:.4f}, to fit the fixed cutoff of 2.7"
        plan.summary.change(what, [], len(rows))

    def morphemes() -> Iterator[tuple[str, str, str]]:
        yield from ((name, name, name) for name in _SETTINGS)
        found: list[tuple[int, float, tuple[str, str, str]]] = []
        for word, senses in words:
            is_wall = senses[:1] == ((WALL_CLASS, 0.0),)
            shown = word if is_wall else f"{word}.{subscript(senses, labels)}"
            classes = [*dict.fromkeys(copies[rounded[sense]] for sense in senses)] or [_UNLINKED]
            if word == UNKNOWN_WORD and senses:
                classes = [f"<{name}>" for name in classes]
            count = plan.vocabulary.counts.get(word, 0)
            spellings = hide_joiners(word), hide_joiners(shown)
            found += ((rank, -count, (*spellings, name)) for rank, name in enumerate(classes))
        # So a class lists its typical words first: the common ones whose likeliest sense it is.
        yield from (row for *_, row in sorted(found, key=itemgetter(0, 1)))

    def disjuncts() -> Iterator[tuple[str, str, float]]:
        yield from ((name, value, 0.0) for name, value in _SETTINGS.items())
        if not all(senses for _, senses in words):
            yield _UNLINKED, _unmated(names), 0.0
        for (name, extra), label in labelled:
            for row in rows[name]:
                yield label, str(row), round((row.cost + extra) * scale, DECIMALS)

    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(_SCHEMA)
        database.executemany("INSERT INTO Morphemes VALUES (?, ?, ?)", morphemes())
        database.executemany("INSERT INTO Disjuncts VALUES (?, ?, ?)", disjuncts())
        database.executescript(_INDEXES)
        return database.serialize()


def _simplify(plan: Plan) -> None:
    """Give up what the format cannot hold, and say so."""
    vocabulary, summary = plan.vocabulary, plan.summary
    doubled = [word for word in vocabulary.senses if "''" in word]
    vocabulary.remove(doubled, "with two apostrophes together, which SQL lookup misreads", summary)
    reserved = [
        word for word in (*_SETTINGS, "RIGHT-WALL", WALL_CLASS) if word in vocabulary.senses
    ]
    vocabulary.remove(reserved, "that the library reserves", summary)
    links = [plan.lexicon.links[link] for link in plan.lexicon.used_links()]
    limited = (link.name for link in links if link.max_length)
    summary.drop("length limits, which dict.db cannot hold", limited)
    shapes = (" ".join(shape).strip() for shape in plan.guesses.shapes)
    summary.drop("shapes of unknown words, which dict.db cannot hold", shapes)
    capitals = [capital for _, capital in case_pairs(vocabulary)]
    vocabulary.kept_whole.update(capitals)  # or the library would try both cases
    summary.change("words that keep their capital even at the start of a sentence", capitals)
    multi = sorted(code for code in plan.lexicon.connectors() if code & MULTI)
    summary.change(
        f"multi-connectors held to {MULTI_LINKS} links",
        (plan.lexicon.links[code >> LINK_SHIFT].name for code in multi),
    )


def _class_rows(plan: Plan, names: dict[int, str]) -> dict[str, list[Disjunct]]:
    """Each class's whole disjuncts, cheapest first; the dearest go if all are too many."""
    categories = plan.lexicon.categories
    expressions = [_expression(category, names) for category in categories]
    floors = [sum(len(factor.alternatives) for factor in each.factors()) for each in categories]

    def allowances(share: int) -> list[int]:
        sizes = zip(expressions, floors, strict=True)
        return [min(expression.count, max(floor, share)) for expression, floor in sizes]

    share = bisect_right(range(MAX_ROWS), MAX_ROWS, key=lambda share: sum(allowances(share)))
    rows = {}
    for category, expression, most in zip(categories, expressions, allowances(share), strict=True):
        reason = f"the dearest disjuncts, to keep dict.db near {MAX_ROWS:,} rows"
        plan.summary.drop(reason, [category.name], expression.count - most)
        # The library aborts on an empty disjunct, and on a class without rows.
        found = [row for row in cheapest_disjuncts(expression, most) if row.left or row.right]
        rows[category.name] = found or [Disjunct(0.0, (), (_unmated(names),))]
    plan.summary.disjuncts = sum(map(len, rows.values()))
    return rows


def _expression(category: Category, names: dict[int, str]) -> Expression:
    def connector(code: int) -> Expression | str:
        if not code & MULTI:
            return names[code]
        runs = ([names[code ^ MULTI]] * (extra + 1) for extra in range(MULTI_LINKS))
        return joined("or", (joined("and", run) for run in runs))

    def alternative(connectors: Connectors, cost: float | None) -> Expression:
        return joined("and", map(connector, connectors), cost or 0)

    rules = (
        [
            joined("or", (alternative(key, cost) for key, (_, cost) in factor.alternatives.items()))
            for factor in rule
        ]
        for rule in category.rules
    )
    return joined("or", (joined("and", factors) for factors in rules))


def _rounded_senses(
    senses: set[tuple[str, float]], rows: dict[str, list[Disjunct]], plan: Plan
) -> dict[tuple[str, float], tuple[str, float]]:
    """Round the costs of senses as finely as the room for copies allows."""
    for step in SENSE_COST_STEPS:
        rounded = {
            (name, cost): (name, 0.0 if step == inf else round(round(cost / step) * step, DECIMALS))
            for name, cost in senses
        }
        if sum(len(rows[name]) for name, cost in set(rounded.values()) if cost) <= MAX_ROWS:
            break
    what = "left out" if step == inf else f"rounded to steps of {step:g}"
    moved = sum(sense != result for sense, result in rounded.items())
    plan.summary.change(f"costs of senses {what}", [], moved)
    return rounded


def _unmated(names: dict[int, str]) -> str:
    used = (name.strip("@+-0123456789") for name in names.values())
    return next(distinct(["NONE"], "", used)) + "+"
