"""Sharing the rows of a large table among threads. Kernels release the GIL.

The work on one row must not depend on another's, so that the result is the same for any number of threads.
"""

import os
import threading
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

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
    helpers = [_idle_helper() for _ in range(1, shares)]
    for share, helper in enumerate(helpers, 1):
        helper.jobs.put(partial(work, share, edges[share], edges[share + 1]))
    try:
        own = work(0, first, edges[1])
    finally:
        outcomes = [helper.outcomes.get() for helper in helpers]  # even after an error: they write to the same arrays
        _idle.extend(reversed(helpers))
    for _, error in outcomes:
        if error is not None:
            raise error
    return [own, *(result for result, _ in outcomes)]


def _allowed() -> int:
    if not (asked := os.environ.get("FELLWALK_THREADS")):
        return cores()
    if not asked.isdecimal():
        raise DataError(f"FELLWALK_THREADS is a whole number, not `{asked}`")
    return int(asked)


class _Helper:
    """A thread that runs one job at a time. An executor's futures would cost as much as posing a hundred characters."""

    def __init__(self) -> None:
        self.jobs: SimpleQueue[Callable[[], Any]] = SimpleQueue()
        self.outcomes: SimpleQueue[tuple[Any, BaseException | None]] = SimpleQueue()
        threading.Thread(target=self._serve, name="fellwalk", daemon=True).start()

    def _serve(self) -> None:
        while True:
            try:
                self.outcomes.put((self.jobs.get()(), None))
            except BaseException as error:
                self.outcomes.put((None, error))


_idle: list[_Helper] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)  # a child has none of the threads


def _idle_helper() -> _Helper:
    try:
        return _idle.pop()
    except IndexError:
        return _Helper()
