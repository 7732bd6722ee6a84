"""A matched body moves as its takes do, and so stands a little apart from its entity: by its `shift` and `turn`.

Poses are made in the body's frame, and then shifted into the entity's. Foot IK shifts them back while it works.
"""

import math

from engine.core import quat, vec
from engine.core.arrays import Floats, Record, Records
from engine.core.kernel import inline, kernel
from engine.core.quat import Quat
from engine.core.vec import Vec
from engine.ecs.transform_kernels import world_pose

Placement = tuple[Vec, Quat, Vec]


@inline
def body_pose(transforms: Records, instance: Record) -> Placement:
    """In the world. With no `match` in its graph, it is its entity's."""
    position, rotation, scale = world_pose(transforms, instance.transform)
    if instance.turn != 0.0:
        rotation = quat.mul(quat.about(vec.Y, instance.turn), rotation)
    return vec.add(position, vec.load(instance.shift)), rotation, scale


@inline
def to_body(body: Placement, vector: Vec) -> Vec:
    x, y, z = quat.rotate(quat.inverse(body[1]), vector)
    return x / _nonzero(body[2][0]), y / _nonzero(body[2][1]), z / _nonzero(body[2][2])


@inline
def from_body(body: Placement, vector: Vec) -> Vec:
    return quat.rotate(body[1], vec.mul(vector, body[2]))


@inline
def handedness(body: Placement) -> float:
    """-1 if it is mirrored, so that its left turns are the world's right turns."""
    return math.copysign(1.0, body[2][0] * body[2][2])


@kernel
def shift_poses(instances: Records, transforms: Records, matrices: Floats, to_entity: bool) -> None:
    """From the body's frame to the entity's, or back."""
    for row in range(len(instances)):
        instance = instances[row]
        if not instance.alive or instance.unposed:
            continue
        entity, body = world_pose(transforms, instance.transform), body_pose(transforms, instance)
        source, target = (body, entity) if to_entity else (entity, body)
        x, y = to_body(target, from_body(source, vec.X)), to_body(target, from_body(source, vec.Y))
        z, origin = to_body(target, from_body(source, vec.Z)), to_body(target, vec.sub(source[0], target[0]))
        joints = matrices[instance.pose]
        for joint in range(len(joints)):
            for column in range(4):
                a, b, c = joints[joint, 0, column], joints[joint, 1, column], joints[joint, 2, column]
                for axis in range(3):
                    moved = x[axis] * a + y[axis] * b + z[axis] * c
                    joints[joint, axis, column] = moved + origin[axis] if column == 3 else moved


@inline
def _nonzero(scale: float) -> float:
    return scale if abs(scale) > vec.TINY else 1.0
