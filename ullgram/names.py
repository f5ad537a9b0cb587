"""The rule for a word, such as `en` or `gold`, that may be a path or a name that ullgram knows.

What the user typed is a path if there is one, and then the output says so. A default, or a name
that another name expands to, is a `Name`, and never depends on the current folder.
"""

import os
from pathlib import Path

from ullgram.progress import remark


class Name(str):
    """Never taken for a path. `str()` and `Path()` lose this, so pass it on as it is."""


def is_path(word: str | os.PathLike[str], otherwise: str = "") -> bool:
    """Whether `word` means a file or folder. `otherwise` is its other meaning, if it has one."""
    if isinstance(word, Name) or not Path(word).exists():
        return False
    if otherwise and isinstance(word, str):
        kind = "folder" if Path(word).is_dir() else "file"
        remark(f"Took `{word}` as the {kind} ./{word}, not as {otherwise}.")
    return True


def under(folder: Path, word: str | os.PathLike[str]) -> str | os.PathLike[str]:
    """What `word` means where it stands in a file of `folder`, whatever the current folder."""
    path = folder / Path(word).expanduser()
    if not isinstance(word, str) or path.suffix or os.sep in word:
        return path
    if not path.exists():
        return Name(word)
    remark(f"Took `{word}` as {path.absolute()}.")
    return path
