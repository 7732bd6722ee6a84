"""One side of `bench --against`: a process that takes one turn of a workload for each line on its input.

It runs on either commit's `engine`, with the other commit's `game` and data, so it keeps to what both have.
"""

import contextlib
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from engine import Simulation
from game.autopilot import Autopilot
from game.paths import MAIN_SCENE
from tools.bench import drawing, foxes, game, mannequins, navigation, textures
from tools.bench.measure import Inputs, UnavailableError, cpu_milliseconds

FIXED_PICTURE = {"render.quality": "low", "render.scale": 0.5}
TICKS_A_TURN = 1500
SECONDS_A_TURN = 3.0


def fox_tick(inputs: Inputs) -> Iterator[float]:
    simulation = foxes.fox_crowd(inputs.file("corpus/gltf/Fox.glb"), foxes.COUNT)
    while True:
        yield cpu_milliseconds(simulation.step, repeats=50, rounds=3)


def mannequin_tick(inputs: Inputs) -> Iterator[float]:
    simulation = mannequins.mannequin_crowd(inputs.file("corpus/gltf/Mannequin.glb"), mannequins.COUNT)
    simulation.step(mannequins.SETTLING_TICKS)
    while True:
        yield cpu_milliseconds(simulation.step, repeats=15, rounds=3)


def game_tick(_: Inputs) -> Iterator[float]:
    """Each turn is the next stretch of the autopilot's playthrough, whose own thinking is not counted."""
    simulation = Simulation.load(MAIN_SCENE)
    plan = Autopilot(simulation).plan()
    while True:
        seconds = 0.0
        for _tick in range(TICKS_A_TURN):
            next(plan)
            began = time.process_time()
            simulation.step()
            seconds += time.process_time() - began
        yield seconds / TICKS_A_TURN * 1000


def python_share(load: Callable[[], Simulation], _: Inputs) -> Iterator[float]:
    simulation = load()
    simulation.step(120)
    while True:
        yield drawing.python_share(simulation)


def frame_time(load: Callable[..., Simulation], _: Inputs) -> Iterator[float]:
    with game.playing(partial(load, FIXED_PICTURE)) as loop:
        while True:
            began, frames = time.perf_counter(), loop.run(SECONDS_A_TURN)
            yield (time.perf_counter() - began) / frames * 1000


def dancers(_: Inputs) -> Iterator[float]:
    """The longest tick of the ending."""
    while True:
        with game.before_the_dance() as simulation:
            times = []
            while not simulation.world.tagged("dancer"):
                began = time.process_time()
                simulation.step()
                times.append(time.process_time() - began)
        yield max(times) * 1000


PROBES: dict[str, Callable[[Inputs], Iterator[float]]] = {
    "foxes": fox_tick,
    "mannequins": mannequin_tick,
    "game_tick": game_tick,
    "game_drawing": partial(python_share, game.start),
    "forest_drawing": partial(python_share, drawing.forest_and_crowd),
    "game_frame": partial(frame_time, game.start),
    "dance_frame": partial(frame_time, game.dance),
    "dancers": dancers,
    "dancers_again": dancers,
    "valley_load": navigation.valley_load,
    "valley_first_load": navigation.valley_first_load,
    "valley_memory": navigation.valley_memory,
    "valley_paths": navigation.valley_paths,
    "valley_lengths": navigation.valley_lengths,
    "textures": textures.turns,
}

if __name__ == "__main__":
    answers, turns = sys.stdout, PROBES[sys.argv[1]](Inputs(Path(sys.argv[2])))
    with contextlib.redirect_stdout(sys.stderr), warnings.catch_warnings(action="ignore"):
        try:
            for _ in sys.stdin:
                print(next(turns), file=answers, flush=True)
        except UnavailableError as reason:
            sys.exit(str(reason))
