"""Sentences from a dictionary, by Link Grammar's `link-generator`."""

import shutil
import subprocess

from ullgram.dictionary.installed import HOW_TO_INSTALL, LibraryMissingError
from ullgram.dictionary.joiners import restore_joiners
from ullgram.errors import UllgramError
from ullgram.files import StrPath
from ullgram.linkparser.parser import dictionary_folder

_WALLS = ("LEFT-WALL", "RIGHT-WALL")


def generate_sentences(
    dictionary: StrPath, length: int, count: int = 20, timeout: float = 120
) -> list[list[str]]:
    """The tokens of up to `count` sentences of `length` words, the same on every run."""
    if not (program := shutil.which("link-generator")):
        raise LibraryMissingError(f"this needs Link Grammar's link-generator; {HOW_TO_INSTALL}")
    options = [f"--length={length}", f"--count={max(count, 500)}", f"--print={count}"]
    command = [program, f"--language={dictionary_folder(dictionary)}", *options]
    try:
        run = subprocess.run(
            command, capture_output=True, encoding="utf-8", errors="replace", timeout=timeout
        )
    except subprocess.TimeoutExpired:
        raise UllgramError(f"link-generator took over {timeout} s on {dictionary}") from None
    if run.returncode:
        raise UllgramError(f"link-generator failed on {dictionary}:\n{run.stderr.strip()}")
    lines = [
        line
        for line in restore_joiners(run.stdout).splitlines()
        if not line.startswith(("# ", "link-gr"))
    ]
    sentences = [[token for token in line.split() if token not in _WALLS] for line in lines]
    return [tokens for tokens in sentences if tokens and tokens != ["#"]]
