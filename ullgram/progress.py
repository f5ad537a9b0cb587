"""What is said on standard error inside `showing_progress`: remarks, and bars on a terminal."""

import sys
from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")

_drawing: ContextVar[bool] = ContextVar("drawing_bars", default=False)
_remarks: ContextVar[set[str] | None] = ContextVar("remarks_made", default=None)


@contextmanager
def showing_progress(show: bool = True) -> Iterator[None]:
    with _set(_drawing, show and sys.stderr.isatty()), _set(_remarks, set() if show else None):
        yield


def remark(message: str) -> None:
    """Tell the user, once."""
    if (made := _remarks.get()) is not None and message not in made:
        made.add(message)
        print(message, file=sys.stderr)


def track(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    """Yield `items` under a bar. Of nested loops, only the outermost draws one."""
    if not _drawing.get():
        yield from items
        return
    from rich.console import Console
    from rich.progress import track as draw

    total = len(items) if isinstance(items, Sized) else total
    with _set(_drawing, False):
        yield from draw(items, description, total, console=Console(stderr=True), transient=True)


@contextmanager
def _set(variable: ContextVar[Item], value: Item) -> Iterator[None]:
    """Without a reset token, which fails when a generator is closed in another context."""
    previous = variable.get()
    variable.set(value)
    try:
        yield
    finally:
        variable.set(previous)
