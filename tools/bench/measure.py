"""What every workload is made of. A workload is a module with `run(inputs) -> Iterator[Result]`, listed in `suite`."""

import importlib.util
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

ONE_THREAD = dict.fromkeys(("FELLWALK_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class UnavailableError(Exception):
    """A workload cannot run here; the message says what it needs."""


class UnequalWorkError(Exception):
    """The two sides of a comparison did not compute the same thing, so their times mean nothing."""


@dataclass(frozen=True)
class Result:
    """One row. With a peer, `target` bounds peer / ours; without, it bounds `ours` itself."""

    workload: str
    ours: float
    unit: str
    peer: str | None = None
    theirs: float | None = None
    target: float | None = None
    goal: Literal["at least", "at most"] = "at least"

    @property
    def ratio(self) -> float | None:
        return None if self.theirs is None else self.theirs / self.ours

    @property
    def met(self) -> bool | None:
        if self.target is None:
            return None
        figure = self.ours if self.ratio is None else self.ratio
        return bool(figure >= self.target if self.goal == "at least" else figure <= self.target)


@dataclass(frozen=True)
class Inputs:
    """The folder that holds the third-party `corpus/` and the `peers/` scripts."""

    shared: Path

    def file(self, name: str) -> Path:
        if not (self.shared / name).is_file():
            raise UnavailableError(f"needs {name} under {self.shared}; name that folder with --shared")
        return (self.shared / name).resolve()


def cpu_milliseconds(work: Callable[[], object], repeats: int, rounds: int = 7) -> float:
    """CPU time of one call, from the best of several rounds, after one call to warm up."""
    work()
    best = float("inf")
    for _ in range(rounds):
        start = time.process_time()
        for _ in range(repeats):
            work()
        best = min(best, time.process_time() - start)
    return best / repeats * 1000


def best_by_turns(ours: Callable[[], float], theirs: Callable[[], float], turns: int = 8) -> tuple[float, float]:
    """Each side's least time. They take turns, so that a slow spell of the machine does not fall on one alone."""
    our_times, their_times = zip(*[(ours(), theirs()) for _ in range(turns)], strict=True)
    return min(our_times), min(their_times)


def require_panda3d() -> None:
    if importlib.util.find_spec("panda3d") is None:
        raise UnavailableError('needs Panda3D: install the `bench` extra, with pip install ".[bench]" in a checkout')


def run_peer(*arguments: str | Path) -> list[str]:
    """The lines that a Python script prints, run on one thread in a process of its own."""
    require_panda3d()
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, env=os.environ | ONE_THREAD)
    if done.returncode:
        raise UnavailableError(f"its peer failed: {done.stderr.strip().splitlines()[-1:]}")
    return done.stdout.splitlines()
