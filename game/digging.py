"""The `diggable` component: voxels that the hero can break through."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine import (
    Animator,
    Character,
    Config,
    Entity,
    Event,
    Phase,
    Positive,
    Prompt,
    Registry,
    Solids,
    Transform,
    Voxels,
    World,
    horizontal_length,
)
from game.deeds import Deed, Step, Vector
from game.hero import Hero, hero_of

NEARBY = 12.0
LOOK_EVERY = 3
"""Ticks."""
PROBES = np.array([(side, height, 0) for side in (-0.3, 0, 0.3) for height in (0.15, 0.6, 1.1, 1.7)])
"""Where rays leave the hero's body, so that whatever stops it can be dug."""


class DiggableConfig(Config):
    """Its child `face` keeps to the rock ahead of the hero, and has the `prompt`. Emits `struck` with a `position`."""

    reach: Positive = 1.3
    """Metres from the hero at which rock can be struck."""
    bite: Positive = 1.05
    """The radius in metres of what one blow takes out."""


class Diggable:
    def __init__(self, entity: Entity, config: DiggableConfig) -> None:
        self.entity, self.config, self.face = entity, config, entity.find("face")
        self.middle = entity[Transform].position
        entity.world.events.on("interact", self._use)

    def offer(self, hero: Hero) -> None:
        rock = self._rock_ahead(hero) if horizontal_length(hero.at - self.middle) < NEARBY else None
        self.face[Prompt].visible = rock is not None
        if rock is not None:
            self.face[Transform].position = rock

    def _rock_ahead(self, hero: Hero) -> Vector | None:
        feet, ahead = hero.transform.position, hero.transform.forward
        origins = feet + PROBES @ hero.transform.matrix[:3, :3].T
        hits = self.entity.world.resource(Solids).raycast(origins, ahead, self.config.reach)
        distances = hits.distance[hits.entity == self.entity.id]
        return np.asarray(feet + ahead * distances.min() + (0, 1, 0)) if len(distances) else None

    def _use(self, event: Event) -> None:
        if event.entity == self.face:
            hero_of(self.entity.world).perform(Dig(self.entity, self.face[Transform].position))


@dataclass
class Dig(Deed):
    diggable: Entity
    rock: Vector

    def steps(self, hero: Entity) -> Iterator[Step]:
        yield hero[Character].stop
        yield lambda: hero[Animator].trigger("dig")
        yield self.wait(0.3)
        yield lambda: self._strike(hero[Transform].forward)
        yield self.wait(0.3)

    def _strike(self, ahead: Vector) -> None:
        # From under the feet to well over the head: the floor stays level, and the camera has room to follow.
        shaft = {"radius": self.diggable[Diggable].config.bite, "height": 4.6}
        self.diggable[Voxels].carve(self.rock - 0.25 * ahead + (0, 0.2, 0), capsule=shaft)
        self.diggable.world.events.emit("struck", self.diggable, position=self.rock)


def offer_digging(world: World) -> None:
    if world.tick % LOOK_EVERY == 0:
        for _, diggable in world.query(Diggable):
            diggable.offer(hero_of(world))


def plugin(registry: Registry) -> None:
    registry.component("diggable", DiggableConfig, Diggable)
    registry.system(Phase.LOGIC, offer_digging)
