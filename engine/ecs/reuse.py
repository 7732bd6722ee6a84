"""What is slow to build, handed from a world to the one that a reload puts in its place."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from engine.ecs.world import World

Made = TypeVar("Made")


class Reuse:
    """A resource for builders: `world.resource(Reuse).get(name, inputs, make)`."""

    def __init__(self, world: World) -> None:
        self._made: dict[Hashable, tuple[object, Any]] = {}
        self._offered: dict[Hashable, tuple[object, Any]] = {}

    def get(self, name: Hashable, inputs: object, make: Callable[[], Made]) -> Made:
        """What `make()` gave under that name the last time, if `inputs` are equal to what they were.

        `inputs` must hold all that it depends on, loaded files included. It must not change, nor refer to a world.
        """
        entry: tuple[object, Made] | None = self._made.get(name) or self._offered.get(name)
        if entry is None or entry[0] != inputs:
            entry = inputs, make()
        self._made[name] = entry
        return entry[1]

    def take_over(self, earlier: "Reuse") -> None:
        """What this world never asks for is not handed on again."""
        self._offered = earlier._made
