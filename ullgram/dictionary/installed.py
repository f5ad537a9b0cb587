"""The Link Grammar library on this machine: its version, and where its languages are."""

import ctypes
import os
import re
from contextlib import suppress
from functools import cache
from pathlib import Path

from ullgram.errors import UllgramError

HOW_TO_INSTALL = (
    "install it with `sudo apt-get install link-grammar` (Debian, Ubuntu) or "
    "`brew install link-grammar` (macOS), or from https://github.com/opencog/link-grammar"
)
LIBRARY_NAMES = (
    "liblink-grammar.so.5",
    "liblink-grammar.5.dylib",
    "/opt/homebrew/lib/liblink-grammar.5.dylib",
)


class LibraryMissingError(UllgramError):
    """Link Grammar is not installed."""


@cache
def load_library() -> ctypes.CDLL:
    for name in LIBRARY_NAMES:
        with suppress(OSError):
            return ctypes.CDLL(name)
    raise LibraryMissingError(f"this needs the Link Grammar library; {HOW_TO_INSTALL}")


def library_version() -> str:
    return _ask("linkgrammar_get_version").removeprefix("link-grammar-")


def is_library_5_12_0() -> bool:
    """That release, which Debian 12 has, differs from all later ones in costs and in memory."""
    with suppress(LibraryMissingError):
        return library_version() == "5.12.0"
    return False


def languages_folder() -> Path:
    """Where the library's own dictionaries, such as `en`, are installed."""
    folder = re.search(r"DICTIONARY_DIR=(.*)", _ask("linkgrammar_get_configuration"))
    return Path(folder[1] if folder else "/usr/share/link-grammar")


def _ask(name: str) -> str:
    function = getattr(load_library(), name)
    function.restype = ctypes.c_char_p
    return os.fsdecode(function())
