"""Placing that needs the rest of the scene: a transform's `ground` and `look_at`, and a new character's floor."""

import math

import numpy as np

from engine.core.errors import DataError, Location, warn
from engine.ecs.phases import Phase
from engine.ecs.plugins import Registry
from engine.ecs.transform import Transform, TransformConfig, Transforms
from engine.ecs.world import Entity, World
from engine.physics.character import Characters
from engine.physics.character_kernels import find_first_floors
from engine.physics.layers import SOLID
from engine.physics.queries import Solids
from engine.terrain.terrain import Terrain, Terrains
from engine.voxels.voxels import Voxels


class _Unplaced:
    """Entities wait here so that a parent is placed before its children, in whichever order they were written."""

    def __init__(self, world: World) -> None:
        self.configs: dict[Transform, TransformConfig] = {}


def _look_backward(camera: Entity, _: object) -> None:
    camera[Transform].looks_backward = True


def _enlist(entity: Entity, config: TransformConfig) -> None:
    if config.position.from_ground and Terrain in entity:
        raise DataError("a terrain cannot stand on `ground`: it is the ground", config.where("position", 1))
    if config.position.from_ground or config.look_at is not None:
        entity.world.resource(_Unplaced).configs[entity[Transform]] = config


def _place_with_parents(entity: Entity, _: object) -> None:
    waiting = entity.world.resource(_Unplaced).configs
    if entity[Transform] in waiting:
        chain = [entity[Transform]]
        while (parent := chain[-1].parent) is not None:
            chain.append(parent)
        for transform in reversed(chain):
            if config := waiting.pop(transform, None):
                _place(transform, config)


def _place(transform: Transform, config: TransformConfig) -> None:
    world = transform.entity.world
    if config.position.from_ground:
        x, _, z = config.position.point
        if transform.parent is not None:
            x, _, z, _ = transform.parent.matrix @ (x, 0, z, 1)
        transform.position = (x, _ground(world, x, z, config.where("position", 1)) + config.position.point[1], z)
    if config.look_at is not None:
        x, y, z = config.look_at.point
        if config.look_at.from_ground:
            y += _ground(world, x, z, config.where("look_at", 1))
        if np.allclose((x, y, z), transform.position, rtol=0, atol=1e-9):
            warn("`look_at` is the entity's own position, so it has no direction", config.where("look_at"))
        transform.look_at((x, y, z))


def _ground(world: World, x: float, z: float, asked_at: Location | None) -> float:
    height: float = world.resource(Solids).ground_height(x, z)
    if not math.isfinite(height):
        hint = "write a number for y, or add an entity with `terrain: {size: [100, 100]}`"
        raise DataError("`ground` needs a terrain, and the scene has none", asked_at, hint)
    return height


def _check_upright(entity: Entity, _: object) -> None:
    entity.world.resource(Terrains).view()


def _stand_newcomers(world: World) -> None:
    """Before any graph reads `grounded`, which would otherwise play a fall for a character put on a collider."""
    characters = world.resource(Characters)
    if characters.live and np.count_nonzero(characters.columns["unsettled"]):
        solids = world.resource(Solids)
        if view := solids.view(SOLID):
            find_first_floors(characters.data, world.resource(Transforms).data, solids.terrains.view(), view)


def register_placement(registry: Registry) -> None:
    # Cameras are built later, but which way one looks has to be known before it, or a child of it, is placed.
    registry.build_step("camera", _look_backward)
    registry.build_step("terrain", _check_upright)
    registry.build_step("transform", _enlist)
    registry.build_step("transform", _place_with_parents)
    registry.build_step("terrain", _check_upright)  # again, since `look_at` may have tilted one
    registry.build_step("voxels", lambda entity, _: entity[Voxels].follow_entity())
    registry.system(Phase.GRAPH, _stand_newcomers)
