"""What a frame of a forest and a crowd asks of Python and of the driver, apart from the drawing itself."""

import statistics
import time
from collections.abc import Iterator
from itertools import product
from typing import Any
from unittest import mock

from engine import Follow, Simulation, Transform
from engine.app.offscreen import studio
from engine.platform.context import GraphicsError
from engine.visuals.quality import RenderSettings, resolve_quality
from game.paths import DATA
from tools.bench.measure import Inputs, Result, UnavailableError, UnequalWorkError

TREES, ROWS, COLUMNS = 20_000, 10, 20
SIZE = (1280, 720)
FRAMES = 60
CAMERA_SPEED = 0.1
"""Metres a tick: a run, so that the terrain's patches have to be chosen afresh as they would in play."""


def forest_and_crowd() -> Simulation:
    overrides: dict[str, Any] = {"entities.pines.scatter.count": TREES, "entities.pines.scatter.spacing": 0}
    for number, (row, column) in enumerate(product(range(ROWS), range(COLUMNS))):
        overrides[f"entities.walker{number}"] = {
            "transform": {"position": [column - COLUMNS / 2, "ground", 2 * row]},
            "model": str(DATA / "models" / "hero.glb"),
            "animator": {"graph": {"root": "walk"}, "phase": number / (ROWS * COLUMNS)},
        }
    return Simulation.load(DATA / "examples" / "forest.scene.yaml", overrides=overrides | {"render.quality": "high"})


def run(_: Inputs) -> Iterator[Result]:
    try:
        gpu = studio().renderer.gpu
    except GraphicsError as error:
        raise UnavailableError(str(error)) from None
    with forest_and_crowd() as simulation:
        studio().take(simulation, SIZE)
        calls = max(gpu.draw_calls.values())
        if gpu.triangles["opaque"] < TREES:
            raise UnequalWorkError("the forest was not drawn")
        milliseconds = python_share(simulation)
    name = "20,000 trees and 200 characters"
    yield Result(f"{name}: most draw calls in a pass", calls, "calls", target=100, goal="at most")
    yield Result(f"{name}: Python's share of a frame", milliseconds, "ms", target=4, goal="at most")


def python_share(simulation: Simulation) -> float:
    """The median CPU time of this thread for a frame in which every GL call is made, but nothing is rasterised.

    Draws are given no vertices and copies no pixels, since a software rasteriser does that work on this thread.
    """
    from engine.render.gl import GL, direct
    from engine.render.objects import Surface

    renderer, times = studio().renderer, []
    film = Surface(renderer.gpu, SIZE, "rgba8")
    quality = resolve_quality(simulation.world.setting(RenderSettings))
    elements, arrays, blit = direct.draw, GL.glDrawArrays, GL.glBlitFramebuffer
    camera = simulation["camera"]
    simulation.input.hold(move=(0, 1))
    GL.glEnable(GL.GL_RASTERIZER_DISCARD)
    with (
        mock.patch.object(direct, "draw", lambda *arguments: elements(*arguments[:-1], 0)),
        mock.patch.object(GL, "glDrawArrays", lambda *arguments: arrays(*arguments[:-1], 0)),
        mock.patch.object(GL, "glBlitFramebuffer", lambda *arguments: blit(*[0] * 8, *arguments[8:])),
    ):
        for _ in range(FRAMES):
            if Follow not in camera:
                camera[Transform].position += (0, 0, -CAMERA_SPEED)
            simulation.step()
            start = time.thread_time()
            renderer.draw(simulation.world, quality, film.framebuffer, blend=0.5)
            times.append(time.thread_time() - start)
            GL.glFinish()
    GL.glDisable(GL.GL_RASTERIZER_DISCARD)
    film.release()
    return statistics.median(times) * 1000
