"""Names that Link Grammar accepts and that a reader of a diagram can follow."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count, product
from string import ascii_uppercase

from anyascii import anyascii

from ullgram.lexicon.costs import Senses
from ullgram.lexicon.model import LINK_SHIFT, MULTI, RIGHT, Lexicon

LONGEST_PART = 16
MOST_PARTS = 4
SHOWN_SENSES = 2
LONGEST_SUBSCRIPT = 40
RESERVED_LINKS = {"ZZZ"}

# Where the first word of the Unicode name says too little.
_MARK_NAMES = {".": "stop", '"': "quote", "'": "apos", "(": "open", ")": "close", "-": "dash"}


def connector_names(lexicon: Lexicon, separator: str) -> dict[int, str]:
    """How each connector is written. `the-L-12` becomes `THE_L12`."""
    stems: dict[str, dict[int, str]] = defaultdict(dict)
    for link in lexicon.used_links():
        stem, number = _without_number(lexicon.links[link].name)
        stems[stem][link] = number
    capitals = (separator.join(_parts(stem)).upper() for stem in stems)
    names = {}
    for name, numbers in zip(
        distinct(capitals, separator, RESERVED_LINKS), stems.values(), strict=True
    ):
        # Digits are compared by position, and a missing one matches any, so all need one width.
        if len({int(number or 0) for number in numbers.values()}) < len(numbers):
            numbers = {link: str(place) for place, link in enumerate(numbers, 1)}
        width = max(map(len, numbers.values()))
        for link, number in numbers.items():
            written, code = name + number.zfill(width), link << LINK_SHIFT
            names[code], names[code | RIGHT] = f"{written}-", f"{written}+"
            names[code | MULTI], names[code | MULTI | RIGHT] = f"@{written}-", f"@{written}+"
    return names


def class_labels(lexicon: Lexicon) -> dict[str, str]:
    """The subscript of each class's words."""
    names = [category.name for category in lexicon.categories]
    labels = (
        "-".join(filter(None, [*_parts(stem), number])).lower()
        for stem, number in map(_without_number, names)
    )
    return dict(zip(names, distinct(labels, "-"), strict=True))


def subscript(senses: Senses, labels: dict[str, str]) -> str:
    """What a diagram shows after a word: the labels of its likeliest classes."""
    shown = "/".join(labels[name] for name, _ in senses[:SHOWN_SENSES])
    return shown[:LONGEST_SUBSCRIPT] or "unlinked"


def distinct(names: Iterable[str], separator: str, taken: Iterable[str] = ()) -> Iterator[str]:
    """Tell repeats apart by added letters: THE, THE_B, THE_C."""
    used = set(taken)
    endings: dict[str, Iterator[str]] = defaultdict(_letters)
    for name in names:
        unique = name
        while unique in used:
            unique = name + separator + next(endings[name])
        used.add(unique)
        yield unique


def _letters() -> Iterator[str]:
    yield from ascii_uppercase[1:]
    for length in count(2):
        yield from map("".join, product(ascii_uppercase, repeat=length))


def _without_number(name: str) -> tuple[str, str]:
    match = re.fullmatch(r"(.*[^0-9])([0-9]{1,6})", name)
    return (match[1], match[2]) if match else (name, "")


def _parts(name: str) -> list[str]:
    """Runs of ASCII letters that recall `name`, in whatever script it is."""
    parts = []
    for piece in re.split(r"(?<=[^-_\s])[-_\s]", name):
        letters = "".join(filter(str.isalpha, piece))
        if letters:
            parts.append(anyascii(letters))
        elif piece[:1].isnumeric():
            parts.append("num")
        elif piece:
            parts.append(_MARK_NAMES.get(piece[0]) or unicodedata.name(piece[0], "x").split()[0])
    cleaned = (re.sub("[^A-Za-z]", "", part)[:LONGEST_PART] for part in parts[:MOST_PARTS])
    return list(filter(None, cleaned)) or ["x"]
