from typing import Any

import click

from ullgram.cli._options import worker_options
from ullgram.cli._scoring import (
    dictionary_options,
    parse_options,
    print_evaluation,
    report_options,
    score_options,
)


@click.command("evaluate", short_help="Score a dictionary on corpora, link by link.")
@click.argument("dictionary", metavar="DICT")
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True)
@report_options
@dictionary_options
@score_options
@parse_options
@worker_options
def command(as_json: bool, show: tuple[str, ...], worst: int, **arguments: Any) -> None:
    """Score a dictionary's links against a reference's, by default Link Grammar English.

    DICT is a dictionary folder, a .ulg file, a shipped grammar (english), a Link Grammar language
    (en) or a baseline (adjacent, sequential). Each CORPUS is plain text, .batch, .ull or CoNLL-U,
    a folder of them, or a name that `ullgram corpora` lists.
    """
    from ullgram.evaluate import evaluate_dictionary

    print_evaluation(evaluate_dictionary(**arguments), as_json, show, worst)
