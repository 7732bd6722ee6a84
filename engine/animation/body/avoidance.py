"""Keeping arms out of the body, in kernels. All is in the entity's space unless it says otherwise.

Pushing each pose out by the shortest way would flip a hand from front to back as it passed the body's middle. So an
arm that touches the body is kept from tick to tick, and follows the wanted pose in small steps, sliding over the
capsules. A step is the move nearest to the wanted one that leaves no sphere of the arm inside a capsule, found by
projected Gauss-Seidel.

An arm moves in four ways, which hardly disturb each other: it swings about the shoulder (two), swivels about the line
from shoulder to wrist, and bends at the elbow while the wrist stays on that line.
"""

import math
from typing import NamedTuple

from engine.animation.body.contact import from_axis, place_capsules
from engine.animation.ik.tables import Task
from engine.animation.joints import axis_of, move_joints, origin_of, point_on, rotation_of
from engine.core import quat, vec
from engine.core.arrays import Floats, Record, Records, record
from engine.core.kernel import inline, kernel
from engine.core.quat import Quat
from engine.core.vec import Vec

ARM = record(
    upper="i8",
    upper_end="i8",  # a joint's subtree is `joint:end`
    lower="i8",  # the same as `upper`, in an arm of one bone
    lower_end="i8",
    wrist_joint="i8",
    wrist="3f8",  # in that joint's space
    hinge="3f8",  # of a straight elbow, in the upper arm's space
    spheres="2i8",
    hips="i8",
    chest="i8",
    waist="3f8",  # the ends of the trunk's axis, in the hips' space and the chest's
    collar="3f8",
    outward="3f8",  # these two are directions in the chest's space
    forward="3f8",
)
SPHERE = record(joint="i8", centre="3f8", radius="f8", is_lower=bool)
"""In its joint's space."""
FOLLOWER = record(
    started=bool,
    is_held=bool,  # away from the wanted pose
    hinge="3f8",  # of the wanted elbow, in the upper arm's space
    normal="3f8",  # the same as it was shown, along the chest's axes
    angle="f8",  # of the elbow about that
    wanted_angle="f8",
    shown="(2,2,3)f8",  # the elbow's and wrist's place and last move: along the chest's axes, in lengths of the arm
    wanted="(2,2,3)f8",
    stride="f8",  # the longer of those moves
    wanted_stride="f8",
    restraint="f8",  # from 0 to 1; it rises while the arm shakes to and fro in a hollow, and slows it
    moved="f8",  # the distance of the elbow or wrist from where it was wanted
)
PROBE = record(offset="3f8", radius="f8", position="3f8")
"""A sphere in this tick. `offset` is from the shoulder or elbow, in the wanted pose."""
CONSTRAINT = record(turn="3f8", bend="f8", least="f8", push_turn="3f8", push_bend="f8", mass="f8", force="f8")
"""`turn` times a step's turn, plus `bend` times its bend, is at least `least`. A unit of force moves it by `push`."""

# Lengths are in arms, and rates are for each second.
_STEP = 0.05
_LOOK_AHEAD, _MOST_TRAVEL = 0.2, 0.6
_FIRST_STEPS, _SWEEPS = 80, 12
_CATCH_UP_SPEED, _CATCH_UP_RATE, _ACCELERATION = 4.0, 30.0, 150.0
_LONGEST_ARM = 0.6
"""In metres. A longer one catches up no faster than this would."""
_CUT = 0.35
"""A wanted pose that jumps by this much is a cut, which the arm follows at once if it can."""
_GIVE = 0.02
"""How much a contact yields, so that an arm that is pinched between two does not shoot out."""
_STRAIGHT = math.radians(8)
_MOST_BEND = math.radians(150)
_DETOUR = math.radians(45)
_BEHIND = math.radians(-160)
"""About the trunk, from the arm's own side: what lies further round the back than this is reached by the front."""


class Body(NamedTuple):
    arms: Records
    spheres: Records
    capsules: Records
    sunk: Floats
    """[spheres, capsules]: how deep each may lie in each."""
    placed: Records
    """Scratch, for each capsule."""
    probes: Records
    """Scratch, for each sphere."""
    constraints: Records
    """Scratch, for each pair and two more."""


class Wanted(NamedTuple):
    """An arm as the modifiers before this one left it."""

    shoulder: Vec
    upper: Vec
    """From the shoulder to the elbow."""
    lower: Vec
    """From the elbow to the wrist."""
    hinge: Vec
    angle: float
    length: float


class Correction(NamedTuple):
    """What is added to a wanted arm: first the `bend` about its hinge, then the `turn` about its shoulder."""

    turn: Quat
    bend: float


class Move(NamedTuple):
    stride: float
    has_turned_back: bool


@kernel
def avoid_body(task: Task, body: Body, followers: Records, pinned: Floats, seconds: float) -> None:
    """`pinned` is [rows, arms]: 1 where a solver has placed the hand, and so the elbow should give way first."""
    for row in range(len(task.instances)):
        instance, status = task.instances[row], task.status[row]
        if status.weight > 0.0:
            joints = task.matrices[instance.pose]
            place_capsules(body.capsules, joints, body.placed)
            for side in range(len(body.arms)):
                left_in = _clear_arm(
                    body, side, joints, followers[row, side], pinned[row, side], status.weight, seconds
                )
                status.miss = max(status.miss, left_in)
        elif instance.alive and not instance.unposed:
            for side in range(len(body.arms)):
                followers[row, side].started = False


@inline
def _clear_arm(
    body: Body, side: int, joints: Floats, follower: Record, pinned: float, weight: float, seconds: float
) -> float:
    """Returns how deep it is left in the capsules."""
    arm = body.arms[side]
    chest, rotation = rotation_of(joints[arm.chest]), rotation_of(joints[arm.upper])
    wanted, correction, depth = _read_arm(body, arm, joints, follower, rotation), Correction(quat.IDENTITY, 0.0), 0.0
    stride = _note_move(follower.wanted, wanted, correction, chest, follower.started).stride
    is_following = follower.started and follower.is_held and stride - follower.wanted_stride < _CUT
    if is_following or _depth(body, arm, wanted, correction) > 0.0:
        steps, travel = _FIRST_STEPS, _FIRST_STEPS * _STEP
        if follower.started:
            correction = Correction(_turn_to_shown(follower, wanted, chest), follower.angle - wanted.angle)
            travel = _travel(follower, wanted, correction, stride, seconds)
            steps = max(math.ceil(travel / _STEP), 1)
        else:  # it is lowered into place from straight out to the side
            outward = quat.rotate(chest, vec.load(arm.outward))
            correction = Correction(quat.between(wanted.upper, outward), -wanted.angle)
        for _ in range(steps):
            correction = _step(body, arm, joints, wanted, correction, pinned, travel / steps)
        depth = _depth(body, arm, wanted, correction)
        if not math.isfinite(_extent(correction) + depth):
            correction, depth = Correction(quat.IDENTITY, 0.0), 0.0

    elbow, wrist = _elbow_and_wrist(wanted, correction)
    follower.moved = max(vec.distance(elbow, wanted.upper), vec.distance(wrist, vec.add(wanted.upper, wanted.lower)))
    follower.stride, has_turned_back = _note_move(follower.shown, wanted, correction, chest, follower.started)
    eagerness = 1.0 - follower.restraint
    follower.restraint = 1.0 - (eagerness * 0.3 if has_turned_back else min(eagerness * 1.5 + 0.002, 1.0))
    follower.started, follower.is_held, follower.wanted_stride = True, _extent(correction) > 1e-5, stride
    follower.angle, follower.wanted_angle = wanted.angle + correction.bend, wanted.angle
    vec.store(follower.normal, quat.rotate(quat.mul(quat.inverse(chest), correction.turn), wanted.hinge))
    if follower.is_held:
        bend = quat.about(wanted.hinge, correction.bend * weight)
        move_joints(joints, arm.lower, arm.lower_end, bend, origin_of(joints[arm.lower]), vec.ZERO)
        turn = quat.nlerp(quat.IDENTITY, correction.turn, weight)
        move_joints(joints, arm.upper, arm.upper_end, turn, wanted.shoulder, vec.ZERO)
    return depth


@inline
def _travel(follower: Record, wanted: Wanted, correction: Correction, stride: float, seconds: float) -> float:
    """How far it may go in this tick: as far as the wanted pose did, and a little more, but with no sudden start."""
    briskness = min(_LONGEST_ARM / wanted.length, 1.0)
    catch_up = min(_CATCH_UP_SPEED * briskness, _CATCH_UP_RATE * _extent(correction) + 0.2) * (1.0 - follower.restraint)
    return min(
        stride + catch_up * seconds, follower.stride + _ACCELERATION * briskness * seconds * seconds, _MOST_TRAVEL
    )


@kernel
def _note_move(points: Floats, wanted: Wanted, correction: Correction, chest: Quat, is_known: bool) -> Move:
    """Stores the corrected elbow and wrist in `points`, and compares them with what that held."""
    stride, onwards, joints = 0.0, 0.0, _elbow_and_wrist(wanted, correction)
    for index in range(2):
        point = vec.scale(quat.rotate(quat.inverse(chest), joints[index]), 1.0 / wanted.length)
        move = vec.sub(point, vec.load(points[index, 0])) if is_known else vec.ZERO
        stride, onwards = max(stride, vec.length(move)), onwards + vec.dot(move, vec.load(points[index, 1]))
        vec.store(points[index, 0], point)
        vec.store(points[index, 1], move)
    return Move(stride, onwards < 0.0)


@inline
def _extent(correction: Correction) -> float:
    return vec.length(quat.to_vector(correction.turn)) + 0.5 * abs(correction.bend)


@inline
def _read_arm(body: Body, arm: Record, joints: Floats, follower: Record, rotation: Quat) -> Wanted:
    """Also lays out its probes."""
    shoulder, wrist = origin_of(joints[arm.upper]), point_on(joints[arm.wrist_joint], arm.wrist)
    elbow = origin_of(joints[arm.lower]) if arm.lower != arm.upper else wrist
    upper, lower = vec.sub(elbow, shoulder), vec.sub(wrist, elbow)
    hinge = quat.rotate(rotation, vec.load(follower.hinge if follower.started else arm.hinge))
    hinge = _hinge_of(upper, lower, hinge, follower.wanted_angle if follower.started else 1.0)
    vec.store(follower.hinge, quat.rotate(quat.inverse(rotation), hinge))
    for index in range(arm.spheres[0], arm.spheres[1]):
        sphere, joint = body.spheres[index], joints[body.spheres[index].joint]
        vec.store(
            body.probes[index].offset, vec.sub(point_on(joint, sphere.centre), elbow if sphere.is_lower else shoulder)
        )
        body.probes[index].radius = sphere.radius * vec.length(axis_of(joint, 1))
    length = max(vec.length(upper) + vec.length(lower), vec.TINY)
    angle = vec.angle_about(hinge, upper, lower) if arm.lower != arm.upper else 0.0
    return Wanted(shoulder, upper, lower, hinge, angle + math.tau if angle < _STRAIGHT - math.pi else angle, length)


@inline
def _hinge_of(upper: Vec, lower: Vec, before: Vec, angle_before: float) -> Vec:
    """The normal of the arm's plane. One that is straight or folded has none, and keeps the one that it had."""
    along, onwards = vec.unit(upper, vec.Y), vec.unit(lower, vec.ZERO)
    normal = vec.cross(along, onwards)
    bent, sine_before = vec.length(normal), math.sin(angle_before)
    side = vec.dot(vec.unit(normal, before), before) + math.copysign(2.0 * min(bent, abs(sine_before)), sine_before)
    hinge = vec.along(before, vec.unit(normal, before), math.copysign((bent / _STRAIGHT) ** 3, side))
    return vec.unit(vec.reject(hinge, along), vec.perpendicular(upper))


@inline
def _turn_to_shown(follower: Record, wanted: Wanted, chest: Quat) -> Quat:
    """The turn that lays the wanted arm in the plane that it was last shown in, with its elbow where it was."""
    upper = vec.unit(quat.rotate(chest, vec.load(follower.shown[0, 0])), vec.Y)
    swing = quat.between(wanted.upper, upper)
    roll = vec.angle_about(upper, quat.rotate(swing, wanted.hinge), quat.rotate(chest, vec.load(follower.normal)))
    return quat.mul(quat.about(upper, roll), swing)


@inline
def _elbow_and_wrist(wanted: Wanted, correction: Correction) -> tuple[Vec, Vec]:
    """From the shoulder."""
    bent = vec.add(wanted.upper, quat.rotate(quat.about(wanted.hinge, correction.bend), wanted.lower))
    return quat.rotate(correction.turn, wanted.upper), quat.rotate(correction.turn, bent)


@kernel
def _place_probes(body: Body, arm: Record, wanted: Wanted, correction: Correction) -> None:
    elbow = vec.add(wanted.shoulder, quat.rotate(correction.turn, wanted.upper))
    lower_turn = quat.mul(correction.turn, quat.about(wanted.hinge, correction.bend))
    for index in range(arm.spheres[0], arm.spheres[1]):
        pivot, turn = (elbow, lower_turn) if body.spheres[index].is_lower else (wanted.shoulder, correction.turn)
        vec.store(body.probes[index].position, vec.add(pivot, quat.rotate(turn, vec.load(body.probes[index].offset))))


@inline
def _offset_and_room(body: Body, probe: int, capsule: int) -> tuple[Vec, float]:
    """From a capsule's axis to a probe, and how long that must be for them to be clear."""
    placed, own = body.placed[capsule], body.probes[probe]
    return from_axis(placed, vec.load(own.position)), placed.radius + own.radius - body.sunk[probe, capsule]


@kernel
def _depth(body: Body, arm: Record, wanted: Wanted, correction: Correction) -> float:
    _place_probes(body, arm, wanted, correction)
    deepest = 0.0
    for index in range(arm.spheres[0], arm.spheres[1]):
        for other in range(len(body.placed)):
            offset, room = _offset_and_room(body, index, other)
            if vec.dot(offset, offset) < room * room:
                deepest = max(deepest, room - vec.length(offset))
    return deepest


@kernel
def _step(
    body: Body, arm: Record, joints: Floats, wanted: Wanted, correction: Correction, pinned: float, pull: float
) -> Correction:
    """Moves the arm by up to `pull` towards the wanted pose, and out of the capsules."""
    elbow, wrist = _elbow_and_wrist(wanted, correction)
    line, span = vec.unit(wrist, vec.Y), max(vec.length(wrist) / wanted.length, 0.4)
    hinge, scale = quat.rotate(correction.turn, wanted.hinge), 1.0 / wanted.length
    sweep = vec.scale(vec.cross(hinge, vec.sub(wrist, elbow)), scale)  # of the wrist, as the elbow bends
    counter = vec.scale(vec.cross(sweep, line), 1.0 / span)  # the turn that keeps it on its line

    goal = vec.add(wanted.upper, wanted.lower)
    left = quat.mul(quat.inverse(correction.turn), quat.inverse(quat.between(wrist, goal)))
    swivel = vec.dot(quat.to_vector(left), vec.unit(goal, line))
    swing = quat.to_vector(quat.between(wrist, _waypoint(arm, joints, wanted.shoulder, wrist, goal)))
    turn, bend = vec.along(swing, line, swivel), -correction.bend

    # How freely it moves in each way. A hand that a solver has placed stays there if the elbow can give way.
    elbow_mass = 0.25 + (0.004 - 0.25) * pinned
    ease = 1.0 / (span * span), 1.0 / elbow_mass, 1.0 / (vec.dot(sweep, line) ** 2 + 0.2 * elbow_mass + 0.01)
    _place_probes(body, arm, wanted, correction)
    count = _gather(body, arm, wanted, correction, vec.add(wanted.shoulder, elbow), hinge, counter)
    for limit in (_LOOK_AHEAD, pull):  # the first finds the way to slide, and the second how far
        turn, bend = _limited(turn, bend, line, span, limit)
        turn, bend = _project(body.constraints[:count], line, ease, turn, bend)
    turn, bend = _limited(turn, bend, line, span, pull + _STEP)
    whole = quat.from_vector(vec.along(turn, counter, bend))
    return Correction(quat.unit(quat.mul(whole, correction.turn)), correction.bend + bend)


@inline
def _limited(turn: Vec, bend: float, line: Vec, span: float, limit: float) -> tuple[Vec, float]:
    """A move, shortened so that it takes no part of the arm much further than `limit`."""
    swing, swivel = vec.length(vec.reject(turn, line)) * (span + 0.2), 0.4 * vec.dot(turn, line)
    share = min(limit / max(math.sqrt(swing * swing + swivel * swivel + 0.25 * bend * bend), vec.TINY), 1.0)
    return vec.scale(turn, share), bend * share


@inline
def _waypoint(arm: Record, joints: Floats, shoulder: Vec, wrist: Vec, goal: Vec) -> Vec:
    """`goal`; or, if that lies far round the trunk, a point on the way. These three are from the shoulder."""
    collar, chest = vec.sub(point_on(joints[arm.chest], arm.collar), shoulder), rotation_of(joints[arm.chest])
    up = vec.unit(vec.sub(vec.add(collar, shoulder), point_on(joints[arm.hips], arm.waist)), vec.Y)
    outward, forward = quat.rotate(chest, vec.load(arm.outward)), quat.rotate(chest, vec.load(arm.forward))
    axis = up if vec.dot(vec.cross(outward, forward), up) > 0.0 else vec.scale(up, -1.0)
    now, there = (
        vec.angle_about(axis, outward, vec.sub(wrist, collar)),
        vec.angle_about(axis, outward, vec.sub(goal, collar)),
    )
    if abs(quat.wrap_angle(there - now)) <= _DETOUR:
        return goal
    way = (there + math.tau if there < _BEHIND else there) - now
    return vec.add(collar, quat.rotate(quat.about(axis, math.copysign(_DETOUR, way) - way), vec.sub(goal, collar)))


@inline
def _gather(
    body: Body, arm: Record, wanted: Wanted, correction: Correction, elbow: Vec, hinge: Vec, counter: Vec
) -> int:
    """Lists the elbow's limits, and the contacts that one step could make."""
    angle, scale, count = wanted.angle + correction.bend, 1.0 / wanted.length, 2
    _constrain(body.constraints[0], vec.ZERO, 1.0, min(wanted.angle, 0.0) - angle)
    _constrain(body.constraints[1], vec.ZERO, -1.0, angle - max(wanted.angle, _MOST_BEND))
    for index in range(arm.spheres[0], arm.spheres[1]):
        position = vec.load(body.probes[index].position)
        for other in range(len(body.placed)):
            offset, room = _offset_and_room(body, index, other)
            if room > 0.0 and vec.dot(offset, offset) < (room + 1.5 * _STEP * wanted.length) ** 2:
                normal = vec.scale(vec.unit(offset, vec.Z), scale)
                turn = vec.cross(vec.sub(position, wanted.shoulder), normal)
                bend = (
                    vec.dot(normal, vec.cross(hinge, vec.sub(position, elbow))) if body.spheres[index].is_lower else 0.0
                )
                _constrain(
                    body.constraints[count], turn, bend + vec.dot(turn, counter), (room - vec.length(offset)) * scale
                )
                count += 1
    return count


@inline
def _constrain(constraint: Record, turn: Vec, bend: float, least: float) -> None:
    vec.store(constraint.turn, turn)
    constraint.bend, constraint.least = bend, least


@inline
def _project(constraints: Records, line: Vec, ease: Vec, turn: Vec, bend: float) -> tuple[Vec, float]:
    """The nearest turn and bend that meet them all. `ease` is the inverse mass of a swing, a swivel and a bend."""
    for each in constraints:
        own = vec.load(each.turn)
        push = vec.along(vec.scale(vec.reject(own, line), ease[0]), line, vec.dot(own, line) * ease[1])
        vec.store(each.push_turn, push)
        each.push_bend, each.force = each.bend * ease[2], 0.0
        each.mass = 1.0 / (vec.dot(own, push) + each.bend * each.push_bend + _GIVE)
    for _ in range(_SWEEPS):
        largest = 0.0
        for each in constraints:
            short = each.least - vec.dot(vec.load(each.turn), turn) - each.bend * bend - _GIVE * each.force
            change = max(short * each.mass, -each.force)
            each.force += change
            turn, bend = vec.along(turn, vec.load(each.push_turn), change), bend + each.push_bend * change
            largest = max(largest, abs(change))
        if largest < 1e-5:
            break
    return turn, bend
