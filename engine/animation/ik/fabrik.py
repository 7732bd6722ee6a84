"""Forward and backward reaching. The forward pass turns real joints, so limits and bone lengths always hold."""

import math

from engine.animation.ik.chain import (
    hinge_axis,
    is_crawling,
    is_stuck,
    kink,
    match_reach,
    place_links,
    reach_first,
    read_chain,
    swing_towards,
    turn_link,
    write_chain,
)
from engine.animation.ik.tables import FREE, HINGE, Task
from engine.animation.joints import origin_of
from engine.core import quat, vec
from engine.core.arrays import Records
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec

_PLAIN_PASSES = 6
_MOST_BEND = math.radians(20)


@kernel
def solve_fabrik(task: Task, links: Records, poses: Records, iterations: int, tolerance: float) -> None:
    for row in range(len(task.instances)):
        status = task.status[row]
        if task.instances[row].alive:
            joints, goal = task.matrices[task.instances[row].pose], vec.load(task.goals[row, 0])
            if status.weight > 0.0:
                read_chain(links, poses, joints)
                if not reach_first(links, poses, goal):
                    _reach(links, poses, goal, iterations, tolerance / status.scale)
                write_chain(links, poses, joints, status.weight)
            status.miss = vec.distance(origin_of(joints[links[-1].joint]), goal)


@inline
def _reach(links: Records, poses: Records, goal: Vec, iterations: int, tolerance: float) -> None:
    previous_miss, has_kinked = math.inf, False
    for iteration in range(iterations):
        miss = vec.distance(vec.load(poses[-1].position), goal)
        if miss <= tolerance:
            return
        if iteration > _PLAIN_PASSES and is_stuck(miss, previous_miss):
            if has_kinked or iteration > iterations // 2 or not _is_on_a_line(poses, goal, tolerance):
                return
            kink(links, poses)
            has_kinked, miss = True, math.inf
        elif iteration >= _PLAIN_PASSES and is_crawling(miss, previous_miss):
            match_reach(links, poses, goal, _MOST_BEND)
        _drag_backward(poses, goal)
        _follow_forward(links, poses, goal)
        previous_miss = miss


@inline
def _is_on_a_line(poses: Records, goal: Vec, tolerance: float) -> bool:
    """Then each pass only folds the chain along that line, and never bends it out to the side."""
    root = vec.load(poses[0].position)
    line = vec.unit(vec.sub(vec.load(poses[-1].position), goal), vec.Y)
    astray = 0.0
    for index in range(1, len(poses)):
        astray = max(astray, vec.length(vec.reject(vec.sub(vec.load(poses[index].position), root), line)))
    return astray < tolerance


@inline
def _drag_backward(poses: Records, goal: Vec) -> None:
    wanted = goal
    for index in range(len(poses) - 1, 0, -1):
        vec.store(poses[index].wanted, wanted)
        towards = vec.unit(vec.sub(vec.load(poses[index - 1].position), wanted), vec.Y)
        wanted = vec.along(wanted, towards, vec.length(vec.load(poses[index].offset)))


@inline
def _follow_forward(links: Records, poses: Records, goal: Vec) -> None:
    for index in range(len(links) - 1):
        child = poses[index + 1]
        swing = swing_towards(links, poses, index, vec.load(child.position), vec.load(child.wanted))
        turn_link(links, poses, index, quat.from_vector(swing))
        place_links(links, poses, index + 1, min(index + 3, len(links)))
        if links[index + 1].turns and links[index + 1].limit == HINGE:
            _roll_hinge_into_plane(links, poses, index)
    for index in range(len(links) - 2, -1, -1):
        if links[index].limit != FREE:  # what a limit took away, the limited joints make up for where they can
            swing = swing_towards(links, poses, index, vec.load(poses[-1].position), goal)
            turn_link(links, poses, index, quat.from_vector(swing))
            place_links(links, poses, index + 1, len(links))


@inline
def _roll_hinge_into_plane(links: Records, poses: Records, index: int) -> None:
    """Points carry no roll, so a hinge would be left unable to bend towards the next one."""
    hinge, pivot = links[index + 1], vec.load(poses[index + 1].position)
    bone = vec.unit(vec.sub(pivot, vec.load(poses[index].position)), vec.ZERO)
    bends_to = vec.scale(vec.cross(hinge_axis(links, poses, index + 1), bone), hinge.range[0] + hinge.range[1] + 1e-6)
    roll = vec.angle_about(bone, bends_to, vec.sub(vec.load(poses[index + 2].wanted), pivot))
    turn_link(links, poses, index, quat.about(bone, roll))
    place_links(links, poses, index + 1, index + 3)
