"""Playing a scene: in a window or, where there is no display, into a picture."""

import contextlib
from collections.abc import Callable
from os import PathLike
from pathlib import Path

from engine.app.pictures import write_shot
from engine.app.play import WINDOW_SIZE
from engine.app.precompile import finishing_in_background, sharing_the_start
from engine.assets.images import load_image
from engine.ecs.phases import TICKS_PER_SECOND
from engine.platform.window import Window
from engine.scene.simulation import Simulation

WALK_SECONDS = 3


def play_in_window(
    load_simulation: Callable[[], Simulation],
    title: str = "Fellwalk",
    size: tuple[int, int] = WINDOW_SIZE,
    *,
    icon: Path | None = None,
    is_shipped: bool = False,
    on_start: Callable[[], None] = lambda: None,
) -> Simulation | None:
    """Open a window and play until it is closed. Ask `has_display` first: with none, nobody could close it.

    Edits to the scene's files take effect as it plays, unless it is being recorded or replayed, or is shipped.

    Returns the simulation as it ended, or None if the window was closed while it loaded. Raises `GraphicsError`.
    """
    with contextlib.closing(Window(title, size)) as window:
        from engine.app.loop import Closed, Loop  # PyOpenGL cannot be imported on a machine with no GL

        window.fit_to_screen()
        if icon:
            window.set_icon(load_image(icon).decoded())
        loop = Loop(window)
        loop.inspects = not is_shipped
        try:
            with sharing_the_start() as is_shared:
                loop.start(load_simulation, draws_first=is_shared)
            if not (is_shipped or loop.sim.observers):  # an edit would make a recording or a replay diverge
                loop.watch()
            on_start()
            with finishing_in_background():
                loop.run()
        except Closed:
            return None
        finally:
            loop.release()
        return loop.sim


def walk_to_picture(sim: Simulation, path: str | PathLike[str], size: tuple[int, int] = WINDOW_SIZE) -> None:
    """What stands in for playing where there is no display: walk ahead for a few seconds, and save the view."""
    sim.input.hold(move=(0.2, 1))
    write_shot(sim, path, WALK_SECONDS * TICKS_PER_SECOND, size)
    sim.input.release()
