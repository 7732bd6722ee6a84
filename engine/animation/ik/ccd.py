"""Cyclic coordinate descent."""

import math

from engine.animation.ik.chain import (
    is_crawling,
    is_stuck,
    match_reach,
    place_links,
    reach_first,
    read_chain,
    swing_towards,
    turn_link,
    write_chain,
)
from engine.animation.ik.tables import Task
from engine.animation.joints import origin_of
from engine.core import quat, vec
from engine.core.arrays import Records
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec

_FIRST_SLACK = 0.05
"""Radians. A joint that is this nearly right is left alone, so that the early, coarse sweeps move few of them."""
_TIGHTENING = 0.4
_PLAIN_SWEEPS = 6


@kernel
def solve_ccd(task: Task, links: Records, poses: Records, iterations: int, tolerance: float, max_step: float) -> None:
    for row in range(len(task.instances)):
        status = task.status[row]
        if task.instances[row].alive:
            joints, goal = task.matrices[task.instances[row].pose], vec.load(task.goals[row, 0])
            if status.weight > 0.0:
                read_chain(links, poses, joints)
                if not reach_first(links, poses, goal):
                    _descend(links, poses, goal, iterations, tolerance / status.scale, max_step)
                write_chain(links, poses, joints, status.weight)
            status.miss = vec.distance(origin_of(joints[links[-1].joint]), goal)


@inline
def _descend(links: Records, poses: Records, goal: Vec, iterations: int, tolerance: float, max_step: float) -> None:
    slack, previous_miss = _FIRST_SLACK, math.inf
    for sweep in range(iterations):
        miss = vec.distance(vec.load(poses[-1].position), goal)
        if miss <= tolerance or (sweep > _PLAIN_SWEEPS and is_stuck(miss, previous_miss)):
            return
        if sweep >= _PLAIN_SWEEPS and is_crawling(miss, previous_miss):
            match_reach(links, poses, goal, max_step)
        tip = vec.load(poses[-1].position)
        for index in range(len(links) - 2, -1, -1):
            swing = swing_towards(links, poses, index, tip, goal)
            angle, pivot = vec.length(swing), vec.load(poses[index].position)
            if angle > slack:
                turn = quat.from_vector(vec.scale(swing, min(1.0, max_step / angle)))
                tip = vec.add(pivot, quat.rotate(turn_link(links, poses, index, turn), vec.sub(tip, pivot)))
        place_links(links, poses, 0, len(links))
        slack, previous_miss = slack * _TIGHTENING, miss
