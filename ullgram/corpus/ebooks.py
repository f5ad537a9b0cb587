"""The prose of a Standard Ebooks edition, from an archive of its repository."""

import posixpath
import tarfile
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from ullgram.errors import InputError

_EPUB_TYPE = "{http://www.idpf.org/2007/ops}type"
_LEFT_OUT_TAGS = {"header", "footer", "hgroup", "table", "figure", "aside"}
_LEFT_OUT_TYPES = {"noteref", "title", "z3998:poem", "z3998:verse", "z3998:song", "z3998:hymn"}
_LETTER_PARTS = {"se:letter.dateline", "z3998:valediction", "z3998:signature"}
_NON_BREAKING_HYPHEN = "\u2011"


def book_text(archive: Path, name: str = "") -> str:
    """Body matter in reading order, a paragraph a line: no headings, verse, tables or notes.

    The dates and sign-offs of letters are left out too.
    """
    try:
        with tarfile.open(archive) as tar:
            files = {
                member.name: stream.read()
                for member in tar
                if member.name.endswith((".opf", ".xhtml")) and (stream := tar.extractfile(member))
            }
        (package_name,) = (file for file in files if file.endswith("/src/epub/content.opf"))
        package = ElementTree.fromstring(files[package_name])
        places = {item.get("id"): item.attrib["href"] for item in package.findall(".//{*}item")}
        lines = []
        for reference in package.findall(".//{*}itemref"):
            page = posixpath.join(posixpath.dirname(package_name), places[reference.get("idref")])
            for body in ElementTree.fromstring(files[page]).findall("{*}body"):
                if "bodymatter" in body.get(_EPUB_TYPE, ""):
                    lines += [f"{paragraph}\n" for paragraph in _paragraphs(body) if paragraph]
    except (tarfile.TarError, EOFError, ElementTree.ParseError, KeyError, ValueError) as error:
        raise InputError(
            f"not a whole Standard Ebooks archive ({error})", name or archive
        ) from None
    return "".join(lines)


def _paragraphs(element: ElementTree.Element) -> Iterator[str]:
    for child in filter(_is_prose, element):
        if not _LETTER_PARTS.isdisjoint(child.get(_EPUB_TYPE, "").split()):
            continue
        if _tag(child) == "p":
            visible = (c for c in _text(child) if c.isascii() or unicodedata.category(c) != "Cf")
            yield " ".join("".join(visible).replace(_NON_BREAKING_HYPHEN, "-").split())
        else:
            yield from _paragraphs(child)


def _text(element: ElementTree.Element) -> str:
    parts = [" " if _tag(element) == "br" else element.text or ""]
    for child in element:
        parts += [_text(child) if _is_prose(child) else "", child.tail or ""]
    return "".join(parts)


def _is_prose(element: ElementTree.Element) -> bool:
    types = element.get(_EPUB_TYPE, "").split()
    return _tag(element) not in _LEFT_OUT_TAGS and _LEFT_OUT_TYPES.isdisjoint(types)


def _tag(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]
