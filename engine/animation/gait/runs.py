"""Runs of true samples around a loop."""

import numpy as np

from engine.core.arrays import Bools, Ints


def runs_of(flags: Bools, loop: bool = True) -> list[Ints]:
    """The indices of each run. In a loop, one that crosses the end continues from 0."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    runs: list[Ints] = [np.arange(start, end) for start, end in edges.reshape(-1, 2)]
    if loop and len(runs) > 1 and flags[0] and flags[-1]:
        return [*runs[1:-1], np.concatenate([runs[-1], runs[0]])]
    return runs


def tidy(flags: Bools, shortest: int) -> Bools:
    """Closes gaps of up to `shortest` samples, then drops runs under half that."""
    flags = flags.copy()
    for gap in runs_of(~flags):
        flags[gap] = len(gap) <= shortest
    for run in runs_of(flags):
        flags[run] = 2 * len(run) >= shortest
    return flags
