"""Frames a second of the sample game at `quality: auto`, in the loop that `play` runs."""

import contextlib
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from engine import FogVolume, Simulation
from engine.app.play import WINDOW_SIZE
from engine.platform.context import GraphicsError
from engine.platform.window import Window
from game.paths import MAIN_SCENE
from tools.bench.measure import Inputs, Result, UnavailableError, UnequalWorkError

if TYPE_CHECKING:
    from engine.app.loop import Loop

SETTLING, TIMED = 10.0, 10.0
"""Seconds: for the render scale to be found, and then to count frames in."""
DANCERS = 200


def start(overrides: dict[str, Any] | None = None) -> Simulation:
    """In play, where the title screen leaves the hero: the village, with the whole valley in view."""
    simulation = Simulation.load(MAIN_SCENE, overrides=overrides)
    simulation.events.emit("begin")
    return simulation


def before_the_dance(overrides: dict[str, Any] | None = None) -> Simulation:
    """Cut to the ending."""
    simulation = start(overrides)
    for _, bank in simulation.world.query(FogVolume):
        bank.density = 0
    simulation.step()
    simulation.events.emit("dialogue_started", simulation.world.find("keeper/thanks"))
    simulation.events.emit("dialogue_ended", simulation.world.find("keeper/thanks"))
    return simulation


def dance(overrides: dict[str, Any] | None = None) -> Simulation:
    simulation = before_the_dance(overrides)
    simulation.step(120)
    if len(simulation.world.tagged("dancer")) != DANCERS:
        raise UnequalWorkError("the dancers did not come out")
    return simulation


def run(_: Inputs) -> Iterator[Result]:
    for name, load, target in ("the start", start, 30), (f"{DANCERS} dancers", dance, None):
        with playing(load) as loop:
            loop.run(SETTLING)
            began, frames = time.perf_counter(), loop.run(TIMED)
            rate, scale, shadows = frames / (time.perf_counter() - began), loop.governor.scale, loop.governor.shadows
        yield Result(f"Sample game, {name}{'' if shadows else ', shadows given up'}", rate, "frames/s", target=target)
        yield Result(f"Sample game, {name}: render scale", scale, "of 1280 x 720")


@contextlib.contextmanager
def playing(load: Callable[[], Simulation]) -> Iterator["Loop"]:
    """With no display the window is an offscreen one, which draws the same pixels."""
    try:
        window = Window("Fellwalk benchmark", WINDOW_SIZE)
    except GraphicsError as error:
        raise UnavailableError(str(error)) from None
    with contextlib.closing(window):
        from engine.app.loop import Loop  # PyOpenGL cannot be imported on a machine with no GL

        loop = Loop(window)
        try:
            loop.start(load)
            yield loop
        finally:
            loop.release()
