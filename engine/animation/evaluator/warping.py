"""Bending root motion in the world: steering it, and warping it so that it lands on a target."""

import math
from typing import NamedTuple

from engine.animation.evaluator.paths import Paths, Step, distance_at, step_between
from engine.core import quat, vec
from engine.core.arrays import Floats, Record
from engine.core.kernel import inline, kernel
from engine.core.quat import Quat
from engine.core.vec import Vec

WARP_STATUS, WARP_METRES, WARP_SLOTS = range(3)
"""A warp among an instance's values. The metres are those that it set out to add, or else those to its target."""
NOT_BEGUN, WARPING, NO_TARGET, TOO_FAR = 0.0, 1.0, 2.0, 3.0

_NO_DISTANCE = 1e-6
_NO_DIRECTION = 1e-3


class Placement(NamedTuple):
    """An entity in the world."""

    position: Vec
    rotation: Quat
    scale: Vec


@inline
def in_world(entity: Placement, step: Step) -> Step:
    """A mirrored entity turns the other way."""
    handedness = math.copysign(1.0, entity.scale[0] * entity.scale[2])
    return Step(quat.rotate(entity.rotation, vec.mul(entity.scale, step.move)), step.turn * handedness)


@kernel
def angle_to(entity: Placement, direction: Vec, turned: float) -> float:
    """The turn about Y that would make the entity face that way once it has `turned`; none with no direction."""
    if not math.hypot(direction[0], direction[2]) > _NO_DIRECTION:
        return 0.0
    front = quat.rotate(entity.rotation, (0.0, 0.0, entity.scale[2]))
    return quat.wrap_angle(math.atan2(direction[0], direction[2]) - math.atan2(front[0], front[2]) - turned)


@kernel
def warp(paths: Paths, mover: Record, node: Record, state: Record, own: Floats, entity: Placement, target: Vec) -> Step:
    """What to add to this tick's step, in the world.

    The error between where the clip would end and where it should is measured on every tick, so the target may move.
    Each tick removes the share of it that the tick has of the path that is left, so a figure that stands does not
    slide. Whether to warp is decided as the stretch begins: a target that turned up late would cause a leap.
    """
    start, end = max(state.previous_time, mover.warp_during[0]), min(state.time, mover.warp_during[1])
    if end <= start or own[WARP_STATUS] > WARPING:
        return Step(vec.ZERO, 0.0)
    offset = vec.sub(target, entity.position)
    level = (offset[0], 0.0, offset[2])
    if not vec.is_finite(offset):
        own[WARP_STATUS] = NO_TARGET
        return Step(vec.ZERO, 0.0)
    if vec.length(level) > mover.warp_within:
        own[WARP_STATUS], own[WARP_METRES] = TOO_FAR, vec.length(level)
        return Step(vec.ZERO, 0.0)

    ahead = in_world(entity, step_between(paths, mover.path, node, state.previous_time, mover.warp_during[1]))
    goal = vec.along(offset, vec.unit(level, quat.rotate(entity.rotation, vec.Z)), -mover.warp_distance)
    x, y, z = vec.sub(goal, ahead.move)
    error = (x, y if mover.rises else 0.0, z)
    if own[WARP_STATUS] == NOT_BEGUN:
        own[WARP_STATUS], own[WARP_METRES] = WARPING, vec.length(error)

    of_time = (end - start) / (mover.warp_during[1] - start)
    covered = distance_at(paths, mover.path, start)
    left = distance_at(paths, mover.path, mover.warp_during[1]) - covered
    of_path = (distance_at(paths, mover.path, end) - covered) / left if left > _NO_DISTANCE else of_time
    turn = angle_to(entity, level, ahead.turn) * max(of_time, of_path) if mover.warp_faces else 0.0
    return Step(vec.scale(error, of_path), turn)
