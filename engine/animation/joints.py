"""Reading and turning posed joints, in kernels. A joint is a float32 [3, 4] matrix in its entity's space."""

import numpy as np

from engine.core import quat, simd, vec
from engine.core.arrays import Floats
from engine.core.kernel import inline, kernel
from engine.core.quat import Quat
from engine.core.vec import Vec


@inline
def origin_of(joint: Floats) -> Vec:
    return np.float64(joint[0, 3]), np.float64(joint[1, 3]), np.float64(joint[2, 3])


@inline
def axis_of(joint: Floats, axis: int) -> Vec:
    """Its x, y or z axis, as long as its scale."""
    return np.float64(joint[0, axis]), np.float64(joint[1, axis]), np.float64(joint[2, axis])


@inline
def point_on(joint: Floats, point: Floats) -> Vec:
    """A point of the joint's own space, in the entity's."""
    x, y, z = vec.load(point)
    return (
        joint[0, 0] * x + joint[0, 1] * y + joint[0, 2] * z + joint[0, 3],
        joint[1, 0] * x + joint[1, 1] * y + joint[1, 2] * z + joint[1, 3],
        joint[2, 0] * x + joint[2, 1] * y + joint[2, 2] * z + joint[2, 3],
    )


@kernel
def rotation_of(joint: Floats) -> Quat:
    """Whatever its scale."""
    y = vec.unit((np.float64(joint[0, 1]), np.float64(joint[1, 1]), np.float64(joint[2, 1])), vec.Y)
    x = vec.unit(vec.cross(y, (np.float64(joint[0, 2]), np.float64(joint[1, 2]), np.float64(joint[2, 2]))), vec.X)
    z = vec.cross(x, y)
    if x[0] + y[1] + z[2] > 0.0:
        return quat.unit((y[2] - z[1], z[0] - x[2], x[1] - y[0], 1.0 + x[0] + y[1] + z[2]))
    if x[0] >= max(y[1], z[2]):
        return quat.unit((1.0 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2], y[2] - z[1]))
    if y[1] >= z[2]:
        return quat.unit((x[1] + y[0], 1.0 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]))
    return quat.unit((z[0] + x[2], y[2] + z[1], 1.0 - x[0] - y[1] + z[2], x[1] - y[0]))


@kernel
def move_joints(joints: Floats, first: int, end: int, turn: Quat, pivot: Vec, shift: Vec) -> None:
    """Turn `joints[first:end]` about `pivot`, and then shift them. A subtree is one such range."""
    x, y, z = quat.rotate(turn, vec.X), quat.rotate(turn, vec.Y), quat.rotate(turn, vec.Z)
    offset = vec.add(vec.sub(pivot, quat.rotate(turn, pivot)), shift)
    rows = _row(x[0], y[0], z[0], offset[0]), _row(x[1], y[1], z[1], offset[1]), _row(x[2], y[2], z[2], offset[2])
    for index in range(first, end):
        at = 12 * index
        a, b, c = simd.load4(joints, at), simd.load4(joints, at + 4), simd.load4(joints, at + 8)
        for axis in range(3):
            of_a, of_b, of_c, moved = rows[axis]
            simd.store(joints, at + 4 * axis, (of_a * a + of_b * b) + (of_c * c + moved))


@inline
def _row(a: float, b: float, c: float, shift: float) -> tuple[simd.Lanes, ...]:
    return simd.splat4(a), simd.splat4(b), simd.splat4(c), simd.last_only(simd.splat4(shift))
