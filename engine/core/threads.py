"""Sharing the rows of a large table among threads. Kernels release the GIL.

The work on one row must not depend on another's, so that the result is the same for any number of threads.
"""

import os
import threading
from collections.abc import Callable
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from engine.core.errors import DataError

Result = TypeVar("Result")
_Outcome = tuple[Any, BaseException | None]

MAX_THREADS = 8
LEAST_SHARE = 250
"""Rows for each thread. Fewer are done sooner than a thread wakes."""
_STEP, _MOST_HEAD_START = 0.01, 0.9

_head_starts: dict[object, float] = {}
"""For each kind of brief work, the part of the helpers' rows that the caller takes over, so that it mostly ends last.

A helper starts late, by the time that it takes to wake. If the caller had to sleep for it, that would be paid twice.
"""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_shares(first: int, end: int, work: Callable[[int, int, int], Result], is_brief: bool = False) -> list[Result]:
    """`work(share, first, end)` for consecutive parts of those rows, numbered from 0. The results are in that order.

    Brief work, beside which a thread is slow to wake, is parted by how the clock fell on earlier calls.
    """
    shares = min((end - first) // LEAST_SHARE, MAX_THREADS)
    if shares < 2 or (shares := min(shares, _allowed())) < 2:
        return [work(0, first, end)]
    head_start = _head_starts.get(work.__code__, 0.0) if is_brief else 0.0
    rows = max(int((end - first) // shares * (1 - head_start)), 1)
    edges = [first, *range(end - (shares - 1) * rows, end + 1, rows)]
    helpers = [_idle_helper() for _ in range(1, shares)]
    for share, helper in enumerate(helpers, 1):
        helper.jobs.put(partial(work, share, edges[share], edges[share + 1]))
    try:
        own = work(0, first, edges[1])
    finally:
        change = _STEP * (-1 if all(helper.is_done() for helper in helpers) else 3)
        _head_starts[work.__code__] = min(max(head_start + change, 0.0), _MOST_HEAD_START)
        outcomes = [helper.finish() for helper in helpers]  # even after an error: they write to the same arrays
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
        self._outcomes: SimpleQueue[_Outcome] = SimpleQueue()
        threading.Thread(target=self._serve, name="fellwalk", daemon=True).start()

    def is_done(self) -> bool:
        return not self._outcomes.empty()

    def finish(self) -> _Outcome:
        """A job that it has yet to start, as when other programs have the cores, is done by the caller."""
        try:
            job = self.jobs.get_nowait()
        except Empty:
            return self._outcomes.get()
        return _attempt(job)

    def _serve(self) -> None:
        while True:
            self._outcomes.put(_attempt(self.jobs.get()))


def _attempt(job: Callable[[], Any]) -> _Outcome:
    try:
        return job(), None
    except BaseException as error:
        return None, error


_idle: list[_Helper] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)  # a child has none of the threads


def _idle_helper() -> _Helper:
    try:
        return _idle.pop()
    except IndexError:
        return _Helper()
