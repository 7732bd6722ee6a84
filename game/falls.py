"""The `stumbler` component: a long drop or a rolling boulder fells the hero, who then gets up."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine import (
    Character,
    Component,
    Config,
    Entity,
    Event,
    Positive,
    Ragdoll,
    Registry,
    RigidBody,
    SoftBody,
    Transform,
    normalize,
    setting,
    state,
)
from game.deeds import Deed, Step, Vector
from game.hero import Hero

LONGEST_DOWN, RISING, GRACE = 3.0, 1.9, 1.5
"""Seconds: that a body may tumble; that the graph takes to get up; and in which no boulder fells it again."""


class Stumbler(Component):
    """Makes the hero's `ragdoll` limp after a hard landing, or a blow from a body tagged `boulder`. Emits `felled`."""

    hard_landing: Positive = setting(15.5, unit="m/s")
    """The speed of a fall that is too much, unless it is onto something soft."""
    hard_blow: Positive = setting(2.5, unit="m/s")
    """The speed of a boulder that is too much."""
    steady_until: float = state(0.0, unit="s")

    def __init__(self, entity: Entity, config: Config) -> None:
        super().__init__(entity, config)
        entity.world.events.on("landed", self._landed)
        entity.world.events.on("collided", self._hit)

    def _landed(self, event: Event) -> None:
        if event.entity == self.entity and event.data["speed"] > self.hard_landing:
            floor = self.entity[Character].platform
            if not (floor and SoftBody in floor):
                self.entity[Hero].perform(Tumble(90 * self.entity[Transform].forward + (0, -60, 0)))

    def _hit(self, event: Event) -> None:
        boulder = event.entity
        if event.data["other"] == self.entity and boulder and boulder.alive and boulder.has_tag("boulder"):
            velocity = np.multiply(boulder[RigidBody].velocity, (1, 0, 1))
            if np.linalg.norm(velocity) > self.hard_blow and self.entity.world.time > self.steady_until:
                self.entity[Hero].perform(Tumble(120 * normalize(velocity) + (0, 50, 0)))


@dataclass
class Tumble(Deed):
    blow: Vector
    """Newton seconds, to the chest."""

    def steps(self, hero: Entity) -> Iterator[Step]:
        yield lambda: self._fall(hero)
        yield lambda: not hero[Ragdoll].resting and self.within(LONGEST_DOWN)
        yield lambda: self._rise(hero)
        yield self.wait(RISING)

    def _fall(self, hero: Entity) -> None:
        hero[Character].stop()
        hero[Ragdoll].active = True
        hero[Ragdoll].apply_impulse(self.blow, at="chest")
        hero.world.events.emit("felled", hero)

    def _rise(self, hero: Entity) -> None:
        hero[Ragdoll].active = False
        hero[Stumbler].steady_until = hero.world.time + RISING + GRACE


def plugin(registry: Registry) -> None:
    registry.component("stumbler", Stumbler)
    registry.emits("felled")
