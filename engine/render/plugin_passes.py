"""The passes and overlays that a world's plugins have registered."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from engine.ecs.plugins import Drawing
from engine.ecs.world import World
from engine.render.gpu import Gpu
from engine.render.objects import Owner
from engine.render.passes import Pass


class PluginPasses:
    """Each is made when a world that has it is first drawn, and released when one that lacks it is."""

    def __init__(self, gpu: Gpu) -> None:
        self._gpu = gpu
        self._made: dict[Drawing, Any] = {}
        self._wanted: list[Drawing] = []

    def follow(self, world: World) -> None:
        self._wanted = world.host.registry.drawings if hasattr(world, "host") else []
        for gone in self._made.keys() - self._wanted:
            if isinstance(made := self._made.pop(gone), Owner):
                made.release()
        for drawing in self._wanted:
            if drawing not in self._made:
                self._made[drawing] = self._make(drawing)

    def among(self, passes: Iterable[Pass]) -> Iterator[Pass]:
        """Those passes, each followed by what asked to come after it."""
        for step in passes:
            yield step
            yield from (self._made[drawing] for drawing in self._wanted if drawing.after == step.name)

    def overlays(self) -> list[Callable[..., None]]:
        return [self._made[drawing] for drawing in self._wanted if drawing.after is None]

    def _make(self, drawing: Drawing) -> object:
        made = drawing.make(self._gpu)
        if not (isinstance(made, Pass) if drawing.after else callable(made)):
            wanted = "a Pass" if drawing.after else "a function of a frame and a canvas"
            raise TypeError(f"{getattr(drawing.make, '__name__', drawing.make)} should return {wanted}, not {made!r}")
        return made
