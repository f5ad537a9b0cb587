"""A loaded dictionary. The library can abort or hang, so only a worker process makes one."""

import os
import re
from bisect import bisect_left
from dataclasses import replace
from itertools import takewhile
from typing import Any

from ullgram.corpus.sentence import (
    HEAD_LEFT,
    HEAD_RIGHT,
    NO_HEAD,
    WALL,
    Link,
    Sentence,
    onto_tokens,
    sentence_of_tokens,
)
from ullgram.corpus.tokeniser import visible, visible_places
from ullgram.dictionary.installed import is_library_5_12_0
from ullgram.dictionary.joiners import hide_joiners, restore_joiners
from ullgram.errors import UllgramError
from ullgram.linkparser.library import MessageHandler, library
from ullgram.parser.results import Linkage, ParseResult, ParseSettings, Span, Status

MAX_WORDS = 253  # the library's, walls included
# 5.12.0 first fills a table that doubles with every 16 words: 0.5 GB here, and 4 GB at 240.
MAX_WORDS_OF_5_12_0 = 207
MAX_SENTENCE_CHARACTERS = 20_000
ERROR_SEVERITY = 2

_GUESS_MARK = re.compile(r"\[[?!~][^\]]*\]")
_SPELLING_MARK = "<SPELLING-"  # the compiler lists by regex the words that an entry cannot spell
_UNKNOWN_MESSAGE = re.compile(r"Word '(.*)': word is unknown")
_UNSENDABLE = re.compile(r"[\s\0\ud800-\udfff]")  # the library knows only some spaces
_NO_LETTER = re.compile(r"[\W_]")
_MASK = "\u2062"  # no dictionary splits a word at this
_DISJUNCT = re.compile(r"^\s*(\S+): \[\d+\]\s*(-?[\d.]+)= (.*?) ?<> ?(.*)$", re.M)


class Engine:
    def __init__(self, folder: str, settings: ParseSettings) -> None:
        self.library, self.folder, self.settings = library(), folder, settings
        self.errors: list[str] = []
        self.handler = MessageHandler(self._note)  # the library does not keep it alive
        self.library.lg_error_set_handler(self.handler, None)
        self.dictionary = self.library.dictionary_create_lang(os.fsencode(folder))
        if not self.dictionary:
            reasons = "\n".join(self.errors)
            raise UllgramError(f"Link Grammar cannot load {folder}:\n{reasons}")
        self.most_words = MAX_WORDS_OF_5_12_0 if is_library_5_12_0() else MAX_WORDS
        self.options = self.library.parse_options_create()
        cost_limit = settings.cost_limit
        if cost_limit is None:
            cost_limit = self.library.linkgrammar_get_dict_max_disjunct_cost(self.dictionary)
        self.library.parse_options_set_disjunct_cost(self.options, cost_limit)
        self.library.parse_options_set_verbosity(self.options, 0)
        self.library.parse_options_set_spell_guess(self.options, 0)
        self.library.parse_options_set_linkage_limit(self.options, settings.linkage_limit)
        self.library.parse_options_set_max_parse_time(self.options, settings.timeout)

    def parse(self, given: str | list[str]) -> ParseResult:
        return self._parse_text(given) if isinstance(given, str) else self._parse_tokens(given)

    def _parse_text(self, text: str) -> ParseResult:
        sendable = _sendable(text)
        result = self._parse_listed(sendable)
        if len(sendable) == len(text):
            return result
        places = visible_places(text)

        def moved(spans: tuple[Span, ...]) -> tuple[Span, ...]:
            return tuple((places[start], places[end - 1] + 1) for start, end in spans)

        linkages = (Linkage(replace(s, spans=moved(s.spans)), cost) for s, cost in result.linkages)
        return replace(result, linkages=tuple(linkages), unknown=moved(result.unknown))

    def _parse_tokens(self, tokens: list[str]) -> ParseResult:
        """A token that the dictionary still splits, as into morphemes, gets its parts' links."""
        given = sentence_of_tokens(tokens)
        result = self._parse_text(" ".join(map(self._kept_whole, tokens)))
        distinct: dict[Sentence, float] = {}
        for parsed, cost in result.linkages:
            distinct.setdefault(onto_tokens(parsed, given), cost)
        unknown = tuple(
            (a, b) for a, b in given.spans if any(a <= x < b for x, _ in result.unknown)
        )
        return replace(
            result, linkages=tuple(map(Linkage._make, distinct.items())), unknown=unknown
        )

    def _kept_whole(self, token: str) -> str:
        """The token; with its marks masked, if it is unlisted and the library would split it."""
        word = _sendable(token)
        if word.isalnum() or self._lists(word) or self._lists(word.lower()):
            return token
        is_whole = word.split() == [word] and self._word_count(word) == self._word_count("a")
        return token if is_whole else _NO_LETTER.sub(_MASK, token)

    def _word_count(self, text: str) -> int:
        sentence = self.library.sentence_create(text.encode(), self.dictionary)
        self.library.sentence_split(sentence, self.options)
        count: int = self.library.sentence_length(sentence)
        self.library.sentence_delete(sentence)
        return count

    def _parse_listed(self, text: str) -> ParseResult:
        """Unless guessing is on, leave out the words that the dictionary does not list."""
        result = self._parse(text)
        if self.settings.guess or not result.unknown:
            return result
        unknown: tuple[Span, ...] = ()
        while result.unknown and not set(result.unknown) <= set(unknown):
            unknown = tuple(sorted({*unknown, *result.unknown}))
            characters = list(text)
            for start, end in unknown:  # spaces keep the other words' offsets
                characters[start:end] = " " * (end - start)
            result = self._parse("".join(characters))
        return _with_unlinked(result, text, unknown, self.settings)

    def disjuncts(self, word: str) -> list[tuple[str, float, list[str], list[str]]]:
        query = _sendable(word).encode() + b"//"
        listing = self.library.dict_display_word_expr(self.dictionary, query, self.options) or b""
        return [
            (entry, float(cost), left.split(), right.split())
            for entry, cost, left, right in _DISJUNCT.findall(listing.decode(errors="replace"))
        ]

    def lists(self, word: str) -> bool:
        """Whether the dictionary has the word, or the parts that it splits it into."""
        word = _sendable(word)
        if self._lists(word) or self._lists(word.lower()):
            return True
        if all(map(str.isalnum, word.split("-"))):  # split only into morphemes that it has
            return self._word_count(word) > self._word_count("a")
        result = self._parse(word)
        return bool(result.linkages and not result.unknown)

    def word_classes(self) -> list[list[str]]:
        """The library lists its entries only in a dictionary that was loaded for generation."""
        self.library.parse_options_set_test(self.options, b"generate")
        dictionary = self.library.dictionary_create_lang(os.fsencode(self.folder))
        self.library.parse_options_set_test(self.options, b"")
        categories = self.library.dictionary_get_categories(dictionary) if dictionary else None
        listed = takewhile(lambda category: category.word_count, categories or ())
        classes = (category.words[: category.word_count] for category in listed)
        return [[restore_joiners(w.decode(errors="replace")) for w in words] for words in classes]

    def _note(self, message: Any, _: int | None) -> None:
        if message.contents.severity <= ERROR_SEVERITY:
            self.errors.append(message.contents.text.decode(errors="replace").strip())

    def _parse(self, text: str) -> ParseResult:
        if not text.strip():  # the library aborts on an empty sentence
            return ParseResult(text, Status.EMPTY)
        if len(text) > MAX_SENTENCE_CHARACTERS or len(text.split()) > MAX_WORDS:
            return ParseResult(text, Status.TOO_LONG)
        self.errors.clear()
        sentence = self.library.sentence_create(text.encode(), self.dictionary)
        try:
            failure = self.library.sentence_split(sentence, self.options)
            if self.library.sentence_length(sentence) > self.most_words:
                return ParseResult(text, Status.TOO_LONG)
            valid = failure or self._try(sentence, 0, 0)
            if valid == 0 and self.settings.nulls and not self._timed_out():
                valid = self._try(sentence, 1, self.library.sentence_length(sentence))
            if valid <= 0:
                return self._failure(text, valid)
            return self._success(text, sentence, valid)
        finally:
            self.library.sentence_delete(sentence)

    def _try(self, sentence: int, fewest_nulls: int, most_nulls: int) -> int:
        self.library.parse_options_set_min_null_count(self.options, fewest_nulls)
        self.library.parse_options_set_max_null_count(self.options, most_nulls)
        self.library.parse_options_reset_resources(self.options)
        return self.library.sentence_parse(sentence, self.options)

    def _timed_out(self) -> bool:
        return self.library.parse_options_timer_expired(self.options)

    def _failure(self, text: str, valid: int) -> ParseResult:
        if valid == 0:
            return ParseResult(text, Status.TIMED_OUT if self._timed_out() else Status.NO_LINKAGE)
        if words := [match[1] for e in self.errors if (match := _UNKNOWN_MESSAGE.match(e))]:
            return ParseResult(text, Status.UNKNOWN_WORD, unknown=_find_words(words, text))
        return ParseResult(text, Status.NO_LINKAGE)

    def _success(self, text: str, sentence: int, valid: int) -> ParseResult:
        distinct: dict[Sentence, float] = {}
        unknown: tuple[Span, ...] = ()
        wanted = max(self.settings.linkages, not self.settings.guess)  # one shows what was guessed
        for index in range(valid):
            if len(distinct) >= wanted:
                break
            if linkage := self.library.linkage_create(index, sentence, self.options):
                parsed, unlisted = self._read(text, linkage)
                unknown = unknown if distinct else unlisted
                distinct.setdefault(parsed, round(self.library.linkage_disjunct_cost(linkage), 4))
                self.library.linkage_delete(linkage)
        if wanted and not distinct:
            return ParseResult(text, Status.NO_LINKAGE)
        nulls = self.library.sentence_null_count(sentence)
        count = self.library.sentence_num_linkages_found(sentence)
        return ParseResult(
            text,
            Status.NULL_LINKED if nulls else Status.COMPLETE,
            tuple(map(Linkage._make, distinct.items())),
            nulls,
            count,
            count > self.settings.linkage_limit,
            unknown,
        )

    def _read(self, text: str, linkage: int) -> tuple[Sentence, tuple[Span, ...]]:
        """The linkage without the right wall, and its unknown words."""
        library = self.library
        spans, categories, unknown, positions = list[Span](), list[str](), list[Span](), {}
        for word in range(library.linkage_get_num_words(linkage)):
            start = library.linkage_get_word_char_start(linkage, word)
            end = min(library.linkage_get_word_char_end(linkage, word), len(text))
            shown = library.linkage_get_word(linkage, word).decode(errors="replace")
            if start >= end:
                positions.update({word: WALL} if word == 0 else {})
                continue
            spans.append((start, end))
            positions[word] = len(spans)
            category, listed = self._describe(text, start, end, shown)
            categories.append(category)
            if not listed:
                unknown.append((start, end))
        links = []
        for link in range(library.linkage_get_num_links(linkage)):
            left = positions.get(library.linkage_get_link_lword(linkage, link))
            right = positions.get(library.linkage_get_link_rword(linkage, link))
            if left is not None and right is not None:
                label = library.linkage_get_link_label(linkage, link).decode(errors="replace")
                links.append(Link(left, right, label, self._head(linkage, link)))
        return Sentence(text, tuple(spans), tuple(sorted(links)), tuple(categories)), tuple(unknown)

    def _describe(self, text: str, start: int, end: int, shown: str) -> tuple[str, bool]:
        """A word's subscript, and whether the dictionary lists it, from its shown form."""
        token = text[start:end]
        if shown.lower() == f"[{token.lower()}]":  # unlinked, and shown without any guess mark
            after_word = text[:start].rstrip()[-1:].isalnum()
            lowered = token if after_word else token[0].lower() + token[1:]
            return "", self._lists(token) or self._lists(lowered)
        is_suffix = shown.startswith(f"={token}") and not token.startswith("=")
        rest = shown[is_suffix + len(token) :]
        guess = _GUESS_MARK.match(rest)
        rest = rest[guess.end() :] if guess else rest
        return rest[1:] if rest.startswith(".") else "", not guess or _SPELLING_MARK in guess[0]

    def _lists(self, word: str) -> bool:
        found = self.library.dictionary_lookup_list(self.dictionary, word.encode(errors="replace"))
        self.library.free_lookup_list(self.dictionary, found)
        return bool(found)

    def _head(self, linkage: int, link: int) -> int:
        left = self.library.linkage_get_link_llabel(linkage, link)[:1]
        right = self.library.linkage_get_link_rlabel(linkage, link)[:1]
        if left == b"h" or right == b"d":
            return HEAD_LEFT
        return HEAD_RIGHT if left == b"d" or right == b"h" else NO_HEAD


def _sendable(text: str) -> str:
    return hide_joiners(_UNSENDABLE.sub(" ", visible(text)))


def _find_words(words: list[str], text: str) -> tuple[Span, ...]:
    """Where the words that an error message names stand in the text."""
    named = "|".join(map(re.escape, sorted(set(words), key=lambda word: (-len(word), word))))
    whole = rf"(?<!\w)(?:{named})(?!\w)|(?=\W)(?:{named})(?<=\W)"
    return tuple(match.span() for match in re.finditer(whole, text))


def _with_unlinked(
    result: ParseResult, text: str, unknown: tuple[Span, ...], settings: ParseSettings
) -> ParseResult:
    """Put back, as null-linked tokens, the words that were blanked out for parsing."""
    if not settings.nulls:
        return ParseResult(text, Status.UNKNOWN_WORD, unknown=unknown)
    if result.status is Status.EMPTY:
        result = ParseResult(text, Status.COMPLETE, (Linkage(Sentence(text), 0.0),), count=1)
    if result.status not in (Status.COMPLETE, Status.NULL_LINKED):
        return replace(result, text=text, unknown=unknown)
    linkages = []
    for known, cost in result.linkages:
        category_of = dict(zip(known.spans, known.categories, strict=True))
        spans = tuple(sorted(known.spans + unknown))
        moved = [WALL, *(bisect_left(spans, span) + 1 for span in known.spans)]
        links = tuple(x._replace(left=moved[x.left], right=moved[x.right]) for x in known.links)
        categories = tuple(category_of.get(span, "") for span in spans)
        linkages.append(Linkage(Sentence(text, spans, links, categories), cost))
    nulls = result.nulls + len(unknown)
    return ParseResult(
        text, Status.NULL_LINKED, tuple(linkages), nulls, result.count, result.sampled, unknown
    )
