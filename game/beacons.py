"""The `beacon` component, and the objective that leads from one to the next."""

import math
from dataclasses import dataclass

import numpy as np

from engine import (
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
from game.deeds import Deed, wait, walk_to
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
        if event.entity == entity and hero.flame and not entity[Beacon].lit:
            hero.perform(_kindle(hero, entity))

    entity.world.events.on("interact", use)
    return Beacon(str(config.task))


def _kindle(hero: Hero, beacon: Entity) -> Deed:
    world, middle, front = beacon.world, beacon[Transform].position, beacon[Transform].forward
    world.events.emit("reached_for", beacon)
    yield from _walk_round(hero, beacon)
    hero.character.face(-front)
    hero.animator.set(wick=beacon.find("wick")[Transform].position + LANTERN_DROP, reaching=True)
    yield from wait(1.1)
    beacon[Beacon].lit, hero.flame, hero.checkpoint = True, 1.0, middle + 2 * front
    world.events.emit("lit", beacon)
    yield from wait(0.6)
    hero.animator.set(reaching=False)
    hero.character.face(front)
    yield from walk_to(hero.entity, hero.checkpoint)
    hero.animator.trigger("cheer")
    yield from wait(3.2)
    world.events.emit("admired", beacon)
    point_the_way(world)


def _walk_round(hero: Hero, beacon: Entity) -> Deed:
    """To the wick's side, by an arc that clears the stonework."""
    middle, front = beacon[Transform].position, beacon[Transform].forward
    goal = yaw_of(front)
    turn = wrap_angle(yaw_of(hero.transform.position - middle) - goal)
    for bearing in goal + np.linspace(turn, 0, math.ceil(abs(turn) / 40) + 1)[1:-1]:
        yield from walk_to(hero.entity, middle + 1.7 * direction_of(bearing), 0.4)
    yield from walk_to(hero.entity, middle + ARMS_LENGTH * front)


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
