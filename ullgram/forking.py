"""Maps a function that holds the GIL over forked processes, which inherit all that it needs."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Any, TypeVar

from ullgram.errors import UllgramError

Result = TypeVar("Result")

_inherited: Callable[[int], Any]


def can_fork() -> bool:
    """macOS's own libraries do not survive a fork, and another thread may hold a lock."""
    return sys.platform == "linux" and threading.active_count() == 1


@contextmanager
def map_forked(
    function: Callable[[int], Result], count: int, workers: int
) -> Iterator[Iterator[Result]]:
    """Gives `function(0)`, `function(1)` and so on, in order, a few ahead. Forks on entry."""
    context = multiprocessing.get_context("fork")
    executor = ProcessPoolExecutor(workers, context, _start_worker, (function,))
    ahead = min(3 * workers, count)

    def results(pending: deque[Future[Result]]) -> Iterator[Result]:
        for number in range(ahead, ahead + count):
            if number < count:
                pending.append(executor.submit(_call, number))
            yield pending.popleft().result()

    try:
        yield results(deque(executor.submit(_call, number) for number in range(ahead)))
    except BrokenProcessPool:
        raise UllgramError("a worker was ended, perhaps for lack of memory") from None
    finally:
        executor.shutdown(cancel_futures=True)


def _start_worker(function: Callable[[int], Any]) -> None:
    global _inherited
    _inherited = function
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _call(number: int) -> Any:
    return _inherited(number)
