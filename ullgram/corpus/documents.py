"""The one way from files of any format to text or parses, for every command."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby
from pathlib import Path

from ullgram.corpus import markup
from ullgram.corpus.batch import Expectation, read_batch
from ullgram.corpus.catalogue import corpus_paths
from ullgram.corpus.formats import PARSE_FORMATS, Format, format_of, parses_in
from ullgram.corpus.layout import plain_passages
from ullgram.corpus.outputs import has_output_name, is_output
from ullgram.corpus.passage import Layout, LeftOut, Passage, count_lines, describe_left_out
from ullgram.corpus.sentence import Sentence
from ullgram.corpus.tables import records_passage, table_passage
from ullgram.corpus.tokeniser import INVISIBLE
from ullgram.errors import InputError
from ullgram.files import STANDARD_INPUT, EncodingError, StrPath, read_text
from ullgram.progress import remark, track
from ullgram.settings import Checked

OWN_OUTPUT = "files that ullgram wrote"

_SOFT_BREAK = re.compile("\u00ad\n(\\S*) ?")


@dataclass(frozen=True)
class Reading(Checked):
    encoding: str = "utf-8"
    layout: Layout = "auto"
    column: str | None = None  # of a table, by name or from 1; or a field of JSON records


@dataclass
class Document:
    """One file: passages of text, or else parses."""

    path: StrPath
    passages: list[Passage] = field(default_factory=list)
    parses: Iterator[Sentence] | None = None
    starred: list[Sentence] | None = None  # in a `.batch` file, those that must not parse
    left_out: LeftOut = field(default_factory=LeftOut)
    expectations: dict[int, Expectation] = field(default_factory=dict)  # of a `.batch` file's lines

    @property
    def is_empty(self) -> bool:
        return not (self.parses or self.passages or self.starred)

    def paragraphs(self) -> Iterator[tuple[int, str]]:
        """Each paragraph, or parsed sentence, with its line number."""
        for passage in self.passages:
            yield from zip(passage.lines, passage.paragraphs, strict=True)
        yield from ((sentence.line, sentence.text) for sentence in self.parses or ())


def read_documents(
    inputs: StrPath | Iterable[StrPath], reading: Reading | None = None
) -> Iterator[Document]:
    """`inputs` are files, folders, `-` and names from the catalogue.

    What ullgram wrote is passed over in a folder, and refused if it is named.
    """
    reading = reading or Reading()
    names = listed(inputs)
    files, left_out = corpus_paths(names), LeftOut()
    # No bar stands open while a caller looks at the first file alone.
    for file in chain(files[:1], track(files[1:], "Reading")):
        text = None if has_output_name(file) else _read(file, files, reading.encoding)
        if text is not None and (not is_output(text) or (reading.column and file in names)):
            document = document_of(text, file, reading)
        elif file in names:
            raise InputError("this is ullgram's own output, not a corpus", file)
        else:
            document = Document(file, left_out=LeftOut({OWN_OUTPUT: 1}))
        left_out += document.left_out
        yield document
    tell_left_out(name_of(names), left_out)


def listed(inputs: StrPath | Iterable[StrPath]) -> list[StrPath]:
    return [inputs] if isinstance(inputs, str | os.PathLike) else list(inputs)


def name_of(names: Sequence[StrPath]) -> str:
    """What a message calls the input."""
    if len(names) != 1:
        return "the corpus"
    return "standard input" if names[0] == STANDARD_INPUT else str(names[0])


def tell_left_out(name: str, left_out: LeftOut) -> None:
    if description := describe_left_out(left_out):
        remark(f"{name}: {description}")


def document_of(text: str, path: StrPath, reading: Reading) -> Document:
    document, form = Document(path), format_of(path, text)
    if form in PARSE_FORMATS:
        document.parses = parses_in(text, path) if text.strip() else None
    elif form == "batch":
        lines = list(read_batch(_visible(text)))
        good = [(x.line, x.text) for x in lines if x.expectation is not Expectation.FAILS]
        bad = [x for x in lines if x.expectation is Expectation.FAILS]
        document.passages = [Passage.of(good, "lines")]
        document.starred = [Sentence(x.text, line=x.line) for x in bad]
        document.expectations = {x.line: x.expectation for x in lines}
        document.left_out["comment and command lines"] = count_lines(text) - len(lines)
    else:
        document.passages = _passages(form, _visible(text), path, reading, document.left_out)
    document.passages = [passage for passage in document.passages if passage.lines]
    return document


def _passages(
    form: Format, text: str, path: StrPath, reading: Reading, left_out: LeftOut
) -> list[Passage]:
    layout, column = reading.layout, reading.column
    as_prose: Layout = "prose" if layout == "auto" else layout
    match form:
        case "text":
            return plain_passages(text, layout, left_out)
        case "csv" | "tsv":
            passage = table_passage(text, path, form == "csv", column, layout, left_out)
        case "json":
            passage = records_passage(text, path, column, layout, left_out)
        case "html":
            passage = Passage.of(markup.html_paragraphs(text, left_out), as_prose)
        case "wiki":
            passage = Passage.of(markup.wiki_paragraphs(text, left_out), as_prose)
        case "chat":
            passage = Passage.of(markup.chat_utterances(text, path, left_out), "lines")
        case "markdown":
            lines = list(markup.markdown_lines(text, left_out))
            passage = Passage.of(lines if layout == "lines" else _joined(lines), as_prose)
        case _:
            raise InputError("XML is not read; save its text as plain text or HTML", path)
    # Entities and escapes may have hidden what plain text shows at once.
    cleaned = (unicodedata.normalize("NFC", _visible(each)) for each in passage.paragraphs)
    return [Passage.of(zip(passage.lines, cleaned, strict=True), passage.layout)]


def _joined(lines: list[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """In Markdown, only a blank line ends a paragraph."""
    for filled, run in groupby(lines, key=lambda numbered: bool(numbered[1])):
        if filled:
            numbers, texts = zip(*run, strict=True)
            yield numbers[0], " ".join(texts)


def _visible(text: str) -> str:
    if text.isascii():
        return text
    if "\u00ad" in text:  # at the end of a line, it joins the halves of a word
        text = _SOFT_BREAK.sub("\\1\n", text)
    for character in INVISIBLE:
        if character in text:  # much quicker than a replacement that finds nothing
            text = text.replace(character, "")
    return text


def _read(file: StrPath, files: list[StrPath], encoding: str) -> str:
    try:
        return read_text(file, encoding)
    except EncodingError as error:
        for other in files:
            if other != file and _needs(encoding, other):
                remedy = f"not {encoding} text, as {other} is; convert this file, as `iconv` does"
                raise InputError(remedy, file, error.line) from None
        raise


def _needs(encoding: str, file: StrPath) -> bool:
    """Whether naming another encoding would garble this file."""
    try:
        return Path(file).is_file() and not read_text(file, encoding).isascii()
    except InputError:
        return False
