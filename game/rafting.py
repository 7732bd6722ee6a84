"""The `raft` component: a floating body that the hero boards and sails."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine import (
    Character,
    Component,
    Config,
    Entity,
    Event,
    Follow,
    Positive,
    Registry,
    RigidBody,
    Transform,
    direction_of,
    horizontal_length,
    setting,
    wrap_angle,
    yaw_of,
)
from game.deeds import Deed, Step
from game.hero import hero_of

HELM = 0.03
"""Radians a second squared, for each degree by which the bow is off the course."""
AGROUND_SPEED, AGROUND_SECONDS = 0.5, 1.0


class Raft(Component):
    """`interact` boards it, and `move` then sails it, until a jump or the shore. Emits `cast_off` and `moored`."""

    thrust: Positive = setting(6.5, unit="m/s²")
    """Against the water's drag."""

    def __init__(self, entity: Entity, config: Config) -> None:
        super().__init__(entity, config)
        entity.world.events.on("interact", self._use)

    def _use(self, event: Event) -> None:
        if event.entity == self.entity:
            hero_of(self.entity.world).perform(Sail(self.entity))


@dataclass
class Sail(Deed):
    raft: Entity
    stalled: float = 0.0
    """Seconds for which it has been driven and has not moved."""

    def steps(self, hero: Entity) -> Iterator[Step]:
        yield lambda: hero.world.events.emit("cast_off", self.raft)
        yield lambda: None if hero[Character].platform == self.raft else hero[Character].jump()
        yield self.walk_to(hero, self.raft[Transform].position, 0.3)
        yield lambda: not hero[Character].grounded and self.within(1)
        yield lambda: self._steer(hero)
        yield lambda: hero.world.events.emit("moored", self.raft)

    def _steer(self, hero: Entity) -> bool:
        world, body, bow = hero.world, self.raft[RigidBody], self.raft[Transform].forward
        leaving = world.input.pressed("jump") or world.input.pressed("interact")
        if leaving or hero[Character].platform != self.raft or self.stalled > AGROUND_SECONDS:
            return False
        (right, ahead), yaw = world.input.vector("move"), world.find("camera")[Follow].yaw
        course = ahead * direction_of(yaw) + right * direction_of(yaw - 90)
        push = horizontal_length(course)
        self.stalled = self.stalled + world.delta_time if push > 0.5 > horizontal_length(body.velocity) else 0.0
        if push:
            body.apply_force(body.mass * self.raft[Raft].thrust * course / max(push, 1))
            body.apply_torque((0, body.mass * HELM * np.clip(wrap_angle(yaw_of(course) - yaw_of(bow)), -60, 60), 0))
        hero[Character].face(bow)
        return True


def plugin(registry: Registry) -> None:
    registry.component("raft", Raft)
    registry.emits("cast_off", "moored")
