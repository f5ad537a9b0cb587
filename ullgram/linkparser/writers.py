"""A parse result as diagrams, `.ull`, CoNLL-U or a line of JSON."""

import json
import math
from dataclasses import replace
from typing import Literal

from ullgram.corpus.conllu_writer import format_conllu
from ullgram.corpus.diagram import draw_diagram
from ullgram.corpus.sentence import Sentence, given_positions, onto_tokens
from ullgram.corpus.ull import format_ull
from ullgram.parser.results import Linkage, ParseResult
from ullgram.settings import convert

Form = Literal["diagram", "ull", "conllu", "jsonl"]


def format_result(
    result: ParseResult,
    form: str = "diagram",
    width: int | None = None,
    number: int | None = None,
    given: Sentence | None = None,
) -> str:
    """`form` is `diagram`, `ull`, `conllu` or `jsonl`. A failure keeps its place, unlinked.

    `number` is the sentence's id in CoNLL-U. If the result is for `text_to_parse(given)`, it is
    written with the given sentence's tokens, and its ids and comments if it has any.
    """
    sentence = result.sentence
    if given and given.spans:
        result = _with_given_tokens(result, given)
        sentence = result.sentence if result.linkages else onto_tokens(sentence, given)
    match form:
        case "diagram":
            return _diagrams(result, width)
        case "ull":
            return format_ull(sentence)
        case "conllu":
            return format_conllu(sentence, number, result.status)
    convert(form, Form, "format")
    record = {"text": result.text} | result.as_record()
    record["linkages"] = list(map(_spelled_out, result.linkages))
    if result.log_weight is not None:
        record["log_weight"] = result.log_weight
        record["probabilities"] = [
            link._asdict() | {"probability": share} for link, share in result.probabilities
        ]
    return json.dumps(record, ensure_ascii=False) + "\n"


def _with_given_tokens(result: ParseResult, given: Sentence) -> ParseResult:
    linkages = (x._replace(sentence=onto_tokens(x.sentence, given)) for x in result.linkages)
    positions = given_positions(Sentence(result.text, result.unknown), given)[1:]
    unknown = tuple(given.spans[position - 1] for position in dict.fromkeys(positions))
    return replace(result, text=given.text, linkages=tuple(linkages), unknown=unknown)


def _spelled_out(linkage: Linkage) -> dict[str, object]:
    sentence = linkage.sentence
    return {
        "tokens": sentence.tokens,
        "spans": sentence.spans,
        "categories": sentence.categories,
        "links": [
            {"left": left, "right": right, "label": label, "head": head}
            for left, right, label, head in sentence.links
        ],
        "cost": linkage.cost,
    } | {name: tags for name in ("upos", "relations") if (tags := getattr(sentence, name))}


def _diagrams(result: ParseResult, width: int | None) -> str:
    unknown = " ".join(result.text[start:end] for start, end in result.unknown)
    if not result.linkages:
        return f"{result.text}\n{result.status}{f': {unknown}' if unknown else ''}\n\n"
    count = f"{result.count:.3g}" if isinstance(result.count, float) else str(result.count)
    shares = {link[:3]: share for link, share in result.probabilities}
    blocks = []
    for rank, (sentence, cost) in enumerate(result.linkages, 1):
        facts = [
            f"linkage {rank}" + f" of {count}" * (result.count is not None),
            f"cost {cost:.2f}",
        ]
        if result.log_weight is not None:
            facts.append(f"probability {math.exp(-cost - result.log_weight):.3g}")
        facts += [f"{result.nulls} null"] * bool(result.nulls)
        facts += ["sampled, so not always the cheapest"] * result.sampled
        facts += [f"not listed: {unknown}"] * bool(unknown)
        if shares:
            links = (x._replace(label=f"{x.label}:{shares[x[:3]]:.0%}") for x in sentence.links)
            sentence = replace(sentence, links=tuple(links))
        blocks.append(f"{draw_diagram(sentence, width)}\n{'; '.join(facts)}\n\n")
    return "".join(blocks)
