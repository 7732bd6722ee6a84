"""The light and air around the hero: each place has a `mood`, and the `weather` takes the valley from dusk to night."""

import math
from collections.abc import Collection
from typing import Any

from pydantic import Field

from engine import (
    Component,
    Config,
    Entity,
    Environment,
    Fraction,
    Name,
    NonNegative,
    Phase,
    Positive,
    Registry,
    Transform,
    World,
    smoothstep,
    state,
)
from game.beacons import Beacon
from game.deeds import toward

EVERY = 3
"""Ticks between updates."""
SHADES = 100
"""Steps in a blend. The environment is mixed again only when one is taken."""
CLEARING_SECONDS = 4.0

Layer = tuple[Environment, float]
"""Changes, and the share of them to make."""


class MoodConfig(Config):
    """Changes the `environment` while the hero is near. Emits `clearing` once its beacon is lit."""

    beacon: Name
    """The one whose fire takes it from `misty` to `clear`."""
    radius: Positive
    """Metres across the ground within which it has its full effect."""
    fade: Positive = 22.0
    """Metres beyond those over which it gives way."""
    misty: Environment
    """Changes only the numbers and colours that it names."""
    clear: Environment
    """The same."""


class Mood(Component):
    schema = MoodConfig

    cleared: Fraction = state(0.0)

    def __init__(self, entity: Entity, config: MoodConfig) -> None:
        super().__init__(entity, config)
        self.config, self.beacon = config, entity.find(config.beacon)
        self._middle = entity[Transform].position[::2].tolist()

    def update(self) -> None:
        if self.cleared < 1 and self.beacon[Beacon].lit:
            if not self.cleared:
                self.entity.world.events.emit("clearing", self.entity)
            self.cleared = toward(self.cleared, 1, CLEARING_SECONDS, EVERY * self.entity.world.delta_time)

    def layers(self, place: list[float]) -> list[Layer]:
        inside = (self.config.radius - math.dist(place, self._middle)) / self.config.fade + 1
        if inside <= 0:
            return []
        share = float(smoothstep(min(inside, 1)))
        return [(self.config.misty, share * (1 - self.cleared**2)), (self.config.clear, share * self.cleared)]


class WeatherConfig(Config):
    """At `stage` 0 the `environment` is the scene's own with its moods, at 1 the first of these, and so on."""

    stages: tuple[Environment, ...] = Field(min_length=1)
    """Each changes only the numbers and colours that it names."""


class Weather(Component):
    schema = WeatherConfig

    stage: NonNegative = state(0.0)

    def __init__(self, entity: Entity, config: WeatherConfig) -> None:
        super().__init__(entity, config)
        self._stages, self._own = config.stages, entity.world.setting(Environment)
        self._mixed: Environment | None = None
        self._layers: list[Layer] = []

    def changed(self, keys: Collection[str]) -> None:
        self._show(self._layers_now())

    def update(self) -> None:
        current, layers = self.entity.world.setting(Environment), self._layers_now()
        if self._mixed is not None and current is not self._mixed:
            self._own = current  # the scene's file was edited
        if current is not self._mixed or layers != self._layers:
            self._show(layers)

    def _layers_now(self) -> list[Layer]:
        world = self.entity.world
        place = world.find("hero")[Transform].position[::2].tolist()
        layers = [layer for _, mood in world.query(Mood) for layer in mood.layers(place)]
        layers += [(changes, min(self.stage - index, 1)) for index, changes in enumerate(self._stages)]
        return [(changes, round(share * SHADES) / SHADES) for changes, share in layers if share * SHADES > 0.5]

    def _show(self, layers: list[Layer]) -> None:
        mixed = self._own
        for changes, share in layers:
            mixed = _between(mixed, changes, share)
        self.entity.world.settings[Environment] = self._mixed = mixed
        self._layers = layers


def _between(start: Any, end: Any, share: float) -> Any:
    if isinstance(start, Config):
        changes = {key: _between(getattr(start, key), getattr(end, key), share) for key in end.model_fields_set}
        return start.model_copy(update=changes)
    if start is None or end is None:
        return end
    if isinstance(start, tuple):
        return tuple(_between(a, b, share) for a, b in zip(start, end, strict=True))
    return start + (end - start) * share


def change_weather(world: World) -> None:
    if world.tick % EVERY == 0:
        for _, mood in world.query(Mood):
            mood.update()
        for _, weather in world.query(Weather):
            weather.update()


def plugin(registry: Registry) -> None:
    registry.component("mood", Mood)
    registry.component("weather", Weather)
    registry.system(Phase.EFFECTS, change_weather)
