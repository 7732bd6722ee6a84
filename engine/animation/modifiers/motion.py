"""How an entity has moved since the last tick, with teleports left out."""

import math

from engine.animation.ik.goals import to_entity
from engine.core import quat, vec
from engine.core.arrays import Record, Records, record
from engine.core.kernel import kernel
from engine.ecs.phases import TICK_SECONDS
from engine.ecs.transform_kernels import world_pose

MOTION = record(
    known=bool,  # the next three hold the previous tick, in the world
    position="3f8",
    rotation="4f8",
    stride="f8",  # the length of its step, even if that was a teleport
    # A point that is still in the world, and was at p in the entity's space, is now at `shift + turn p`.
    shift="3f8",
    turn="4f8",
)

_JUMP = 15.0  # metres a second, gained in one tick
_JOLT = 3.0  # the same: a harder knock, such as a drop from a kerb, is spread over some ticks
_SPIN = math.cos(math.radians(60) / 2)


@kernel
def track_motion(motion: Record, transforms: Records, row: int, seconds: float) -> None:
    """Through a teleport, the entity is taken to move as it did before."""
    placement = world_pose(transforms, row)
    position, rotation, scale = placement
    stride = vec.distance(position, vec.load(motion.position)) if motion.known else 0.0
    x, y, z, w = quat.mul(quat.inverse(rotation), quat.load(motion.rotation))
    jump = _JUMP * max(seconds, TICK_SECONDS) * max(abs(scale[1]), 1.0)
    if not motion.known:
        quat.store(motion.turn, quat.IDENTITY)
    elif transforms[row].has_previous and stride - motion.stride < jump and abs(w) > _SPIN:
        change = vec.sub(to_entity(placement, vec.load(motion.position)), vec.load(motion.shift))
        felt = _JOLT * max(seconds, TICK_SECONDS) / max(vec.length(vec.mul(change, scale)), vec.TINY)
        vec.store(motion.shift, vec.along(vec.load(motion.shift), change, min(felt, 1.0)))
        sx, sy, sz = math.copysign(1.0, scale[0]), math.copysign(1.0, scale[1]), math.copysign(1.0, scale[2])
        quat.store(motion.turn, (x * sy * sz, y * sx * sz, z * sx * sy, w))  # as seen in a mirror, if it is one
    motion.known, motion.stride = True, stride
    vec.store(motion.position, position)
    quat.store(motion.rotation, rotation)
