"""CoNLL-U. The basic tree gives the links, and its relations are their types."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from ullgram.corpus.sentence import HEAD_LEFT, HEAD_RIGHT, WALL, Link, Sentence
from ullgram.errors import InputError
from ullgram.files import StrPath

COLUMNS = 10
LINKS_IN_DEPS = "# links = DEPS"  # marks a linkage that we wrote, which need not be a tree

_ID = re.compile(r"(\d{1,9})(?:([-.])(\d{1,9}))?")
_HEAD = re.compile(r"\d{1,9}|_")
_TEXT = re.compile(r"#\s*text\s*=(.*)")
# Thai and Lao, Myanmar, Khmer, kana and Han: a parser cannot find their words without spaces.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_FIRST_WORD = re.compile(r"\s*(#.*\n\s*)*1(-\d+)?(\t[^\t\n]*){9}")


def looks_like_conllu(text: str) -> bool:
    return bool(_FIRST_WORD.match(text))


@dataclass
class _Block:
    line: int
    comments: list[str] = field(default_factory=list)
    rows: list[tuple[int, list[str]]] = field(default_factory=list)  # with their line numbers
    multiwords: dict[int, tuple[int, list[str]]] = field(default_factory=dict)  # first: last, row


def read_conllu(text: str, path: StrPath) -> Iterator[Sentence]:
    """Sentences end where the numbering starts again, so stray or lost empty lines do no harm."""
    block, comments = _Block(0), list[str]()
    for number, line in enumerate(text.split("\n"), 1):
        if not (line := line.strip()):
            continue
        if line[0] == "#":
            comments.append(line)
            continue
        row = line.split("\t")
        if len(row) != COLUMNS:
            fault = f"expected {COLUMNS} columns separated by tabs, found {len(row)}"
            raise InputError(fault, path, number, 1, line)
        if not (identifier := _ID.fullmatch(row[0])):
            raise InputError(f"`{row[0]}` is not a word's number", path, number, 1, line)
        position, kind = int(identifier[1]), identifier[2]
        if kind == ".":  # an empty node belongs to the enhanced graph only
            continue
        if position == 1 and (block.rows or not block.line):
            if block.rows:
                yield _sentence(block, path)
            block, comments = _Block(number, comments), []
        if position != len(block.rows) + 1:
            raise InputError(f"expected word {len(block.rows) + 1}", path, number, 1, line)
        if not row[1].strip():
            raise InputError("the word has no form", path, number, 1, line)
        if kind == "-":
            block.multiwords[position] = (max(position, int(identifier[3])), row)
        else:
            block.rows.append((number, row))
    if block.rows:
        yield _sentence(block, path)


def _sentence(block: _Block, path: StrPath) -> Sentence:
    forms, spaced, categories, token_of = _surface_tokens(block)
    links: dict[tuple[int, int], Link] = {}
    in_deps = LINKS_IN_DEPS in block.comments
    for word, (number, row) in enumerate(block.rows, 1):
        edges = [each.partition(":")[::2] for each in row[8].split("|")] if in_deps else [row[6:8]]
        for named, label in edges:
            if not _HEAD.fullmatch(named) or (named != "_" and int(named) >= len(token_of)):
                raise InputError(f"the head `{named}` is not a word of this sentence", path, number)
            if named != "_" and (head := token_of[int(named)]) != token_of[word]:
                left, right = sorted((head, token_of[word]))
                side = HEAD_LEFT if head == left else HEAD_RIGHT
                links.setdefault((left, right), Link(left, right, label.strip("_") and label, side))
    text = next((match[1].strip() for match in map(_TEXT.match, block.comments) if match), "")
    if "".join(text.split()) != "".join("".join(forms).split()) or not _spans(text, forms):
        text = "".join(form + " " * gap for form, gap in zip(forms, spaced, strict=True)).rstrip()
    if _UNSPACED.search(text):
        text = " ".join(forms)
    return Sentence(text, _spans(text, forms), tuple(links.values()), tuple(categories), block.line)


def _surface_tokens(block: _Block) -> tuple[list[str], list[bool], list[str], list[int]]:
    """Forms, spaces after them, parts of speech, and each word's token.

    The words of a multiword token stay apart if they spell it (`do` `n't`). If not (`de` `le` for
    `du`), it is one token with all their links, for that is what a parser sees.
    """
    forms, spaced, categories, token_of = list[str](), list[bool](), list[str](), [WALL]
    while (first := len(token_of)) <= len(block.rows):
        last, surface = block.multiwords.get(first) or (first, block.rows[first - 1][1])
        rows = [row for _, row in block.rows[first - 1 : last]]
        apart = "".join(row[1] for row in rows) == surface[1]
        for group in [[row] for row in rows] if apart else [rows]:
            forms.append((group[0] if apart else surface)[1].strip())
            spaced.append(False)
            categories.append("+".join(row[3] for row in group if row[3] != "_"))
            token_of += [len(forms)] * len(group)
        spaced[-1] = "SpaceAfter=No" not in surface[9]
    return forms, spaced, categories, token_of


def _spans(text: str, forms: list[str]) -> tuple[tuple[int, int], ...]:
    spans, end = [], 0
    for form in forms:
        if (start := text.find(form, end)) < 0:
            return ()
        end = start + len(form)
        spans.append((start, end))
    return tuple(spans)


def format_conllu(sentence: Sentence) -> str:
    """One block. HEAD holds a spanning tree and DEPS every link; an unlinked word has neither."""
    spans = sentence.spans or [match.span() for match in re.finditer(r"\S+", sentence.text)]
    tree = _spanning_tree(sentence)
    heads: dict[int, list[tuple[int, str]]] = {}
    for link in sentence.links:
        reversed_in_tree = tree.get(link.left) == link
        head_right = reversed_in_tree or (link.head == HEAD_RIGHT and tree.get(link.right) != link)
        head, dependent = link[1::-1] if head_right and link.left != WALL else link[:2]
        heads.setdefault(int(dependent), []).append((int(head), link.label or "dep"))
    lines = [f"# text = {' '.join(sentence.text.split())}", LINKS_IN_DEPS]
    for word, (start, end) in enumerate(spans, 1):
        category = sentence.categories[word - 1] if sentence.categories else ""
        head_column, relation = "_", "_"
        if upward := tree.get(word):
            head_column, relation = str(upward.left + upward.right - word), upward.label or "dep"
        every_link = "|".join(f"{head}:{label}" for head, label in sorted(heads.get(word, [])))
        joined = word < len(spans) and spans[word][0] == end
        row = [str(word), sentence.text[start:end], "_", category or "_", "_", "_", head_column]
        lines.append(
            "\t".join([*row, relation, every_link or "_", "SpaceAfter=No" * joined or "_"])
        )
    return "\n".join(lines) + "\n\n"


def _spanning_tree(sentence: Sentence) -> dict[int, Link]:
    """Each word's link toward the root. Links between words go before further links to the wall."""
    around: dict[int, list[Link]] = {}
    for link in sentence.links:
        around.setdefault(link.left, []).append(link)
        around.setdefault(link.right, []).append(link)
    dependents = {x.right if x.head == HEAD_LEFT else x.left for x in sentence.links if x.head}
    roots: list[tuple[int, Link | None]] = [(link.right, link) for link in around.pop(WALL, [])]
    roots.sort(key=lambda root: -len(around[root[0]]))
    roots += [(word, None) for word in sorted(around, key=lambda word: (word in dependents, word))]
    tree, reached = {}, {WALL}
    for root in roots:
        queue = deque([root])
        while queue:
            word, upward = queue.popleft()
            if word not in reached:
                reached.add(word)
                tree.update({word: upward} if upward else {})
                queue.extend((link.left + link.right - word, link) for link in around[word])
    return tree
