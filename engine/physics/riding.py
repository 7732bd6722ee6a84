"""Characters go with what they stand on, however that is moved."""

import math

from engine.core import quat, vec
from engine.core.arrays import Record, Records
from engine.core.kernel import inline
from engine.core.vec import Vec
from engine.ecs.transform_kernels import world_pose
from engine.physics.body_kernels import BodyView
from engine.physics.bumping import advance
from engine.physics.contact import NO_PLATFORM, above_terrain, level, slide_along_terrain
from engine.terrain.surface import Ground

MAX_DRIFT = 100.0
"""Metres a second. A platform that goes faster has been put somewhere, and throws nobody."""


@inline
def remember_platform(body: Record, transforms: Records) -> None:
    if not body.grounded:
        body.platform = NO_PLATFORM
    elif body.platform == NO_PLATFORM:
        vec.store(body.drift, vec.ZERO)
    else:
        position, rotation, _ = world_pose(transforms, body.platform)
        vec.store(body.platform_position, position)
        quat.store(body.platform_rotation, rotation)


@inline
def _platform_move(body: Record, transforms: Records) -> tuple[Vec, float]:
    """How far the point under its feet has gone since the last tick, and the yaw by which it has turned."""
    position, rotation, _ = world_pose(transforms, body.platform)
    turn = quat.mul(rotation, quat.inverse(quat.load(body.platform_rotation)))
    was_at = vec.load(body.left_at)
    carry = vec.sub(vec.add(position, quat.rotate(turn, vec.sub(was_at, vec.load(body.platform_position)))), was_at)
    yaw = quat.yaw_of(turn)
    return carry if vec.length(carry) > 1e-9 else vec.ZERO, yaw if abs(yaw) > 1e-12 else 0.0


@inline
def ride(
    ground: Ground, view: BodyView, body: Record, transforms: Records, feet: Vec, seconds: float
) -> tuple[Vec, float]:
    """Where its platform, or in the air the speed that it had from one, takes its `feet` in the world; and its turn."""
    carry, turn, passed = vec.scale(vec.load(body.drift), seconds), 0.0, body.transform
    if body.platform != NO_PLATFORM and transforms[body.transform].parent < 0:  # a parent would carry it already
        carry, turn = _platform_move(body, transforms)
        velocity = vec.scale(carry, 1.0 / seconds if vec.length(carry) < MAX_DRIFT * seconds else 0.0)
        vec.store(body.drift, level(velocity))
        body.motion[1] += max(velocity[1], 0.0) if body.jumped else 0.0
        passed = body.platform
        while transforms[passed].parent >= 0:
            passed = transforms[passed].parent
    elif carry != vec.ZERO and slide_along_terrain(ground, body, feet, carry) != carry:
        vec.store(body.drift, vec.ZERO)
        return feet, turn
    if body.radius * 0.5 < vec.length(carry) < MAX_DRIFT * seconds:  # too far for being pushed out to undo
        feet, share, _, _, _ = advance(view, body, passed, feet, carry)
        if share < math.inf:
            vec.store(body.drift, vec.ZERO)
    else:
        feet = vec.add(feet, carry)
    return above_terrain(ground, feet), turn
