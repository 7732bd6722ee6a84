"""On a first start, spare cores run a game that asks for it, unseen, which fills the caches on disk."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from engine import DataError, Simulation
from engine.app.offscreen import screenshot
from engine.app.precompile import running, spare_cores
from engine.core.kernel import on_compile
from engine.scene.host import SceneHost
from tools.cli.project import current_project
from tools.cli.scenes import scratch_user_data


@contextmanager
def warming_up(scene: Path | None) -> Iterator[Callable[[], None]]:
    """Around a run of `scene`, or of the project's. A game's own code runs elsewhere only if it asks to.

    What it gives is to be called when play begins.
    """
    project, is_first = current_project(), False
    is_allowed = scene is None and project.warm_up

    def notice(_: str) -> None:
        nonlocal is_first
        if is_allowed and not is_first and spare_cores() > 1:
            workers.enter_context(running(__name__, "draw", str(project.scene)))
        is_first = True

    def play_begins() -> None:
        if is_allowed and is_first and spare_cores():
            workers.enter_context(running(__name__, "spawn", str(project.scene)))

    with ExitStack() as workers, on_compile(notice):
        yield play_begins


def draw(scene: str) -> None:
    """A software driver takes seconds over a game's shaders, and keeps them on disk."""
    screenshot(Simulation.load(scene, overrides={"render.quality": "low"}), (320, 180))


def spawn_each_prefab(scene: str) -> None:
    """Their clips are then retargeted already when the game comes to spawn them."""
    with Simulation.load(scene) as simulation:
        host = simulation.world.host
        assert isinstance(host, SceneHost)
        for name in host.blueprints.prefabs:
            with suppress(DataError):  # one that is only a part of others
                simulation.world.spawn(name)


if __name__ == "__main__":
    with scratch_user_data():
        if sys.argv[1] == "spawn" and hasattr(os, "nice"):
            os.nice(15)  # after the game, and the kernels that it may need
        (draw if sys.argv[1] == "draw" else spawn_each_prefab)(sys.argv[2])
