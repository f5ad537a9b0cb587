import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ullgram.cli._arguments import as_typed
from ullgram.cli._options import encoding_option, worker_options
from ullgram.cli._scoring import diagram_width, layout_option, parse_options

if TYPE_CHECKING:
    from ullgram.linkparser import ParseResult, ParseSettings

FORMS = ("diagram", "ull", "conllu", "jsonl")


@click.command("parse", short_help="Parse sentences with a dictionary.")
@click.argument("dictionary", metavar="DICT")
@click.argument("words", metavar="[SENTENCE]", nargs=-1)
@click.option("-i", "--input", "corpora", multiple=True, metavar="CORPUS", help="Parse a corpus.")
@click.option("-o", "--output", metavar="FILE", help="Write here, in the format of its suffix.")
@click.option("-f", "--format", "form", type=click.Choice(FORMS), help="[default: diagram]")
@click.option(
    "-n",
    "--linkages",
    type=click.IntRange(min=1),
    help="Linkages to show, in diagrams and JSON.  [default: 1]",
)
@click.option("--guess/--no-guess", default=True, help="Guess unknown words, or leave them.")
@parse_options
@layout_option
@encoding_option
@worker_options
def command(
    dictionary: str,
    words: tuple[str, ...],
    corpora: tuple[str, ...],
    output: str | None,
    form: str | None,
    parsing: "ParseSettings",
    **reading: Any,
) -> None:
    """Parse SENTENCE, a corpus or standard input.

    DICT is a dictionary folder, a .ulg file, a shipped grammar (english) or a Link Grammar
    language (en).
    """
    from ullgram.files import STANDARD_INPUT, replacing, suffix_of
    from ullgram.linkparser import dictionary_folder, format_result, parse_sentences
    from ullgram.progress import track

    if words and corpora:
        raise click.UsageError("give a sentence or --input, not both")
    if words and not "".join(words).strip():
        raise click.UsageError("the sentence is empty")
    folder = dictionary_folder(dictionary)
    results: Iterable[ParseResult]
    if words:
        results = parse_sentences(folder, [as_typed(" ".join(words))], parsing)
    elif not corpora and not output and sys.stdin.isatty():
        results = _typed(dictionary, parsing)
    else:
        from ullgram.evaluate.corpora import load_corpora

        loaded = load_corpora(corpora or STANDARD_INPUT, **reading)
        inputs = {path for corpus in loaded for path in corpus.paths} - {STANDARD_INPUT}
        if output and Path(output).resolve() in {Path(path).resolve() for path in inputs}:
            raise click.UsageError(f"{output} is also the input; name another output")
        texts = [sentence.text for corpus in loaded for sentence in corpus.sentences]
        results = _tallied(parse_sentences(folder, texts, parsing))
        if output or not sys.stdout.isatty():
            results = track(results, "Parsing", len(texts))
    named = suffix_of(output or "")[1:]
    form = form or (named if named in FORMS else "diagram")
    if not output or output == STANDARD_INPUT:
        width = diagram_width()
        for result in results:
            click.echo(format_result(result, form, width), nl=False)
        return
    with replacing(output) as stream, _compressed(stream, output) as target:
        for result in results:
            target.write(format_result(result, form).encode(errors="replace"))


def _compressed(stream: Any, name: str) -> Any:
    from contextlib import nullcontext
    from gzip import GzipFile

    return GzipFile("", "wb", 6, stream, 0) if name.lower().endswith(".gz") else nullcontext(stream)


def _typed(dictionary: str, parsing: "ParseSettings") -> Iterator["ParseResult"]:
    from ullgram.linkparser import Parser

    click.echo("Type a sentence on each line; Ctrl-D ends.", err=True)
    with Parser(dictionary, parsing, workers=1) as parser:
        yield from (parser.parse(as_typed(line.strip())) for line in sys.stdin if line.strip())


def _tallied(results: Iterable["ParseResult"]) -> Iterator["ParseResult"]:
    """Say at the end what a parse file cannot: how many sentences failed, and why."""
    outcomes, sampled = Counter[str](), 0
    for result in results:
        outcomes[result.status] += 1
        sampled += result.sampled
        yield result
    tally = ", ".join(f"{count} {status}" for status, count in outcomes.most_common())
    click.echo(f"{outcomes.total()} sentences: {tally}; {sampled} sampled", err=True)
