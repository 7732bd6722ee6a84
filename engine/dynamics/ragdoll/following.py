"""While a whole ragdoll is limp: its entity keeps to the ground under its hips, and it is seen to come to rest."""

import math

import numpy as np

from engine.core import quat, vec
from engine.core.vec import Vec
from engine.dynamics.ragdoll.ragdoll import Ragdoll
from engine.ecs.transform import Transform
from engine.ecs.transform_kernels import set_world_pose
from engine.physics.queries import Solids

FOLLOW_TIME = 0.15
"""Seconds: the time constant with which the entity finds its place and its heading."""
TURN_SPEED = 4.0
"""Radians a second."""
REST_SPEED, REST_TIME = 0.12, 0.4
"""It rests once its mass has moved at under so many metres a second, for so many seconds."""
STIRRING = 4.0
"""Times that speed ends a rest."""
_LYING = 0.6
"""The sine of the tilt of the hips under which it lies, rather than sits."""
_ON_ITS_SIDE = 0.1


def follow_hips(ragdoll: Ragdoll, seconds: float) -> None:
    """The entity ends where the graph's hips would be over the ragdoll's, and turned as a clip that gets up begins."""
    record, (_, rotation, scale) = ragdoll.record, ragdoll._placement
    turn, hips = quat.load(record["bodies"][0]), vec.load(record["bodies"][0, 4:])
    joint, ahead = ragdoll._build.segments["joint"][0], math.copysign(1.0, scale[2])
    front, up = quat.rotate(turn, vec.Z), quat.rotate(turn, vec.Y)
    if abs(front[1]) > _ON_ITS_SIDE:
        record["face_up"] = front[1] * ahead > 0
    if up[1] > -_LYING:
        heading = front if up[1] > _LYING else vec.scale(up, -ahead if record["face_up"] else ahead)
        gap = quat.wrap_angle(math.atan2(heading[0], heading[2]) - quat.yaw_of(rotation))
        step = vec.clamp(gap * vec.approach(seconds, FOLLOW_TIME), -TURN_SPEED * seconds, TURN_SPEED * seconds)
        rotation = quat.mul(quat.about(vec.Y, step), rotation)

    standing = abs(float(ragdoll._build.rig.rest_matrices[joint, 1, 3]) * scale[1])
    floor = ragdoll.entity.world.resource(Solids).raycast(hips, (0, -1, 0), 2 * standing, exclude=ragdoll.entity)
    height = float(floor.distance)
    x, _, z = quat.rotate(rotation, vec.mul(vec.load(ragdoll._joints[joint, :, 3].astype(float)), scale))
    x, y, z = vec.lerp(vec.load(record["offset"]), (-x, -min(height, standing), -z), vec.approach(seconds, FOLLOW_TIME))
    record["offset"] = offset = x, max(y, -height), z
    set_world_pose(ragdoll._transforms.data, ragdoll.transform.row, vec.add(hips, offset), rotation)

    bearer = ragdoll.entity.world.entities.get(int(floor.entity)) if floor.hit else None
    _notice_rest(ragdoll, _velocity_at(bearer[Transform], hips, seconds) if bearer else vec.ZERO, seconds)


def notice_being_moved(ragdoll: Ragdoll) -> None:
    """Its bodies go wherever game code has put its entity."""
    record = ragdoll.record
    if (record["left_at"] != ragdoll.transform.record["position"]).any():
        record["bodies"][:, 4:] += ragdoll._placement[0] - record["offset"] - record["bodies"][0, 4:]
        record["left_at"], record["sleeping"] = ragdoll.transform.record["position"], False
        ragdoll._rebuild()


def _velocity_at(transform: Transform, point: Vec, seconds: float) -> Vec:
    (position, rotation, _), record = transform._world_pose(), transform.record
    if not record["has_previous"]:
        return vec.ZERO
    arm = quat.rotate(
        quat.mul(quat.load(record["previous_rotation"]), quat.inverse(rotation)), vec.sub(point, position)
    )
    return vec.scale(vec.sub(point, vec.add(vec.load(record["previous_position"]), arm)), 1.0 / seconds)


def _notice_rest(ragdoll: Ragdoll, floor_velocity: Vec, seconds: float) -> None:
    record, shares = ragdoll.record, ragdoll._build.segments["share"]
    speed = math.sqrt(shares @ np.square(record["motions"][: len(shares), :3] - floor_velocity).sum(axis=1))
    is_still = speed < REST_SPEED * (STIRRING if record["resting"] else 1)
    record["still"] = record["still"] + seconds if is_still else 0.0
    was_resting, record["resting"] = bool(record["resting"]), record["still"] >= REST_TIME
    if record["resting"] and not was_resting:
        ragdoll.entity.world.events.emit("ragdoll_rested", ragdoll.entity, face_up=ragdoll.face_up)
