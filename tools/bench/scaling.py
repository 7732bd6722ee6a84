"""How a tick grows with the crowd: time, memory, pauses, spawning, and what level of detail buys."""

import statistics
import time
import tracemalloc
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from engine import Simulation
from tools.bench.foxes import fox_crowd
from tools.bench.mannequins import mannequin_crowd
from tools.bench.measure import Inputs, Result, cpu_milliseconds

SMALL, LARGE = 1000, 10_000
FRAME = 16.0
"""Milliseconds."""
_LOD_CROWD = 2000
_OVERLOOK = {"transform": {"position": [0, 12, 0], "look_at": [0, 0, -40]}, "camera": {}}


def run(inputs: Inputs) -> Iterator[Result]:
    fox = inputs.file("corpus/gltf/Fox.glb")
    with fox_crowd(fox, SMALL) as small:
        small_tick = cpu_milliseconds(small.step, repeats=100)
    with fox_crowd(fox, LARGE) as large:
        resting = cpu_milliseconds(large.step, repeats=20)
        churning = cpu_milliseconds(_churn(large, fox), repeats=20)
    yield Result("Tick of 10,000 foxes over that of 1,000", resting / small_tick, "x", target=12, goal="at most")
    name = "Spawning and deleting a fox each tick among 10,000, over at rest"
    yield Result(name, churning / resting, "x", target=1.2, goal="at most")

    mannequin = inputs.file("corpus/gltf/Mannequin.glb")
    yield Result("Memory for each full Mannequin", _kilobytes_each(mannequin), "KB", target=50, goal="at most")
    with mannequin_crowd(mannequin, _LOD_CROWD, camera=_OVERLOOK) as crowd:
        ticks = _tick_times(crowd)
    with mannequin_crowd(mannequin, _LOD_CROWD, {"animation.lod": True}, camera=_OVERLOOK) as crowd:
        thrifty = _tick_times(crowd)
    yield Result("Tick of 2,000 full Mannequins: median", statistics.median(ticks), "ms")
    yield Result("Tick of 2,000 full Mannequins: 99th percentile", float(np.quantile(ticks, 0.99)), "ms")
    for label, times in (("without", ticks), ("with", thrifty)):
        fitting = round(_LOD_CROWD * FRAME / statistics.mean(times), -2)
        yield Result(f"Full Mannequins that fit in 16 ms {label} LOD, scaled from 2,000", fitting, "characters")


def _churn(simulation: Simulation, fox: Path) -> Callable[[], None]:
    components: dict[str, Any] = {
        "model": str(fox),
        "animator": {"graph": {"root": {"lerp": 0.5, "of": ["Walk", "Run"]}}},
    }
    latest = [simulation.world.spawn(**components)]

    def tick() -> None:
        simulation.world.delete(latest.pop())
        latest.append(simulation.world.spawn(**components))
        simulation.step()

    return tick


def _kilobytes_each(model: Path) -> float:
    """What Python and NumPy hold for each further character, so that what all of them share is left out."""
    held = []
    for count in (100, 100, 400):  # the first fills the caches
        tracemalloc.start()
        with mannequin_crowd(model, count) as crowd:
            crowd.step(2)
            held.append(tracemalloc.get_traced_memory()[0])
        tracemalloc.stop()
    return (held[2] - held[1]) / 300 / 1000


def _tick_times(simulation: Simulation) -> list[float]:
    simulation.step(60)
    times = []
    for _ in range(300):
        start = time.process_time()
        simulation.step()
        times.append((time.process_time() - start) * 1000)
    return times
