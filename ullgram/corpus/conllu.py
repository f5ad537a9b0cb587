"""Reads CoNLL-U and CoNLL-U Plus. The basic tree gives the links; its relations are their types."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import unquote

from ullgram.corpus.sentence import (
    HEAD_LEFT,
    HEAD_RIGHT,
    NO_HEAD,
    UNKNOWN_HEAD,
    WALL,
    ConlluBlock,
    Link,
    Sentence,
)
from ullgram.errors import InputError
from ullgram.files import StrPath

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(len(COLUMNS))

# A linkage need not be a tree, so a comment says where ullgram has put all of its links.
LINKS_IN_MISC = "# links = MISC"
LINKS_IN_DEPS = "# links = DEPS"  # as version 0.1 wrote them
LINKS_KEY = "Links="
ARROWS = {NO_HEAD: ":", HEAD_LEFT: ">", HEAD_RIGHT: "<"}
NO_SPACE = "SpaceAfter=No"

TEXT_COMMENT = re.compile(r"#\s*text\s*=(.*)")
COLUMNS_COMMENT = re.compile(r"#\s*global\.columns\s*=(.*)")
# Thai and Lao, Myanmar, Khmer, kana and Han: a parser cannot find their words without spaces.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")

_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?")
_LINK = re.compile(r"(\d{1,9})([:<>])(.*)")
_SIDES = {arrow: side for side, arrow in ARROWS.items()}
_FIRST_WORD = re.compile(
    r"(\s*#.*\n)*\s*(1(-\d+)?(\t[^\t\n]*){9}|1(-\d+)?([ \t]+\S+){5}[ \t]+(\d+|_)([ \t]+\S+)"
    r"([ \t]+_|[ \t]+\d+:\S+|[ \t]*\n2[ \t]))"
)


def looks_like_conllu(text: str) -> bool:
    return bool(COLUMNS_COMMENT.match(text) or _FIRST_WORD.match(text))


@dataclass
class _Rows:
    """The rows of one sentence."""

    first: int
    comments: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    words: list[tuple[int, list[str]]] = field(default_factory=list)  # with their line numbers
    multiwords: dict[int, tuple[int, list[str]]] = field(default_factory=dict)  # first: last, row


def read_conllu(text: str, path: StrPath) -> Iterator[Sentence]:
    """Sentences end where the numbering starts again, so stray or lost empty lines do no harm."""
    has_forms, sentence = False, None
    for lines in _sentence_lines(text, path):
        has_forms = has_forms or any(row[FORM] != "_" for row in lines.rows)
        yield (sentence := _sentence(lines, path))
    if sentence and not has_forms and not {LINKS_IN_MISC, LINKS_IN_DEPS} & set(lines.comments):
        raise InputError("every form is `_`; restore the words as the treebank describes", path)


def _sentence_lines(text: str, path: StrPath) -> Iterator[_Rows]:
    lines, comments, names = _Rows(0), list[str](), list[str]()
    for number, line in enumerate(text.split("\n"), 1):
        if not (line := line.strip().lstrip("\ufeff")):
            continue
        if line[0] == "#":
            if declared := COLUMNS_COMMENT.match(line):
                names = declared[1].upper().split()
                if not {"ID", "FORM"} <= set(names):
                    raise InputError("the columns must include ID and FORM", path, number)
            else:
                comments.append(line)
            continue
        if len(row := line.split("\t")) != len(COLUMNS) or names:
            row = _standard_row(line, names, path, number)
        if not (identifier := _ID.fullmatch(row[ID])):
            raise InputError(f"`{row[ID]}` is not a word's number", path, number, 1, line)
        position, kind = int(identifier[1]), identifier[2]
        if kind == ".":  # an empty node belongs to the enhanced graph only
            continue
        if position == 1 and (lines.words or not lines.first):
            if lines.words:
                yield lines
            lines, comments = _Rows(number, comments), []
        if position != len(lines.words) + 1:
            raise InputError(f"expected word {len(lines.words) + 1}", path, number, 1, line)
        if not row[FORM].strip():
            raise InputError("the word has no form", path, number, 1, line)
        lines.rows.append(row)
        if kind == "-":
            lines.multiwords[position] = (max(position, int(identifier[3])), row)
        else:
            lines.words.append((number, row))
    if lines.words:
        yield lines


def _standard_row(line: str, names: list[str], path: StrPath, number: int) -> list[str]:
    """Columns past the tenth are passed over, and the last two may be absent, as in CoNLL-X."""
    row = line.split("\t") if "\t" in line else line.split()
    wanted = len(names or COLUMNS)
    # Without tabs, a further column cannot be told from a space in a word.
    fits = len(row) >= wanted if "\t" in line else len(row) == wanted
    if not (fits or (not names and len(row) == DEPS)):
        fault = f"expected {wanted} columns separated by tabs, found {len(row)}"
        remedy = (
            "" if names else "; name other columns in a first line `# global.columns = ID FORM`"
        )
        raise InputError(fault + remedy, path, number, 1, line)
    values = dict(zip(names or COLUMNS, row, strict=False))
    return [values.get(name, "_") for name in COLUMNS]


def _sentence(lines: _Rows, path: StrPath) -> Sentence:
    forms, spaced, groups, token_of = _surface_tokens(lines)
    tree = list(_tree_links(lines, token_of, path))
    heads, relations = [UNKNOWN_HEAD] * len(forms), [""] * len(forms)
    for left, right, label, side in reversed(tree):
        token, head = (right, left) if side == HEAD_LEFT else (left, right)
        heads[token - 1], relations[token - 1] = head, label
    is_ours = LINKS_IN_MISC in lines.comments
    if is_ours:
        found = list(_listed_links(lines, token_of, path))
    elif LINKS_IN_DEPS in lines.comments:
        found = list(_tree_links(lines, token_of, path, in_deps=True))
    else:
        found = tree
    distinct: dict[tuple[int, int], Link] = {}
    for link in found:
        distinct.setdefault(link[:2], link)
    links = tuple(distinct.values())

    def tags(column: int) -> tuple[str, ...]:
        return tuple(["+".join([r[column] for r in rows if r[column] != "_"]) for rows in groups])

    text, upos = _text(lines.comments, forms, spaced), tags(UPOS)
    categories = tuple(unquote(tag.partition("+")[0]) for tag in tags(XPOS)) if is_ours else upos
    block = ConlluBlock(lines.comments, lines.rows, token_of, tuple(heads), links)
    spans = _spans(text, forms)
    return Sentence(text, spans, links, categories, lines.first, upos, tuple(relations), block)


def _token(named: str, token_of: list[int], path: StrPath, line: int) -> int:
    if not (named.isdecimal() and len(named) < 10 and int(named) < len(token_of)):
        raise InputError(f"the head `{named}` is not a word of this sentence", path, line)
    return token_of[int(named)]


def _tree_links(
    lines: _Rows, token_of: list[int], path: StrPath, in_deps: bool = False
) -> Iterator[Link]:
    for token, (number, row) in zip(token_of[1:], lines.words, strict=True):
        edges = [(row[HEAD], row[DEPREL])]
        if in_deps:
            edges = [each.partition(":")[::2] for each in row[DEPS].split("|")]
        for named, label in edges:
            if named != "_" and (head := _token(named, token_of, path, number)) != token:
                label = label.strip("_") and label
                if head < token:
                    yield Link(head, token, label, HEAD_LEFT)
                else:
                    yield Link(token, head, label, HEAD_RIGHT)


def _listed_links(lines: _Rows, token_of: list[int], path: StrPath) -> Iterator[Link]:
    for token, (number, row) in zip(token_of[1:], lines.words, strict=True):
        listed = (x[len(LINKS_KEY) :] for x in row[MISC].split("|") if x.startswith(LINKS_KEY))
        for item in (item for each in listed for item in each.split(",")):
            link = _LINK.fullmatch(item)
            if not link or (left := _token(link[1], token_of, path, number)) >= token:
                raise InputError(f"`{item}` is not a link to an earlier word", path, number)
            yield Link(left, token, unquote(link[3]), _SIDES[link[2]])


def _surface_tokens(
    lines: _Rows,
) -> tuple[list[str], list[bool], list[list[list[str]]], list[int]]:
    """Each token's form, whether a space follows it and its words' rows; and each word's token.

    The words of a multiword token stay apart if they spell it (`do` `n't`). If not (`de` `le` for
    `du`), it is one token with all their links, for that is what a parser sees.
    """
    forms, spaced, groups, token_of = list[str](), list[bool](), list[list[list[str]]](), [WALL]
    while (first := len(token_of)) <= len(lines.words):
        last, surface = lines.multiwords.get(first) or (first, lines.words[first - 1][1])
        rows = [row for _, row in lines.words[first - 1 : last]]
        apart = "".join([row[FORM] for row in rows]) == surface[FORM]
        for group in [[row] for row in rows] if apart else [rows]:
            forms.append((group[0] if apart else surface)[FORM].strip())
            spaced.append(False)
            groups.append(group)
            token_of += [len(forms)] * len(group)
        spaced[-1] = NO_SPACE not in surface[MISC]
    return forms, spaced, groups, token_of


def _text(comments: list[str], forms: list[str], spaced: list[bool]) -> str:
    text = next((match[1].strip() for match in map(TEXT_COMMENT.match, comments) if match), "")
    if "".join(text.split()) != "".join("".join(forms).split()) or not _spans(text, forms):
        text = "".join(form + " " * gap for form, gap in zip(forms, spaced, strict=True)).rstrip()
    return " ".join(forms) if _UNSPACED.search(text) else text


def _spans(text: str, forms: list[str]) -> tuple[tuple[int, int], ...]:
    """Where the forms stand in the text, in order; none if one is missing."""
    spans, end = [], 0
    for form in forms:
        if (start := text.find(form, end)) < 0:
            return ()
        end = start + len(form)
        spans.append((start, end))
    return tuple(spans)
