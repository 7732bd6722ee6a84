"""The `vicinity` component, by which a place wakes for the hero and costs nothing otherwise."""

from engine import (
    Boolean,
    Component,
    Config,
    Entity,
    Name,
    Phase,
    Positive,
    Registry,
    Transform,
    World,
    horizontal_length,
    state,
)
from game.beacons import Beacon
from game.hero import hero_of

LOOK_EVERY = 10
"""Ticks."""
LINGER = 1.0
"""Metres past `range` at which the hero has left, so that one who stands on the line does not come and go."""


class VicinityConfig(Config):
    """Emits `approached` and `left` as the hero comes and goes, and `pulse` meanwhile."""

    shorthand = "range"

    range: Positive
    """Metres, at any height."""
    every: Positive | None = None
    """Seconds between pulses."""
    until: Name | None = None
    """A beacon. Once that is lit, the hero counts as gone."""


class Vicinity(Component):
    schema = VicinityConfig

    near: Boolean = state(False)
    due: float = state(0.0, unit="s")
    """When the next pulse is."""

    def __init__(self, entity: Entity, config: VicinityConfig) -> None:
        super().__init__(entity, config)
        self.config, self.middle = config, entity[Transform].position
        self.beacon = entity.find(config.until) if config.until else None
        self.near = horizontal_length(entity.find("hero")[Transform].position - self.middle) < config.range

    def notice(self, distance: float) -> None:
        world, config = self.entity.world, self.config
        near = distance < config.range + LINGER * self.near and not (self.beacon and self.beacon[Beacon].lit)
        if near != self.near:
            self.near = near
            world.events.emit("approached" if near else "left", self.entity)
        if near and config.every and world.time >= self.due:
            self.due = world.time + config.every
            world.events.emit("pulse", self.entity)


def watch(world: World) -> None:
    if world.tick % LOOK_EVERY == 0:
        at = hero_of(world).at
        for _, vicinity in world.query(Vicinity):
            vicinity.notice(horizontal_length(at - vicinity.middle))


def plugin(registry: Registry) -> None:
    registry.component("vicinity", Vicinity)
    registry.emits("approached", "left", "pulse")
    registry.system(Phase.LOGIC, watch)
