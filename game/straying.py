"""The `bounds` component: a hero with no flame is called back to the keeper, and then turned round by the mist."""

from collections.abc import Iterator
from dataclasses import dataclass

from engine import (
    Boolean,
    Character,
    Component,
    Entity,
    Follow,
    Phase,
    Positive,
    Registry,
    Transform,
    World,
    horizontal_length,
    normalize,
    setting,
    state,
    wrap_angle,
    yaw_of,
)
from game.deeds import Deed, Step
from game.hero import Hero, hero_of

LOOK_EVERY = 6
"""Ticks."""
DEPTH = 6.0
"""Metres of mist that turn the hero round: more than any jump."""


class Bounds(Component):
    """Two rings, for a hero with no flame. Emits `strayed` at the inner, and `turned_back` at the outer."""

    call: Positive = setting(32.0, unit="m")
    """The inner radius."""
    limit: Positive = setting(46.0, unit="m")
    """The outer."""
    called: Boolean = state(False)

    def watch(self, hero: Hero) -> None:
        distance, events = horizontal_length(hero.at - self.entity[Transform].position), hero.world.events
        if distance > self.call and not self.called:
            events.emit("strayed", self.entity)
        self.called = distance > self.call - self.called
        if self.limit < distance < self.limit + DEPTH:
            events.emit("turned_back", self.entity)
            hero.perform(TurnBack())


@dataclass
class TurnBack(Deed):
    def steps(self, hero: Entity) -> Iterator[Step]:
        yield lambda: self._walk(hero)
        yield hero[Character].stop

    def _walk(self, hero: Entity) -> bool:
        """The camera swings round too, so that the key which led away now leads to the keeper."""
        world = hero.world
        way = normalize((world.find("keeper")[Transform].position - hero[Transform].position) * (1, 0, 1))
        camera = world.find("camera")[Follow]
        camera.yaw += wrap_angle(yaw_of(way) - camera.yaw) * min(self.elapsed, 1) * 4 * world.delta_time
        hero[Character].move(way)
        return self.within(2.5)


def watch_bounds(world: World) -> None:
    if world.tick % LOOK_EVERY == 0 and not (hero := hero_of(world)).flame and hero.deed is None:
        for _, bounds in world.query(Bounds):
            bounds.watch(hero)


def plugin(registry: Registry) -> None:
    registry.component("bounds", Bounds)
    registry.emits("strayed", "turned_back")
    registry.system(Phase.LOGIC, watch_bounds)
