"""The `weather` component: one number, for wiring to tween, that takes the valley from misty to clear to night."""

from collections.abc import Collection
from itertools import accumulate
from typing import Any

import numpy as np
from pydantic import Field

from engine import Component, Config, Entity, Environment, NonNegative, Registry, lerp, state


class WeatherConfig(Config):
    """At `stage` 0 the `environment` is the scene's own, at 1 the first of these, and so on."""

    stages: tuple[Environment, ...] = Field(min_length=1)
    """Each changes only the numbers and colours that it names."""


class Weather(Component):
    schema = WeatherConfig

    stage: NonNegative = state(0.0)

    def __init__(self, entity: Entity, config: WeatherConfig) -> None:
        super().__init__(entity, config)
        self._changes, first = config.stages, entity.world.setting(Environment)
        self._starts = list(accumulate(config.stages, lambda start, end: _between(start, end, 1), initial=first))

    def changed(self, keys: Collection[str]) -> None:
        index = min(int(self.stage), len(self._changes) - 1)
        mixed = _between(self._starts[index], self._changes[index], min(self.stage - index, 1))
        self.entity.world.settings[Environment] = mixed


def _between(start: Any, end: Any, share: float) -> Any:
    if isinstance(start, Config):
        changes = {key: _between(getattr(start, key), getattr(end, key), share) for key in end.model_fields_set}
        return start.model_copy(update=changes)
    if start is None or end is None:
        return end if share else start
    mixed = np.asarray(lerp(start, end, share)).tolist()
    return tuple(mixed) if isinstance(mixed, list) else mixed


def plugin(registry: Registry) -> None:
    registry.component("weather", Weather)
