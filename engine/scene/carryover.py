"""A running world's state laid over one that the edited files have just built: a save that never touches the disk."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from engine.atmosphere.air import Air
from engine.audio.config import AudioSettings
from engine.audio.sounds import Sounds
from engine.camera.camera import Camera, Cameras
from engine.config.schema import Config
from engine.core.errors import DataError, Problem
from engine.ecs.phases import TICKS_PER_SECOND
from engine.ecs.saving import Saved
from engine.ecs.world import Entity
from engine.scene.capture import capture
from engine.scene.edits import edited_fields, without_edits
from engine.scene.expansion import varied
from engine.scene.host import SceneHost
from engine.scene.plain import saved_name
from engine.scene.revival import Revival, Save
from engine.visuals.environment import Environment

REMEMBERED_TICKS = 10 * TICKS_PER_SECOND
"""What leaves the files and is back this soon goes on as it was: it was a slip, or a file read half written."""
UNDO_TICKS = 2 * TICKS_PER_SECOND
"""The same for a value that overruled play, and is put back."""
_DELETED = "deleted"


@dataclass(frozen=True)
class Past:
    """One component as it was: what it was built from, what that built, and what play changed."""

    config: Config | None
    as_built: Any
    state: Saved | None
    tick: int


class Carryover(Revival):
    """If `run` raises, the old world is untouched."""

    def __init__(self, old: SceneHost, new: SceneHost, edited: Collection[Path]) -> None:
        save = Save.model_validate(capture(old, old.scene.folder))
        super().__init__(new, save, new.scene.path or Path("<scene>"))
        self.old, self.edited = old, {path.resolve() for path in edited}
        self.pasts = {place: past for place, past in old.absent.items() if save.tick - past.tick <= REMEMBERED_TICKS}
        new.overruled = {place: past for place, past in old.overruled.items() if save.tick - past.tick <= UNDO_TICKS}
        self.pasts |= {(name, _DELETED): Past(None, None, None, save.tick) for name in save.deleted}
        for name, changes in save.entities.items():
            entity = old.world.names[name]
            for key, state in changes.items():
                config = old.configs.get(entity.id, {}).get(key)
                self.pasts[name, key] = Past(config, old.as_built(entity, key), state, save.tick)

    def run(self) -> None:
        self._recall_absent()
        for name, key in self.host.overruled:
            self.save.entities.setdefault(name, {}).setdefault(key, {})
        self._check_prefabs()
        self._yield_to_edited_settings()
        built = set(self.world.names)
        super().run()
        self._carry_settings()
        self._choose_camera()
        self.host.absent = {place: past for place, past in self.pasts.items() if self._is_absent(*place, built)}

    def _recall_absent(self) -> None:
        for name, key in self.old.absent.keys() & self.pasts.keys():
            if key == _DELETED:
                self.save.deleted.append(name)
            else:
                self.save.entities.setdefault(name, {})[key] = self.pasts[name, key].state

    def _is_absent(self, name: str, key: str, built: set[str]) -> bool:
        if (entity := self.world.names.get(name)) is None:
            return name not in built
        return self.pasts[name, key].config is not None and key not in self.host.configs.get(entity.id, {})

    def _check_prefabs(self) -> None:
        """A save does without what it cannot spawn again. Here, that is so only if its prefab has left the scene."""
        for spawn in self.save.spawns:
            name = str((spawn.written or {}).get("prefab"))
            if spawn.written and (name not in self.old.blueprints.prefabs or name in self.host.blueprints.prefabs):
                self.host.prefab(None, spawn.written)

    def _leave_out(self, problems: list[Problem]) -> None:
        """A spawned entity may name one that play has since deleted, which is no fault of the edit."""
        if any(problem.location and Path(problem.location.path).resolve() in self.edited for problem in problems):
            raise DataError.of(problems)
        super()._leave_out(problems)

    def _restore_component(self, entity: Entity, key: str, state: Saved | None) -> None:
        place, config = (entity.name, key), self.host.configs.get(entity.id, {}).get(key)
        past, undone = self.pasts.get(place), self.host.overruled.get(place)
        if undone and undone.config == config:
            state = self.host.overruled.pop(place).state
        elif state and past and config is not None and past.config is not None:
            spawn = self.host.spawns.get(entity.id)
            if key == "transform" and spawn and spawn.name == entity.name:  # it is spawned again with no parent
                config = varied(config, parent=getattr(past.config, "parent", None))
            if config != past.config:
                # A transform that stands on the ground is built differently wherever the ground has been edited.
                as_built = None if key == "transform" else self.host.as_built(entity, key)
                differently = set() if as_built is None else edited_fields(past.as_built, as_built)
                self.host.overruled.setdefault(place, past)
                state = without_edits(key, state, past.config, config, differently)
        super()._restore_component(entity, key, state)

    def _yield_to_edited_settings(self) -> None:
        """Two resources save what a section of the scene starts them with."""
        old, new, saved = self.old.first_settings, self.host.first_settings, self.save.resources
        for name in edited_fields(*(getattr(settings.get(Environment), "fog", None) for settings in (old, new))):
            saved.get(saved_name(Air), {}).pop(name, None)
        if "music" in edited_fields(old.get(AudioSettings), new.get(AudioSettings)):
            sounds, started = saved.get(saved_name(Sounds), {}), self.world.resource(Sounds).saved()["loops"]
            sounds["loops"] = [loop for loop in sounds.get("loops", ()) if not loop["music"]] + started

    def _choose_camera(self) -> None:
        """The saved order of cameras knows nothing of a new one, nor of an edit to `active`."""
        cameras = self.world.resource(Cameras)
        for entity, camera in self.world.query(Camera):
            before = self.old.world.names.get(entity.name)
            old = self.old.configs.get(before.id, {}).get("camera") if before else None
            active = getattr(self.host.configs.get(entity.id, {}).get("camera"), "active", None)
            if old is not None and getattr(old, "active", None) == active:
                continue
            if active is not None:
                camera.active = active
            elif camera not in cameras.queue:
                cameras.arrange([*cameras.queue, camera])

    def _carry_settings(self) -> None:
        """A save leaves these to the player's own file; here they must not spring back at every edit."""
        for kind, first in self.old.first_settings.items():
            played, fresh = self.old.world.settings[kind], self.host.first_settings.get(kind)
            if played is not first and fresh is not None:
                kept = edited_fields(first, played) - edited_fields(first, fresh)
                self.world.settings[kind] = varied(fresh, **{name: getattr(played, name) for name in kept})
