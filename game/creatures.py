"""The `wisp` and `companion` components, and wiring's `lead`. Their `agent`s find the way; these say where to."""

import math
from dataclasses import dataclass

import numpy as np

from engine import (
    Agent,
    Animator,
    Character,
    Component,
    Config,
    Cue,
    Entity,
    Fraction,
    Name,
    Phase,
    Positive,
    Registry,
    Transform,
    World,
    horizontal_length,
    normalize,
    rotate,
    setting,
    state,
)
from game.deeds import Vector, toward
from game.hero import Hero, hero_of

THINK_EVERY = 4
"""Ticks."""
TOUCH = 1.0
SHY = {"scared": 6.0, "stung": 2.5}
"""Seconds for which it leaves the hero alone."""
HEEL = 2.2
"""Metres at which the fox follows."""
MILL_YARD = 8.0
"""Metres from the mill's middle, which take in its doorstep."""
CALMING_SECONDS = 0.25
UNSEEN = 50.0
"""Metres from the hero at which a wisp holds still, and so costs nothing."""
OUT_OF_SIGHT = np.full(3, np.inf)
GLARE_RANGE, GLARE_COSINE = 6.5, math.cos(math.radians(55))


class Wisp(Component):
    """Chases the flame, and dissolves for a while before a raised lantern. Emits `noticed`, `scared` and `stung`."""

    sight: Positive = setting(13.0, unit="m")
    """Metres from which it sees the hero."""
    leash: Positive = setting(22.0, unit="m")
    """Metres from home beyond which it leaves the hero alone."""
    sting: Fraction = setting(0.4)
    """The share of the flame that a touch takes."""
    shy_until: float = state(0.0, unit="s")

    def __init__(self, entity: Entity, config: Config) -> None:
        super().__init__(entity, config)
        self.home = entity[Transform].position

    def think(self, hero: Hero) -> None:
        agent, world = self.entity[Agent], self.entity.world
        if world.time < self.shy_until:
            return
        if (from_home := horizontal_length(hero.at - self.home)) > UNSEEN:
            if agent.order != "idle":
                agent.stop()
            return
        tempted = hero.flame and hero.deed is None and from_home < self.leash
        offset = self.entity[Transform].position - hero.at if tempted else OUT_OF_SIGHT
        if (distance := max(horizontal_length(offset), 1e-6)) > self.sight:
            if agent.order != "wander":
                agent.wander(5, self.home)
        elif hero.aiming and distance < GLARE_RANGE and offset @ hero.transform.forward > GLARE_COSINE * distance:
            self._flee(offset / distance, "scared")
        elif distance < TOUCH and offset[1] > -1.4:  # a hero who bounces over it is safe
            hero.dim(self.sting)
            self._flee(offset / distance, "stung")
        elif agent.order != "follow":
            agent.follow(hero.entity, distance=0, run=True)
            world.events.emit("noticed", self.entity)

    def _flee(self, away: Vector, why: str) -> None:
        self.shy_until = self.entity.world.time + SHY[why]
        self.entity[Agent].go_to(self.entity[Transform].position + 9 * away, run=True)
        self.entity.world.events.emit(why, self.entity)


class CompanionConfig(Config):
    """Sets the graph's `nose`, `tail`, `alert` and `calm`: it noses toward the hero, and its tail wags and swings."""

    nose: tuple[float, float, float]
    """Where the head's joint rests, in the entity's space."""
    tail: tuple[float, float, float]
    """What the tail points at, at rest. Were it within reach, the tail would buckle to one side or another."""


@dataclass
class Companion:
    nose: Vector
    tail: Vector
    tip: Vector
    """From the feet to the tail's target, which lags behind a turn."""
    calm: float = 1.0
    """1 at rest. It is eased, as a fox that runs into something stops within a tick."""

    def pose(self, entity: Entity, hero: Hero) -> None:
        velocity, turn, time = entity[Character].velocity, entity[Transform].quaternion, entity.world.time
        seconds = entity.world.delta_time
        feet = entity[Transform].position + velocity * seconds  # where it is about to move to
        calm = self.calm = toward(self.calm, 1 / (1 + horizontal_length(velocity)), CALMING_SECONDS, seconds)
        wag = (0.6 * calm * math.sin(7 * time), 0.25 * calm * math.sin(0.9 * time), 0)
        self.tip += (rotate(turn, self.tail + wag) - self.tip) * min(14 * seconds, 1)
        to_hero = hero.at - feet + (0, 1, 0)
        nose = rotate(turn, self.nose) + normalize(to_hero) * 0.09 * calm
        alert = min(3 * time, 1)  # solvers with a target start at the first tick
        indoors = math.dist(feet[::2], entity.world.find("mill")[Transform].position[::2]) < MILL_YARD
        entity[Animator].set(tail=feet + self.tip, nose=feet + nose, alert=alert, calm=calm, indoors=indoors)


def build_companion(entity: Entity, config: CompanionConfig) -> Companion:
    return Companion(np.array(config.nose), np.array(config.tail), rotate(entity[Transform].quaternion, config.tail))


class LeadConfig(Config):
    """Sends the fox ahead, to wait for the hero."""

    lead: Name
    """The entity that it runs to. With `hero`, it comes to heel again."""


def lead(cue: Cue, config: LeadConfig) -> None:
    if (goal := cue.entity(config.lead, config.where("lead"))) and cue.event:
        cue.world.find("fox")[Agent].follow(goal, distance=HEEL if Hero in goal else 1.2, catch_up=1.2)


def pose_companions(world: World) -> None:
    for entity, companion in world.query(Companion):
        companion.pose(entity, hero_of(world))


def guide_wisps(world: World) -> None:
    if world.tick % THINK_EVERY == 0:
        for _, wisp in world.query(Wisp):
            wisp.think(hero_of(world))


def plugin(registry: Registry) -> None:
    registry.component("wisp", Wisp)
    registry.component("companion", CompanionConfig, build_companion)
    registry.action("lead", LeadConfig, lead, lead)
    registry.system(Phase.LOGIC, guide_wisps)
    registry.system(Phase.LOGIC, pose_companions)
