"""Thread counts and parallel execution."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache

from threadpoolctl import get_cached_controller

from lexprism.errors import InputError

_blas_limit_lock = threading.Lock()


def get_thread_count() -> int:
    """Return `LEXPRISM_THREADS`, or else the number of cores that this process may use."""
    setting = os.environ.get("LEXPRISM_THREADS")
    if not setting:
        return _count_cores()
    if not setting.isdecimal() or int(setting) < 1:
        raise InputError(f"LEXPRISM_THREADS is {setting!r}. Set it to a positive integer.")
    return int(setting)


@cache
def _count_cores() -> int:
    from joblib import cpu_count  # unlike os.cpu_count, it honours a container's quota

    return int(cpu_count())


def map_parallel[T, R](function: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """Map in a thread pool, in order. Closing the iterator cancels pending items."""
    if len(items) < 2:
        yield from map(function, items)
        return
    pool = ThreadPoolExecutor(get_thread_count())
    try:
        yield from pool.map(function, items)
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def limit_blas_threads() -> Iterator[None]:
    """Limit NumPy's and SciPy's matrix products to one thread.

    Their own threads spin for about a tenth of a second after a product, on the cores that the
    encoder or a parallel fit needs next.
    """
    # The limit is process-wide. A concurrent caller that set it too would restore 1 on exit.
    if not _blas_limit_lock.acquire(blocking=False):
        yield
        return
    try:
        with get_cached_controller().limit(limits=1, user_api="blas"):
            yield
    finally:
        _blas_limit_lock.release()
