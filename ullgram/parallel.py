"""Maps over shards, on local threads or on a Dask cluster.

Results come in the order of the shards, and callers cut shards by the size of the data and never
by the number of workers, so that sums do not depend on where they were computed.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

from ullgram.errors import UllgramError
from ullgram.settings import Positive, convert

Result = TypeVar("Result")

CONNECT_SECONDS = 10

_threads: ContextVar[int | None] = ContextVar("threads", default=None)
_cluster: ContextVar[Any] = ContextVar("cluster", default=None)


@contextmanager
def using_workers(count: int | None = None, scheduler: str | None = None) -> Iterator[None]:
    """Run the block on `count` cores (default: all), or on the Dask cluster at `scheduler`."""
    count = None if count is None else convert(count, Positive, "the number of workers")
    client = _connect(scheduler) if scheduler else None
    threads, cluster = _threads.set(count), _cluster.set(client)
    try:
        yield
    finally:
        _threads.reset(threads)
        _cluster.reset(cluster)
        if client:
            client.close()


@contextmanager
def serial_blas() -> Iterator[None]:
    """BLAS rounds differently for each number of threads, which can change what is learned."""
    import scipy.linalg  # noqa: F401  # it brings its own BLAS, and only loaded ones are limited
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1, user_api="blas"):
        yield


def worker_count() -> int:
    if client := _cluster.get():
        return max(1, sum(client.nthreads().values()))
    if count := _threads.get():
        return count
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def on_cluster() -> bool:
    return _cluster.get() is not None


def map_shards(
    function: Callable[..., Result], shards: Iterable[Any], *shared: Any
) -> Iterator[Result]:
    """Yield `function(shard, *shared)` for each shard, in order, a few shards ahead.

    `function` must be importable, must leave its arguments unchanged, and gains from threads
    only while it releases the GIL, as `numba.njit(nogil=True)` kernels do.
    """
    ahead = 2 * worker_count()
    client = _cluster.get()
    executor = client.get_executor(pure=False) if client else ThreadPoolExecutor(worker_count())
    pending: deque[Any] = deque()
    with executor:
        try:
            for shard in shards:
                pending.append(executor.submit(function, shard, *shared))
                if len(pending) > ahead:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            for future in pending:
                future.cancel()


def _connect(address: str) -> Any:
    try:
        from distributed import Client
        from distributed.comm import resolve_address
    except ImportError:
        raise UllgramError("--scheduler needs Dask: install ullgram's `dask` extra") from None
    try:
        resolve_address(address)  # a Client that fails on this hangs when it is collected
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UllgramError(f"no Dask scheduler answers at {address}: {error}") from None
