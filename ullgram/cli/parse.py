import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import repeat
from os.path import isdir, isfile
from typing import TYPE_CHECKING, Any

import click

from ullgram.cli._arguments import as_typed
from ullgram.cli._options import reading_options, worker_options
from ullgram.cli._scoring import diagram_width, parse_options

if TYPE_CHECKING:
    from ullgram.corpus.sentence import Sentence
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
@click.option("--exact", is_flag=True, help="Search even a large grammar in full.")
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
    from ullgram.linkparser import format_result
    from ullgram.overwriting import note_output
    from ullgram.parsing import engine_for, parse_sentences
    from ullgram.progress import track

    if words and corpora:
        raise click.UsageError("give a sentence or --input, not both")
    output = None if output == STANDARD_INPUT else output
    if output:
        note_output(output)
    engine = engine_for(dictionary, parsing)
    results: Iterable[ParseResult]
    given: Iterable[Sentence | None]
    if not (words or corpora or output) and sys.stdin.isatty():
        results, given = _typed(dictionary, parsing), repeat(None)
    else:
        from ullgram.corpus.sentence import text_to_parse

        given = sentences = _sentences(words, corpora or (STANDARD_INPUT,), dictionary, reading)
        # Only the built-in parser can be held to the given tokens.
        is_builtin = engine == "builtin"
        texts = [s.tokens if is_builtin and s.spans else text_to_parse(s) for s in sentences]
        results = parse_sentences(dictionary, texts, parsing)
        if not words:
            results = _tallied(results, engine)
            if output or not sys.stdout.isatty():
                results = track(results, "Parsing", len(sentences))
    named = suffix_of(output or "")[1:]
    form = form or (named if named in FORMS else "diagram")
    width = None if output else diagram_width()
    _put_out(
        (
            format_result(result, form, width, number, sentence)
            for number, (result, sentence) in enumerate(zip(results, given, strict=False), 1)
        ),
        output,
    )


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


def _put_out(blocks: Iterable[str], output: str | None) -> None:
    from contextlib import nullcontext
    from gzip import GzipFile
    from pathlib import Path

    from ullgram.files import COMPRESSIONS, replacing

    if not output:
        for block in blocks:
            sys.stdout.write(block)
        sys.stdout.flush()
        return
    with replacing(output) as stream:
        suffix = Path(output).suffix.lower()
        target: Any = nullcontext(stream)
        if suffix == ".gz":  # without a name or a time, so that equal parses give equal files
            target = GzipFile("", "wb", 6, stream, 0)
        elif suffix in COMPRESSIONS:
            target = COMPRESSIONS[suffix].open(stream, "wb")
        with target as opened:
            for block in blocks:
                opened.write(block.encode(errors="replace"))


def _typed(dictionary: str, parsing: "ParseSettings") -> Iterator["ParseResult"]:
    from ullgram.parsing import Parser

    click.echo("Type a sentence on each line; Ctrl-D ends.", err=True)
    with Parser(dictionary, parsing, workers=1) as parser:
        yield from (parser.parse(as_typed(line.strip())) for line in sys.stdin if line.strip())


def _tallied(results: Iterable["ParseResult"], engine: str) -> Iterator["ParseResult"]:
    """Say at the end what a parse file cannot: how many sentences failed, and why."""
    outcomes, sampled = Counter[str](), 0
    for result in results:
        outcomes[result.status] += 1
        sampled += result.sampled
        yield result
    tally = ", ".join(f"{count} {status}" for status, count in outcomes.most_common())
    tally += f"; {sampled} sampled" * (engine == "link-parser")
    click.echo(f"{outcomes.total()} sentences: {tally}", err=True)
