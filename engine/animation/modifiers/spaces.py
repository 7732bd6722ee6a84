"""Between the two forms of a pose: local, each joint relative to its parent, and matrices in the entity's space."""

import math

from engine.animation.evaluator.batches import Batch, starts_of, write_matrices
from engine.animation.evaluator.pose_ops import store_quad
from engine.animation.evaluator.tables import MORPHS, ROTATION, SCALE, TRANSLATION, Hierarchy
from engine.animation.joints import axis_of, origin_of, rotation_of
from engine.core import quat, simd, vec
from engine.core.arrays import Floats, Ints, Records
from engine.core.kernel import inline, kernel
from engine.core.simd import WIDTH
from engine.core.vec import Vec

_FLAT = 1e-30


@kernel
def update_matrices(
    instances: Records, status: Records, local: Floats, hierarchy: Hierarchy, matrices: Floats, batch: Batch
) -> None:
    """For the instances whose `status` has any weight."""
    count, size = 0, local.shape[1] * local.shape[2]
    for row in range(len(instances)):
        if status[row].weight > 0.0:
            batch.rows[count], batch.poses[count] = row, instances[row].pose
            count += 1
        if count == WIDTH or (count and row == len(instances) - 1):
            starts = starts_of(batch.rows, count, size)
            for quad in range(MORPHS * local.shape[2] // 4):
                store_quad(batch.local, 4 * WIDTH * quad, WIDTH, simd.gather(local, starts, 4 * quad))
            write_matrices(batch, count, hierarchy, matrices)
            count = 0


@kernel
def update_local(
    instances: Records, status: Records, local: Floats, hierarchy: Hierarchy, matrices: Floats, spare: Floats
) -> None:
    """The other way. `spare` is scratch, 3 x 3.

    Matrices cannot say which axis is mirrored, nor how a joint that is scaled to nothing is turned, so `local` keeps
    the signs of its scales, and whatever cannot be told.
    """
    parents, _, root = hierarchy
    for row in range(len(instances)):
        if status[row].weight > 0.0:
            joints = matrices[instances[row].pose]
            for j in range(len(parents)):
                _localise(local[row], j, joints[j], root if parents[j] < 0 else joints[parents[j]], spare)


@inline
def _localise(pose: Floats, j: int, joint: Floats, parent: Floats, axes: Floats) -> None:
    x, y, z = axis_of(parent, 0), axis_of(parent, 1), axis_of(parent, 2)
    volume = vec.dot(x, vec.cross(y, z))
    if abs(volume) < _FLAT:
        return
    inverse = (
        vec.scale(vec.cross(y, z), 1.0 / volume),
        vec.scale(vec.cross(z, x), 1.0 / volume),
        vec.scale(vec.cross(x, y), 1.0 / volume),
    )
    offset, is_flat = _times(inverse, vec.sub(origin_of(joint), origin_of(parent))), False
    for c in range(3):
        axis, sign = _times(inverse, axis_of(joint, c)), math.copysign(1.0, pose[SCALE + c, j])
        pose[TRANSLATION + c, j], pose[SCALE + c, j] = offset[c], sign * vec.length(axis)
        axes[0, c], axes[1, c], axes[2, c] = vec.scale(axis, sign)
        is_flat = is_flat or vec.length(axis) < vec.TINY
    if not is_flat:
        turn = rotation_of(axes)
        for c in range(4):
            pose[ROTATION + c, j] = turn[c] if turn[3] >= 0.0 else -turn[c]


@inline
def _times(rows: tuple[Vec, Vec, Vec], v: Vec) -> Vec:
    return vec.dot(rows[0], v), vec.dot(rows[1], v), vec.dot(rows[2], v)


@kernel
def blend_edits(local: Floats, rows: Ints, edited: Floats, status: Records) -> None:
    """Moves each of `rows` of `local` towards its `edited` pose, by its weight."""
    for index in range(len(rows)):
        pose, goal, weight = local[rows[index]], edited[index], status[rows[index]].weight
        for j in range(pose.shape[1]):
            turn = quat.nlerp(quat.load(pose[ROTATION:, j]), quat.unit(quat.load(goal[ROTATION:, j])), weight)
            for c in range(3):
                pose[TRANSLATION + c, j] += (goal[TRANSLATION + c, j] - pose[TRANSLATION + c, j]) * weight
                pose[SCALE + c, j] += (goal[SCALE + c, j] - pose[SCALE + c, j]) * weight
            for c in range(4):
                pose[ROTATION + c, j] = turn[c]
