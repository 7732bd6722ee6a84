"""Sharing the rows of a large table among threads. Kernels release the GIL.

The work on one row must not depend on another's, so that the result is the same for any number of threads.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from typing import TypeVar

from engine.core.errors import DataError

Result = TypeVar("Result")

MAX_THREADS = 8
LEAST_SHARE = 250
"""Rows for each thread. Fewer are done sooner than a thread wakes."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_shares(first: int, end: int, work: Callable[[int, int, int], Result]) -> list[Result]:
    """`work(share, first, end)` for consecutive parts of those rows, numbered from 0. The results are in that order."""
    shares = min((end - first) // LEAST_SHARE, MAX_THREADS)
    if shares < 2 or (shares := min(shares, _allowed())) < 2:
        return [work(0, first, end)]
    edges = [first + (end - first) * share // shares for share in range(shares + 1)]
    others = [_pool().submit(work, share, edges[share], edges[share + 1]) for share in range(1, shares)]
    try:
        return [work(0, first, edges[1]), *(other.result() for other in others)]
    except BaseException:
        wait(others)  # they still write to the caller's arrays
        raise


def _allowed() -> int:
    if not (asked := os.environ.get("FELLWALK_THREADS")):
        return cores()
    if not asked.isdecimal():
        raise DataError(f"FELLWALK_THREADS is a whole number, not `{asked}`")
    return int(asked)


@cache
def _pool() -> ThreadPoolExecutor:
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=_pool.cache_clear)  # a child has none of the threads
    return ThreadPoolExecutor(MAX_THREADS - 1, "fellwalk")
