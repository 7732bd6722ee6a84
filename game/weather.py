"""The `weather` component: one number, for wiring to tween, that takes the valley from misty to clear."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from engine import Config, Entity, Environment, Phase, Registry, World


class WeatherConfig(Config):
    """As its `clearing` goes from 0 to 1, the scene's `environment` becomes this one."""

    clear: Environment
    """Only the numbers and colours that are written here change."""


@dataclass
class Weather:
    clearing: float = 0.0


class _Skies:
    def __init__(self, entity: Entity, config: WeatherConfig) -> None:
        self.misty, self.clear, self.shown = entity.world.setting(Environment), config.clear, 0.0
        entity.add(self)


def _between(start: Any, end: Any, share: float) -> Any:
    if isinstance(start, Config):
        changes = {key: _between(getattr(start, key), getattr(end, key), share) for key in end.model_fields_set}
        return start.model_copy(update=changes)
    mixed = (np.multiply(start, 1 - share) + np.multiply(end, share)).tolist()
    return tuple(mixed) if isinstance(mixed, list) else mixed


def build_weather(entity: Entity, config: WeatherConfig) -> Weather:
    _Skies(entity, config)
    return Weather()


def change_weather(world: World) -> None:
    for _, weather, skies in world.query(Weather, _Skies):
        if weather.clearing != skies.shown:
            skies.shown = weather.clearing
            world.settings[Environment] = _between(skies.misty, skies.clear, min(max(weather.clearing, 0), 1))


def plugin(registry: Registry) -> None:
    registry.component("weather", WeatherConfig, build_weather)
    registry.system(Phase.EFFECTS, change_weather)
