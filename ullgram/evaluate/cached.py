"""Parses that are kept sentence by sentence, so that no run repeats another's work."""

import json
from collections.abc import Generator, Sequence
from inspect import getfile

from ullgram.cache import Entry, digest, digest_of_files
from ullgram.files import StrPath
from ullgram.linkparser import (
    ParseResult,
    ParseSettings,
    Status,
    dictionary_folder,
    fingerprint,
    library_version,
    parse_sentences,
)

SAVED_AT_ONCE = 200


def cached_parses(
    dictionary: StrPath, texts: Sequence[str], settings: ParseSettings
) -> Generator[ParseResult, None, None]:
    """As `parse_sentences`. What is new is saved on the way, and when this is closed."""
    folder = dictionary_folder(dictionary)
    made_from = (
        library_version(),
        fingerprint(folder),
        settings,
        digest_of_files([getfile(ParseResult)]),
    )
    entry = Entry("parses", made_from, made_by="linkparser")
    keys = {text: digest(text).encode() for text in texts}
    wanted, results = {key: text for text, key in keys.items()}, {}
    for key, _, record in (each.partition(b" ") for each in entry.records()):
        if key in wanted:
            results[wanted[key]] = ParseResult.from_record(wanted[key], json.loads(record))
    parsed = parse_sentences(folder, [text for text in keys if text not in results], settings)
    unsaved: list[bytes] = []
    try:
        for text in texts:
            if text not in results:
                results[text] = result = next(parsed)
                if result.status is not Status.CRASHED:  # the machine may have been at fault
                    unsaved.append(b"%s %s" % (keys[text], json.dumps(result.as_record()).encode()))
            if len(unsaved) == SAVED_AT_ONCE:
                entry.add_records(unsaved)
                unsaved.clear()
            yield results[text]
    finally:
        if unsaved:
            entry.add_records(unsaved)
