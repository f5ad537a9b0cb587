"""What a stage, ours or a plugin's, annotates and checks its options with."""

from pathlib import Path

from ullgram.errors import InputError, UllgramError
from ullgram.settings import Amount, Checked, Count, Positive, Range, Share

__all__ = ["Amount", "Checked", "Count", "Positive", "Range", "Share", "require_file"]


def require_file(path: Path | None, owner: str) -> Path:
    """For a stage that cannot run without its option `path`."""
    if path is None:
        raise UllgramError(f"{owner}.path must name a file")
    if not path.exists():
        raise InputError("no such file", path)
    return path
