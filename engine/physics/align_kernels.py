"""Tilting entities with the ground."""

import math

from engine.core import quat, vec
from engine.core.arrays import Records
from engine.core.kernel import inline, kernel
from engine.core.quat import Quat
from engine.core.vec import Vec
from engine.ecs.transform_kernels import set_world_pose, world_pose
from engine.physics.contact import floor_under, mean_slope
from engine.terrain.surface import Ground


@inline
def _standing_on(up: Vec, yaw: float) -> Quat:
    """The rotation with that yaw whose +Y is `up`."""
    heading = quat.about(vec.Y, yaw)
    x, y, z = quat.rotate(quat.inverse(heading), up)
    pitch, roll = quat.about(vec.X, math.atan2(z, y)), quat.about(vec.Z, math.atan2(-x, math.hypot(y, z)))
    return quat.mul(heading, quat.mul(pitch, roll))


@kernel
def tilt_with_ground(alignments: Records, transforms: Records, ground: Ground, seconds: float) -> None:
    for row in range(len(alignments)):
        own = alignments[row]
        if not own.alive:
            continue
        position, rotation, _ = world_pose(transforms, own.transform)
        slope = mean_slope(ground, position, own.radius)
        nearness = vec.smoothstep(2.0 - (position[1] - floor_under(ground, position).height))
        tilt = min(math.atan(vec.length(slope)) * own.amount, math.radians(own.max_tilt)) * nearness
        wanted = vec.along((0.0, math.cos(tilt), 0.0), vec.unit(slope, vec.ZERO), -math.sin(tilt))
        up = vec.unit(vec.lerp(vec.load(own.up), wanted, vec.approach(seconds, own.smoothing)), vec.Y)
        vec.store(own.up, up)
        set_world_pose(transforms, own.transform, position, _standing_on(up, quat.yaw_of(rotation)))
