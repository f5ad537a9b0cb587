"""Writes CoNLL-U that the tools of Universal Dependencies accept, with every link kept in MISC."""

import re
from dataclasses import replace
from functools import lru_cache
from unicodedata import normalize
from urllib.parse import quote
from zlib import crc32

from ullgram.corpus.conllu import (
    ARROWS,
    FORM,
    ID,
    LINKS_IN_MISC,
    LINKS_KEY,
    MISC,
    NO_SPACE,
    TEXT_COMMENT,
)
from ullgram.corpus.sentence import WALL, ConlluBlock, Sentence
from ullgram.corpus.tokeniser import Tokeniser, is_punctuation
from ullgram.corpus.tree import tree_of

_ID_COMMENT = re.compile(r"#\s*sent_id\s*=")
_OUR_COMMENT = re.compile(r"# (links|status) = ")
_RESERVED = re.compile(r"[\s|,%+=]|^_$")
_BARE = Tokeniser()


def format_conllu(sentence: Sentence, number: int | None = None, status: str = "") -> str:
    """One block, with its empty line. `number` is its id, unless it was read with one."""
    if not (rows := conllu_rows(sentence)):
        return ""
    given = sentence.block.comments if sentence.block else []
    comments = [x for x in given if sentence.is_as_read or not _OUR_COMMENT.match(x)]
    if not any(map(_ID_COMMENT.match, comments)):
        comments.append(f"# sent_id = {number or crc32(sentence.text.encode(errors='replace'))}")
    if not any(map(TEXT_COMMENT.match, comments)):
        comments.append(f"# text = {_spelled(rows)}")
    if not sentence.is_as_read:
        comments += [f"# status = {status}"] * bool(status) + [LINKS_IN_MISC]
    return normalize("NFC", "\n".join([*comments, *map("\t".join, rows), "\n"]))


def conllu_rows(sentence: Sentence) -> list[list[str]]:
    """The ten columns of each word and multiword range: as they were read, or from the links."""
    if sentence.block and sentence.is_as_read:
        return sentence.block.rows
    if not sentence.spans:
        from ullgram.corpus.chunks import tokenise  # it loads numpy, which few sentences need

        tokens = tokenise([sentence.text], _BARE)
        spans = zip(tokens.begins.tolist(), tokens.ends.tolist(), strict=True)
        sentence = replace(sentence, spans=tuple(spans))
    return _given_rows(sentence, sentence.block) if sentence.block else _token_rows(sentence)


def _token_rows(sentence: Sentence) -> list[list[str]]:
    text, spans, rows = sentence.text, sentence.spans, []
    listed = _listed_links(sentence, list(range(len(spans) + 1)))
    for word, ((begin, end), head) in enumerate(zip(spans, tree_of(sentence), strict=True), 1):
        misc = listed[word]
        if word < len(spans) and spans[word][0] == end:
            misc = f"{misc}|{NO_SPACE}" if misc else NO_SPACE
        form = text[begin:end]
        form = form if form.isprintable() else " ".join(form.split())
        rows.append(_row(sentence, word, str(word), form, head, misc))
    return rows


def _given_rows(sentence: Sentence, block: ConlluBlock) -> list[list[str]]:
    """A token's first word stands for it. Its other words share its head, unless that is 0."""
    first_word = [0] * (len(sentence.spans) + 1)
    for word, token in reversed(list(enumerate(block.token_of))):
        first_word[token] = word
    heads, listed, rows = tree_of(sentence), _listed_links(sentence, first_word), []
    for given in block.rows:
        misc = [x for x in given[MISC].split("|") if x != "_" and not x.startswith(LINKS_KEY)]
        if not given[ID].isdecimal():
            rows.append([given[ID], given[FORM], *"_" * 7, "|".join(misc) or "_"])
            continue
        token = block.token_of[word := int(given[ID])]
        head = first_word[heads[token - 1]]
        if word != first_word[token]:
            head = head or first_word[token]
        elif listed[token]:
            misc.insert(0, listed[token])
        rows.append(_row(sentence, token, given[ID], given[FORM], head, "|".join(misc)))
    return rows


def _row(sentence: Sentence, token: int, word: str, form: str, head: int, misc: str) -> list[str]:
    is_mark = not form.isalnum() and is_punctuation(form)
    upos = (sentence.upos and sentence.upos[token - 1]) or ("PUNCT" if is_mark else "X")
    category = _escaped(sentence.categories[token - 1]) if sentence.categories else ""
    relation = sentence.relations[token - 1] if sentence.relations else ""
    if head == WALL:
        relation = "root"
    elif relation in ("", "root"):
        relation = "punct" if is_mark else "dep"
    return [word, form, "_", upos, category or "_", "_", str(head), relation, "_", misc or "_"]


def _listed_links(sentence: Sentence, word_of: list[int]) -> list[str]:
    """For each token, its links to the left, such as `Links=0>WV,2:Ss`."""
    listed = [""] * len(word_of)
    for left, right, label, side in sentence.links:
        before = f"{listed[right]}," if listed[right] else LINKS_KEY
        listed[right] = f"{before}{word_of[left]}{ARROWS[side]}{_escaped(label)}"
    return listed


@lru_cache(maxsize=1 << 16)
def _escaped(name: str) -> str:
    return _RESERVED.sub(lambda match: "%5F" if match[0] == "_" else quote(match[0]), name)


def _spelled(rows: list[list[str]]) -> str:
    parts, covered = [], 0
    for row in rows:
        if "-" in row[ID]:
            covered = int(row[ID].partition("-")[2])
        elif covered and int(row[ID]) <= covered:
            continue
        parts.append(row[FORM] if NO_SPACE in row[MISC] else f"{row[FORM]} ")
    return "".join(parts).rstrip()
