import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from os.path import isdir, isfile
from typing import TYPE_CHECKING, Any

import click

from ullgram.cli._arguments import as_typed
from ullgram.cli._options import reading_options, worker_options
from ullgram.cli._scoring import diagram_width, parse_options

if TYPE_CHECKING:
    from ullgram.corpus.sentence import Sentence
    from ullgram.linkparser import ParseSettings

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
@click.option("--count", "counting", is_flag=True, help="Count a learned grammar's linkages too.")
@click.option("--probabilities", is_flag=True, help="Give each link's probability.")
@parse_options
@reading_options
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
    from ullgram.files import STANDARD_INPUT, suffix_of
    from ullgram.overwriting import note_output
    from ullgram.parsing import engine_for
    from ullgram.progress import track
    from ullgram.writing import SAMPLED, written_parses

    if words and corpora:
        raise click.UsageError("give a sentence or --input, not both")
    output = None if output == STANDARD_INPUT else output
    if output:
        note_output(output)
    is_typed = not (words or corpora or output) and sys.stdin.isatty()
    if words or is_typed:  # for one sentence it takes no time to speak of
        parsing = replace(parsing, counting=True)
    engine = engine_for(dictionary, parsing)
    named = suffix_of(output or "")[1:]
    form = form or (named if named in FORMS else "diagram")
    width = None if output else diagram_width()
    if is_typed:
        _answer_typed(dictionary, parsing, form, width)
        return
    sentences = _sentences(words, corpora or (STANDARD_INPUT,), dictionary, reading)
    outcomes = Counter[str]()
    with (
        written_parses(dictionary, sentences, parsing, form, width) as (parts, count),
        _opened(output) as write,
    ):
        has_bar = not words and (output or not sys.stdout.isatty())
        for part in track(parts, "Parsing", count) if has_bar else parts:
            write(part.text)
            outcomes.update(part.outcomes)
    if not words:  # a parse file cannot say how many sentences failed, and why
        sampled = f"; {outcomes.pop(SAMPLED)} sampled" * (engine == "link-parser")
        tally = ", ".join(f"{count} {status}" for status, count in outcomes.most_common())
        click.echo(f"{len(sentences)} sentences: {tally}{sampled}", err=True)


def _sentences(
    words: tuple[str, ...], corpora: tuple[str, ...], dictionary: str, reading: dict[str, Any]
) -> list["Sentence"]:
    from ullgram.corpus.sentence import Sentence, sentence_of_tokens

    if not words:
        from ullgram.evaluate.corpora import load_corpora

        loaded = load_corpora(corpora, dictionaries=[dictionary], **reading)
        return [sentence for corpus in loaded for sentence in corpus.with_starred()]
    if not (text := as_typed(" ".join(words))).strip():
        raise click.UsageError("the sentence is empty")
    if all(_names_file(word) for word in words):
        raise click.UsageError(f"to parse the text in {words[0]}, give it as `-i {words[0]}`")
    return [sentence_of_tokens(text.split()) if reading["layout"] == "tokens" else Sentence(text)]


def _names_file(word: str) -> bool:
    """A sentence of one word may happen to be the name of a folder."""
    return isfile(word) or word == "-" or ("/" in word and isdir(word))  # noqa: PTH112, PTH113


@contextmanager
def _opened(output: str | None) -> Iterator[Callable[[str], object]]:
    """Gives a function that writes to standard output, or to the file."""
    from gzip import GzipFile
    from pathlib import Path

    from ullgram.files import COMPRESSIONS, replacing

    if not output:
        yield lambda text: click.echo(text, nl=False)
        return
    with replacing(output) as stream:
        suffix = Path(output).suffix.lower()
        target: Any = nullcontext(stream)
        if suffix == ".gz":  # without a name or a time, so that equal parses give equal files
            target = GzipFile("", "wb", 6, stream, 0)
        elif suffix in COMPRESSIONS:
            target = COMPRESSIONS[suffix].open(stream, "wb")
        with target as opened:
            yield lambda text: opened.write(text.encode(errors="replace"))


def _answer_typed(dictionary: str, parsing: "ParseSettings", form: str, width: int | None) -> None:
    from ullgram.linkparser import format_result
    from ullgram.parsing import Parser

    click.echo("Type a sentence on each line; Ctrl-D ends.", err=True)
    with Parser(dictionary, parsing, workers=1) as parser:
        for number, line in enumerate(filter(None, map(str.strip, sys.stdin)), 1):
            click.echo(format_result(parser.parse(as_typed(line)), form, width, number), nl=False)
