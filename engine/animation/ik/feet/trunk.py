"""A body on four legs or more pitches with the ground under its feet. Level, it would fold one pair shut on stairs."""

import math

from engine.animation.joints import move_joints, origin_of
from engine.core import quat, vec
from engine.core.arrays import Floats, Record, Records
from engine.core.kernel import inline, kernel

_STEEPEST = 0.6
_PITCH_SECONDS = 0.08
_SHORTEST_BACK = 0.3  # legs


@kernel
def pitch_trunk(
    pitch: float, feet: Records, strides: Records, limbs: Records, joints: Floats, body: tuple[int, int]
) -> None:
    """Turns the `body` about the middle of its hips. Each leg goes with its hip, and hangs as it did."""
    turn, middle = quat.about(vec.X, -math.asin(pitch)), vec.ZERO
    for index in range(len(feet)):
        middle = vec.along(middle, origin_of(joints[limbs[index].upper]), 1.0 / len(feet))
    for index in range(len(feet)):
        limb = limbs[index]
        hip = origin_of(joints[limb.upper])
        shift = vec.sub(vec.add(middle, quat.rotate(turn, vec.sub(hip, middle))), hip)
        move_joints(joints, limb.upper, limb.upper_end, quat.inverse(turn), hip, vec.ZERO)
        vec.store(strides[index].animated, vec.add(vec.load(strides[index].animated), shift))
        feet[index].hip_rise, strides[index].hip_shift = shift[1], shift[2]
    move_joints(joints, body[0], body[1], turn, middle, vec.ZERO)


@inline
def ease_pitch(
    stance: Record, motion: Record, feet: Records, limbs: Records, joints: Floats, leg: float, seconds: float
) -> None:
    """Moves `stance.pitch` towards the least-squares slope of the feet's ground against their hips' places.

    At a gallop the feet are bound for places far apart, so it takes the slope that the body climbs.
    """
    middle = spread = rise = 0.0
    for index in range(len(feet)):
        middle += joints[limbs[index].upper, 2, 3] / len(feet)
    for index in range(len(feet)):
        ahead = joints[limbs[index].upper, 2, 3] - middle
        spread, rise = spread + ahead * ahead, rise + ahead * feet[index].datum
    slope = rise / spread if spread > (_SHORTEST_BACK * leg) ** 2 else 0.0
    if motion.gallops:
        slope = math.sin(math.atan(motion.grade * motion.velocity[2] / motion.speed))
    wanted = vec.clamp(slope, -_STEEPEST, _STEEPEST)
    stance.pitch += (wanted - stance.pitch) * vec.approach(seconds, _PITCH_SECONDS)
