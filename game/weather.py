"""The `weather` component: one number, for wiring to tween, that takes the valley from misty to clear to night."""

from itertools import accumulate
from typing import Any

import numpy as np
from pydantic import Field

from engine import Config, Entity, Environment, Registry, lerp


class WeatherConfig(Config):
    """At `stage` 0 the `environment` is the scene's own, at 1 the first of these, and so on."""

    stages: tuple[Environment, ...] = Field(min_length=1)
    """Each changes only the numbers and colours that it names."""


class Weather:
    def __init__(self, entity: Entity, config: WeatherConfig) -> None:
        self.world, self._stage, self._changes = entity.world, 0.0, config.stages
        first = self.world.setting(Environment)
        self._starts = list(accumulate(config.stages, lambda start, end: _between(start, end, 1), initial=first))

    @property
    def stage(self) -> float:
        return self._stage

    @stage.setter
    def stage(self, stage: float) -> None:
        self._stage = min(max(float(stage), 0.0), float(len(self._changes)))
        index = min(int(self._stage), len(self._changes) - 1)
        self.world.settings[Environment] = _between(self._starts[index], self._changes[index], self._stage - index)

    def state(self) -> dict[str, float]:
        return {"stage": self._stage}

    saved = state

    def restore(self, saved: dict[str, float]) -> None:
        self.stage = saved["stage"]


def _between(start: Any, end: Any, share: float) -> Any:
    if isinstance(start, Config):
        changes = {key: _between(getattr(start, key), getattr(end, key), share) for key in end.model_fields_set}
        return start.model_copy(update=changes)
    if start is None or end is None:
        return end if share else start
    mixed = np.asarray(lerp(start, end, share)).tolist()
    return tuple(mixed) if isinstance(mixed, list) else mixed


def plugin(registry: Registry) -> None:
    registry.component("weather", WeatherConfig, Weather)
