"""Damped least squares: each step is J' (J J' + damping I)^-1 e, for the stacked errors e of all effectors.

The damping follows the size of the error, which keeps steps small far from a solution and lets them finish near one.
It also grows after any step that overshoots, as happens around a target that is out of reach.
"""

import math
from typing import NamedTuple

from engine.animation.ik.chain import hinge_axis, is_stuck, kink, place_links, read_chain, turn_link, write_chain
from engine.animation.ik.tables import FREE, HINGE, Task
from engine.animation.joints import origin_of
from engine.core import quat, vec
from engine.core.arrays import Floats, Ints, Records
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec

_AXES = (vec.X, vec.Y, vec.Z)
_LEAST_DAMPING = 1e-5
_STALLED = 0.002
_ROOT_MOBILITY = 0.3
_TRIAL = 0.1  # of a step: enough to tell a joint that is at its limit from one that is only near it


class System(NamedTuple):
    effectors: Ints
    """Links."""
    jacobian: Floats
    """[3 x links + 3, 3 x effectors], transposed: a row for each axis of each link, then for the root's shift."""
    normal: Floats
    errors: Floats


@kernel
def solve_jacobian(
    task: Task, links: Records, poses: Records, system: System, iterations: int, tolerance: float, shift: float
) -> None:
    for row in range(len(task.instances)):
        status = task.status[row]
        if not task.instances[row].alive:
            continue
        joints, goals = task.matrices[task.instances[row].pose], task.goals[row]
        if status.weight > 0.0:
            read_chain(links, poses, joints)
            _converge(links, poses, system, goals, iterations, tolerance / status.scale, shift / status.scale)
            write_chain(links, poses, joints, status.weight)
        for index in range(len(goals)):
            tip = origin_of(joints[links[system.effectors[index]].joint])
            status.miss = max(vec.distance(tip, vec.load(goals[index])), status.miss)


@inline
def _converge(
    links: Records, poses: Records, system: System, goals: Floats, iterations: int, tolerance: float, shift: float
) -> None:
    size, home = 1e-9, vec.load(poses[0].position)
    for index in range(1, len(links)):
        size += vec.length(vec.load(poses[index].offset)) / len(goals)
    previous_miss, has_kinked, caution = -1.0, False, 1.0
    for iteration in range(iterations):
        miss, squared = _measure(poses, system, goals)
        if miss <= tolerance:
            return
        if has_kinked and is_stuck(math.sqrt(squared), previous_miss):
            return
        if not has_kinked and iteration < iterations // 2 and abs(previous_miss - math.sqrt(squared)) < _STALLED * miss:
            kink(links, poses)
            has_kinked, previous_miss = True, -1.0
            continue
        caution = caution * 3.0 if 0.0 < previous_miss < math.sqrt(squared) else max(caution * 0.8, 1.0)
        damping = caution * (max(0.5 * squared, 0.05 * miss * size) + _LEAST_DAMPING * size * size)
        mobility = _ROOT_MOBILITY * size if shift > 0.0 else 0.0
        moved = vec.sub(vec.load(poses[0].offset), home)
        for index in range(len(links)):
            vec.store(poses[index].blocked, vec.ZERO)
        outward = vec.ZERO
        for attempt in range(2):  # a step that runs into limits is planned again, without the ways that are barred
            _measure(poses, system, goals)
            _fill_jacobian(links, poses, system, mobility, outward)
            _solve_normal_equations(system, damping)
            nudge = vec.scale(_along_axes(system, 3 * len(links)), mobility)
            if attempt == 0 and vec.length(moved) > 0.999 * shift and vec.dot(nudge, moved) > 0.0:
                outward = vec.unit(moved, vec.ZERO)
            if attempt == 1 or not (_find_blocked(links, poses, system) or outward != vec.ZERO):
                break
        for index in range(len(links) - 1, -1, -1):
            if links[index].turns:
                turn_link(links, poses, index, quat.from_vector(_push(links, poses, system, index)))
        moved = vec.add(moved, nudge)
        vec.store(poses[0].offset, vec.along(home, vec.unit(moved, vec.ZERO), min(vec.length(moved), shift)))
        place_links(links, poses, 0, len(links))
        previous_miss = math.sqrt(squared)


@kernel
def _measure(poses: Records, system: System, goals: Floats) -> tuple[float, float]:
    """Fills in the errors, and returns the largest and the sum of their squares."""
    miss = squared = 0.0
    for index in range(len(goals)):
        error = vec.sub(vec.load(goals[index]), vec.load(poses[system.effectors[index]].position))
        vec.store(system.errors[3 * index :], error)
        miss, squared = max(miss, vec.length(error)), squared + vec.dot(error, error)
    return miss, squared


@inline
def _fill_jacobian(links: Records, poses: Records, system: System, mobility: float, outward: Vec) -> None:
    for index in range(system.jacobian.size):
        system.jacobian.flat[index] = 0.0
    for effector in range(len(system.effectors)):
        tip, index = vec.load(poses[system.effectors[effector]].position), links[system.effectors[effector]].parent
        while index >= 0:
            lever, is_hinge = vec.sub(tip, vec.load(poses[index].position)), links[index].limit == HINGE
            for way in range(1 if is_hinge else 3):
                axis = hinge_axis(links, poses, index) if is_hinge else _AXES[way]
                axis = vec.reject(axis, vec.load(poses[index].blocked))
                vec.store(system.jacobian[3 * index + way, 3 * effector :], vec.cross(axis, lever))
            index = links[index].parent
        for way in range(3):
            slide = vec.scale(vec.reject(_AXES[way], outward), mobility)
            vec.store(system.jacobian[3 * len(links) + way, 3 * effector :], slide)


@inline
def _solve_normal_equations(system: System, damping: float) -> None:
    """By Cholesky's method, leaving (J J' + damping I)^-1 e in `errors`."""
    lower, x, count = system.normal, system.errors, len(system.errors)
    for i in range(count):
        for j in range(i + 1):
            total = damping if i == j else 0.0
            for k in range(len(system.jacobian)):
                total += system.jacobian[k, i] * system.jacobian[k, j]
            for k in range(j):
                total -= lower[i, k] * lower[j, k]
            lower[i, j] = math.sqrt(max(total, 1e-30)) if i == j else total / lower[j, j]
        for k in range(i):
            x[i] -= lower[i, k] * x[k]
        x[i] /= lower[i, i]
    for i in range(count - 1, -1, -1):
        for k in range(i + 1, count):
            x[i] -= lower[k, i] * x[k]
        x[i] /= lower[i, i]


@inline
def _along_axes(system: System, row: int) -> Vec:
    x = y = z = 0.0
    for k in range(len(system.errors)):
        force = system.errors[k]
        x, y, z = (
            x + system.jacobian[row, k] * force,
            y + system.jacobian[row + 1, k] * force,
            z + system.jacobian[row + 2, k] * force,
        )
    return x, y, z


@kernel
def _push(links: Records, poses: Records, system: System, index: int) -> Vec:
    """The planned turn of one link, as axis times angle."""
    push = _along_axes(system, 3 * index)
    return vec.scale(hinge_axis(links, poses, index), push[0]) if links[index].limit == HINGE else push


@inline
def _find_blocked(links: Records, poses: Records, system: System) -> bool:
    """Notes, for each joint that is against a limit, the way in which the planned step presses on it."""
    found = False
    for index in range(len(links)):
        pose = poses[index]
        if links[index].turns and links[index].limit != FREE:
            local, total = quat.load(pose.local), quat.load(pose.total)
            trial = vec.scale(_push(links, poses, system, index), _TRIAL)
            refused = vec.sub(trial, quat.to_vector(turn_link(links, poses, index, quat.from_vector(trial))))
            quat.store(pose.local, local)
            quat.store(pose.total, total)
            if vec.length(refused) > 0.1 * vec.length(trial):
                vec.store(pose.blocked, vec.unit(refused, vec.ZERO))
                found = True
    return found
