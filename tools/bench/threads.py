"""What a second thread buys a crowd, by the wall clock."""

import os
import time
from collections.abc import Iterator
from functools import partial
from unittest import mock

from engine import Simulation
from engine.core.threads import cores
from tools.bench import foxes, mannequins
from tools.bench.measure import Inputs, Result, UnavailableError, UnequalWorkError, best_by_turns


def run(inputs: Inputs) -> Iterator[Result]:
    if cores() < 2:
        raise UnavailableError("needs two cores")
    crowds = {
        "foxes": (partial(foxes.fox_crowd, inputs.file("corpus/gltf/Fox.glb")), 200),
        "full Mannequins": (partial(mannequins.mannequin_crowd, inputs.file("corpus/gltf/Mannequin.glb")), 25),
    }
    for name, (crowd, ticks) in crowds.items():
        with crowd(foxes.COUNT) as shared, crowd(foxes.COUNT) as alone:
            two, one = best_by_turns(partial(_tick_time, shared, 2, ticks), partial(_tick_time, alone, 1, ticks), 12)
            if shared.state_hash() != alone.state_hash():
                raise UnequalWorkError(f"the hash of the {name} depends on the threads")
        yield Result(f"Whole tick, 1,000 {name}, two threads, wall clock", two, "ms", "one thread", one, target=1.6)


def _tick_time(simulation: Simulation, threads: int, ticks: int) -> float:
    with mock.patch.dict(os.environ, FELLWALK_THREADS=str(threads)):
        began = time.perf_counter()
        simulation.step(ticks)
        return (time.perf_counter() - began) / ticks * 1000
