"""Leaning and keeping one's balance, in kernels. All is in the entity's space.

The body tilts towards the entity's acceleration, as an inverted pendulum must. Its hips shift by feedback: after the
last modifier the centre of mass is weighed, and on the next tick the hips make up for how far it had strayed. So the
solvers that reach work from the shifted body, and still hit their targets. The feet stay where they were animated.
"""

import math
from typing import NamedTuple

from engine.animation.ik.tables import Task
from engine.animation.joints import move_joints, origin_of, point_on, rotation_of
from engine.animation.modifiers.motion import track_motion
from engine.core import quat, vec
from engine.core.arrays import Floats, Record, Records, record
from engine.core.kernel import inline, kernel
from engine.core.quat import Quat
from engine.core.vec import Vec

MASS = record(joint="i8", centre="3f8", share="f8")
LEG = record(
    upper="i8",
    upper_end="i8",  # a joint's subtree is `joint:end`
    lower="i8",  # the same as `upper`, in a leg of one bone
    lower_end="i8",
    foot="i8",
    foot_end="i8",  # the same as `foot`, in a leg that has none
    is_loose=bool,  # the foot does not hang from the shin
    ankle="3f8",  # in the shin's space
    middle="3f8",  # of the foot, in its space
    hinge="3f8",  # of a straight knee, in the thigh's space
    ankle_height="f8",  # at rest
)
POISE = record(
    velocity="3f8",  # the entity's, level and smoothed, in metres
    acceleration="3f8",
    push="3f8",  # the acceleration, smoothed again, or running into a wall would jerk the trunk
    push_rate="3f8",
    lean="3f8",  # the way that it tilts, times the angle
    shift="3f8",  # of the hips
    shift_rate="3f8",
    wanted_shift="3f8",
    centre="3f8",  # where its centre of mass belongs
)

_GRAVITY = 9.81
_LEAN_RATE, _SHIFT_RATE = 14.0, 16.0
"""Of critically damped springs, in radians a second."""
_PIVOT = 0.6
"""The share of the hips' height about which it tilts. From the ground, a trailing leg would pull the hips down."""
_LEVEL_GAZE = 0.5
_CARRIED = 0.85
"""The share of the mass that goes with the hips, while the feet stay."""
_SUPPORT = 0.06
"""In legs: how far from the line between the feet a standing figure's centre of mass may be."""
_MOST_STRETCH, _MOST_DROP = 0.98, 0.15


class Figure(NamedTuple):
    masses: Records
    legs: Records
    body: tuple[int, int]
    """The range of joints that go with the hips."""
    head: tuple[int, int]
    leg_length: float


class Tuning(NamedTuple):
    lean: float
    max_angle: float
    shift: float
    """In legs."""


class Foothold(NamedTuple):
    ankle: Vec
    origin: Vec
    """Of the foot's joint."""
    rotation: Quat
    span: float
    """The furthest that the hip may be from the ankle."""


@kernel
def lean_and_shift(
    task: Task, figure: Figure, tuning: Tuning, poises: Records, motions: Records, transforms: Records, seconds: float
) -> None:
    for row in range(len(task.instances)):
        instance, status, poise = task.instances[row], task.status[row], poises[row]
        if not instance.alive:
            continue
        track_motion(motions[row], transforms, instance.transform, seconds)
        if seconds > 0.0:
            _feel_motion(poise, motions[row], status.scale, seconds)
            _damp(poise.shift, poise.shift_rate, vec.load(poise.wanted_shift), _SHIFT_RATE, seconds)
        if status.weight > 0.0:
            _pose(task.matrices[instance.pose], figure, tuning, poise, status.weight)
        elif not instance.unposed:
            vec.store(poise.wanted_shift, vec.ZERO)


@kernel
def weigh(task: Task, figure: Figure, tuning: Tuning, poises: Records) -> None:
    """After the last modifier: works out the shift that would have kept the centre of mass where it belongs."""
    for row in range(len(task.instances)):
        poise, weight = poises[row], task.status[row].weight
        if weight > 0.0:
            strayed = vec.sub(_centre_of_mass(task.matrices[task.instances[row].pose], figure), vec.load(poise.centre))
            wanted = vec.along(vec.scale(vec.load(poise.shift), weight), strayed, -1.0 / _CARRIED)
            wanted = _at_most(wanted, tuning.shift * figure.leg_length)
            vec.store(poise.wanted_shift, wanted if vec.is_finite(wanted) else vec.ZERO)


@inline
def _feel_motion(poise: Record, motion: Record, scale: float, seconds: float) -> None:
    turn = quat.load(motion.turn)
    vec.store(poise.velocity, quat.rotate(turn, vec.load(poise.velocity)))
    vec.store(poise.acceleration, quat.rotate(turn, vec.load(poise.acceleration)))
    velocity = vec.scale(_level(vec.load(motion.shift)), -scale / seconds)
    before = vec.load(poise.velocity)
    _damp(poise.velocity, poise.acceleration, velocity, _LEAN_RATE, seconds)
    gained = vec.scale(vec.sub(vec.load(poise.velocity), before), 1.0 / seconds)
    _damp(poise.push, poise.push_rate, gained, _LEAN_RATE, seconds)


@kernel
def _damp(value: Floats, rate: Floats, goal: Vec, frequency: float, seconds: float) -> None:
    """The exact step of a critically damped spring."""
    gap, decay = vec.sub(vec.load(value), goal), math.exp(-frequency * seconds)
    drift = vec.scale(vec.along(vec.load(rate), gap, frequency), seconds)
    vec.store(value, vec.along(goal, vec.add(gap, drift), decay))
    vec.store(rate, vec.scale(vec.along(vec.load(rate), drift, -frequency), decay))


@inline
def _pose(joints: Floats, figure: Figure, tuning: Tuning, poise: Record, weight: float) -> None:
    left, right, (first, end) = figure.legs[0], figure.legs[1], figure.body
    holds = _foothold(joints, left), _foothold(joints, right)
    hips = vec.lerp(origin_of(joints[left.upper]), origin_of(joints[right.upper]), 0.5)
    animated = _centre_of_mass(joints, figure)
    standing = _standing(figure, holds, hips[1], vec.length(vec.load(poise.velocity)))
    astray = vec.scale(_off_support(joints, figure, animated), standing)

    push = _level(vec.load(poise.push))
    angle = tuning.max_angle * math.tanh(tuning.lean * math.atan(vec.length(push) / _GRAVITY) / tuning.max_angle)
    lean = vec.scale(vec.unit(push, vec.Z), angle * weight)
    tilt, pivot = quat.from_vector(vec.cross(vec.Y, lean)), (hips[0], _PIVOT * hips[1], hips[2])
    move_joints(joints, first, end, tilt, pivot, vec.ZERO)
    gaze = quat.nlerp(quat.IDENTITY, quat.inverse(tilt), _LEVEL_GAZE)
    move_joints(joints, figure.head[0], figure.head[1], gaze, origin_of(joints[figure.head[0]]), vec.ZERO)
    vec.store(poise.lean, lean)
    vec.store(poise.centre, vec.sub(_centre_of_mass(joints, figure), astray))

    shift, drop = vec.scale(vec.load(poise.shift), weight), 0.0
    for side in range(2):
        reach = vec.sub(vec.add(origin_of(joints[figure.legs[side].upper]), shift), holds[side].ankle)
        height = math.sqrt(max(holds[side].span ** 2 - reach[0] ** 2 - reach[2] ** 2, 0.0))
        drop = max(drop, min(reach[1] - height, _MOST_DROP * figure.leg_length))
    move_joints(joints, first, end, quat.IDENTITY, vec.ZERO, vec.along(shift, vec.Y, -drop))
    for side in range(2):
        _put_back(joints, figure.legs[side], holds[side])


@kernel
def _centre_of_mass(joints: Floats, figure: Figure) -> Vec:
    """As seen from above."""
    centre = vec.ZERO
    for mass in figure.masses:
        centre = vec.along(centre, point_on(joints[mass.joint], mass.centre), mass.share)
    return _level(centre)


@inline
def _standing(figure: Figure, holds: tuple[Foothold, Foothold], hips_height: float, speed: float) -> float:
    """1 while it stands still on both feet. Any other clip, a stride or a seat, is trusted with its own balance."""
    left, right = figure.legs[0].ankle_height, figure.legs[1].ankle_height
    lifted = max(holds[0].ankle[1] - left, holds[1].ankle[1] - right) / figure.leg_length
    upright = (hips_height - left) / figure.leg_length
    return (
        vec.smoothstep(1.5 - lifted / 0.05) * vec.smoothstep((upright - 0.7) / 0.15) * vec.smoothstep(1.5 - speed / 0.2)
    )


@inline
def _off_support(joints: Floats, figure: Figure, centre: Vec) -> Vec:
    """To `centre`, from the nearest point that is over the feet."""
    left, right = figure.legs[0], figure.legs[1]
    start = _level(point_on(joints[left.foot], left.middle))
    line, offset = vec.sub(_level(point_on(joints[right.foot], right.middle)), start), vec.sub(centre, start)
    offset = vec.along(offset, line, -vec.clamp(vec.dot(offset, line) / max(vec.dot(line, line), vec.TINY), 0.0, 1.0))
    return vec.sub(offset, _at_most(offset, _SUPPORT * figure.leg_length))


@kernel
def _foothold(joints: Floats, leg: Record) -> Foothold:
    hip, knee, ankle = (
        origin_of(joints[leg.upper]),
        origin_of(joints[leg.lower]),
        point_on(joints[leg.lower], leg.ankle),
    )
    span = max(vec.distance(hip, ankle), _MOST_STRETCH * (vec.distance(hip, knee) + vec.distance(knee, ankle)))
    return Foothold(ankle, origin_of(joints[leg.foot]), rotation_of(joints[leg.foot]), span)


@kernel
def _put_back(joints: Floats, leg: Record, hold: Foothold) -> None:
    """Bends the knee by the law of cosines, swings the leg to its foothold, and turns the foot as it was."""
    hip, knee, ankle = (
        origin_of(joints[leg.upper]),
        origin_of(joints[leg.lower]),
        point_on(joints[leg.lower], leg.ankle),
    )
    thigh, shin = vec.sub(knee, hip), vec.sub(ankle, knee)
    product = vec.length(thigh) * vec.length(shin)
    if product > vec.TINY:
        span, normal = min(vec.distance(hip, hold.ankle), hold.span), vec.cross(thigh, shin)
        cosine = (span * span - vec.dot(thigh, thigh) - vec.dot(shin, shin)) / (2.0 * product)
        hinge = quat.rotate(rotation_of(joints[leg.upper]), vec.load(leg.hinge))
        hinge = vec.unit(vec.along(normal, hinge, max(0.05 * product - vec.length(normal), 0.0)), hinge)
        bend = math.acos(vec.clamp(cosine, -1.0, 1.0)) - math.atan2(vec.length(normal), vec.dot(thigh, shin))
        move_joints(joints, leg.lower, leg.lower_end, quat.about(hinge, bend), knee, vec.ZERO)
    swing = quat.between(vec.sub(point_on(joints[leg.lower], leg.ankle), hip), vec.sub(hold.ankle, hip))
    move_joints(joints, leg.upper, leg.upper_end, swing, hip, vec.ZERO)
    origin, turn = origin_of(joints[leg.foot]), quat.mul(hold.rotation, quat.inverse(rotation_of(joints[leg.foot])))
    move_joints(
        joints, leg.foot, leg.foot_end, turn, origin, vec.sub(hold.origin, origin) if leg.is_loose else vec.ZERO
    )


@inline
def _level(v: Vec) -> Vec:
    return v[0], 0.0, v[2]


@inline
def _at_most(v: Vec, length: float) -> Vec:
    return vec.scale(v, min(length / max(vec.length(v), vec.TINY), 1.0))
