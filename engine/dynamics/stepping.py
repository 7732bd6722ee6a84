"""The way in to Rapier. A world pays for it, and imports it, only from the first tick in which something has weight."""

from typing import TYPE_CHECKING, Any

from engine.ecs.component import Component
from engine.ecs.world import World

if TYPE_CHECKING:
    from engine.dynamics.mirror.space import Space


class Dynamics:
    """The components that Rapier is to mirror."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._space: Space | None = None
        self._has_soft = False
        self.arrivals: dict[Component, None] = {}
        """Those that it has yet to build."""
        self.touched: dict[Any, None] = {}
        """Soft bodies and cloth that have arrived, or whose fields have been assigned, since the last step."""

    @property
    def space(self) -> "Space":
        if self._space is None:
            from engine.dynamics.mirror.space import Space

            self._space = Space(self._world, self.arrivals)
        return self._space

    def join(self, component: Component) -> None:
        self.arrivals[component] = None

    def leave(self, component: Component) -> None:
        self.touched.pop(component, None)
        if component in self.arrivals:
            del self.arrivals[component]
        elif self._space:
            self._space.forget(component)

    def step(self) -> None:
        if self.touched and not self._has_soft:
            from engine.dynamics.mirror.soft import SoftMirror

            self.space.add(SoftMirror(self.space))
            self._has_soft = True
        if self._space or self.arrivals:
            self.space.step(self._world.delta_time)

    def freeze(self) -> bytes:
        """Rapier's own snapshot, contacts and all. It is for memory alone: another version could not read it."""
        return self._space.rapier.snapshot() if self._space else b""

    def thaw(self, snapshot: bytes) -> None:
        """Once everything in Python is as it was at `freeze`."""
        self.space.thaw(snapshot)

    def discard(self) -> None:
        """Free Rapier's memory, before a `thaw`: checkpoints hold on to their views of it."""
        if self._space:
            self._space.rapier.clear()
            self._space.rapier.set_num_threads(None)


def space_of(world: World) -> "Space":
    """For a module that adds bodies of its own, as a `Member`."""
    return world.resource(Dynamics).space


def step_dynamics(world: World) -> None:
    world.resource(Dynamics).step()
