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
from tools.cli.project import SAMPLE, current_project
from tools.cli.scenes import scratch_user_data

SCENES = SAMPLE.scene.with_name("warm-up")
JOBS = ("walkers", "picture", "solvers", "first_steps")
"""A loading scene compiles its graphs first, so no other core begins with those. It needs these later."""
_FIRST_STEPS_TICKS = 240
_COLD = 3
"""Kernels that compile before it is plain that the cache is empty, and not just short of one."""


@contextmanager
def compiling_in_parallel(scene: Path | None) -> Iterator[None]:
    """Around the start of `scene`, or of the project's. A game's own code runs elsewhere only if it asks to."""
    own = current_project().scene if scene is None and current_project().warm_up else None
    workers: list[subprocess.Popen[bytes]] = []
    compiled = 0

    def notice(_: str) -> None:
        nonlocal compiled
        compiled += 1
        if compiled == _COLD:
            count = min(_cores() - 1, len(JOBS))
            workers.extend(_start(own or SCENES / "typical.scene.yaml", JOBS[first::count]) for first in range(count))

    try:
        with on_compile(notice):
            yield
    finally:
        for worker in workers:
            worker.kill()  # safe: each file of the cache is written under another name first
            worker.wait()


def run_job(name: str, scene: Path) -> None:
    """`scene` is the one to draw and to walk in."""
    if name == "picture":  # a software driver takes seconds over a game's shaders, and keeps them on disk
        screenshot(Simulation.load(scene, overrides={"render.quality": "low"}), (320, 180))
    elif name == "first_steps":  # what would otherwise stall the game just after its title screen
        simulation = Simulation.load(scene)
        simulation.input.hold(move=(0, 1))
        simulation.step(_FIRST_STEPS_TICKS)
    else:
        Simulation.load(SCENES / f"{name}.scene.yaml").step(2)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _start(scene: Path, jobs: tuple[str, ...]) -> "subprocess.Popen[bytes]":
    quiet = subprocess.DEVNULL
    command = [sys.executable, "-m", __name__, str(scene), *jobs]
    return subprocess.Popen(command, cwd=Path(__file__).parents[2], stdin=quiet, stdout=quiet, stderr=quiet)


if __name__ == "__main__":
    with scratch_user_data():
        for name in sys.argv[2:]:
            run_job(name, Path(sys.argv[1]))
