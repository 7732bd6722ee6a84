"""On a first start, a spare core draws a game that asks for it, unseen, which compiles its shaders."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from engine import Simulation
from engine.app.offscreen import screenshot
from engine.app.precompile import running, spare_cores
from engine.core.kernel import on_compile
from tools.cli.project import current_project
from tools.cli.scenes import scratch_user_data


@contextmanager
def warming_up(scene: Path | None) -> Iterator[None]:
    """Around the start of `scene`, or of the project's. A game's own code runs elsewhere only if it asks to."""
    project, waiting = current_project(), True

    def notice(_: str) -> None:
        nonlocal waiting
        if waiting and scene is None and project.warm_up and spare_cores() > 1:
            workers.enter_context(running(__name__, str(project.scene)))
        waiting = False

    with ExitStack() as workers, on_compile(notice):
        yield


if __name__ == "__main__":
    with scratch_user_data():  # a software driver takes seconds over a game's shaders, and keeps them on disk
        screenshot(Simulation.load(sys.argv[1], overrides={"render.quality": "low"}), (320, 180))
