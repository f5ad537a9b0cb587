"""Regenerate docs/published-results.md: python tools/published DATA [ROW ...]

DATA is the folder of public corpora. The rows named are measured again. With none named, those
that figures.json lacks are measured, so an interrupted run resumes; --all first empties it.
The remarks on the figures are in page.md.jinja: read them again after measuring.
"""

import argparse
import json
import os
import sys
import tomllib
from pathlib import Path

import jinja2
import measuring

from ullgram.errors import UllgramError
from ullgram.files import write_text
from ullgram.learn import stage_names
from ullgram.learn.engine.checkpoints import resumable

HERE = Path(__file__).parent
FIGURES = HERE / "figures.json"
PAGE = HERE.parent.parent / "docs" / "published-results.md"


def write_page(figures):
    scores = [pair for row in figures.values() for pair in row.get("scores", {}).items()]
    margins = {
        "wiki": max(score["margin"] for corpus, score in scores if corpus == "wiki"),
        "others": max(score["margin"] for corpus, score in scores if corpus != "wiki"),
    }
    published = tomllib.loads((HERE / "published.toml").read_text())
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(HERE), undefined=jinja2.StrictUndefined, trim_blocks=True
    )
    template = environment.get_template("page.md.jinja")
    page = template.render(figures=figures, published=published, margins=margins, method=measuring)
    write_text(PAGE, page + "\n")


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path)
parser.add_argument("rows", nargs="*", metavar="ROW")
parser.add_argument("--all", action="store_true", help="measure every row again")
arguments = parser.parse_args()
os.environ["ULLGRAM_DATA"] = str(arguments.data)

figures = json.loads(FIGURES.read_text()) if FIGURES.exists() else {}
with resumable(worth_saving_seconds=0) as checkpoints:
    rows = measuring.rows(arguments.data, checkpoints)
    if "masked-lm" not in stage_names():
        print("subset-masked-lm stays as it is: examples/masked-lm is not installed")
        del rows["subset-masked-lm"]
    if unknown := set(arguments.rows) - set(rows):
        parser.error(f"no row {min(unknown)}; choose from {', '.join(rows)}")
    if arguments.all:
        figures = {name: row for name, row in figures.items() if name not in rows}
    for name in arguments.rows or [name for name in rows if name not in figures]:
        began = sum(os.times()[:4])
        try:
            figures[name] = rows[name]()
        except UllgramError as error:
            sys.exit(f"{name}: {error}")
        write_text(FIGURES, json.dumps(figures, indent=1, sort_keys=True) + "\n")
        print(f"{name}: {sum(os.times()[:4]) - began:.0f} CPU seconds", flush=True)

write_page(figures)
