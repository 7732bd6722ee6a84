"""The analytic solver: the law of cosines places the middle joint, on the side that it should bend to."""

import math

from engine.animation.ik.tables import Task
from engine.animation.joints import move_joints, origin_of, rotation_of
from engine.core import quat, vec
from engine.core.arrays import Floats, Record, Records
from engine.core.kernel import inline, kernel
from engine.core.quat import Quat
from engine.core.vec import Vec

KEEP_BEND, POLE_DIRECTION, POLE_TARGET = range(3)
_STRAIGHT = 0.02  # of the limb's length: a middle joint nearer than this to the line gives no sure direction
_NEARLY_STRAIGHT = 0.15
_WELL_DEFINED = 0.5
_SWIVEL_PER_TICK = math.radians(4)


@kernel
def solve_limbs(task: Task, limbs: Records, pole_kind: int, pole: Vec, soft: float) -> None:
    limb = limbs[0]
    for row in range(len(task.instances)):
        status = task.status[row]
        if not task.instances[row].alive:
            continue
        joints, goal = task.matrices[task.instances[row].pose], vec.load(task.goals[row, 0])
        if status.weight > 0.0:
            root = origin_of(joints[limb.upper])
            axis, bend, sureness = _swung_bend(joints, limb, goal)
            if pole_kind != KEEP_BEND:
                towards = pole if pole_kind == POLE_DIRECTION else vec.sub(vec.load(task.goals[row, 1]), root)
                sideways = vec.reject(vec.unit(towards, bend), axis)
                bend, sureness = vec.unit(sideways, bend), vec.length(sideways)
            bend = _steadied(status, axis, bend, sureness)
            _bend_limb(joints, limb, goal, axis, bend, soft, status.weight)
        status.limb_known = status.weight > 0.0
        status.miss = vec.distance(origin_of(joints[limb.tip]), goal)


@kernel
def _swung_bend(joints: Floats, limb: Record, goal: Vec) -> tuple[Vec, Vec, float]:
    """The direction to `goal`; the animated bend, swung round to it; and how well defined that is, from 0 to 1."""
    animated_axis, animated_bend = plane_of(joints, limb, goal)
    axis = vec.unit(vec.sub(goal, origin_of(joints[limb.upper])), animated_axis)
    bend = quat.rotate(quat.between(animated_axis, axis), animated_bend)
    return axis, bend, vec.length(vec.add(axis, animated_axis)) / 2.0


@kernel
def _bend_limb(joints: Floats, limb: Record, goal: Vec, axis: Vec, bend: Vec, soft: float, weight: float) -> None:
    root, middle, tip = origin_of(joints[limb.upper]), origin_of(joints[limb.middle]), origin_of(joints[limb.tip])
    upper, lower = vec.sub(middle, root), vec.sub(tip, middle)
    a, b = vec.length(upper), vec.length(lower)
    span = vec.clamp(softened(vec.distance(goal, root), a + b, (a + b) * soft), max(abs(a - b), 1e-9), max(a + b, 1e-9))
    along = (a * a - b * b + span * span) / (2.0 * span)
    new_upper = vec.along(vec.scale(axis, along), bend, math.sqrt(max(a * a - along * along, 0.0)))
    new_lower = vec.sub(vec.scale(axis, span), new_upper)

    animated_axis, animated_bend = plane_of(joints, limb, goal)
    normal, new_normal = vec.cross(animated_axis, animated_bend), vec.cross(axis, bend)
    if a < vec.TINY:
        upper, new_upper = animated_axis, axis
    upper_turn = turn_with_plane(upper, normal, new_upper, new_normal)
    lower_turn = turn_with_plane(lower, normal, new_lower, new_normal) if b > vec.TINY else upper_turn
    middle_turn = quat.mul(quat.inverse(upper_turn), lower_turn)
    if weight < 1.0:
        middle_turn = quat.nlerp(quat.IDENTITY, middle_turn, weight)
        upper_turn = quat.nlerp(quat.IDENTITY, upper_turn, weight)
    move_joints(joints, limb.middle, limb.middle_end, middle_turn, middle, vec.ZERO)
    move_joints(joints, limb.upper, limb.upper_end, upper_turn, root, vec.ZERO)


@kernel
def plane_of(joints: Floats, limb: Record, goal: Vec) -> tuple[Vec, Vec]:
    """Unit vectors along the limb, and across it towards the middle joint.

    A nearly straight limb's middle joint wanders all round its line, or through it, and bending it for `goal` would
    magnify that. So the further it must bend, the more of the direction is the rig's own hint.
    """
    root = origin_of(joints[limb.upper])
    upper, whole = vec.sub(origin_of(joints[limb.middle]), root), vec.sub(origin_of(joints[limb.tip]), root)
    axis = vec.unit(whole, vec.unit(upper, vec.Y))
    across = vec.reject(upper, axis)
    bone, bulge = vec.length(upper), vec.length(across)
    shortened = max(vec.length(whole) - vec.distance(goal, root), 0.0)
    added = math.sqrt(bulge * bulge + bone * shortened) - bulge  # about what the bulge must grow by
    doubt = max(_STRAIGHT * bone - bulge, 0.0) + added * max(1.0 - bulge / max(_NEARLY_STRAIGHT * bone, vec.TINY), 0.0)
    if doubt == 0.0 and bulge > vec.TINY:
        return axis, vec.scale(across, 1.0 / bulge)
    hint = vec.unit(
        vec.reject(quat.rotate(rotation_of(joints[limb.upper]), vec.load(limb.bend_hint)), axis),
        vec.perpendicular(axis),
    )
    return axis, vec.unit(vec.along(across, hint, doubt), hint)


@kernel
def turn_with_plane(bone: Vec, normal: Vec, new_bone: Vec, new_normal: Vec) -> Quat:
    """Takes a bone to its new direction, rolled so that its hinge stays square to the limb's plane."""
    swing, axis = quat.between(bone, new_bone), vec.unit(new_bone, vec.Y)
    swung = quat.rotate(swing, normal)
    sine = vec.dot(vec.cross(swung, new_normal), axis)
    cosine = vec.dot(swung, new_normal) - vec.dot(swung, axis) * vec.dot(new_normal, axis)
    size = math.sqrt(sine * sine + cosine * cosine)
    # The half angle with no trigonometry, by whichever of its two forms keeps its digits.
    half_sine, half_cosine = (sine, size + cosine) if cosine >= 0.0 else (size - cosine, sine)
    return quat.mul(quat.unit((axis[0] * half_sine, axis[1] * half_sine, axis[2] * half_sine, half_cosine)), swing)


@inline
def softened(distance: float, reach: float, zone: float) -> float:
    """Unchanged up to the last `zone` of the reach; from there it nears full reach exponentially, with no kink."""
    if distance <= reach - zone:
        return distance
    return reach - zone * math.exp((reach - zone - distance) / zone) if zone > 0.0 else reach


@inline
def _steadied(status: Record, axis: Vec, bend: Vec, sureness: float) -> Vec:
    """As the target passes through the pole's direction, the ideal bend flips. Go round to it over some ticks."""
    lags = False
    if status.limb_known and (sureness < _WELL_DEFINED or status.limb_lags):
        swing = quat.between(vec.load(status.limb_axis), axis)
        before = quat.rotate(swing, vec.load(status.limb_bend))
        allowed = _SWIVEL_PER_TICK + 3.0 * vec.length(quat.to_vector(swing))
        swivel = vec.angle_about(axis, before, bend)
        lags = abs(swivel) > allowed
        if lags:
            bend = vec.unit(
                vec.reject(quat.rotate(quat.about(axis, math.copysign(allowed, swivel)), before), axis), bend
            )
    status.limb_lags = lags
    vec.store(status.limb_axis, axis)
    vec.store(status.limb_bend, bend)
    return bend
