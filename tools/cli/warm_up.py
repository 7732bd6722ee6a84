"""On a first start, spare cores compile kernels too. Each runs a scene, and leaves what it built in the cache."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engine import Simulation
from engine.app.offscreen import screenshot
from engine.core.kernel import on_compile
from game.paths import DATA, MAIN_SCENE

JOBS = ("walkers", "picture", "solvers", "first_steps")
"""A loading scene compiles its graphs first, so no other core begins with those. It needs these later."""
_FIRST_STEPS_TICKS = 240
_COLD = 3
"""Kernels that compile before it is plain that the cache is empty, and not just short of one."""


@contextmanager
def compiling_in_parallel() -> Iterator[None]:
    workers: list[subprocess.Popen[bytes]] = []
    compiled = 0

    def notice(_: str) -> None:
        nonlocal compiled
        compiled += 1
        if compiled == _COLD:
            count = min(_cores() - 1, len(JOBS))
            workers.extend(_start(JOBS[first::count]) for first in range(count))

    try:
        with on_compile(notice):
            yield
    finally:
        for worker in workers:
            worker.kill()  # safe: Numba writes each file of its cache under another name first
            worker.wait()


def run_job(name: str) -> None:
    if name == "picture":  # a software driver takes seconds over the sample game's shaders, and keeps them on disk
        screenshot(Simulation.load(MAIN_SCENE, overrides={"render.quality": "low"}), (320, 180))
    elif name == "first_steps":  # what would otherwise stall the game just after its title screen
        simulation = Simulation.load(MAIN_SCENE)
        simulation.input.hold(move=(0, 1))
        simulation.step(_FIRST_STEPS_TICKS)
    else:
        Simulation.load(DATA / "warm-up" / f"{name}.scene.yaml").step(2)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start(jobs: tuple[str, ...]) -> "subprocess.Popen[bytes]":
    quiet = subprocess.DEVNULL
    command = [sys.executable, "-m", __name__, *jobs]
    return subprocess.Popen(command, cwd=Path(__file__).parents[2], stdin=quiet, stdout=quiet, stderr=quiet)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        run_job(name)
