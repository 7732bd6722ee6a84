"""An entity's posed joints, as the assertions read them."""

import numpy as np

from engine.assets.rig import Rig
from engine.core.arrays import Floats
from engine.ecs.transform import Transform
from engine.ecs.world import Entity
from engine.visuals.model import Model


def rig_of(entity: Entity) -> Rig:
    return entity.require(Model, "model").rig


def joint_name(rig: Rig, joint: int) -> str:
    """Its role, if it has one."""
    roles = (role for role, node in rig.roles.items() if node == joint)
    return next(roles, rig.skeleton.names[joint] or f"node {joint}")


def local_matrices(entity: Entity, joints: list[int]) -> Floats:
    """[joints, 3, 4], in the entity's space."""
    model = entity[Model]
    return np.array(model.rows.matrices[model.row, joints], float)


def world_points(entity: Entity, joints: list[int], offsets: Floats) -> Floats:
    """`offsets` are an (x, y, z, 1) in the space of each joint."""
    matrix, points = entity[Transform].matrix, np.einsum("jab,jb->ja", local_matrices(entity, joints), offsets)
    return np.asarray(points @ matrix[:3, :3].T + matrix[:3, 3])
