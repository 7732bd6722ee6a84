"""What a leg can reach. One that falls short raises its heel, the pelvis comes down, and then the foot rises."""

import math

from engine.animation.ik.two_bone import softened
from engine.animation.joints import origin_of
from engine.core import quat, vec
from engine.core.arrays import Floats, Record
from engine.core.kernel import inline
from engine.core.vec import Vec

_STRAIGHTEST = 0.995  # of the leg's length
_COMFORT, _LEADING_STRETCH = 0.25, 0.6  # shares of the length that the animation leaves a leg: a knee lands bent
_MOST_ROLL, _ROLL_SPEED = math.radians(40), math.radians(450)
_ROLL_SHARE = 0.8  # of the way to upright, or into line with the hip: the last of it gains no length
_BOWL_WIDTH = 1.8  # at the height of the hip, in its own depths
_STRAIGHTENING = 2.2  # legs a second
_BENT = 0.7  # of a bone: a knee that far from its leg's line moves no faster than its foot


@inline
def measure_reach(
    foot: Record, stride: Record, limb: Record, leg: Record, joints: Floats, drop: float, seconds: float
) -> None:
    """Sets the foot's goal, and how far its hip should and may come down on that.

    An ankle that passes close by its hip whips the knee round. So it stays under a bowl around the hip, or no further
    inside than the animation has it.
    """
    hip, knee, animated = origin_of(joints[limb.upper]), origin_of(joints[limb.middle]), vec.load(stride.animated)
    stride.upper, stride.lower = vec.distance(hip, knee), vec.distance(knee, animated)
    stride.span = vec.distance(hip, animated)
    stride.spare = max(_STRAIGHTEST * (stride.upper + stride.lower) - stride.span, 0.0)
    stride.spare *= _LEADING_STRETCH + (1.0 - _LEADING_STRETCH) * stride.trailing
    goal = _raise_heel(foot, stride, leg, (hip[0], hip[1] - drop / 2.0, hip[2]), seconds)
    goal = goal[0], goal[1], goal[2] + stride.hip_shift * foot.carried
    vec.store(foot.goal, goal)
    x, y, z = vec.sub(hip, goal)
    stride.shortfall = _shortfall((x, y, z), stride.span + _COMFORT * stride.spare)
    room = max(hip[1] - leg.folded + (x * x + z * z) / (_BOWL_WIDTH**2 * leg.folded) - animated[1], 0.0)
    stride.most_drop = room + animated[1] - goal[1]
    stride.easy_drop = stride.most_drop - min(room, leg.folded / 4.0)


@inline
def hoist_foot(foot: Record, stride: Record, motion: Record, hip: Vec, seconds: float) -> None:
    """Raises the goal to where the leg reaches it from `hip`.

    Near full stretch a knee moves many times as far as its foot. So the last of the reach is soft, and a knee
    straightens only so much faster than it does in the animation.
    """
    upper, lower, to_hip = stride.upper, stride.lower, vec.sub(hip, vec.load(foot.goal))
    span = softened(vec.length(to_hip), stride.span + stride.spare, (1.0 - 2.0 * _COMFORT) * stride.spare)
    animated = _bulge(upper, lower, stride.span)
    least = animated + foot.bulge - (_STRAIGHTENING * (upper + lower) + motion.speed / 4.0) * seconds
    if stride.anchored and 0.0 < least < _BENT * min(upper, lower):
        span = min(span, math.sqrt(upper * upper - least * least) + math.sqrt(lower * lower - least * least))
    foot.hoist = max(_shortfall(to_hip, span), 0.0)
    foot.goal[1] += foot.hoist
    foot.bulge = _bulge(upper, lower, vec.distance(hip, vec.load(foot.goal))) - animated


@inline
def _raise_heel(foot: Record, stride: Record, leg: Record, hip: Vec, seconds: float) -> Vec:
    """Returns the ankle. A trailing leg gains length by rolling over its ball, if it has toes to bend."""
    ankle, to_ball, roll = vec.load(foot.ankle), vec.load(stride.to_ball), quat.IDENTITY
    excess = vec.distance(hip, ankle) - stride.span
    if foot.roll > 0.0 or (leg.toes < leg.toes_end and stride.trailing > 0.0 and excess > 0.0):
        ball, arm, across = vec.add(ankle, to_ball), vec.scale(to_ball, -1.0), vec.cross(vec.Y, to_ball)
        axis = vec.unit(vec.cross(vec.Y, quat.rotate(quat.load(stride.turn), vec.load(leg.forward))), vec.ZERO)
        in_line, upright = vec.angle_about(axis, arm, vec.sub(hip, ball)), math.atan2(vec.dot(across, axis), arm[1])
        most, change = vec.clamp(_ROLL_SHARE * min(in_line, upright), 0.0, _MOST_ROLL), _ROLL_SPEED * seconds
        wanted = softened(max(excess, 0.0) / max(vec.length(arm), vec.TINY), most, most / 2.0) * stride.trailing
        foot.roll = vec.clamp(wanted, foot.roll - change, foot.roll + change)
        roll = quat.about(axis, foot.roll)
        ankle = vec.add(ball, quat.rotate(roll, arm))
    quat.store(stride.roll, roll)
    return ankle


@inline
def _shortfall(to_hip: Vec, span: float) -> float:
    """The height by which the hip is too far above the ankle for a leg of that span."""
    return to_hip[1] - math.sqrt(max(span * span - to_hip[0] * to_hip[0] - to_hip[2] * to_hip[2], 0.0))


@inline
def _bulge(upper: float, lower: float, span: float) -> float:
    """From the leg's line to its knee."""
    along = (upper * upper - lower * lower + span * span) / max(2.0 * span, vec.TINY)
    return math.sqrt(max(upper * upper - along * along, 0.0))
