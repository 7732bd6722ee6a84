"""The actions that make something happen: events, sounds, particles, entities, scenes and saves."""

from typing import Annotated, Any, TypeAlias

from pydantic import AfterValidator, Field

from engine.audio.config import SoundConfig
from engine.audio.sounds import Sounds
from engine.config.schema import Config
from engine.config.values import Boolean, FilePath, Integer, Name, Vector3, is_number, read_number
from engine.dynamics.ragdoll.ragdoll import Ragdoll
from engine.dynamics.rigid_body import RigidBody
from engine.ecs.host import file_name
from engine.ecs.plugins import Registry
from engine.ecs.transform import Transform
from engine.gameplay.cues import Cue
from engine.gameplay.spawning import SpawnConfig, spawn_prefab
from engine.particles.config import MAX_PARTICLES
from engine.particles.emitter import Emitter
from engine.visuals.model import Model

Slot: TypeAlias = Annotated[Name, AfterValidator(lambda slot: file_name(slot, "a save"))]


class EmitConfig(Config):
    """Emits an event, which is heard on the next tick."""

    emit: Name
    """Its name."""
    entity: Name | None = None
    """The entity that it is of. By default none, so that every wire for it hears it."""
    data: dict[Name, Any] = Field(default_factory=dict)
    """Numbers, `true`, `false` and text. `self`, `parent`, `$entity` and `$other` stand for those entities."""

    @property
    def emitted(self) -> list[str]:
        return [self.emit]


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


class ImpulseConfig(Config):
    """Strikes a rigid body, or a ragdoll, which flinches unless it is active."""

    impulse: Vector3
    """Newton seconds, along the world's axes."""
    entity: Name = "self"
    """The entity with a `rigid_body` or a `ragdoll`."""
    joint: Name | None = None
    """Where it strikes a ragdoll."""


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


def _impulse(cue: Cue, config: ImpulseConfig) -> None:
    if not (entity := cue.entity(config.entity, config.where("entity"))):
        return
    if not cue.event:
        if config.joint:
            entity.require(Ragdoll, "ragdoll")
            entity[Model].rig.joint(config.joint, config.where("joint"))
        elif Ragdoll not in entity:
            entity.require(RigidBody, "rigid_body")
    elif ragdoll := entity.get(Ragdoll):
        ragdoll.apply_impulse(config.impulse, config.joint)
    elif body := entity.get(RigidBody):
        body.apply_impulse(config.impulse)


def _delete(cue: Cue, config: DeleteConfig) -> None:
    if (entity := cue.entity(config.delete, config.where("delete"))) and cue.event:
        cue.world.delete(entity)


def register_actions(registry: Registry) -> None:
    # With no event these six only look their names up, so each is its own check.
    registry.action("emit", EmitConfig, _emit, _emit)
    registry.action("sound", PlayConfig, _play, _play)
    registry.action("burst", BurstConfig, _burst, _burst)
    registry.action("impulse", ImpulseConfig, _impulse, _impulse)
    registry.replaceable.update(("impulse", "time_scale", "lock"))  # release 732fdb3 left these names to games
    registry.action("spawn", SpawnConfig, spawn_prefab, spawn_prefab)
    registry.action("delete", DeleteConfig, _delete, _delete)
    registry.action("scene", SceneConfig, lambda cue, config: cue.world.change_scene(config.scene))
    registry.action("pause", PauseConfig, lambda cue, config: setattr(cue.world, "paused", config.pause))
    registry.action("save", SaveConfig, lambda cue, config: cue.world.save(config.save))
    registry.action("restore", RestoreConfig, lambda cue, config: cue.world.restore(config.restore))
