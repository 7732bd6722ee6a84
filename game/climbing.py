"""The `climbable` component: a wall with holds along a route. The hero's graph solves for hands and feet together."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import Annotated

import numpy as np
from pydantic import Field

from engine import (
    Animator,
    Character,
    Component,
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
    state,
    wrap_angle,
)
from game.deeds import Deed, Step, Vector, toward
from game.hero import hero_of

LIMBS = {"left_hand": (-0.27, 1.5), "right_foot": (0.2, 0.3), "right_hand": (0.27, 1.5), "left_foot": (-0.2, 0.3)}
"""Where each is most at ease: metres to the right of the body, and above its soles."""
GRIP = {"hand": (0, -0.03, 0.1), "foot": (0, 0.13, 0.16)}
"""From a hold to the wrist or ankle that uses it."""
BODY_GAP = 0.37
SLACK = 0.33
"""Metres from where a limb is at ease within which there is always a hold."""
MOVE_SECONDS, TOP_OUT_SECONDS = 0.22, 0.9
LETTING_GO_SECONDS = 0.3
"""As long as the hero's wiring takes to fade the solver out."""


class ClimbableConfig(Config):
    """A wall in the entity's plane z = 0, facing +Z.

    `interact` starts a climb, which emits `gripped`, `let_go` and `topped_out`.
    """

    route: Annotated[tuple[Vector2, ...], Field(min_length=2, max_length=100)]
    """The line that the climber's soles follow, as [x, y] in metres."""
    top: Positive
    """Metres up to the ground above."""
    speed: Positive = 0.8
    """Metres a second."""


class Climbable(Component):
    schema = ClimbableConfig

    along: float = state(0.0, unit="m")
    """How much of the route has been climbed."""

    def __init__(self, entity: Entity, config: ClimbableConfig) -> None:
        super().__init__(entity, config)
        self.config, self.route = config, np.array(config.route)
        self._marks = np.cumsum([0, *np.linalg.norm(np.diff(self.route, axis=0), axis=1)])
        self.length = float(self._marks[-1])
        self.holds = self._lay_holds()
        entity.world.events.on("interact", self._use)

    def point(self, along: float) -> Vector:
        return np.array([np.interp(along, self._marks, axis) for axis in self.route.T])

    @property
    def heading(self) -> Vector:
        """The way on from here, as the stick would have it."""
        return normalize(self.point(self.along + 0.25) - self.point(self.along - 0.25))

    def _lay_holds(self) -> Vector:
        """Wherever a hand or a foot would find none, one a little farther on. No two are alike."""
        world, holds = self.entity.world, np.zeros((0, 2))
        random = world.random("holds")
        for along, ease in product(np.arange(0, self.length, 0.05), LIMBS.values()):
            if not (np.linalg.norm(holds - self.point(along) - ease, axis=1) < SLACK).any():
                x, y = self.point(along + random.uniform(0.1, 0.27)) + ease + random.uniform(-0.13, 0.13, 2) * (1, 0.3)
                holds = np.vstack([holds, (x, min(y, self.config.top - 0.08))])
        for number, (x, y) in enumerate(holds.tolist()):
            size, roll = (*random.uniform((0.7, 0.5), (1.9, 1.3)).tolist(), 1), random.normal(9, 7)
            name = f"{self.entity.name}/hold_{number}"
            world.spawn("hold", name, position=(x, y, 0), rotation=(0, 0, roll), scale=size, parent=self.entity)
        return np.asarray(holds)

    def in_world(self, point: Iterable[float]) -> Vector:
        return np.asarray(self.entity[Transform].matrix[:3] @ (*point, 1))

    def nearest_hold(self, limb: str, lead: Vector | float = 0.0) -> int:
        return int(np.argmin(np.linalg.norm(self.holds - (self.point(self.along) + LIMBS[limb] + lead), axis=1)))

    def _use(self, event: Event) -> None:
        if event.entity == self.entity:
            hero_of(self.entity.world).perform(Climb(self.entity))


@dataclass
class Limb:
    left: Vector
    hold: int
    moved: float = 0.0


@dataclass
class Climb(Deed):
    wall: Entity
    limbs: dict[str, Limb] = field(default_factory=dict)

    def steps(self, hero: Entity) -> Iterator[Step]:
        wall = self.wall[Climbable]
        yield self.walk_to(hero, wall.in_world((*wall.route[0], BODY_GAP + 0.1)), 0.15)
        yield lambda: hero[Character].face(-self.wall[Transform].forward)
        yield self.wait(0.3)  # to come to rest: taking hold would stop a stride dead
        yield lambda: self._take_hold(hero, wall)
        yield lambda: self._climb(hero, wall)
        yield lambda: self._let_go(hero)
        yield lambda: self._top_out(hero, wall) if wall.along >= wall.length else self._drop(hero)
        yield lambda: hero.world.events.emit("climb_ended", self.wall)

    def _take_hold(self, hero: Entity, wall: Climbable) -> None:
        wall.along = 0.0
        hero[Animator].set(climbing=True)
        hero.world.events.emit("climb_began", self.wall)
        self.limbs = {name: Limb(hero[Animator].joint_position(name), wall.nearest_hold(name)) for name in LIMBS}

    def _climb(self, hero: Entity, wall: Climbable) -> bool:
        world = hero.world
        if not 0 <= wall.along < wall.length or world.input.pressed("jump"):
            return False
        push = float(np.clip(1.5 * np.dot(world.input.vector("move"), wall.heading), -1, 1))
        wall.along += push * wall.config.speed * world.delta_time
        place = wall.in_world((*wall.point(wall.along), BODY_GAP))
        _hold_at(hero, lerp(hero[Transform].position, place, smoothstep(min(self.elapsed / MOVE_SECONDS, 1))))
        self._move_limbs(hero[Animator], wall, 0.2 * push * wall.heading)
        camera = world.find("camera")[Follow]
        if abs(off := wrap_angle(float(self.wall[Transform].rotation[1]) - camera.yaw - 180)) > 50:
            camera.yaw += 0.05 * (off - np.sign(off) * 50)  # or left and right would swap
        return True

    def _move_limbs(self, animator: Animator, wall: Climbable, lead: Vector) -> None:
        """A limb lets go only while the other of its pair holds on, and swings out from the rock on its way."""
        world = self.wall.world
        for name in LIMBS:
            limb, kind = self.limbs[name], name.partition("_")[2]
            pair_holds = all(other.moved == 1 for key, other in self.limbs.items() if key.endswith(kind))
            if pair_holds and lead.any() and (better := wall.nearest_hold(name, lead)) != limb.hold:
                limb.left, limb.hold, limb.moved = np.array(animator.get(name)), better, 0.0
                world.events.emit("gripped", self.wall)
            limb.moved = toward(limb.moved, 1, MOVE_SECONDS, world.delta_time)
            swing = 0.3 * limb.moved * (1 - limb.moved) * self.wall[Transform].forward
            goal = wall.in_world(np.add((*wall.holds[limb.hold], 0), GRIP[kind]))
            animator.set(**{name: lerp(limb.left, goal, smoothstep(limb.moved)) + swing})

    def _let_go(self, hero: Entity) -> None:
        """From now on each limb's `left` is measured from the body: a solver that fades must not strain for a hold."""
        for name, limb in self.limbs.items():
            limb.left = np.subtract(hero[Animator].get(name), hero[Transform].position)
        hero.world.events.emit("let_go", self.wall)

    def _carry_limbs(self, hero: Entity) -> None:
        hero[Animator].set(**{name: hero[Transform].position + limb.left for name, limb in self.limbs.items()})

    def _drop(self, hero: Entity) -> bool:
        hero[Animator].set(climbing=False)
        self._carry_limbs(hero)
        return self.within(LETTING_GO_SECONDS)

    def _top_out(self, hero: Entity, wall: Climbable) -> bool:
        if not self.within(TOP_OUT_SECONDS):
            hero.world.events.emit("topped_out", self.wall)
            return False
        (x, y), share = wall.route[-1], smoothstep((self.elapsed + hero.world.delta_time) / TOP_OUT_SECONDS)
        rise, inward = min(1.5 * share, 1), max(2 * share - 1, 0)
        hero[Animator].set(climbing=share < 0.3)
        _hold_at(hero, wall.in_world((x, y + (wall.config.top - y) * rise, BODY_GAP - inward)))
        self._carry_limbs(hero)
        return True


def _hold_at(hero: Entity, place: Vector) -> None:
    hero[Transform].position = place
    hero[Character].launch((0, 0, 0))


def plugin(registry: Registry) -> None:
    registry.component("climbable", Climbable)
