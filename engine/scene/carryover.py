"""A reload of the whole world: the old one's snapshot is laid over one that the edited files have just built."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from engine.config.edits import edited_keys
from engine.config.schema import Config
from engine.core.errors import DataError, Problem
from engine.ecs.component import Component, Resource
from engine.ecs.world import Entity
from engine.scene.expansion import varied
from engine.scene.history import History
from engine.scene.host import SceneHost
from engine.scene.restore import Restore
from engine.scene.saves import Save, capture


class Carryover(Restore):
    """If `run` raises, the old world is untouched."""

    def __init__(self, old: SceneHost, new: SceneHost, edited: Collection[Path]) -> None:
        super().__init__(new, Save.model_validate(capture(old)), new.scene.path or Path("<scene>"))
        self.old, self.edited = old, {path.resolve() for path in edited}
        new.history = History(self.save.tick, old.history)
        new.ledger.classes.learn(old.ledger.classes)
        for name, changes in self.save.entities.items():
            new.history.note(old.ledger, old.world.names[name], changes)

    def run(self) -> None:
        old, new, history = self.old, self.host, self.host.history
        self._check_prefabs()
        history.deleted |= dict.fromkeys(self.save.deleted, self.save.tick)
        self.save.deleted = list(history.deleted)
        history.deleted = {name: then for name, then in history.deleted.items() if name not in self.world.names}
        carry_settings(new, old.first_settings, old.world.settings)
        super().run()
        configs = {built.name: built.configs for built in old.ledger.built.values()}
        announce_edits(new, {entity: configs.get(entity.name, {}) for entity in self.world.entities.values()})
        announce_settings(new, old.first_settings)

    def state_of(self, entity: Entity) -> dict[str, Any]:
        return self.host.history.recall(self.ledger, entity)

    def leave_out(self, problems: list[Problem]) -> None:
        """A spawned entity may name one that play has since deleted, which is no fault of the edit."""
        if any(problem.location and Path(problem.location.path).resolve() in self.edited for problem in problems):
            raise DataError.of(problems)
        super().leave_out(problems)

    def _check_prefabs(self) -> None:
        """A save does without what it cannot spawn again. Here, that is so only if its prefab has left the scene."""
        for spawn in self.save.spawns:
            name = str((spawn.written or {}).get("prefab"))
            if spawn.written and (name not in self.old.blueprints.prefabs or name in self.host.blueprints.prefabs):
                self.host.prefab(None, spawn.written)


def carry_settings(host: SceneHost, first: Mapping[type, Config], played: Mapping[type, Config]) -> None:
    """A save leaves these to the player's own file; here they must not spring back at every edit."""
    for kind, then in first.items():
        if played[kind] is not then and (fresh := host.first_settings.get(kind)) is not None:
            kept = edited_keys(then, played[kind]) - edited_keys(then, fresh)
            host.world.settings[kind] = varied(fresh, **{key: getattr(played[kind], key) for key in kept})


def announce_edits(host: SceneHost, before: Mapping[Entity, Mapping[str, Config]]) -> None:
    for entity, configs in before.items():
        for component in host.world.store.components(entity.id):
            if isinstance(component, Component):
                component.after_edit(configs.get(host.ledger.key_of(type(component))))


def announce_settings(host: SceneHost, before: Mapping[type, Config]) -> None:
    for resource in list(host.world.resources.values()):
        if isinstance(resource, Resource):
            resource.after_edit(before)
