"""Particles under gravity and drag: our whole tick beside Panda3D's update, and the memory of a million."""

import json
import tracemalloc
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from engine import Simulation
from engine.particles.emitter import Emitter
from tools.bench.measure import Inputs, Result, UnequalWorkError, cpu_milliseconds, run_peer

COUNT, MILLION = 100_000, 1_000_000
MOTION = {"life": 1000, "velocity": [1, 5, 2], "gravity": 9.8, "drag": 0.5}
_CHECK_TICKS = 30
_CHECK_TOLERANCE = 0.02  # metres, of a flight of 1.8; the peer's integrator is of first order


def fountain(**keys: Any) -> Simulation:
    return Simulation.from_yaml("entities:", overrides={"entities": {"fountain": {"particles": MOTION | keys}}})


def run(inputs: Inputs) -> Iterator[Result]:
    yield from _scaling()
    workload = json.dumps(MOTION | {"count": COUNT, "check_ticks": _CHECK_TICKS})
    theirs = json.loads(run_peer(Path(__file__).with_name("particles_panda3d.py"), workload)[-1])
    with fountain(burst=COUNT) as simulation:
        emitter = simulation["fountain"][Emitter]
        simulation.step(_CHECK_TICKS)
        error = np.abs(emitter.positions[:, None] - theirs["bounds"]).max()
        ours = cpu_milliseconds(simulation.step, repeats=50)
        if not emitter.count == theirs["alive"] == COUNT:
            raise UnequalWorkError(f"{emitter.count:,} of our particles and {theirs['alive']:,} of Panda3D's lived")
    if error > _CHECK_TOLERANCE:
        raise UnequalWorkError(f"a particle is {error:.3f} m from Panda3D's")
    yield Result("Whole tick, 100,000 particles", ours, "ms", "Panda3D ParticleSystem", theirs["milliseconds"], 15)


def peak_megabytes(count: int) -> float:
    """The most that loading and running takes, with `count` particles alive that die and are replaced."""
    tracemalloc.start()
    try:
        with fountain(rate=count * 4, life=0.25) as simulation:
            simulation.step(30)
            if abs((alive := simulation["fountain"][Emitter].count) - count) > count / 100:
                raise UnequalWorkError(f"{alive:,} particles were alive, not {count:,}")
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def _scaling() -> Iterator[Result]:
    with fountain(burst=MILLION) as simulation:  # first, so that loading the kernels is not counted as memory
        yield Result("Whole tick, 1,000,000 particles", cpu_milliseconds(simulation.step, repeats=5), "ms")
    small = peak_megabytes(COUNT)
    yield Result("Peak memory, 100,000 particles", small, "MB")
    yield Result("Peak memory, 1,000,000 particles", peak_megabytes(MILLION), "MB", target=11 * small, goal="at most")
