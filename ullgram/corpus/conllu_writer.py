"""Writes CoNLL-U that the tools of Universal Dependencies accept, with every link kept in MISC."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import count, pairwise, starmap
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
    spans, forms = sentence.spans, sentence.tokens
    if not sentence.text.isprintable():
        forms = [" ".join(form.split()) for form in forms]
    remarks = _listed_links(sentence, range(len(spans) + 1))
    for word, ((_, end), (begin, _)) in enumerate(pairwise(spans), 1):
        if end == begin:
            remarks[word] = f"{remarks[word]}|{NO_SPACE}" if remarks[word] else NO_SPACE
    tags = _tags(sentence)
    words = zip(count(1), forms, tags, tree_of(sentence), remarks[1:], strict=False)
    return list(starmap(_row, words))


def _given_rows(sentence: Sentence, block: ConlluBlock) -> list[list[str]]:
    """A token's first word stands for it. Its other words share its head, unless that is 0."""
    first_word = [0] * (len(sentence.spans) + 1)
    for word, token in reversed(list(enumerate(block.token_of))):
        first_word[token] = word
    heads, listed, rows = tree_of(sentence), _listed_links(sentence, first_word), []
    tags = _tags(sentence)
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
        rows.append(_row(word, given[FORM], tags[token - 1], head, "|".join(misc)))
    return rows


def _tags(sentence: Sentence) -> list[tuple[str, str, str]]:
    """Each token's universal part of speech, class and relation; "" where one is not known."""
    blank = [""] * len(sentence.spans)
    categories = map(_escaped, sentence.categories or blank)
    return list(zip(sentence.upos or blank, categories, sentence.relations or blank, strict=True))


def _row(word: int, form: str, tags: tuple[str, str, str], head: int, misc: str) -> list[str]:
    upos, category, relation = tags
    is_mark = not form.isalnum() and is_punctuation(form)
    upos = upos or ("PUNCT" if is_mark else "X")
    if head == WALL:
        relation = "root"
    elif not relation or relation == "root":
        relation = "punct" if is_mark else "dep"
    return [str(word), form, "_", upos, category or "_", "_", str(head), relation, "_", misc or "_"]


def _listed_links(sentence: Sentence, word_of: Sequence[int]) -> list[str]:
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
