"""A comparison as one self-contained HTML page."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined

from ullgram.corpus.diagram import link_levels, text_width
from ullgram.corpus.sentence import WALL, Sentence
from ullgram.evaluate import plots
from ullgram.evaluate.evaluation import Evaluation
from ullgram.evaluate.matching import ScoredSentence
from ullgram.evaluate.statistics import share
from ullgram.tables import Cell, Table, show

WORST_SENTENCES, SPREAD_SENTENCES = 3, 3  # for each corpus
CHARACTER_PIXELS, GAP_PIXELS, LEVEL_PIXELS, TEXT_PIXELS = 7.9, 24, 19, 22


class Arc(NamedTuple):
    left: float
    right: float
    height: float
    label: str
    kind: str  # right, wrong, plain, or uncounted


@dataclass
class Drawing:
    """A parse as arcs over its words, in pixels."""

    name: str
    remark: str
    words: list[tuple[float, str]]
    arcs: list[Arc]
    width: float
    height: float


def render_page(
    evaluations: list[Evaluation],
    tables: list[Table],
    details: list[Table],
    signatures: list[str],
    information: Mapping[str, float],
) -> str:
    """`information` is the dataset MI of those dictionaries that have one."""
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters |= {"show": show, "sort_key": _sort_key}
    template = environment.from_string((files(__package__) / "page.html").read_text("utf-8"))
    if not evaluations:
        return template.render(evaluations=[], tables=tables)
    return template.render(
        evaluations=evaluations,
        tables=tables,
        details=[_types_table(evaluations), *details],
        signatures=signatures,
        f1_plot=plots.f1_plot(evaluations),
        recall_plot=plots.recall_plot(evaluations),
        information=information,
        information_plot=information and plots.information_plot(evaluations, information),
        examples=_examples(evaluations),
    )


def _types_table(evaluations: list[Evaluation]) -> Table:
    totals = [plots.type_totals(evaluation) for evaluation in evaluations]
    columns = ["Type", "N", *(evaluation.name for evaluation in evaluations)]
    table = Table("Recall by link type, over all corpora", columns)
    for kind, count in totals[0][1].most_common():
        table.rows.append([kind, count, *(share(hit[kind], n[kind]) for hit, n in totals)])
    return table


def _examples(evaluations: list[Evaluation]) -> list[tuple[str, list[tuple[str, list[Drawing]]]]]:
    """For each corpus: a few sentences from across it, then the first dictionary's worst."""
    names, examples = [each.name for each in evaluations], []
    for scores in zip(*(each.corpora for each in evaluations), strict=True):
        scored = scores[0].scored
        spread = scored[:: max(1, len(scored) // SPREAD_SENTENCES)][:SPREAD_SENTENCES]
        chosen = {each.index: (each, "") for each in spread}
        worst = scores[0].worst(WORST_SENTENCES)
        chosen |= {each.index: (each, f", among the worst for {names[0]}") for each in worst}
        by_index = [{each.index: each for each in score.scored} for score in scores]
        sentences = []
        for index, (first, why) in chosen.items():
            kinds = [
                "plain" if x[:2] in first.expected else "uncounted" for x in first.reference.links
            ]
            drawings = [_drawing("reference", "", first.reference, kinds)]
            drawings += [
                _tested_drawing(name, found[index])
                for name, found in zip(names, by_index, strict=True)
                if index in found
            ]
            path, line = first.place
            sentences.append((f"{Path(path).name}, line {line}{why}", drawings))
        examples.append((scores[0].name, sentences))
    return examples


def _tested_drawing(name: str, scored: ScoredSentence) -> Drawing:
    pairs = [(scored.positions[x.left], scored.positions[x.right]) for x in scored.test.links]
    kinds = [
        "uncounted"
        if pair not in scored.produced
        else "right"
        if pair in scored.expected
        else "wrong"
        for pair in pairs
    ]
    sentence = (
        scored.test
        if scored.test.spans
        else Sentence(scored.reference.text, scored.reference.spans)
    )
    return _drawing(name, f"F1 {show(scored.counts.f1)}, {scored.status}", sentence, kinds)


def _drawing(name: str, remark: str, sentence: Sentence, kinds: list[str]) -> Drawing:
    words = ["▌", *sentence.tokens]
    edges = [0.0]
    for word in words:
        edges.append(edges[-1] + max(5, text_width(word)) * CHARACTER_PIXELS + GAP_PIXELS)
    middles = [round((left + right) / 2, 1) for left, right in pairwise(edges)]
    shown = [
        (link, kind)
        for link, kind in zip(sentence.links, kinds, strict=True)
        if link.left != WALL or kind != "uncounted"
    ]
    levels = link_levels([link for link, _ in shown])
    arcs = [
        Arc(
            middles[link.left] + 2,
            middles[link.right] - 2,
            LEVEL_PIXELS * (level + 1),
            link.label,
            kind,
        )
        for (link, kind), level in zip(shown, levels, strict=True)
    ]
    height = max((arc.height for arc in arcs), default=0) + 2 * TEXT_PIXELS - 8
    placed = list(zip(middles, words, strict=True))[not any(x.left == WALL for x, _ in shown) :]
    return Drawing(name, remark, placed, arcs, round(edges[-1]), height)


def _sort_key(cell: Cell) -> str | float:
    return "" if cell is None else cell[0] if isinstance(cell, tuple) else cell
