"""The `hero` component: the lantern and its flame, aiming, wading, and the deed in hand."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine import (
    Animator,
    Bar,
    Character,
    Component,
    Config,
    Emitter,
    Entity,
    Event,
    Follow,
    Fraction,
    Light,
    Material,
    NonNegative,
    Phase,
    Player,
    Positive,
    Registry,
    Terrain,
    Transform,
    Vector3,
    World,
    setting,
    smoothstep,
    state,
)
from game.deeds import Deed, Step, Vector, toward

ANKLE_DEEP, WAIST_DEEP = 0.08, 0.6


class Hero(Component):
    """Carries the lantern. Emits `step_grass`, `step_stone`, `step_water`, `wading` and `flame_out`.

    When the flame goes out, or on `give_up`, it goes back to the last beacon between `leaving` and `returned`.
    """

    careful_speed: Positive = setting(2.2, unit="m/s")
    """Metres a second, at most, with the lantern raised or in deep water."""
    recovery: Positive = setting(20.0, unit="s")
    """Seconds in which the flame grows back from nothing."""
    drowning: Positive = setting(9.0, unit="s")
    """Seconds in which deep water puts out a lantern that is not raised."""
    brightness: Positive = setting(1.5)
    """The lantern's `intensity` at full flame."""
    flame: Fraction = state(0.0)
    """From 0, out, to 1. Wiring lights it."""
    raised: Fraction = state(0.0)
    depth: NonNegative = state(0.0, unit="m")
    checkpoint: Vector3 = state((0.0, 0.0, 0.0))
    deed: Deed | None = state(None)
    _shown: tuple[float, bool] = state((-1.0, False))

    def __init__(self, entity: Entity, config: Config) -> None:
        super().__init__(entity, config)
        self.world = entity.world
        self.transform, self.character, self.animator = entity[Transform], entity[Character], entity[Animator]
        self._speeds = self.character.walk_speed, self.character.run_speed
        self.checkpoint = tuple(self.transform.position.tolist())
        self._waterline = float(self.world.find("lake")[Transform].position[1])  # no dry land lies as low
        self.world.events.on("footstep", self._tread)
        self.world.events.on("give_up", lambda _: self.perform(GoBack(relight=self.flame > 0)))
        self._shine()

    @property
    def at(self) -> Vector:
        return self.transform.position

    @property
    def aiming(self) -> bool:
        return self.entity[Player].strafe

    def perform(self, deed: Deed) -> None:
        """Take the controls away until `deed` is over. One that is asked for during another is dropped."""
        if self.deed is None:
            self.deed, self.entity[Player].enabled = deed, False

    def dim(self, amount: float) -> None:
        if self.flame and self.deed is None:
            self.flame = max(self.flame - amount, 0.0)
            if not self.flame:
                self.world.events.emit("flame_out", self.entity)
                self.perform(GoBack(relight=True))

    def update(self) -> None:
        player = self.entity[Player]
        if self.deed and not self.deed.advance(self.entity):
            self.deed, player.enabled = None, True
        if player.enabled and not player.strafe:
            self.character.face(None)  # a deed or a conversation may have turned it
        player.strafe = player.enabled and self.world.input.held("aim")
        self.raised = toward(self.raised, player.strafe, 0.22, self.world.delta_time)
        self.animator.set(aiming=player.strafe, raised=smoothstep(self.raised))
        self._wade()
        self._shine()

    def _wade(self) -> None:
        was_deep, self.depth = self.depth > WAIST_DEEP, max(self._waterline - float(self.at[1]), 0.0)
        if self.depth > WAIST_DEEP and not was_deep:
            self.world.events.emit("wading", self.entity)
        if self.depth > WAIST_DEEP and not self.aiming:
            self.dim(self.world.delta_time / self.drowning)
        elif self.flame:
            self.flame = toward(self.flame, 1, self.recovery, self.world.delta_time)
        care = max(self.raised, min(self.depth / WAIST_DEEP, 1))
        walk, run = (speed + (self.careful_speed - speed) * care for speed in self._speeds)
        self.character.walk_speed, self.character.run_speed = walk, run

    def _shine(self) -> None:
        """The lantern is in the hand, or on the pack while both hands are needed."""
        strength, stowed = round(self.flame * (1 + 1.5 * self.raised), 2), bool(self.animator.get("climbing"))
        if (strength, stowed) != self._shown:
            self._shown = strength, stowed
            self.world.find("flame_gauge")[Bar].value = self.flame
            for name, shown in ("lantern", not stowed), ("stowed_lantern", stowed):
                glass = self.world.find(name)[Material]
                glass.visible, glass.glow = shown, 0.03 + 1.5 * strength
                self.world.find(f"{name}/glow")[Light].intensity = self.brightness * strength * shown

    def _tread(self, event: Event) -> None:
        if event.entity == self.entity and self.character.grounded:
            self.entity.find("splashes")[Emitter].offset = (0, self.depth, 0.1)
            ground = "water" if self.depth > ANKLE_DEEP else "stone" if self._on_hard_ground() else "grass"
            self.world.events.emit(f"step_{ground}", self.entity)

    def _on_hard_ground(self) -> bool:
        on_paving = self.world.find("valley")[Terrain].layer_at(*self.transform.position[::2]) == "paving"
        return bool(on_paving or self.character.platform)


@dataclass
class GoBack(Deed):
    relight: bool

    def steps(self, hero: Entity) -> Iterator[Step]:
        yield hero[Character].stop
        yield lambda: hero.world.events.emit("leaving", hero)
        yield self.wait(2.0)
        yield lambda: self._return(hero[Hero])
        yield self.wait(0.5)

    def _return(self, hero: Hero) -> None:
        hero.transform.teleport(hero.checkpoint)
        hero.world.find("fox")[Transform].teleport(np.add(hero.checkpoint, (1.2, 0, 0)))
        hero.world.find("camera")[Follow].snap()
        hero.flame = float(self.relight)
        hero.world.events.emit("returned", hero.entity)


def hero_of(world: World) -> Hero:
    return world.find("hero")[Hero]


def plugin(registry: Registry) -> None:
    registry.component("hero", Hero)
    # After characters have moved, so that a deed has the last word on where the hero is.
    registry.system(Phase.MOVEMENT, lambda world: hero_of(world).update())
