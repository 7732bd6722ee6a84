"""Frames a second of the sample game at `quality: auto`, in the loop that `play` runs."""

import contextlib
import time
from collections.abc import Callable, Iterator

from engine import FogVolume, Simulation
from engine.app.play import WINDOW_SIZE
from engine.platform.context import GraphicsError
from engine.platform.window import Window
from game.paths import MAIN_SCENE
from tools.bench.measure import Inputs, Result, UnavailableError, UnequalWorkError

SETTLING, TIMED = 10.0, 10.0
"""Seconds: for the render scale to be found, and then to count frames in."""
DANCERS = 200


def start() -> Simulation:
    """In play, where the title screen leaves the hero: the village, with the whole valley in view."""
    simulation = Simulation.load(MAIN_SCENE)
    simulation.events.emit("begin")
    return simulation


def dance() -> Simulation:
    """Cut to the ending."""
    simulation = start()
    for _, bank in simulation.world.query(FogVolume):
        bank.density = 0
    simulation.step()
    simulation.events.emit("dialogue_started", simulation.world.find("keeper/thanks"))
    simulation.events.emit("dialogue_ended", simulation.world.find("keeper/thanks"))
    simulation.step(120)
    if len(simulation.world.tagged("dancer")) != DANCERS:
        raise UnequalWorkError("the dancers did not come out")
    return simulation


def run(_: Inputs) -> Iterator[Result]:
    for name, load, target in ("the start", start, 30), (f"{DANCERS} dancers", dance, None):
        try:
            rate, scale, shadows = _measure(load)
        except GraphicsError as error:
            raise UnavailableError(str(error)) from None
        yield Result(f"Sample game, {name}{'' if shadows else ', shadows given up'}", rate, "frames/s", target=target)
        yield Result(f"Sample game, {name}: render scale", scale, "of 1280 x 720")


def _measure(load: Callable[[], Simulation]) -> tuple[float, float, bool]:
    """By the wall clock. With no display the window is an offscreen one, which draws the same pixels."""
    with contextlib.closing(Window("Fellwalk benchmark", WINDOW_SIZE)) as window:
        from engine.app.loop import Loop  # PyOpenGL cannot be imported on a machine with no GL

        loop = Loop(window)
        try:
            loop.start(load)
            loop.run(SETTLING)
            began, frames = time.perf_counter(), loop.run(TIMED)
            return frames / (time.perf_counter() - began), loop.governor.scale, loop.governor.shadows
        finally:
            loop.release()
