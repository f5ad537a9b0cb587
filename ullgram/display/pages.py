"""Fills in the templates: pages that need no network, and fragments for a notebook."""

import json
import re
import tomllib
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ullgram.corpus.sentence import Sentence
from ullgram.display.linkages import draw_linkage, stacked
from ullgram.tables import Cell, Table, show

_TAG_THAT_ENDS_DATA = re.compile("<(?=/?script|!)", re.IGNORECASE)


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def notebook_html(
    lead: Iterable[str] = (),
    tables: Iterable[Table] = (),
    drawings: Iterable[str] = (),
    notes: Iterable[str] = (),
) -> str:
    """It has no script, and takes its colours from the notebook."""
    return render("notebook.html", lead=lead, tables=tables, drawings=drawings, notes=notes)


def linkages_html(captioned: Sequence[tuple[str, Sentence]]) -> str:
    """Parses of one text, for a notebook. One without tokens is shown as its text."""
    sentences = [sentence for _, sentence in captioned]
    if not sentences[0].spans:
        return notebook_html([sentences[0].text], notes=[captioned[0][0]])
    drawings = (draw_linkage(sentence, remark=caption) for caption, sentence in captioned)
    return notebook_html(drawings=[stacked(drawings, sentences)])


@cache
def glossary() -> dict[str, dict[str, str]]:
    return tomllib.loads((files(__package__) / "glossary.toml").read_text("utf-8"))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    environment.filters |= {"show": show, "sort_key": _sort_key, "data": _data}
    environment.globals["meanings"] = glossary()["columns"]
    return environment


def _sort_key(cell: Cell) -> str | float:
    return "" if cell is None else cell[0] if isinstance(cell, tuple) else cell


def _data(value: object) -> Markup:
    """JSON for a script element. Jinja's `tojson` would double the size of the drawings."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return Markup(_TAG_THAT_ENDS_DATA.sub(r"\\u003c", text))
