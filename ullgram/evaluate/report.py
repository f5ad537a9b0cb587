"""Scores as tables."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence

from ullgram.corpus.diagram import draw_diagram
from ullgram.evaluate.matching import ScoredSentence
from ullgram.evaluate.scores import CorpusScore, Recall, scores_table
from ullgram.evaluate.settings import UNLABELLED
from ullgram.evaluate.statistics import Counts, share
from ullgram.settings import unknown_name
from ullgram.tables import Cell, Percent, Table, filled, show

COMMON_TYPES = 12
SHOWN_MATCHES = 3
COUNT_COLUMNS = ("P", "R", "F1", "Matched", "Produced", "Expected")

Scores = list[CorpusScore]
MakeTable = Callable[[Scores], Table]


def attachments_table(scores: Scores) -> Table:
    beside = ["Built-in UAS", "Built-in LAS"]
    columns = ["Corpus", "Subset", "N", "Words", "UPOS", "UAS", "LAS", *beside]
    table = Table("Dependencies", columns, optional=beside)
    for score in scores:
        for subset, own in score.attachments.items():
            other = score.builtin.attachments.get(subset) if score.builtin else None
            row: list[Cell] = [score.name, subset, own.words.expected, *(x.f1 for x in own)]
            table.rows.append([*row, other and other.uas.f1, other and other.las.f1])
    table.note = "F1 over words, as in udeval. up-to-10: short sentences, without punctuation."
    return table


def sentences_table(scores: Scores) -> Table:
    columns = ["Corpus", "Sents", "Skip", "Parsed", "Diff", "Words", "Vocab", "Links"]
    table = Table("Sentences", [*columns, "Failed", "Null-linked", "Sampled", "Retokenised"])
    notes = []
    for score in scores:
        parsed, outcomes = len(score.scored), score.outcomes
        skip, diff = share(score.skipped.total(), score.sentences), share(score.different, parsed)
        sizes = [score.words, score.vocabulary, score.counts.expected, score.failed]
        flags = [outcomes[name] for name in ("null-linked", "sampled", "retokenised")]
        row: list[Cell] = [score.name, score.sentences, Percent(skip), parsed, Percent(diff)]
        table.rows.append([*row, *sizes, *flags])
        notes += [f"{score.name}: {remark}" for remark in _remarks(score)]
    table.note = "\n".join(notes)
    return table


def groups_table(scores: Scores) -> Table:
    columns = [name for group in scores[0].by_group for name in (group, "N")]
    table = Table("Recall by group of link types", ["Corpus", *columns])
    for score in scores:
        table.rows.append(
            [score.name, *(c for row in score.by_group.values() for c in _cells(row))]
        )
    return table


def types_table(scores: Scores, most: int | None = None) -> Table:
    totals = Counter[str]()
    for score in scores:
        totals.update({kind: row.expected for kind, row in score.by_type.items()})
    columns = [name for score in scores for name in (score.name, "N")]
    table = Table("Recall by link type", ["Type", *columns])
    for kind, _ in totals.most_common(most):
        table.rows.append([kind, *(c for s in scores for c in _cells(s.by_type.get(kind)))])
    if len(totals) > len(table.rows):
        table.note = f"The commonest of {len(totals)} types; `--show types` lists them all."
    return table


def batch_table(scores: Scores) -> Table:
    columns = ["Corpus", "Grammatical", "Accepted", "Starred", "Rejected", "Undecided"]
    table = Table("Accepting and rejecting", columns)
    for score in scores:
        if each := score.judgements:
            accepted = Percent(each.accept_rate) if each.grammatical else None
            rejected = Percent(each.reject_rate) if each.starred else None
            table.rows.append(
                [score.name, each.grammatical, accepted, each.starred, rejected, each.undecided]
            )
    return table


def produced_table(scores: Scores) -> Table:
    columns = ["Corpus", "Type", "Produced", "P", "Reference types that it matches"]
    table = Table("Precision by the tested link type", columns)
    for score in scores:
        for kind, row in score.by_produced_type.items():
            commonest = list(row.matches.items())[:SHOWN_MATCHES]
            matches = ", ".join(f"{name} {count / row.produced:.0%}" for name, count in commonest)
            table.rows.append([score.name, kind, row.produced, row.precision, matches])
    return table


def classes_table(scores: Scores) -> Table:
    columns = ["Corpus", "Tokens", "Classes", "Categories", "Many-to-one", "Homogeneity"]
    table = Table("Word classes", [*columns, "Completeness", "V-measure"])
    table.rows = [[score.name, *(score.word_classes or [None] * 7)] for score in scores]
    return table


def averages_table(scores: Scores) -> Table:
    columns = ["Corpus", "P", "R", "F1", "Parse-ability", "All linked", "None linked", "Links"]
    table = Table("Means over sentences, as in ULL", [*columns, "Missing", "Extra", "Ignored"])
    for score in scores:
        means = score.averages
        table.rows.append([score.name, *means[:3], *map(Percent, means[3:6]), *means[6:10]])
    return table


def _ranges_table(title: str, ranges: Callable[[CorpusScore], Mapping[str, Counts]]) -> MakeTable:
    return lambda scores: Table(
        title,
        ["Corpus", "Length", *COUNT_COLUMNS],
        [
            [score.name, length, counts.precision, counts.recall, counts.f1, *counts]
            for score in scores
            for length, counts in ranges(score).items()
        ],
    )


EXTRA_TABLES: dict[str, MakeTable] = {
    "produced-types": produced_table,
    "link-lengths": _ranges_table("By link length", lambda score: score.by_link_length),
    "sentence-lengths": _ranges_table("By sentence length", lambda score: score.by_sentence_length),
    "classes": classes_table,
    "averages": averages_table,
}


def chosen_tables(extras: Collection[str], known: Sequence[str]) -> list[str]:
    """Those of `known` that are asked for, by name or with `all`."""
    extras = [extras] if isinstance(extras, str) else extras
    if strangers := set(extras).difference(known, ["all"]):
        raise unknown_name("table", min(strangers), [*known, "all"])
    return [name for name in known if name in extras or "all" in extras]


def tables_of(scores: Scores, extras: Collection[str] = ()) -> list[Table]:
    """The usual tables, and those in `extras`: `types`, a key of `EXTRA_TABLES`, or `all`."""
    extras = chosen_tables(extras, ["types", *EXTRA_TABLES])
    tables = [
        make(scores) for make in (scores_table, attachments_table, sentences_table, batch_table)
    ]
    if any(set(score.by_type) - {UNLABELLED} for score in scores):
        most = None if "types" in extras else COMMON_TYPES
        tables += [groups_table(scores), types_table(scores, most)]
    tables += [make(scores) for name, make in EXTRA_TABLES.items() if name in extras]
    return filled(tables)


def both_diagrams(each: ScoredSentence, name: str, width: int | None) -> str:
    path, line = each.place
    return (
        f"{path}:{line}: F1 {show(each.counts.f1)}, {each.status}\n"
        f"Reference:\n{draw_diagram(each.reference, width)}\n"
        f"{name}:\n{draw_diagram(each.test, width)}"
    )


def _cells(row: Recall | None) -> tuple[Cell, Cell]:
    return (row.recall, row.expected) if row and row.expected else (None, 0)


def _remarks(score: CorpusScore) -> list[str]:
    failures = Counter(each.status for each in score.scored if not each.test.spans)
    in_reference = score.reference_outcomes - Counter(complete=score.sentences)
    remarks = [
        f"{heading}: {', '.join(f'{count} {cause}' for cause, count in counts.most_common())}"
        for heading, counts in [
            ("failed, with their reference links kept", failures),
            ("skipped", score.skipped),
            ("in the reference", in_reference),
        ]
        if counts
    ]
    remarks += ["split into sentences as prose; `--layout lines` keeps each line"] * score.is_prose
    return remarks + [f"{score.unpaired} test parses have no reference"] * bool(score.unpaired)
