"""What the iterative solvers share: a tree of links copied out of the pose, turned within limits, and written back."""

import math

from engine.animation.ik.tables import CONE, FREE, HINGE
from engine.animation.joints import move_joints, origin_of, rotation_of
from engine.core import quat, vec
from engine.core.arrays import Floats, Record, Records
from engine.core.kernel import inline, kernel
from engine.core.quat import Quat
from engine.core.vec import Vec

_CRAWLING = 0.7
_KINK = 0.15  # radians
_HINGE_KINK = 0.6


@kernel
def read_chain(links: Records, poses: Records, joints: Floats) -> None:
    """The animated pose, brought within the limits."""
    for index in range(len(links)):
        link, pose = links[index], poses[index]
        animated = quat.mul(rotation_of(joints[link.joint]), quat.inverse(quat.load(link.rest)))
        above, offset = quat.IDENTITY, origin_of(joints[link.joint])
        if link.parent_joint >= 0:
            above = quat.mul(rotation_of(joints[link.parent_joint]), quat.inverse(quat.load(link.parent_rest)))
        if link.parent >= 0:
            offset = quat.rotate(quat.inverse(above), vec.sub(offset, origin_of(joints[link.parent_joint])))
        local = quat.mul(quat.inverse(above), animated)
        quat.store(pose.animated, animated)
        quat.store(pose.above, above)
        quat.store(pose.local, limited(link, local) if link.turns else local)
        vec.store(pose.offset, offset)
    place_links(links, poses, 0, len(links))


@kernel
def write_chain(links: Records, poses: Records, joints: Floats, weight: float) -> None:
    """From the tips inwards, so that each correction is about a joint that has not moved yet."""
    for index in range(len(links) - 1, -1, -1):
        link, pose = links[index], poses[index]
        if link.turns:
            pivot = origin_of(joints[link.joint])
            solved = quat.mul(quat.load(pose.above), quat.load(pose.local))
            turn = quat.nlerp(quat.IDENTITY, quat.mul(solved, quat.inverse(quat.load(pose.animated))), weight)
            shift = vec.scale(vec.sub(vec.load(pose.position), pivot), weight) if link.parent < 0 else vec.ZERO
            move_joints(joints, link.joint, link.end, turn, pivot, shift)


@kernel
def place_links(links: Records, poses: Records, first: int, end: int) -> None:
    """Forward kinematics."""
    for index in range(first, end):
        pose, above, position = poses[index], above_of(links, poses, index), vec.load(poses[index].offset)
        if links[index].parent >= 0:
            position = vec.add(vec.load(poses[links[index].parent].position), quat.rotate(above, position))
        vec.store(pose.position, position)
        quat.store(pose.total, quat.mul(above, quat.load(pose.local)))


@inline
def above_of(links: Records, poses: Records, index: int) -> Quat:
    parent = links[index].parent
    return quat.load(poses[index].above) if parent < 0 else quat.load(poses[parent].total)


@kernel
def turn_link(links: Records, poses: Records, index: int, turn: Quat) -> Quat:
    """Turn a link in the entity's space, as far as its limit allows, and return the turn that it really made."""
    above, total = above_of(links, poses, index), quat.load(poses[index].total)
    local = limited(links[index], quat.unit(quat.mul(quat.inverse(above), quat.mul(turn, total))))
    quat.store(poses[index].local, local)
    quat.store(poses[index].total, quat.mul(above, local))
    return quat.mul(quat.mul(above, local), quat.inverse(total))


@kernel
def swing_towards(links: Records, poses: Records, index: int, point: Vec, goal: Vec) -> Vec:
    """Axis times angle of the turn that brings `point` nearest to `goal`; for a hinge, about its own axis."""
    pivot = vec.load(poses[index].position)
    start, end = vec.sub(point, pivot), vec.sub(goal, pivot)
    if links[index].limit != HINGE:
        return quat.to_vector(quat.between(start, end))
    axis = hinge_axis(links, poses, index)
    return vec.scale(axis, vec.angle_about(axis, start, end))


@inline
def hinge_axis(links: Records, poses: Records, index: int) -> Vec:
    return quat.rotate(above_of(links, poses, index), vec.load(links[index].axis))


@kernel
def limited(link: Record, local: Quat) -> Quat:
    """The nearest allowed rotation, as a swing of the bone after a twist about it."""
    if link.limit == FREE:
        return local
    bone, axis = vec.load(link.bone), vec.load(link.axis)
    if link.limit == CONE:
        pointing = quat.rotate(local, bone)
        excess = math.acos(vec.clamp(vec.dot(pointing, axis), -1.0, 1.0)) - link.range[1]
        if excess > 0.0:
            local = quat.mul(quat.about(vec.unit(vec.cross(pointing, axis), vec.perpendicular(axis)), excess), local)
        swing = quat.mul(quat.between(axis, quat.rotate(local, bone)), quat.between(bone, axis))
    else:
        arm = vec.unit(vec.reject(bone, axis), vec.perpendicular(axis))
        swing = quat.about(axis, _within(vec.angle_about(axis, arm, quat.rotate(local, arm)), link.range))
    rest = quat.mul(quat.inverse(swing), local)
    twist = 2.0 * math.atan2(vec.dot((rest[0], rest[1], rest[2]), bone), rest[3])
    return quat.mul(swing, quat.about(bone, _within(twist, link.twist)))


@inline
def _within(angle: float, bounds: Floats) -> float:
    middle = (bounds[0] + bounds[1]) / 2.0
    return vec.clamp(middle + quat.wrap_angle(angle - middle), bounds[0], bounds[1])


@kernel
def reach_first(links: Records, poses: Records, goal: Vec) -> bool:
    """For a single chain. Points it straight at a goal that is out of reach, and says whether that is all it can do."""
    reach, is_free = 0.0, True
    for index in range(1, len(links)):
        reach += vec.length(vec.load(poses[index].offset))
        is_free = is_free and links[index - 1].limit == FREE
    if vec.distance(goal, vec.load(poses[0].position)) < reach:
        return False
    for index in range(len(links) - 1):
        swing = swing_towards(links, poses, index, vec.load(poses[index + 1].position), goal)
        turn_link(links, poses, index, quat.from_vector(swing))
        place_links(links, poses, index + 1, len(links))
    return is_free


@kernel
def match_reach(links: Records, poses: Records, goal: Vec, max_step: float) -> None:
    """Bends or straightens each joint until the tip is as far from the root as the goal is, then swings the root.

    Aiming at the goal changes a nearly straight or folded chain's length very slowly, and a dead straight one's not at
    all. This sets that length directly, by the law of cosines.
    """
    root = vec.load(poses[0].position)
    for index in range(len(links) - 2, 0, -1):
        link, pivot = links[index], vec.load(poses[index].position)
        inner, outer = vec.sub(pivot, root), vec.sub(vec.load(poses[-1].position), pivot)
        axis = vec.unit(vec.cross(inner, outer), vec.perpendicular(inner))
        if link.limit == HINGE:
            axis = hinge_axis(links, poses, index)
        across = vec.length(vec.reject(inner, axis)) * vec.length(vec.reject(outer, axis))
        if across > vec.TINY:
            fixed = vec.dot(inner, inner) + vec.dot(outer, outer) + 2.0 * vec.dot(inner, axis) * vec.dot(outer, axis)
            wanted = math.acos(vec.clamp((vec.distance(goal, root) ** 2 - fixed) / (2.0 * across), -1.0, 1.0))
            angle = vec.angle_about(axis, inner, outer)
            side = link.range[0] + link.range[1] if link.limit == HINGE and abs(angle) < 0.1 else angle
            step = vec.clamp(math.copysign(wanted, side) - angle, -max_step, max_step)
            turn_link(links, poses, index, quat.about(axis, step))
            place_links(links, poses, index + 1, len(links))
    swing = swing_towards(links, poses, 0, vec.load(poses[-1].position), goal)
    turn_link(links, poses, 0, quat.from_vector(vec.scale(swing, min(1.0, max_step / max(vec.length(swing), 1e-9)))))
    place_links(links, poses, 1, len(links))


@kernel
def kink(links: Records, poses: Records) -> None:
    """Bends every joint a little. Dead straight with the goal on its line, none has a reason to turn either way."""
    for index in range(len(links)):
        link = links[index]
        if link.turns:
            axis, angle = vec.perpendicular(vec.load(link.bone)), _KINK
            if link.limit == HINGE:
                axis, angle = vec.load(link.axis), math.copysign(_HINGE_KINK, link.range[0] + link.range[1])
            turn_link(links, poses, index, quat.about(quat.rotate(above_of(links, poses, index), axis), angle))
            place_links(links, poses, index + 1, len(links))


@inline
def is_crawling(miss: float, previous_miss: float) -> bool:
    return miss > _CRAWLING * previous_miss


@inline
def is_stuck(miss: float, previous_miss: float) -> bool:
    return abs(previous_miss - miss) < 1e-6 * miss
