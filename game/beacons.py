"""The `beacon` component, and the objective that leads from one to the next."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine import (
    Animator,
    Character,
    Config,
    Entity,
    Event,
    Marker,
    Name,
    Registry,
    Text,
    Transform,
    World,
    direction_of,
    wrap_angle,
    yaw_of,
)
from game.deeds import Deed, Step, Vector
from game.hero import Hero, hero_of

ARMS_LENGTH = 1.32
"""Metres from a beacon's middle at which the hero stands."""
LANTERN_DROP = (0.0, 0.14, 0.0)


class BeaconConfig(Config):
    """Lit by `interact`, at its child `wick`. Emits `reached_for`, `lit` and `admired`, for wiring to stage."""

    shorthand = "task"

    task: Name
    """The objective while it is the next."""


@dataclass
class Beacon:
    task: str
    lit: bool = False


def build_beacon(entity: Entity, config: BeaconConfig) -> Beacon:
    def use(event: Event) -> None:
        hero = hero_of(entity.world)
        if event.entity != entity or hero.at[1] < entity[Transform].position[1] - 1.5:  # not from the floor below
            return
        if hero.flame and not entity[Beacon].lit:
            hero.perform(Kindle(entity, _way_round(entity, hero.at)))

    entity.world.events.on("interact", use)
    return Beacon(str(config.task))


@dataclass
class Kindle(Deed):
    beacon: Entity
    way_round: list[Vector]

    def steps(self, hero: Entity) -> Iterator[Step]:
        beacon, world = self.beacon, hero.world
        middle, front = beacon[Transform].position, beacon[Transform].forward
        yield lambda: world.events.emit("reached_for", beacon)
        yield from (self.walk_to(hero, place, 0.4) for place in self.way_round)
        yield self.walk_to(hero, middle + ARMS_LENGTH * front)
        yield lambda: hero[Character].face(-front)
        yield lambda: hero[Animator].set(wick=beacon.find("wick")[Transform].position + LANTERN_DROP, reaching=True)
        yield self.wait(1.1)
        yield lambda: self._light(hero[Hero], middle + 2 * front)
        yield self.wait(0.6)
        yield lambda: hero[Animator].set(reaching=False)
        yield lambda: hero[Character].face(front)
        yield self.walk_to(hero, middle + 2 * front)
        yield lambda: hero[Animator].trigger("cheer")
        yield self.wait(3.2)
        yield lambda: world.events.emit("admired", beacon)
        yield lambda: point_the_way(world)

    def _light(self, hero: Hero, checkpoint: Vector) -> None:
        self.beacon[Beacon].lit, hero.flame, hero.checkpoint = True, 1.0, tuple(checkpoint.tolist())
        hero.world.events.emit("lit", self.beacon)


def _way_round(beacon: Entity, start: Vector) -> list[Vector]:
    """To the wick's side, by an arc that clears the stonework."""
    middle, goal = beacon[Transform].position, yaw_of(beacon[Transform].forward)
    turn = wrap_angle(yaw_of(start - middle) - goal)
    bearings = goal + np.linspace(turn, 0, math.ceil(abs(turn) / 40) + 1)[1:-1]
    return [middle + 1.7 * direction_of(bearing) for bearing in bearings]


def point_the_way(world: World) -> None:
    """They can be lit in any order. The marker leads to the first that is dark."""
    beacons = world.query(Beacon)
    dark = [entity for entity, beacon in beacons if not beacon.lit]
    for entity, _ in beacons:
        entity[Marker].visible = entity in dark[:1]
    world.find("tally")[Text].text = f"{len(beacons) - len(dark)} of {len(beacons)} beacons lit"
    if dark:
        world.find("objective")[Text].text = dark[0][Beacon].task
    else:
        world.events.emit("all_lit")


def plugin(registry: Registry) -> None:
    registry.component("beacon", BeaconConfig, build_beacon)
    registry.build_step("hero", lambda hero, _: hero.world.events.on("set_out", lambda _: point_the_way(hero.world)))
