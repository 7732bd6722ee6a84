"""Global fog as game code changes it."""

from typing import Any

from engine.ecs.saving import Saved
from engine.ecs.world import World
from engine.visuals.environment import Environment
from engine.visuals.fog import FogConfig


class Air:
    """`world.resource(Air).set(density=0.002)` changes keys of `environment.fog` from then on."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._changed: FogConfig | None = None
        self._keys: set[str] = set()

    @property
    def fog(self) -> FogConfig:
        return self._changed or self._world.setting(Environment).fog

    def set(self, **keys: Any) -> None:
        self._changed = FogConfig.parse(dict(self.fog) | keys)
        self._keys.update(keys)

    def state(self) -> dict[str, Any]:
        return dict(self._changed or {})

    def saved(self) -> Saved:
        return {key: getattr(self.fog, key) for key in sorted(self._keys)}

    def restore(self, saved: Saved) -> None:
        self.set(**{key: value for key, value in saved.items() if key in FogConfig.model_fields})
