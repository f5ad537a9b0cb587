"""Reference parses, kept sentence by sentence, so that no run repeats another's work."""

import hashlib
import json
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import astuple
from pathlib import Path

from ullgram import __version__
from ullgram.files import StrPath, cache_folder
from ullgram.linkparser import (
    ParseResult,
    ParseSettings,
    Status,
    dictionary_folder,
    fingerprint,
    library_version,
    parse_sentences,
)
from ullgram.progress import track

VERSION = 1
SAVED_AT_ONCE = 200


def cached_parses(
    dictionary: StrPath, texts: Sequence[str], settings: ParseSettings, place: StrPath | None = None
) -> list[ParseResult]:
    """Kept in the folder `place`, or else among the references in the user's cache."""
    folder = dictionary_folder(dictionary)
    context = [VERSION, __version__, library_version(), fingerprint(folder), astuple(settings)]
    store = _Store(Path(place or cache_folder() / "references"), json.dumps(context))
    results = store.load(texts)
    missing = [text for text in dict.fromkeys(texts) if text not in results]
    unsaved: list[ParseResult] = []
    try:
        parsed = parse_sentences(folder, missing, settings) if missing else ()
        for result in track(parsed, "Parsing" if place else "Parsing the reference", len(missing)):
            results[result.text] = result
            if result.status is not Status.CRASHED:  # the machine may have been at fault
                unsaved.append(result)
            if len(unsaved) == SAVED_AT_ONCE:
                store.save(unsaved)
                unsaved = []
    finally:
        store.save(unsaved)
    return [results[text] for text in texts]


class _Store:
    """Each row's checksum covers its key too. A cache that cannot be used is done without."""

    def __init__(self, folder: Path, context: str) -> None:
        self.context = context
        self.path = folder / f"{_digest(context).hex()[:32]}.sqlite"

    def load(self, texts: Sequence[str]) -> dict[str, ParseResult]:
        results = {}
        query = "SELECT CAST(record AS BLOB), CAST(checksum AS BLOB) FROM parses WHERE key = ?"
        try:
            with closing(self._connect()) as database:
                database.execute("BEGIN")  # one lock for all the look-ups
                for text in set(texts):
                    key = self._key(text)
                    record, checksum = database.execute(query, (key,)).fetchone() or (None, None)
                    if record and checksum == hashlib.sha256(key + record).digest():
                        results[text] = ParseResult.from_record(text, json.loads(record))
        except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
            self._discard_if_damaged(error)
        return results

    def save(self, results: list[ParseResult]) -> None:
        rows = []
        for result in results:
            key, record = self._key(result.text), json.dumps(result.as_record()).encode()
            rows.append((key, record, hashlib.sha256(key + record).digest()))
        try:
            with closing(self._connect()) as database, database:
                database.executemany("INSERT OR REPLACE INTO parses VALUES (?, ?, ?)", rows)
        except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
            self._discard_if_damaged(error)

    def _connect(self) -> sqlite3.Connection:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(self.path)
        database.execute("PRAGMA synchronous = OFF")  # checksums catch what a power cut leaves
        database.execute("CREATE TABLE IF NOT EXISTS parses (key PRIMARY KEY, record, checksum)")
        return database

    def _discard_if_damaged(self, error: Exception) -> None:
        if getattr(error, "sqlite_errorcode", None) not in (
            sqlite3.SQLITE_BUSY,
            sqlite3.SQLITE_FULL,
        ):
            with suppress(OSError):
                self.path.unlink()

    def _key(self, text: str) -> bytes:
        return _digest(f"{self.context}\n{text}")


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="surrogatepass")).digest()
