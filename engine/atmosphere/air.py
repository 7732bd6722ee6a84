"""Global fog as game code changes it."""

from collections.abc import Collection, Mapping
from typing import Any

from engine.config.edits import edited_keys
from engine.config.schema import Config
from engine.ecs.component import Resource
from engine.ecs.fields import state
from engine.ecs.world import World
from engine.visuals.environment import Environment
from engine.visuals.fog import FogConfig


class Air(Resource):
    """`world.resource(Air).set(density=0.002)` changes keys of `environment.fog` from then on."""

    saved_as = "air"
    _changes: dict[str, Any] = state({})

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self._laid_over: tuple[FogConfig, FogConfig] | None = None

    @property
    def fog(self) -> FogConfig:
        """The scene's, with those changes."""
        own = self._world.setting(Environment).fog
        if self._changes and (self._laid_over is None or self._laid_over[0] is not own):
            self._laid_over = own, own.model_copy(update=self._changes)
        return self._laid_over[1] if self._laid_over and self._changes else own

    def set(self, **keys: Any) -> None:
        """Takes the keys of `environment.fog`."""
        fog = FogConfig.parse(dict(self.fog) | keys)
        self._changes, self._laid_over = self._changes | {key: getattr(fog, key) for key in keys}, None

    def changed(self, keys: Collection[str]) -> None:
        changes, self._changes = self._changes, {}
        self.set(**{key: value for key, value in changes.items() if key in FogConfig.model_fields})

    def after_edit(self, before: Mapping[type, Config]) -> None:
        edited = edited_keys(getattr(before.get(Environment), "fog", None), self._world.setting(Environment).fog)
        self._changes, self._laid_over = {key: self._changes[key] for key in self._changes if key not in edited}, None
