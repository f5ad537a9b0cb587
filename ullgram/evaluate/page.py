"""A comparison as one self-contained HTML page, in which each figure leads to its errors."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any
from urllib.parse import urlencode

from ullgram.corpus.sentence import WALL, Link, Sentence, sentence_of_tokens
from ullgram.display.linkages import Arc, draw_linkage, stacked
from ullgram.display.pages import glossary, render
from ullgram.display.plots import COLOURS, Series, dot_plot, line_plot
from ullgram.evaluate.evaluation import Evaluation
from ullgram.evaluate.matching import ScoredSentence
from ullgram.evaluate.scores import CorpusScore
from ullgram.evaluate.settings import UNLABELLED, link_type
from ullgram.evaluate.standing import Standing, joined
from ullgram.garbage import gc_paused
from ullgram.tables import Table, filled, show

PLOTTED_TYPES = 16
MOST_PARSES = 15_000  # drawings on a page, of about 2 kB each; the reference's count too
BY_REFERENCE, BY_TEST = "R", "T"  # whose link type a filter names


@dataclass
class Section:
    table: Table
    targets: dict[tuple[int, int], str] = field(default_factory=dict)  # by row and column
    plot: str = ""


@gc_paused()
def render_page(
    standing: Standing, tables: list[Table], footer: list[str], information: Mapping[str, float]
) -> str:
    """`information` is the dataset MI of those dictionaries that have one."""
    evaluations, columns = standing.evaluations, {c for table in tables for c in table.columns}
    common = {"tables": tables, "signatures": footer, "columns": columns}
    if not evaluations:
        return render("comparison.html", title="Corpora", data=None, **common)
    [overall] = filled([standing.table()]) or [standing.table()]
    columns.update(overall.columns)
    names, corpora = [e.name for e in evaluations], [s.name for s in evaluations[0].corpora]
    totals = [joined(each.name, each.corpora) for each in evaluations]
    types = [kind for kind in totals[0].by_type if kind != UNLABELLED]
    tested = dict.fromkeys(k for each in totals for k in each.by_produced_type if k != UNLABELLED)
    meanings = _meanings(evaluations[0].corpora)
    title, *lead = standing.conclusion()
    sentences, sample = _sentences(evaluations)
    return render(
        "comparison.html",
        title=title,
        lead=lead,
        overall=Section(overall, _overall_targets(overall)),
        by_corpus=_by_corpus(evaluations),
        by_type=types and _by_type(totals, types[:PLOTTED_TYPES], meanings),
        rare_types=_by_type(totals, types[PLOTTED_TYPES:], meanings),
        information=_against_information(evaluations, information),
        sample=sample,
        type_options=[(BY_REFERENCE + k, f"{k} (reference)") for k in sorted(types)]
        + [(BY_TEST + k, f"{k} (tested)") for k in sorted(tested)],
        dictionary_options=[(name, name) for name in names],
        corpus_options=[(name, name) for name in corpora],
        data={"dictionaries": names, "corpora": corpora, "sentences": sentences},
        **common,
    )


def _address(show: str = "errors", **filters: object) -> str:
    return f"#sentences?{urlencode({'show': show} | filters)}"


def _overall_targets(table: Table) -> dict[tuple[int, int], str]:
    filters = {
        "F1": {},
        "Failed": {"show": "failed"},
        "Behind": {"show": "differ", "order": "gap", "dictionary": ""},
    }
    return {
        (number, at): _address(**{"dictionary": str(row[0])} | filters[column])
        for number, row in enumerate(table.rows)
        for at, column in enumerate(table.columns)
        if column in filters and (row[at] or column == "F1")
    }


def _by_corpus(evaluations: Sequence[Evaluation]) -> Section:
    scores, names = evaluations[0].corpora, [each.name for each in evaluations]
    corpora = [score.name for score in scores]
    series = [
        Series(each.name, [s.f1 for s in each.corpora], [s.intervals["f1"] for s in each.corpora])
        for each in evaluations
    ]
    baseline = Series("adjacent words", [score.baselines["adjacent"].f1 for score in scores])
    section = Section(Table("F1", ["Corpus", "Parsed", *names, "Adjacent"]))
    for row, score in enumerate(scores):
        values = (each.values[row] for each in (*series, baseline))
        section.table.rows.append([score.name, len(score.scored), *values])
        for column, name in enumerate(names, 2):
            section.targets[row, column] = _address(corpus=score.name, dictionary=name)
    section.plot = dot_plot("F1", corpora, series, baseline, [_address(corpus=c) for c in corpora])
    return section


def _meanings(scores: Sequence[CorpusScore]) -> dict[str, str]:
    """In another dictionary than Link Grammar's English, `S` could mean anything."""
    is_english = any(score.reference.startswith("en@") for score in scores)
    return glossary()["treebank"] | (glossary()["english"] if is_english else {})


def _by_type(totals: list[CorpusScore], types: list[str], meanings: dict[str, str]) -> Section:
    pairs: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for each in totals[0].scored:
        words = ["wall", *each.reference.tokens]
        for (left, right), kind in each.expected.items():
            pairs[kind][f"{words[left]}{' …' * (right > left + 1)} {words[right]}"] += 1
    names = [each.name for each in totals]
    section = Section(
        Table("", ["Type", "N", *names, "Meaning", "Commonest"], optional=["Meaning"])
    )
    recalls = [[x.recall if (x := s.by_type.get(k)) else None for k in types] for s in totals]
    for row, kind in enumerate(types):
        count, its = totals[0].by_type[kind].expected, (each[row] for each in recalls)
        section.table.rows.append(
            [kind, count, *its, meanings.get(kind), pairs[kind].most_common(1)[0][0]]
        )
        section.targets[row, 0] = _address(type=BY_REFERENCE + kind)
        for column, name in enumerate(names, 2):
            section.targets[row, column] = _address(type=BY_REFERENCE + kind, dictionary=name)
    if types:
        [section.table] = filled([section.table])
        targets = [section.targets[row, 0] for row in range(len(types))]
        section.plot = dot_plot("Recall", types, list(map(Series, names, recalls)), None, targets)
    return section


def _against_information(
    evaluations: Sequence[Evaluation], information: Mapping[str, float]
) -> dict[str, Any] | None:
    known = sorted(
        (e for e in evaluations if e.name in information), key=lambda e: information[e.name]
    )
    if len(known) < 2:
        return None
    by_corpus = list(zip(*(each.corpora for each in known), strict=True))
    if len(by_corpus) > len(COLOURS):
        by_corpus = [tuple(joined("all corpora", each.corpora) for each in known)]
    bits, plots = {each.name: information[each.name] for each in known}, {}
    for measure in "Precision", "Recall", "F1":
        series = [Series(s[0].name, [getattr(x, measure.lower()) for x in s]) for s in by_corpus]
        plots[measure] = line_plot(measure, "Dataset MI, bits", list(bits.values()), series)
    return {"bits": bits.items(), "plots": plots}


def _sentences(evaluations: Sequence[Evaluation]) -> tuple[list[dict[str, Any]], str]:
    """What the page's script filters and shows; and, if that is a sample, a line to say so."""
    found: dict[tuple[int, int], dict[int, ScoredSentence]] = {}
    for by, evaluation in enumerate(evaluations):
        for corpus, score in enumerate(evaluation.corpora):
            for each in score.scored:
                found.setdefault((corpus, each.index), {})[by] = each
    keys, most, sample = sorted(found), MOST_PARSES // (len(evaluations) + 1), ""
    if len(keys) > most:
        sample = (
            f"This is a random sample of {most:,} of the {len(keys):,} sentences. "
            "The tables and plots count them all."
        )
        keys = sorted(Random(evaluations[0].corpora[0].settings.seed).sample(keys, most))
    return [_sentence(evaluations, key[0], found[key]) for key in keys], sample


def _sentence(
    evaluations: Sequence[Evaluation], corpus: int, parses: dict[int, ScoredSentence]
) -> dict[str, Any]:
    first = next(iter(parses.values()))
    reference, (path, line) = first.reference, first.place
    tokens = reference.tokens
    # Every parse is drawn as it is scored, on the reference's tokens, and any stop that it adds.
    added = [s.test.tokens[-1] for s in parses.values() if s.positions[-1] > len(tokens)]
    words = sentence_of_tokens(tokens + added[:1])
    arcs = [
        Arc(link, "plain", BY_REFERENCE + first.expected[link[:2]])
        if link[:2] in first.expected
        else Arc(link, "uncounted")
        for link in reference.links
        if link.left != WALL or link[:2] in first.expected
    ]
    name, file = evaluations[0].corpora[corpus].name, Path(path).name
    return {
        "corpus": corpus,
        "place": f"{file if file.startswith(name) else f'{name}: {file}'}, line {line}",
        "text": reference.text,
        "tokens": " ".join(tokens),
        "types": list(dict.fromkeys(first.expected.values())),
        "differ": len({frozenset(each.produced) for each in parses.values()}) > 1,
        "reference": stacked([draw_linkage(words, "reference", "", arcs)], [words]),
        "parses": [_parse(by, evaluations[by].name, s, words, arcs) for by, s in parses.items()],
    }


def _parse(
    by: int, name: str, scored: ScoredSentence, words: Sentence, reference: list[Arc]
) -> dict[str, Any]:
    arcs: dict[tuple[int, int], Arc] = {}
    for left, right, label, head in scored.test.links:
        pair = scored.positions[left], scored.positions[right]
        kind = "right" if pair in scored.expected else "wrong"
        if pair in scored.produced:
            arcs[pair] = Arc(Link(*pair, label, head), kind, BY_TEST + link_type(label))
        elif WALL < pair[0] < pair[1]:
            arcs[pair] = Arc(Link(*pair, label, head), "uncounted")
    missed = [
        arc._replace(kind="missed") for arc in reference if arc.type and arc.link[:2] not in arcs
    ]
    remarks = [f"F1 {show(scored.counts.f1)}"] * any(scored.counts)
    remarks += [scored.status] * (scored.status != "complete") + ["sampled"] * scored.sampled
    remarks += ["split into other tokens"] * scored.retokenised
    return {
        "by": by,
        "merit": round(scored.merit, 3),
        "failed": not scored.test.spans,
        "types": list(dict.fromkeys(scored.produced.values())),
        "missed": [k for pair, k in scored.expected.items() if pair not in scored.produced],
        "wrong": [k for pair, k in scored.produced.items() if pair not in scored.expected],
        "drawing": draw_linkage(words, name, ", ".join(remarks), [*arcs.values(), *missed]),
    }
