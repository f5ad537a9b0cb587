"""The guard that keeps a command from writing over a file that it reads.

`files.read_text` and `files.replacing` tell it of every file that passes through them. Code that
reads or writes in another way calls `note_input` or `note_output` itself.
"""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import NamedTuple

from ullgram.errors import InputError

File = str | os.PathLike[str] | int  # a path, or the descriptor of an open file
Identity = tuple[int, int, int]


class _Noted(NamedTuple):
    inputs: set[Identity]
    outputs: dict[Identity, File]


_noted: ContextVar[_Noted | None] = ContextVar("noted_files", default=None)


@contextmanager
def protecting_inputs() -> Iterator[None]:
    """In this block no file is both read and written, under any name. Every command runs in one."""
    outer = _noted.set(_noted.get() or _Noted(set(), {}))
    try:
        yield
    finally:
        _noted.reset(outer)


def note_input(file: File) -> None:
    if (noted := _noted.get()) and (identity := _identity(file)):
        noted.inputs.add(identity)
        _refuse_if_both(noted, identity)


def note_output(file: File) -> None:
    """Call this before the long work, and the refusal comes as soon as the file is read."""
    if (noted := _noted.get()) and (identity := _identity(file)):
        noted.outputs[identity] = file
        _refuse_if_both(noted, identity)


def _refuse_if_both(noted: _Noted, identity: Identity) -> None:
    if identity in noted.inputs and identity in noted.outputs:
        raise InputError("is also an input; name another output", str(noted.outputs[identity]))


def _identity(file: File) -> Identity | None:
    """The same through any link. The time tells a new file from a deleted one with its inode."""
    with suppress(OSError):
        status = os.stat(file)  # noqa: PTH116
        if stat.S_ISREG(status.st_mode):
            return status.st_dev, status.st_ino, status.st_mtime_ns
    return None
