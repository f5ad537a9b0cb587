"""Words and sentences given on the command line."""

from unicodedata import normalize

import click


def as_typed(argument: str) -> str:
    """Composed, as corpora are read. In an ASCII locale, Python hands over surrogates."""
    try:
        return normalize("NFC", argument.encode(errors="surrogateescape").decode())
    except UnicodeError:
        raise click.UsageError("what you typed is not UTF-8 text") from None
