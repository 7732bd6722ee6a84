"""The `spawn` action, and the dry run that finds faults in what it would build."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field, PlainValidator, WithJsonSchema

from engine.config.schema import Config
from engine.config.values import Name, Vector3, read_name
from engine.core.errors import Problems, located
from engine.ecs.host import Prefab
from engine.ecs.transform import Place, Point, Transform
from engine.ecs.world import World
from engine.gameplay.cues import Cue
from engine.gameplay.schema import WiringConfig, Written
from engine.gameplay.wiring import Wires


def _read_prefab(value: Any) -> str:
    """Text from a file stays as it is, since it knows the folder that a path starts from."""
    return value if isinstance(value, str) and value else read_name(value)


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
                for steps in self.world.resource(Wires).read(config.wires):
                    for _, action in steps:
                        if isinstance(action, SpawnConfig):
                            self.of(action)


def forget_prefabs(world: World) -> None:
    """So that the next check reads them afresh."""
    world.resources.pop(_Prefabs, None)


def try_spawns(world: World) -> None:
    """Build what each `spawn` action would, in a world that is thrown away after, and raise what that finds."""
    problems = Problems()
    for config, prefab in world.resource(_Prefabs).all():
        with problems.collect(config.where()):
            if config.name not in world.names:
                world.host.spawn(prefab, config.name, {})
    with problems.collect():
        world.resource(Wires).check(not problems.found, spawned_too=True)
    problems.raise_if_any()


def spawn_prefab(cue: Cue, config: SpawnConfig) -> None:
    world, prefab = cue.world, cue.world.resource(_Prefabs).of(config)
    at = cue.entity(config.at, config.where("at")) if config.at else cue.owner
    if cue.event is None or (config.at and not at):
        return
    placement: dict[str, Any] = {} if config.rotation is None else {"rotation": config.rotation}
    if at or config.position:
        offset = config.position or Place()
        x, y, z = np.add(offset.point, at[Transform].position if at else 0.0).tolist()
        y = offset.point[1] if offset.from_ground else y
        placement["position"] = Place((x, y, z), offset.from_ground).written()

    def spawn() -> None:
        if config.name not in world.names:
            with located(config.where()):
                world.host.spawn(prefab, config.name, placement)

    world.later(spawn)
