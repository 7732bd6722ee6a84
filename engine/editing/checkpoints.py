"""A running simulation, kept in memory so that it can go on from there to the last bit.

A save will not do for that: it holds no contacts, and opening one builds the whole scene again.
"""

import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from types import FunctionType
from typing import Any

from engine.core.errors import DataWarning
from engine.dynamics.stepping import Dynamics
from engine.ecs.component import Declared
from engine.ecs.saving import Saveable
from engine.ecs.world import World, is_built_in
from engine.editing.heap import Heap, Image, put_back, size_beside
from engine.scene.code import is_from_library
from engine.scene.encoding import Decoder, Encoder, NotPlainError
from engine.scene.host import SceneHost
from engine.scene.simulation import Simulation

OUTSIDE = (
    *(f"engine.{name}" for name in ("app", "editing", "editor", "inspector", "platform", "render", "viewer")),
    "engine.core.kernel",
    "engine.scene.recorder",
    "engine.scene.replay",
    "engine.scene.simulation",
)
"""The modules of what watches a world, and is no part of it."""
UNCHANGING = (
    "engine.animation.clips.library",
    "engine.animation.evaluator.tables.PoseTables",
    "engine.animation.graph.packing",
    "engine.animation.ik.feet.tables.Walk",
    "engine.assets",
    "engine.config",
    "engine.dynamics.soft.forms",
    "engine.ecs.plugins",
    "engine.ecs.reuse",
    "engine.navigation.search.Scratch",
    "engine.scatter.scatter.Scatter",
    "engine.scene.blueprints",
    "engine.scene.built.Built",
    "engine.scene.expansion",
    "engine.scene.host.Planned",
)
"""Modules and classes of what is large, and which play never writes to or never reads again. It only saves time."""


@dataclass(frozen=True, eq=False)
class Checkpoint:
    host: SceneHost
    image: Image
    rapier: bytes
    saved: list[tuple[Saveable, Any]]
    """What a game's own classes say of themselves, for state that they keep where no image reaches."""

    def size_beside(self, other: "Checkpoint") -> int:
        return size_beside(self.image, other.image) + len(self.rapier) * (self.rapier is not other.rapier)


class Checkpoints:
    def __init__(self, simulation: Simulation) -> None:
        self._simulation, self._heap, self._rapier = simulation, Heap(_is_state), b""

    def take(self) -> Checkpoint:
        """Between ticks."""
        host, saved = self._simulation._host, []
        for each in _self_saving(host.world):
            with suppress(NotPlainError):
                saved.append((each, Encoder(host.ledger)(each.saved())))
        dynamics = host.world.resources.get(Dynamics)
        if (rapier := dynamics.freeze() if dynamics else b"") != self._rapier:
            self._rapier = rapier
        return Checkpoint(host, self._heap.take(host), self._rapier, saved)

    def go_to(self, checkpoint: Checkpoint) -> bool:
        """Returns whether its world was built from older files than the one that it replaces."""
        sim, host, world = self._simulation, checkpoint.host, checkpoint.host.world
        versions, held, stopwatch, rewinds = sim.versions(), dict(sim.input._held), world.stopwatch, world.rewinds
        if dynamics := sim.world.resources.get(Dynamics):
            dynamics.discard()
        if host is not sim._host:
            sim._enter(host)
        put_back(checkpoint.image)
        world.store.reopen()
        if checkpoint.rapier:
            world.resources[Dynamics].thaw(checkpoint.rapier)
        for each, saved in checkpoint.saved:
            has_iterator = any(isinstance(value, Iterator) for value in getattr(each, "__dict__", {}).values())
            if has_iterator or Encoder(host.ledger)(each.saved()) != saved:
                with warnings.catch_warnings(action="ignore", category=DataWarning):
                    each.restore(Decoder(host.ledger)(saved))
        world.stopwatch, world.rewinds = stopwatch, rewinds + 1
        world.input.hold_only(held)
        # So that what watches the files does not reload a tick that is only being looked at.
        sim._refused = {path: now for path, now in versions.items() if sim.scene.versions.get(path, now) != now}
        return bool(sim._refused)


def _is_state(member: type | FunctionType) -> bool:
    return _is_named_as_state(f"{member.__module__}.{member.__qualname__}.", member.__module__) and not (
        isinstance(member, type) and any(base.__module__ == "engine.config.schema" for base in member.__mro__)
    )


@cache
def _is_named_as_state(name: str, module: str | None) -> bool:
    return not (name.startswith(tuple(f"{each}." for each in OUTSIDE + UNCHANGING)) or is_from_library(module or ""))


def _self_saving(world: World) -> list[Saveable]:
    def is_one(kind: type) -> bool:
        return not is_built_in(kind) and issubclass(kind, Saveable) and kind.saved is not Declared.saved

    components = [part for kind in filter(is_one, world.revisions) for _, (part,) in world.store.query((kind,))]
    return [*components, *(each for each in world.resources.values() if is_one(type(each)))]
