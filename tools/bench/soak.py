"""An hour of the sample game, with edits to its files and changes of scene: does anything pile up?"""

import gc
import importlib.util
import math
import os
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import esper

from engine import Simulation, Transform
from engine.app.offscreen import studio
from engine.core.extras import how_to_install
from engine.core.files import MEGABYTE
from engine.ecs.phases import TICKS_PER_SECOND
from engine.platform.context import GraphicsError
from engine.scene.userdata import FOLDER_VARIABLE
from game.paths import DATA, MAIN_SCENE
from tools.bench.measure import Inputs, Result, UnavailableError, UnequalWorkError

ROUNDS = 100
"""Each has some play, a reload, and a change to another scene and back."""
ROUND_TICKS = 3600 * TICKS_PER_SECOND // ROUNDS
EDITED = ("game/hero.graph.yaml", "models/hero.glb", "textures/grass.png", "terrain/valley.png", "game/cast.scene.yaml")
OTHER_SCENE = "examples/fire.scene.yaml"
SETTLING_ROUNDS = 2 * len(EDITED)
SIZE = (160, 90)


@dataclass(frozen=True)
class Usage:
    megabytes: float
    python_objects: int
    gl_objects: int
    contexts: int


def run(_: Inputs) -> Iterator[Result]:
    first, last = soak(ROUNDS, ROUND_TICKS)
    name = f"An hour with {ROUNDS} reloads and {2 * ROUNDS} scene changes: growth in"
    yield Result(f"{name} memory", last.megabytes - first.megabytes, "MB", target=30, goal="at most")
    growth = 100 * (last.python_objects / first.python_objects - 1)
    yield Result(f"{name} Python objects", growth, "%", target=1, goal="at most")
    yield Result(f"{name} GL objects", last.gl_objects - first.gl_objects, "objects", target=0, goal="at most")
    yield Result(f"{name} esper contexts", last.contexts - first.contexts, "contexts", target=0, goal="at most")


def soak(rounds: int, ticks: int) -> tuple[Usage, Usage]:
    """Once every kind of edit has been made twice, and at the end."""
    if importlib.util.find_spec("psutil") is None:
        raise UnavailableError(f"needs psutil; {how_to_install('bench')}")
    try:
        studio()
    except GraphicsError as error:
        raise UnavailableError(str(error)) from None
    with tempfile.TemporaryDirectory() as scratch, mock.patch.dict(os.environ, {FOLDER_VARIABLE: scratch}):
        data = Path(shutil.copytree(DATA, Path(scratch, "data")))
        with Simulation.load(data / MAIN_SCENE.name, overrides={"render.quality": "low"}) as simulation:
            counts = [_round(simulation, data, EDITED[number % len(EDITED)], ticks) for number in range(rounds)]
    return counts[SETTLING_ROUNDS - 1], counts[-1]


def _round(simulation: Simulation, data: Path, edited: str, ticks: int) -> Usage:
    simulation.step(TICKS_PER_SECOND // 2)
    simulation.input.press("menu_confirm")  # past the title
    start = simulation["hero"][Transform].position
    simulation.input.hold(move=(0.3, 1), run=True)
    for _ in range(4):
        simulation.input.press("jump")
        simulation.step(ticks // 4)
    if math.dist(start, simulation["hero"][Transform].position) < 1:
        raise UnequalWorkError("the hero did not move")
    studio().take(simulation, SIZE)
    (data / edited).write_bytes((data / edited).read_bytes())
    if not simulation.edited_files():
        raise UnequalWorkError(f"the edit to {edited} was not noticed")
    simulation.reload()
    simulation.input.release()
    for scene in (OTHER_SCENE, MAIN_SCENE.name):
        studio().take(simulation, SIZE)
        simulation.change_scene(data / scene)
    studio().take(simulation, SIZE)
    return _usage()


def _usage() -> Usage:
    import psutil

    from engine.render.objects import live_objects

    gc.collect()
    megabytes = psutil.Process().memory_info().rss / MEGABYTE
    return Usage(megabytes, len(gc.get_objects()), live_objects.total(), len(esper.list_worlds()))
