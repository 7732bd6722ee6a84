"""`engine.play`. Importing it loads neither SDL nor OpenGL."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

from engine.ecs.plugins import Plugin
from engine.scene.simulation import Simulation

WINDOW_SIZE = (1280, 720)


def play(
    scene: str | PathLike[str] | Simulation,
    seed: int = 0,
    overrides: Mapping[str, Any] | None = None,
    plugins: Iterable[Plugin] = (),
    *,
    title: str = "Fellwalk",
    size: tuple[int, int] = WINDOW_SIZE,
) -> Simulation | None:
    """Play a scene file, or a loaded simulation, in a window until that is closed. Edits to its files apply at once.

    A file is loaded as by `Simulation.load`, with `remember` on. Returns the simulation as it ended, or None if the
    window was closed while it loaded. Raises `DataError` for a faulty scene, and `RuntimeError` with no display or GL.
    """
    from engine.app.windowed import play_in_window
    from engine.platform.context import has_display

    if isinstance(scene, Simulation) and (seed or overrides or plugins):
        raise TypeError("this simulation is loaded already: give the seed, overrides and plugins when you load it")
    if not has_display():
        raise RuntimeError("there is no display to open a window on; `engine.testing.screenshot` draws without one")
    if isinstance(scene, Simulation):
        return play_in_window(lambda: scene, title, size)
    return play_in_window(
        lambda: Simulation.load(scene, seed, {"remember": True, **(overrides or {})}, plugins), title, size
    )
