"""Bending a leg to its goal. The ankle's way is limited, the law of cosines places the knee, and its way is too.

The shin then aims at the goal. So a knee that is held back moves the ankle only along the shin, no faster than itself.
"""

import math

from engine.animation.ik.feet.limiter import arrive, steer
from engine.animation.ik.feet.tables import ANKLE, KNEE
from engine.animation.ik.two_bone import plane_of, turn_with_plane
from engine.animation.joints import move_joints, origin_of
from engine.core import quat, vec
from engine.core.arrays import Floats, Record, Records
from engine.core.kernel import inline

_ANKLE_SPEED = 1.5  # jolts a tick, beyond the body's own speed
_KNEE_SPEED = 30.0  # thighs a second
_LONG_SHIN = 0.25  # a jolt at the knee turns a shorter one further, with all that it carries
# A foot that is kept from its place would slide, so it is lifted: by this much for each unit, up to so many jolts.
_DRAG_LIFT, _MOST_LIFT = 6.0, 0.6


@inline
def bend_leg(
    foot: Record,
    stride: Record,
    limb: Record,
    leg: Record,
    motion: Record,
    tracks: Records,
    joints: Floats,
    seconds: float,
) -> None:
    """The body in `joints` is already lowered by `motion.drop`."""
    hip, knee, ankle = origin_of(joints[limb.upper]), origin_of(joints[limb.middle]), origin_of(joints[limb.tip])
    thigh, shin, animated, weight = vec.sub(knee, hip), vec.sub(ankle, knee), vec.load(stride.animated), motion.weight
    a, b = vec.length(thigh), vec.length(shin)

    wanted = vec.lerp(animated, vec.load(foot.goal), weight)
    jolt, travel = motion.jolt, motion.speed * seconds
    x, y, z = vec.sub(steer(tracks[ANKLE], wanted, animated, jolt, travel + _ANKLE_SPEED * jolt), wanted)
    lag = x, min(y, max(stride.most_drop - foot.hoist - motion.drop, 0.0)), z  # it never overshoots into the hip
    lift = min(_DRAG_LIFT * math.sqrt(x * x + z * z), _MOST_LIFT * jolt)
    goal = vec.add(wanted, (x, lag[1] + lift, z))

    old_axis, old_bend = plane_of(joints, limb, goal)
    span = max(vec.distance(goal, hip), vec.TINY)
    axis = vec.unit(vec.sub(goal, hip), old_axis)
    bend = quat.rotate(quat.between(old_axis, axis), old_bend)
    bend = vec.along(bend, vec.cross(vec.Y, bend), foot.yaw * weight / 2.0)
    bend = vec.unit(vec.reject(bend, axis), bend)
    along = vec.clamp((a * a - b * b + span * span) / (2.0 * span), -a, a)
    wanted = vec.along(vec.along(hip, axis, along), bend, math.sqrt(max(a * a - along * along, 0.0)))
    is_free = not (foot.planted or foot.uneven or foot.bounds)  # with room for its foot to lag
    gentler = jolt * min(b / _LONG_SHIN, 1.0) if is_free else jolt
    new_knee = steer(tracks[KNEE], wanted, vec.along(knee, vec.Y, motion.drop), gentler, _KNEE_SPEED * a * seconds)
    knee_lag, new_thigh = vec.sub(new_knee, wanted), vec.scale(vec.unit(vec.sub(new_knee, hip), axis), a)
    new_knee = vec.add(hip, new_thigh)
    new_shin = vec.scale(vec.unit(vec.sub(goal, new_knee), axis), b)
    arrive(tracks[KNEE], new_knee, knee_lag)
    arrive(tracks[ANKLE], vec.along(vec.add(new_knee, new_shin), vec.Y, -lift), lag)  # or lifts would add up

    normal, new_normal = vec.cross(old_axis, old_bend), vec.cross(axis, vec.along(new_thigh, bend, a / 2.0))
    upper = turn_with_plane(thigh, normal, new_thigh, new_normal)
    lower = turn_with_plane(shin, normal, new_shin, new_normal) if b > vec.TINY else upper
    roll, turn = quat.load(stride.roll), quat.load(stride.turn)
    if weight < 1.0:
        roll, turn = quat.nlerp(quat.IDENTITY, roll, weight), quat.nlerp(quat.IDENTITY, turn, weight)
    turn, shift = quat.mul(roll, turn), vec.sub(vec.add(new_knee, new_shin), ankle)
    if limb.middle <= limb.tip < limb.middle_end:  # some rigs hang their feet from the root instead
        turn, shift = quat.mul(quat.inverse(lower), turn), vec.ZERO
    move_joints(joints, limb.tip, limb.tip_end, turn, ankle, shift)
    move_joints(joints, limb.middle, limb.middle_end, quat.mul(quat.inverse(upper), lower), knee, vec.ZERO)
    move_joints(joints, limb.upper, limb.upper_end, upper, hip, vec.ZERO)
    if foot.roll > 0.0:
        move_joints(joints, leg.toes, leg.toes_end, quat.inverse(roll), origin_of(joints[leg.toes]), vec.ZERO)
