"""Look-at: the turn to the target is shared along the spine, and the eyes finish it."""

import math

from engine.animation.ik.tables import Task
from engine.animation.joints import move_joints, origin_of, rotation_of
from engine.core import quat, vec
from engine.core.arrays import Floats, Record, Records, record
from engine.core.kernel import inline, kernel
from engine.core.quat import Quat
from engine.core.vec import Vec

LOOKER = record(joint="i8", end="i8", share="f8", forward="3f8")
"""`share` is of the turn that the joints before it have left; `forward` is the gaze in the joint's own space."""

_EYE_RANGE = math.radians(30)
_GIVING_UP = math.radians(35)  # over this last stretch before straight behind, where the turn would change sides
_OVERHEAD = math.sin(math.radians(25))  # this near to straight up or down, a small move swings the bearing right round


@kernel
def solve_look(task: Task, spine: Records, eyes: Records, max_angle: float) -> None:
    for row in range(len(task.instances)):
        status = task.status[row]
        if not task.instances[row].alive:
            continue
        joints, goal = task.matrices[task.instances[row].pose], vec.load(task.goals[row, 0])
        if status.weight > 0.0:
            _look(joints, spine, eyes, goal, max_angle, status.weight)
        seer = eyes[0] if len(eyes) else spine[-1]
        sight = vec.sub(goal, origin_of(joints[seer.joint]))
        status.miss = vec.distance(sight, vec.scale(_gaze(joints, seer), vec.length(sight)))


@inline
def _look(joints: Floats, spine: Records, eyes: Records, goal: Vec, max_angle: float, weight: float) -> None:
    head, start = spine[-1], _gaze(joints, spine[-1])
    sight = vec.unit(vec.sub(goal, origin_of(joints[head.joint])), start)
    angle = vec.length(quat.to_vector(quat.between(start, sight)))
    in_view = vec.smoothstep((math.pi - abs(quat.wrap_angle(_yaw(sight) - _yaw(start)))) / _GIVING_UP)
    has_bearing = vec.smoothstep(math.hypot(sight[0], sight[2]) / _OVERHEAD)
    reach = weight * min(1.0, max_angle / max(angle, 1e-9))
    nod, swivel = reach * (1.0 + (in_view - 1.0) * has_bearing), reach * in_view * has_bearing
    weight *= 1.0 + (in_view - 1.0) * has_bearing
    for step in range(len(spine) + 2):  # turning the head moves nothing that it aims from, but the joints below it do
        looker = spine[min(step, len(spine) - 1)]
        if step < len(spine) or looker.share == 1.0:
            sight = vec.unit(vec.sub(goal, _viewpoint(joints, head, eyes)), start)
            wanted = quat.rotate(_level_turn(start, sight, nod, swivel), start)
            turn = _level_turn(_gaze(joints, head), wanted, looker.share, looker.share)
            move_joints(joints, looker.joint, looker.end, turn, origin_of(joints[looker.joint]), vec.ZERO)
    for index in range(len(eyes)):
        eye, centre = eyes[index], origin_of(joints[eyes[index].joint])
        swing = quat.to_vector(quat.between(_gaze(joints, eye), vec.sub(goal, centre)))
        share = weight * min(1.0, _EYE_RANGE / max(vec.length(swing), 1e-9))
        move_joints(joints, eye.joint, eye.end, quat.from_vector(vec.scale(swing, share)), centre, vec.ZERO)


@inline
def _gaze(joints: Floats, looker: Record) -> Vec:
    return quat.rotate(rotation_of(joints[looker.joint]), vec.load(looker.forward))


@inline
def _viewpoint(joints: Floats, head: Record, eyes: Records) -> Vec:
    if len(eyes) == 0:
        return origin_of(joints[head.joint])
    return vec.lerp(origin_of(joints[eyes[0].joint]), origin_of(joints[eyes[-1].joint]), 0.5)


@inline
def _yaw(direction: Vec) -> float:
    return math.atan2(direction[0], direction[2])


@kernel
def _level_turn(start: Vec, end: Vec, of_pitch: float, of_yaw: float) -> Quat:
    """Shares of the way between unit vectors by pitch and yaw. The shortest arc would tip the head to one side."""
    pitch = math.asin(vec.clamp(start[1], -1.0, 1.0)) - math.asin(vec.clamp(end[1], -1.0, 1.0))
    nod = quat.about(vec.unit(vec.cross(vec.Y, start), vec.X), pitch * of_pitch)
    return quat.mul(quat.about(vec.Y, quat.wrap_angle(_yaw(end) - _yaw(start)) * of_yaw), nod)
