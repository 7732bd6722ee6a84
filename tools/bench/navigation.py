"""How building the walkable surface grows with floor area, what a door costs, the largest terrain, and sight."""

import json
import os
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np

from engine import Collider, Navigation, Simulation
from game.paths import MAIN_SCENE
from tools.bench.measure import Inputs, Result, UnequalWorkError, cpu_milliseconds

ROOM, STOREY, STOREYS = 6.0, 3.0, 2
HUGE = 4097


def run(_: Inputs) -> Iterator[Result]:
    with _building(5, 2) as small, _building(10, 10) as large:
        few, many = (min(_milliseconds(_first_path(each)) for _ in range(3)) for each in (small, large))
        ratio = _megabytes(_first_path(large)) / _megabytes(_first_path(small))
        door = cpu_milliseconds(_door(large), repeats=4, rounds=3)
    yield Result("Walkable surface of 200 rooms on two floors", many, "ms")
    yield Result("That over 20 rooms: time", many / few, "x", target=12, goal="at most")
    yield Result("That over 20 rooms: memory", ratio, "x", target=12, goal="at most")
    yield Result("A path after a door has opened or shut among 200 rooms", door, "ms")
    yield Result("First path over a 4097 x 4097 terrain", _huge_terrain() / 1000, "s")
    yield Result("Tick of 1,000 sights looking for 10 targets among 200 rooms", _watchers(), "ms")


def valley_load(_: Inputs) -> Iterator[float]:
    """This and the next four are probes of `--against`."""
    simulation = Simulation.load(MAIN_SCENE)
    while True:
        yield _milliseconds(_valley_paths(simulation, Navigation(simulation.world), 1))


def valley_first_load(inputs: Inputs) -> Iterator[float]:
    turns = valley_load(inputs)
    yield next(turns)
    while True:
        with _uncached():
            milliseconds = next(turns)
        yield milliseconds


def valley_memory(_: Inputs) -> Iterator[float]:
    simulation = Simulation.load(MAIN_SCENE)
    while True:
        yield _megabytes(_valley_paths(simulation, Navigation(simulation.world), 1))


def valley_paths(_: Inputs) -> Iterator[float]:
    simulation = Simulation.load(MAIN_SCENE)
    search = _valley_paths(simulation, Navigation(simulation.world), 100)
    while True:
        yield _milliseconds(search) / 100


def valley_lengths(_: Inputs) -> Iterator[float]:
    """With what is left to the goal, so that stopping short gains nothing."""
    simulation = Simulation.load(MAIN_SCENE)
    paths, goals = _valley_paths(simulation, Navigation(simulation.world), 100)(), _trips(100)[:, 1]
    left = np.linalg.norm([path.points[-1, ::2] for path in paths] - goals, axis=1)
    while True:
        yield float(np.mean([path.length for path in paths] + left))


@contextmanager
def _uncached() -> Iterator[None]:
    """For when the kernels are loaded, since it hides theirs too."""
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, FELLWALK_CACHE=folder):
        yield


def _trips(count: int) -> Any:
    return np.random.default_rng(0).uniform((-80, -100), (80, 110), (count, 2, 2))


def _valley_paths(simulation: Simulation, navigation: Navigation, count: int) -> Callable[[], list[Any]]:
    return lambda: [navigation.find_path(start, goal, simulation["fox"]) for start, goal in _trips(count)]


def _building(across: int, along: int, **more: Any) -> Simulation:
    """Each room has a floor, and two walls that stop short to leave doorways."""
    parts = {
        "floor": ([ROOM, 0.2, ROOM], [ROOM / 2, -0.1, ROOM / 2]),
        "north": ([ROOM - 1.2, STOREY, 0.2], [ROOM / 2 - 0.6, STOREY / 2, 0]),
        "west": ([0.2, STOREY, ROOM - 1.2], [0, STOREY / 2, ROOM / 2 - 0.6]),
    }
    entities = {
        f"{name}_{x}_{y}_{z}": {
            "transform": {"position": [x * ROOM, y * STOREY, z * ROOM]},
            "collider": {"box": size, "offset": offset},
        }
        for x, y, z in product(range(across), range(STOREYS), range(along))
        for name, (size, offset) in parts.items()
    }
    return Simulation.from_yaml(json.dumps({"entities": entities | more}))


def _first_path(simulation: Simulation) -> Callable[[], None]:
    return lambda: _walk(Navigation(simulation.world))


def _walk(navigation: Navigation) -> None:
    if not navigation.find_path((2, STOREY, 2), (20, STOREY, 8)).reached:
        raise UnequalWorkError("no path was found through the rooms")


def _door(simulation: Simulation) -> Callable[[], None]:
    door = simulation.world.spawn(position=[17.4, STOREY + 1, 6], collider={"box": [1.2, 2, 0.1]})[Collider]

    def swing() -> None:
        door.enabled = not door.enabled
        _walk(simulation.world.resource(Navigation))

    return swing


def _huge_terrain() -> float:
    waves = np.sin(np.arange(HUGE, dtype=np.float32) / 50)
    with tempfile.TemporaryDirectory() as folder:
        (30000 + 30000 * np.outer(waves, waves)).astype("<u2").tofile(Path(folder) / "land.r16")
        (scene := Path(folder) / "huge.scene.yaml").write_text(
            "entities: {land: {terrain: {heightmap: land.r16, height: 20}}}", "utf-8"
        )
        with Simulation.load(scene) as simulation:
            navigation, began = simulation.world.resource(Navigation), time.process_time()
            if not navigation.find_path((-2000, -2000), (2000, 1900)).reached:
                raise UnequalWorkError("no path was found over the terrain")
            return (time.process_time() - began) * 1000


def _watchers() -> float:
    places = np.random.default_rng(0).uniform((0, 1, 0), (10 * ROOM, 2, 10 * ROOM), (1010, 3)).tolist()
    entities = {
        f"e{i}": {"transform": {"position": place}} | ({"tags": "prey"} if i < 10 else {"sight": "prey"})
        for i, place in enumerate(places)
    }
    with _building(10, 10, **entities) as simulation:
        return cpu_milliseconds(simulation.step, repeats=20, rounds=3)


def _milliseconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return (time.process_time() - began) * 1000


def _megabytes(work: Callable[[], object]) -> float:
    """The most that Python and NumPy hold meanwhile."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6
