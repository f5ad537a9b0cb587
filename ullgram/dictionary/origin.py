"""Whether a folder's `grammar.ulg` is the grammar of its dictionary.

The compiler opens `4.0.affix` with a comment that says what it compiled, and how.
"""

import hashlib
import json
import re
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ullgram.dictionary.seals import AFFIX, DICTIONARY_FILES, SOURCE, is_sealed
from ullgram.errors import UllgramError
from ullgram.lexicon.settings import CompileSettings
from ullgram.progress import remark

_ORIGIN = re.compile(rb"% Compiled from (\{.*\})")


def origin_comment(source: bytes, settings: CompileSettings) -> str:
    """`source` is the content of the folder's `grammar.ulg`, if it has one."""
    origin = {"grammar": _digest(source), "settings": asdict(settings)}
    return f"% Compiled from {json.dumps(origin)}\n"


def settings_of(folder: Path) -> CompileSettings | None:
    """Those under which the folder's grammar gives just its dictionary, if any are known to.

    Refuses a folder whose grammar has changed since it was compiled.
    """
    source, affix = folder / SOURCE, folder / AFFIX
    if not (source.is_file() and affix.is_file()):
        return None
    origin = _read_origin(affix)
    if origin:
        is_stale = origin["grammar"] != _digest(source.read_bytes())
    else:  # the first release recorded none
        is_newer = source.stat().st_mtime > affix.stat().st_mtime
        is_stale = is_newer and is_sealed(affix) and not is_sealed(source)
    if is_stale:
        raise UllgramError(
            f"{source} has changed since the dictionary beside it was compiled; "
            f"run `ullgram compile {source} -o {folder}`, or name {source} itself"
        )
    files = (folder / name for name in DICTIONARY_FILES)
    if foreign := [file.name for file in files if file.exists() and not is_sealed(file)]:
        remark(f"{folder / foreign[0]} is not as ullgram wrote it; using it, and not {source}.")
        return None
    return CompileSettings(**origin["settings"]) if origin else None


def _read_origin(affix: Path) -> dict[str, Any] | None:
    match = _ORIGIN.match(affix.read_bytes())
    try:
        origin = json.loads(match[1]) if match else {}
    except ValueError:
        return None
    return origin if origin.keys() == {"grammar", "settings"} else None


def _digest(source: bytes) -> str:
    return hashlib.sha256(source.replace(b"\r\n", b"\n")).hexdigest()[:16]
