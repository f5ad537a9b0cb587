"""Dictionaries by corpora, and corpora with each other."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from typing import Any

from ullgram import __version__
from ullgram.dictionary.finding import grammar_of
from ullgram.errors import UllgramError
from ullgram.evaluate.corpora import Corpora, Layout, load_corpora, short_names
from ullgram.evaluate.engines import engines_for
from ullgram.evaluate.evaluation import (
    DEFAULT_PARSING,
    DEFAULT_SETTINGS,
    Evaluation,
    baseline_parser,
    evaluate_dictionary,
)
from ullgram.evaluate.profiles import (
    Profile,
    add_coverage,
    coverage_table,
    overlap_table,
    overlaps,
    profile_of,
    sizes_table,
)
from ullgram.evaluate.report import (
    EXTRA_TABLES,
    MakeTable,
    attachments_table,
    batch_table,
    chosen_tables,
    groups_table,
    sentences_table,
    types_table,
)
from ullgram.evaluate.scores import CorpusScore, scores_table
from ullgram.evaluate.settings import ScoreSettings
from ullgram.evaluate.standing import Standing, joined
from ullgram.evaluate.statistics import PairedTest, paired_test
from ullgram.files import StrPath
from ullgram.linkparser import ParseSettings
from ullgram.tables import Cell, Chance, Form, Signed, Table, filled, format_tables

Dictionaries = StrPath | Sequence[StrPath]

WIDEST_TABLE = 6  # with more corpora than this, the table of F1 has a row for each
PROFILE_TABLES = {"corpora": sizes_table, "overlap": overlap_table, "coverage": coverage_table}
STACKED_TABLES: dict[str, MakeTable] = {
    "dependencies": attachments_table,
    "sentences": sentences_table,
    "groups": groups_table,
    "batch": batch_table,
    **EXTRA_TABLES,
}
MORE_TABLES = ("scores", *STACKED_TABLES, "types", *PROFILE_TABLES)
USUAL = tuple(name for name in MORE_TABLES if name not in ("types", *EXTRA_TABLES))


@dataclass
class Comparison:
    """Of corpora alone, if it has no evaluations."""

    profiles: list[Profile]
    evaluations: list[Evaluation] = field(default_factory=list)
    dictionaries: dict[str, StrPath] = field(default_factory=dict)  # by name; no baselines

    @cached_property
    def tests(self) -> dict[tuple[str, str], PairedTest]:
        """Each later dictionary against the first, by dictionary and corpus."""
        return {
            (evaluation.name, score.name): compare_scores(first, score)
            for evaluation in self.evaluations[1:]
            for first, score in zip(self.evaluations[0].corpora, evaluation.corpora, strict=True)
        }

    @property
    def signatures(self) -> list[str]:
        signatures = dict.fromkeys(evaluation.signature for evaluation in self.evaluations)
        return list(signatures) or [f"ullgram:{__version__}|corpora-only:yes"]

    @cached_property
    def standing(self) -> Standing:
        return Standing(self.evaluations)

    def tables(self, extras: Collection[str] = USUAL) -> list[Table]:
        """The main tables, and those that `extras` names: keys of `MORE_TABLES`, or `all`."""
        names = chosen_tables(extras, MORE_TABLES)
        if not self.evaluations:
            return filled(make(self.profiles) for make in PROFILE_TABLES.values())
        return filled([self.standing.table(), self.f1_table(), *map(self._table, names)])

    def _table(self, name: str) -> Table:
        if name in PROFILE_TABLES:
            return PROFILE_TABLES[name](self.profiles)
        if name in STACKED_TABLES:
            return self.stacked(STACKED_TABLES[name])
        if name == "scores":
            return self.scores_table()
        table = types_table([joined(each.name, each.corpora) for each in self.evaluations])
        return replace(table, title=f"{table.title}, over all corpora")

    def f1_table(self) -> Table:
        scores = self.evaluations[0].corpora
        table = Table("F1", ["Dictionary", *(score.name for score in scores)])
        for each in self.evaluations:
            table.rows.append([each.name, *(s.f1 for s in each.corpora)])
            if beside := [s.builtin.f1 for s in each.corpora if s.builtin]:
                table.rows.append([f"{each.name} (built-in parser)", *beside])
        for name in scores[0].baselines:
            table.rows.append([f"({name} baseline)", *(s.baselines[name].f1 for s in scores)])
        if len(scores) > max(WIDEST_TABLE, len(table.rows)):
            heads, *rows = map(list, zip(table.columns, *table.rows, strict=True))
            return Table("F1", ["Corpus", *heads[1:]], rows)
        return table

    def scores_table(self) -> Table:
        table = self.stacked(scores_table)
        if self.tests:
            table.columns = [*table.columns, "Gain", "p"]
            for row, (name, score) in zip(table.rows, self._cells(), strict=True):
                test = self.tests.get((name, score.name))
                row += [Signed(test.difference), Chance(test.p_value)] if test else [None, None]
            first = self.evaluations[0].name
            table.note += f"\nGain: in F1 over {first}. p: from a paired randomisation test."
        return table

    def stacked(self, make: MakeTable) -> Table:
        """One of an evaluation's tables, for every dictionary."""
        parts = {each.name: make(each.corpora) for each in self.evaluations}
        first = parts[self.evaluations[0].name]
        rows: list[list[Cell]] = [[name, *row] for name, part in parts.items() for row in part.rows]
        own = {name: part.note.splitlines() for name, part in parts.items()}
        common = [x for x in first.note.splitlines() if all(x in lines for lines in own.values())]
        notes = common + [f"{name} on {x}" for name in own for x in own[name] if x not in common]
        return Table(
            first.title, ["Dictionary", *first.columns], rows, "\n".join(notes), first.optional
        )

    def as_text(self, form: Form = "text", extras: Collection[str] = ()) -> str:
        """Plain text has the conclusion, the main tables and `extras`; a document has more."""
        signatures = [f"Signature: {each}" for each in self.signatures]
        if form != "text" or not self.evaluations:
            extras = [extras] if isinstance(extras, str) else extras
            return format_tables(self.tables([*USUAL, *extras]), form, signatures)
        headline, *lines = self.standing.conclusion()
        hint = (
            [] if extras else ["`--show all` prints every table; `--html FILE` shows the errors."]
        )
        tables = format_tables(self.tables(extras), form, ["\n".join([*hint, *signatures])])
        return "\n".join([f"{headline}.", *lines, "", tables])

    def _repr_html_(self) -> str:
        from ullgram.display.pages import notebook_html

        lead = self.standing.conclusion() if self.evaluations else []
        return notebook_html(lead, self.tables(()), notes=self.signatures)

    def as_markdown(self) -> str:
        return self.as_text("markdown")

    def as_latex(self) -> str:
        return self.as_text("latex")

    def as_csv(self) -> str:
        """A row for each dictionary and corpus; without scores, for each corpus."""
        records = [self._record(name, score) for name, score in self._cells()] or [
            {"corpus": each.name, **each.sizes()}
            | {f"tokens_in_{name}": shares.tokens for name, shares in each.coverage.items()}
            | {"signature": self.signatures[0]}
            for each in self.profiles
        ]
        rows = [["" if value is None else value for value in each.values()] for each in records]
        return Table("", list(records[0]), rows).as_csv()

    def as_json(self) -> dict[str, Any]:
        return {
            "dictionaries": [evaluation.as_json() for evaluation in self.evaluations],
            "overall": self.standing.as_json() if self.evaluations else [],
            "tests": [
                {"first": self.evaluations[0].name, "second": name, "corpus": corpus}
                | test._asdict()
                for (name, corpus), test in self.tests.items()
            ],
            "signatures": self.signatures,
            "corpora": [profile.as_json() for profile in self.profiles],
            "overlaps": [overlap._asdict() for overlap in overlaps(self.profiles)],
        }

    def as_html(self, mutual_information: Mapping[str, float] | None = None) -> str:
        """One self-contained page. `mutual_information` adds to what grammars record."""
        from ullgram.evaluate.information import dataset_information  # loads scipy
        from ullgram.evaluate.page import render_page

        given = dict(mutual_information or {})
        if strangers := given.keys() - {each.name for each in self.evaluations}:
            raise UllgramError(f"MI is given for {min(strangers)}, which is not being compared")
        # It takes a while to work out, and one point makes no plot.
        unknown = {n: d for n, d in self.dictionaries.items() if n not in given and grammar_of(d)}
        for name, each in unknown.items() if len(given) + len(unknown) > 1 else ():
            if self.evaluations and (bits := dataset_information(each)) is not None:
                given[name] = bits
        tables = self.tables(())
        if self.evaluations:
            tables = filled(self._table(name) for name in MORE_TABLES if name != "types")
        footer = [f"Tested: {each.label}" for each in self.evaluations]
        footer += (f"Signature: {each}" for each in self.signatures)
        return render_page(self.standing, tables, footer, given)

    def _cells(self) -> Iterator[tuple[str, CorpusScore]]:
        return ((each.name, score) for each in self.evaluations for score in each.corpora)

    def _record(self, name: str, score: CorpusScore) -> dict[str, Any]:
        test = self.tests.get((name, score.name))
        trees = score.attachments.get("all")
        [signature] = {each.signature for each in self.evaluations if each.name == name}
        return {
            "dictionary": name,
            "corpus": score.name,
            **score.counts.as_json(),
            **dict(zip(("f1_low", "f1_high"), score.intervals["f1"], strict=True)),
            **{f"{baseline}_f1": counts.f1 for baseline, counts in score.baselines.items()},
            "builtin_f1": score.builtin and score.builtin.f1,
            **{m: trees and getattr(trees, m).f1 for m in ("upos", "uas", "las")},
            "gain": test and test.difference,
            "p_value": test and test.p_value,
            "sentences": score.sentences,
            "skipped": score.skipped.total(),
            "failed": score.failed,
            **{flag: score.outcomes[flag] for flag in ("null-linked", "sampled", "retokenised")},
            **{f"{group}_recall": row.recall for group, row in score.by_group.items()},
            "signature": signature,
        }


def compare_scores(first: CorpusScore, second: CorpusScore) -> PairedTest:
    """The paired test between two scores on one corpus, over the sentences that both scored."""
    own = {each.index: each.counts for each in first.scored}
    common = [each for each in second.scored if each.index in own]
    pairs = [own[each.index] for each in common], [each.counts for each in common]
    return paired_test(*pairs, first.settings.resamples, first.settings.seed)


def compare_corpora(
    corpora: Corpora,
    dictionaries: Dictionaries = (),
    encoding: str = "utf-8",
    layout: Layout = "auto",
    column: str | None = None,
    parsing: ParseSettings = DEFAULT_PARSING,
) -> Comparison:
    """Sizes, overlaps and each dictionary's coverage. No sentence is parsed."""
    named = _named(dictionaries)
    loaded = load_corpora(corpora, encoding, layout, column, named.values())
    comparison = Comparison(list(map(profile_of, loaded)))
    for name, dictionary in named.items():
        if not baseline_parser(dictionary):
            comparison.dictionaries[name] = dictionary
            engine = engines_for(dictionary, DEFAULT_SETTINGS, parsing)[0].engine
            add_coverage(comparison.profiles, name, dictionary, engine)
    return comparison


def compare_dictionaries(
    dictionaries: Dictionaries,
    corpora: Corpora,
    reference: StrPath | None = None,
    settings: ScoreSettings = DEFAULT_SETTINGS,
    parsing: ParseSettings = DEFAULT_PARSING,
    encoding: str = "utf-8",
    layout: Layout = "auto",
    column: str | None = None,
    **options: Any,
) -> Comparison:
    """Evaluate each dictionary on each corpus. `options` are those of `evaluate_dictionary`."""
    named = _named(dictionaries)
    loaded = load_corpora(corpora, encoding, layout, column, named.values())
    comparison = compare_corpora(loaded, list(named.values()), parsing=parsing)
    for name, dictionary in named.items():
        evaluation = evaluate_dictionary(
            dictionary, loaded, reference, settings, parsing, encoding, layout, column, **options
        )
        comparison.evaluations.append(replace(evaluation, name=name))
    return comparison


def _named(dictionaries: Dictionaries) -> dict[str, StrPath]:
    listed = [dictionaries] if isinstance(dictionaries, str | PathLike) else list(dictionaries)
    return dict(zip(short_names(list(map(str, listed))), listed, strict=True))
