"""Reading text files, writing files whole, and finding the files that ship with ullgram."""

import bz2
import gzip
import lzma
import os
import sys
import unicodedata
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import platformdirs

from ullgram.errors import InputError, UllgramError
from ullgram.overwriting import note_input, note_output

StrPath = str | os.PathLike[str]

STANDARD_INPUT = "-"
COMPRESSIONS = {".gz": gzip, ".bz2": bz2, ".xz": lzma}

_PACKAGE = Path(__file__).parent
# A wheel holds these folders inside the package; a checkout, beside it.
_SHIPPED = _PACKAGE if (_PACKAGE / "grammars").is_dir() else _PACKAGE.parent
GRAMMARS = _SHIPPED / "grammars"
TEST_CORPORA = _SHIPPED / "test-corpora"


class EncodingError(InputError):
    """A corpus is not in the encoding that was named for it."""


def cache_folder() -> Path:
    return Path(os.environ.get("ULLGRAM_CACHE") or platformdirs.user_cache_dir("ullgram"))


def suffix_of(path: StrPath) -> str:
    """The lower-case suffix that tells a file's format: `.ull` for `a.ULL.gz`."""
    return uncompressed_name(path).suffix.lower()


def uncompressed_name(path: StrPath) -> Path:
    return Path(path).with_suffix("") if Path(path).suffix.lower() in COMPRESSIONS else Path(path)


def read_text(path: StrPath, encoding: str | None = None) -> str:
    """The text of a file, compressed or not, or of standard input (`-`), without BOM or CRs.

    Commands that read corpora pass `encoding`, and get accents composed with their letters.
    Formats that are always UTF-8 leave it out.
    """
    note_input(0 if path == STANDARD_INPUT else path)
    data = sys.stdin.buffer.read() if path == STANDARD_INPUT else Path(path).read_bytes()
    try:
        if compression := COMPRESSIONS.get(Path(path).suffix.lower()):
            data = compression.decompress(data)
    except (OSError, EOFError, ValueError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"damaged {Path(path).suffix} file: {error}", path) from None
    try:
        # A BOM declares UTF-8, also in a folder whose other files need `encoding`.
        text = data.decode(encoding if encoding and not data.startswith(BOM_UTF8) else "utf-8")
    except LookupError:
        raise UllgramError(f"unknown encoding {encoding!r}") from None
    except UnicodeDecodeError as error:
        remedy = "name its encoding with --encoding" if encoding else "save it as UTF-8"
        remedy = f"leave it out if it is binary, or {remedy}" if b"\0" in data else remedy
        line = data.count(b"\n", 0, error.start) + 1
        kind = EncodingError if encoding and b"\0" not in data else InputError
        raise kind(f"not {error.encoding} text; {remedy}", path, line) from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError("holds NUL bytes: a binary file, or UTF-16 text", path, line)
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text) if encoding else text


@contextmanager
def replacing(path: StrPath) -> Iterator[BinaryIO]:
    """A stream whose content replaces `path` if the block ends well, and is discarded if not."""
    note_output(path)
    target = Path(path).resolve()
    if target.exists() and not target.is_file():  # a device or pipe cannot be replaced
        with Path(path).open("wb") as stream:
            yield stream
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.part")
    try:
        with draft.open("xb") as stream:
            yield stream
        draft.replace(target)
    except OSError as error:
        if error.filename in (None, str(draft)):  # a full disk names no file
            error.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: StrPath, text: str) -> None:
    with replacing(path) as stream:
        stream.write(text.encode())
