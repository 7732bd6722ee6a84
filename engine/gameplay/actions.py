"""The actions that make something happen: events, sounds, particles, entities, scenes and saves."""

from typing import Annotated, Any, TypeAlias

import numpy as np
from pydantic import AfterValidator, Field, PlainValidator, WithJsonSchema

from engine.audio.config import SoundConfig
from engine.audio.sounds import Sounds
from engine.config.schema import Config
from engine.config.values import Boolean, FilePath, Integer, Name, Vector3, is_number, read_name, read_number
from engine.core.errors import Problems, located
from engine.ecs.host import Prefab, file_name
from engine.ecs.plugins import Registry
from engine.ecs.transform import Place, Point, Transform
from engine.ecs.world import World
from engine.gameplay.cues import Cue, Expected
from engine.gameplay.schema import WiringConfig, Written
from engine.gameplay.wiring import Switchboard
from engine.particles.config import MAX_PARTICLES
from engine.particles.emitter import Emitter


def _read_prefab(value: Any) -> str:
    """Text from a file stays as it is, since it knows the folder that a path starts from."""
    return value if isinstance(value, str) and value else read_name(value)


Slot: TypeAlias = Annotated[Name, AfterValidator(lambda slot: file_name(slot, "a save"))]


class EmitConfig(Config):
    """Emits an event, which is heard on the next tick."""

    emit: Name
    """Its name."""
    entity: Name | None = None
    """The entity that it is of. By default none, so that every wire for it hears it."""
    data: dict[Name, Any] = Field(default_factory=dict)
    """Numbers, `true`, `false` and text. `self`, `parent`, `$entity` and `$other` stand for those entities."""


class PlayConfig(Config):
    """Plays a sound."""

    sound: SoundConfig
    """A file, or a mapping with its volume and so on."""
    at: Name | None = None
    """The entity that it comes from: by default, the one with the wiring."""


class BurstConfig(Config):
    """Makes an emitter give off particles."""

    burst: Annotated[Integer, Field(ge=1, le=MAX_PARTICLES)]
    """How many."""
    entity: Name = "self"
    """The entity with `particles`."""
    at: Name | None = None
    """An entity at which they appear, in place of the emitter's own position."""


class SpawnConfig(Config):
    """Makes an entity from a prefab, at the end of the tick."""

    spawn: Annotated[str, PlainValidator(_read_prefab), WithJsonSchema({"type": "string"})]
    """The prefab's name or path."""
    name: Name | None = None
    """By default one is made up. Nothing is spawned while another entity has this name."""
    at: Name | None = None
    """The entity at which it appears: by default the one with the wiring, or for the scene's, the origin."""
    position: Point | None = None
    """Metres from there, along the world's axes. A y of `ground` is on the terrain, wherever `at` is."""
    rotation: Vector3 | None = None
    """Degrees of [pitch, yaw, roll], in place of the prefab's."""
    overrides: Written = Field(default_factory=dict, alias="with")
    """Components to lay over the prefab's."""

    @property
    def spawned_name(self) -> str | None:
        return self.name


class DeleteConfig(Config):
    """Deletes an entity and its children, at the end of the tick."""

    delete: Name
    """Its name."""


class SceneConfig(Config):
    """Changes to another scene, once the tick is over."""

    scene: FilePath
    """Its file."""


class PauseConfig(Config):
    """Stops or resumes the game, from the next tick."""

    pause: Boolean
    """False resumes."""


class SaveConfig(Config):
    """Saves the game, once the tick is over."""

    save: Slot
    """The name of the slot."""


class RestoreConfig(Config):
    """Goes back to a save, once the tick is over."""

    restore: Slot
    """The name of the slot."""


class _Prefabs:
    """A resource: what each `spawn` action makes."""

    def __init__(self, world: World) -> None:
        self.world = world
        self._known: dict[int, tuple[SpawnConfig, Prefab]] = {}

    def of(self, config: SpawnConfig) -> Prefab:
        if id(config) not in self._known:
            with located(config.where("spawn")):
                prefab = self.world.host.prefab(config.spawn, config.overrides)
            self._known[id(config)] = config, prefab
            self._check_wiring(prefab)
        return self._known[id(config)][1]

    def all(self) -> list[tuple[SpawnConfig, Prefab]]:
        return list(self._known.values())

    def _check_wiring(self, prefab: Prefab) -> None:
        for config in prefab.every_config():
            if isinstance(config, WiringConfig):
                for deeds in self.world.resource(Switchboard).read(config.wires):
                    for _, action in deeds:
                        if isinstance(action, SpawnConfig):
                            self.of(action)


def rehearse_spawns(world: World) -> None:
    """Build what each `spawn` action would, in a world that is thrown away after, and raise what that finds."""
    problems, world.resource(Expected).is_loading = Problems(), True
    for config, prefab in world.resource(_Prefabs).all():
        with problems.collect(config.where()):
            if config.name not in world.names:
                world.host.spawn(prefab, config.name, {})
    with problems.collect():
        world.resource(Switchboard).check(is_sound=not problems.found)
    problems.raise_if_any()


def _datum(cue: Cue, written: Any) -> Any:
    if isinstance(written, list):
        return [_datum(cue, item) for item in written]
    if isinstance(written, dict):
        return {str(key): _datum(cue, item) for key, item in written.items()}
    if is_number(written):
        return read_number(written)
    if not isinstance(written, str):
        return written
    if written in ("self", "parent") or (written.startswith("$") and written[1:].isidentifier()):
        return cue.entity(written)
    return {"true": True, "false": False}.get(written.lower(), str(written))


def _emit(cue: Cue, config: EmitConfig) -> None:
    entity, data = config.entity and cue.entity(config.entity, config.where("entity")), _datum(cue, config.data)
    if cue.event and (entity or not config.entity):
        cue.world.events.emit(config.emit, entity or None, **data)


def _play(cue: Cue, config: PlayConfig) -> None:
    sounds, at = cue.world.resource(Sounds), cue.entity(config.at, config.where("at")) if config.at else cue.owner
    if cue.event:
        sounds.play(config.sound, at)
    else:
        sounds.check(config.sound)


def _burst(cue: Cue, config: BurstConfig) -> None:
    entity = cue.entity(config.entity, config.where("entity"))
    at = cue.entity(config.at, config.where("at")) if config.at else None
    if entity and not cue.event:
        entity.require(Emitter, "particles")
    elif entity and (emitter := entity.get(Emitter)):
        emitter.burst(config.burst, at[Transform].position if at else None)


def _spawn(cue: Cue, config: SpawnConfig) -> None:
    world, prefab = cue.world, cue.world.resource(_Prefabs).of(config)
    at = cue.entity(config.at, config.where("at")) if config.at else cue.owner
    if cue.event is None or (config.at and not at):
        return
    placement: dict[str, Any] = {} if config.rotation is None else {"rotation": config.rotation}
    if at or config.position:
        offset = config.position or Place()
        x, y, z = np.add(offset.point, at[Transform].position if at else 0.0).tolist()
        placement["position"] = Place(
            (x, offset.point[1] if offset.from_ground else y, z), offset.from_ground
        ).written()

    def spawn() -> None:
        if config.name not in world.names:
            with located(config.where()):
                world.host.spawn(prefab, config.name, placement)

    world.later(spawn)


def _delete(cue: Cue, config: DeleteConfig) -> None:
    if (entity := cue.entity(config.delete, config.where("delete"))) and cue.event:
        cue.world.delete(entity)


def register_actions(registry: Registry) -> None:
    # With no event these five only look their names up, so each is its own check.
    registry.action("emit", EmitConfig, _emit, _emit)
    registry.action("sound", PlayConfig, _play, _play)
    registry.action("burst", BurstConfig, _burst, _burst)
    registry.action("spawn", SpawnConfig, _spawn, _spawn)
    registry.action("delete", DeleteConfig, _delete, _delete)
    registry.action("scene", SceneConfig, lambda cue, config: cue.world.change_scene(config.scene))
    registry.action("pause", PauseConfig, lambda cue, config: setattr(cue.world, "paused", config.pause))
    registry.action("save", SaveConfig, lambda cue, config: cue.world.save(config.save))
    registry.action("restore", RestoreConfig, lambda cue, config: cue.world.restore(config.restore))
