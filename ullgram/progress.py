"""Progress bars for long loops: drawn inside `showing_progress`, on a terminal only."""

import sys
from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")

_showing: ContextVar[bool] = ContextVar("showing_progress", default=False)


@contextmanager
def showing_progress(show: bool = True) -> Iterator[None]:
    previous = _showing.get()
    _showing.set(show and sys.stderr.isatty())
    try:
        yield
    finally:
        _showing.set(previous)


def track(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    """Yield `items` under a bar. Of nested loops, only the outermost draws one."""
    if not _showing.get():
        yield from items
        return
    from rich.console import Console
    from rich.progress import track as draw

    total = len(items) if isinstance(items, Sized) else total
    with showing_progress(False):
        yield from draw(items, description, total, console=Console(stderr=True), transient=True)
