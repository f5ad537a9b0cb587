"""A parse result as diagrams, `.ull`, CoNLL-U or a line of JSON."""

import json

from ullgram.corpus.conllu import format_conllu
from ullgram.corpus.diagram import draw_diagram
from ullgram.corpus.ull import format_ull
from ullgram.parser.results import Linkage, ParseResult


def format_result(result: ParseResult, form: str = "diagram", width: int | None = None) -> str:
    """`form` is `diagram`, `ull`, `conllu` or `jsonl`. A failure keeps its place, unlinked."""
    match form:
        case "diagram":
            return _diagrams(result, width)
        case "ull":
            return format_ull(result.sentence)
        case "conllu":
            return f"# status = {result.status}\n{format_conllu(result.sentence)}"
        case "jsonl":
            record = {"text": result.text} | result.as_record()
            record["linkages"] = list(map(_spelled_out, result.linkages))
            return json.dumps(record, ensure_ascii=False) + "\n"
    raise ValueError(f"unknown form {form!r}")


def _spelled_out(linkage: Linkage) -> dict[str, object]:
    sentence = linkage.sentence
    return {
        "tokens": sentence.tokens,
        "spans": sentence.spans,
        "categories": sentence.categories,
        "links": [link._asdict() for link in sentence.links],
        "cost": linkage.cost,
    }


def _diagrams(result: ParseResult, width: int | None) -> str:
    unknown = " ".join(result.text[start:end] for start, end in result.unknown)
    if not result.linkages:
        return f"{result.text}\n{result.status}{f': {unknown}' if unknown else ''}\n\n"
    blocks = []
    for rank, (sentence, cost) in enumerate(result.linkages, 1):
        facts = [f"linkage {rank} of {result.count}", f"cost {cost:.2f}"]
        facts += [f"{result.nulls} null"] * bool(result.nulls)
        facts += ["sampled, so not always the cheapest"] * result.sampled
        facts += [f"not listed: {unknown}"] * bool(unknown)
        blocks.append(f"{draw_diagram(sentence, width)}\n{'; '.join(facts)}\n\n")
    return "".join(blocks)
