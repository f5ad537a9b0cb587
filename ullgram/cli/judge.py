"""ullgram judge"""

import json
import sys
from os.path import isfile
from typing import TYPE_CHECKING, Any

import click

from ullgram.cli._arguments import as_typed
from ullgram.cli._options import json_option, reading_options, worker_options
from ullgram.cli._scoring import print_json

if TYPE_CHECKING:
    from ullgram.judging import Judgement


@click.command("judge", short_help="Say how likely sentences are, and where they go wrong.")
@click.argument("dictionary", metavar="DICT")
@click.argument("words", metavar="[SENTENCE]", nargs=-1)
@click.option("-i", "--input", "corpora", multiple=True, metavar="CORPUS", help="Judge a corpus.")
@click.option("--pairs", multiple=True, metavar="FILE", help="Score minimal pairs, or `blimp`.")
@click.option(
    "-f",
    "--format",
    "form",
    type=click.Choice(["text", "jsonl", "summary"]),
    default="text",
    show_default=True,
    help="A line for each sentence, or only the corpus's figures.",
)
@json_option
@reading_options
@worker_options
def command(
    dictionary: str,
    words: tuple[str, ...],
    corpora: tuple[str, ...],
    pairs: tuple[str, ...],
    form: str,
    as_json: bool,
    **reading: Any,
) -> None:
    """Give the log probability and the score of SENTENCE, a corpus or standard input.

    DICT is a .ulg file, a shipped grammar (english) or a learned dictionary folder. The score
    allows for length and word frequency: above 0, the grammar explains the sentence better than
    chance does. Brackets mark the word that fits worst. A corpus also gets its perplexity.
    """
    from ullgram.files import STANDARD_INPUT
    from ullgram.judging import Judge, judge_corpora, judge_pairs

    if sum(map(bool, (words, corpora, pairs))) > 1:
        raise click.UsageError("give only one of a sentence, --input and --pairs")
    if pairs:
        scores = judge_pairs(dictionary, pairs, reading["encoding"])
        if as_json or form == "jsonl":
            click.echo(json.dumps(scores.as_json(), ensure_ascii=False, indent=as_json or None))
        else:
            click.echo(scores.as_text(), nl=False)
    elif words:
        if not (text := as_typed(" ".join(words))).strip():
            raise click.UsageError("the sentence is empty")
        if all(map(isfile, words)):
            raise click.UsageError(f"to judge the text in {words[0]}, give it as `-i {words[0]}`")
        judgement = Judge(dictionary)(text.split() if reading["layout"] == "tokens" else text)
        _print([judgement], [False], as_json or form == "jsonl")
    elif not corpora and sys.stdin.isatty():
        judge = Judge(dictionary)
        click.echo("Type a sentence on each line; Ctrl-D ends.", err=True)
        for line in filter(None, map(str.strip, sys.stdin)):
            _print([judge(as_typed(line))], [False], as_json or form == "jsonl")
    else:
        has_lines = form != "summary" and not as_json
        judged = judge_corpora(dictionary, corpora or STANDARD_INPUT, has_lines, **reading)
        for corpus in judged.corpora if has_lines else ():
            _print(corpus.judgements, corpus.is_starred, form == "jsonl")
        if as_json:
            print_json(judged.as_json())
        else:
            click.echo("\n" * has_lines + judged.as_text(), nl=False, err=form == "jsonl")


def _print(judgements: list["Judgement"], stars: list[bool], as_jsonl: bool) -> None:
    lines = [] if as_jsonl else [f"{'log P':>9}  {'score':>6}  sentence"]
    for each, is_starred in zip(judgements, stars, strict=True):
        if as_jsonl:
            lines.append(json.dumps(each.as_json() | {"starred": is_starred}, ensure_ascii=False))
        elif each.score is None:
            lines.append(f"{'too long' if each.text.strip() else 'empty':>17}  {each.text}")
        else:
            tokens = (f"[{t}]" if n == each.place else t for n, t in enumerate(each.tokens))
            numbers = f"{each.log_probability:9.2f}  {each.score:+6.2f}"
            lines.append(f"{numbers}  {'*' * is_starred}{' '.join(tokens)}")
    click.echo("\n".join(lines))
