"""The `climbable` component: a wall with holds along a route. The hero's graph solves for hands and feet together."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from engine import (
    TICK_SECONDS,
    Config,
    Entity,
    Event,
    Follow,
    Positive,
    Registry,
    Transform,
    Vector2,
    lerp,
    normalize,
    smoothstep,
    wrap_angle,
)
from game.deeds import Deed, Vector, over, toward, walk_to
from game.hero import Hero, hero_of

LIMBS = {"left_hand": (-0.27, 1.5), "right_foot": (0.2, 0.3), "right_hand": (0.27, 1.5), "left_foot": (-0.2, 0.3)}
"""Where each is most at ease: metres to the right of the body, and above its soles."""
GRIP = {"hand": (0, -0.03, 0.1), "foot": (0, 0.13, 0.16)}
"""From a hold to the wrist or ankle that uses it."""
BODY_GAP = 0.37
HOLD_SPACING = (0.5, 0.44)
MOVE_SECONDS = 0.22


class ClimbableConfig(Config):
    """A wall in the entity's plane z = 0, facing +Z. `interact` starts a climb; it emits `gripped` and `topped_out`."""

    route: Annotated[tuple[Vector2, ...], Field(min_length=2, max_length=100)]
    """The line that the climber's soles follow, as [x, y] in metres."""
    top: Positive
    """Metres up to the ground above."""
    speed: Positive = 0.8
    """Metres a second."""


@dataclass
class _Limb:
    left: Vector
    hold: int
    moved: float = 1.0


class Climbable:
    def __init__(self, entity: Entity, config: ClimbableConfig) -> None:
        self.entity, self.config, self.route = entity, config, np.array(config.route)
        self._marks = np.cumsum([0, *np.linalg.norm(np.diff(self.route, axis=0), axis=1)])
        self.along = 0.0
        """Metres of the route that have been climbed."""
        self.holds = self._lay_holds()
        entity.world.events.on("interact", self._use)

    def point(self, along: float) -> Vector:
        return np.array([np.interp(along, self._marks, axis) for axis in self.route.T])

    @property
    def heading(self) -> Vector:
        """The way on from here, as the stick would have it."""
        return normalize(self.point(self.along + 0.25) - self.point(self.along - 0.25))

    def _lay_holds(self) -> Vector:
        """The cells of a shaken grid that a hand or a foot will pass over."""
        passed = [self.point(along) + at for along in np.arange(0, self._marks[-1], 0.1) for at in LIMBS.values()]
        cells = np.unique(np.floor(np.divide(passed, HOLD_SPACING)), axis=0)
        holds = (cells + 0.5 + self.entity.world.random("holds").uniform(-0.2, 0.2, cells.shape)) * HOLD_SPACING
        holds[:, 1] = holds[:, 1].clip(0.15, self.config.top - 0.08)
        for number, (x, y) in enumerate(holds.tolist()):
            self.entity.world.spawn("hold", f"{self.entity.name}/hold_{number}", position=(x, y, 0), parent=self.entity)
        return np.asarray(holds)

    def _in_world(self, point: Iterable[float]) -> Vector:
        return np.asarray(self.entity[Transform].matrix[:3] @ (*point, 1))

    def _use(self, event: Event) -> None:
        if event.entity == self.entity:
            hero = hero_of(self.entity.world)
            hero.perform(self._climb(hero))

    def _climb(self, hero: Hero) -> Deed:
        world, self.along = self.entity.world, 0.0
        yield from walk_to(hero.entity, self._in_world((*self.route[0], BODY_GAP + 0.1)), 0.15)
        hero.character.face(-self.entity[Transform].forward)
        hero.animator.set(climbing=True)
        world.events.emit("climb_began", self.entity)
        limbs = {name: _Limb(hero.animator.joint_position(name), self._nearest(name), 0.0) for name in LIMBS}
        camera = world.find("camera")[Follow]
        while 0 <= self.along < self._marks[-1] and not world.input.pressed("jump"):
            push = float(np.clip(1.5 * np.dot(world.input.vector("move"), self.heading), -1, 1))
            self.along += push * self.config.speed * TICK_SECONDS
            _hold_at(hero, self._in_world((*self.point(self.along), BODY_GAP)))
            self._move_limbs(hero, limbs, 0.2 * push * self.heading)
            if abs(off := wrap_angle(float(self.entity[Transform].rotation[1]) - camera.yaw - 180)) > 50:
                camera.yaw += 0.05 * (off - np.sign(off) * 50)  # or left and right would swap
            yield
        if self.along >= self._marks[-1]:
            yield from self._top_out(hero)
        hero.animator.set(climbing=False)
        world.events.emit("climb_ended", self.entity)

    def _nearest(self, limb: str, lead: Vector | float = 0.0) -> int:
        return int(np.argmin(np.linalg.norm(self.holds - (self.point(self.along) + LIMBS[limb] + lead), axis=1)))

    def _move_limbs(self, hero: Hero, limbs: dict[str, _Limb], lead: Vector) -> None:
        """A limb lets go only while the other of its pair holds on, and swings out from the rock on its way."""
        for name, limb in limbs.items():
            kind = name.partition("_")[2]
            pair_holds = all(other.moved == 1 for key, other in limbs.items() if key.endswith(kind))
            if pair_holds and lead.any() and (better := self._nearest(name, lead)) != limb.hold:
                limb.left, limb.hold, limb.moved = hero.animator.get(name), better, 0.0
                self.entity.world.events.emit("gripped", self.entity)
            limb.moved = toward(limb.moved, 1, MOVE_SECONDS)
            swing = 0.3 * limb.moved * (1 - limb.moved) * self.entity[Transform].forward
            goal = self._in_world(np.add((*self.holds[limb.hold], 0), GRIP[kind]))
            hero.animator.set(**{name: lerp(limb.left, goal, smoothstep(limb.moved)) + swing})

    def _top_out(self, hero: Hero) -> Deed:
        x, y = self.route[-1]
        for share in over(0.9):
            rise, inward = min(1.5 * share, 1), max(2 * share - 1, 0)
            hero.animator.set(climbing=share < 0.3)
            _hold_at(hero, self._in_world((x, y + (self.config.top - y) * rise, BODY_GAP - inward)))
            yield
        self.entity.world.events.emit("topped_out", self.entity)


def _hold_at(hero: Hero, place: Vector) -> None:
    hero.transform.position = place
    hero.character.launch((0, 0, 0))


def plugin(registry: Registry) -> None:
    registry.component("climbable", ClimbableConfig, Climbable)
