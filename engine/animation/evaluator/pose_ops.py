"""Arithmetic on poses. Each inner loop runs along the lanes, so that it compiles to vector instructions."""

from typing import Any

import numpy as np

from engine.animation.evaluator.tables import MORPHS, ROTATION, SCALE
from engine.core.arrays import Floats, Ints
from engine.core.kernel import inline, kernel

ZERO, ONE, TWO, TINY = np.float32(0), np.float32(1), np.float32(2), np.float32(1e-20)
X, Y, Z, W = range(ROTATION, SCALE)


@kernel
def combine(pose: Floats, a: Floats, of_a: float, b: Floats, of_b: float) -> None:
    """A plain weighted sum, for poses whose rotations are already on the same side."""
    out, first, second = pose.flat, a.flat, b.flat
    p, q = np.float32(of_a), np.float32(of_b)
    for i in range(pose.size):
        out[i] = first[i] * p + second[i] * q


@inline
def copy(pose: Floats, source: Floats) -> None:
    combine(pose, source, 1.0, source, 0.0)


@kernel
def shift(older: Floats, old: Floats, new: Floats) -> None:
    """Each takes the values of the next, in one pass over memory."""
    a, b, c = older.flat, old.flat, new.flat
    for i in range(new.size):
        a[i], b[i] = b[i], c[i]


@kernel
def mix(pose: Floats, other: Floats, share: float, mask: Floats, spare: Floats) -> None:
    """Move `pose` towards `other` by `share` x `mask`, along the short arc. The rotations are left unnormalised."""
    lanes, amount = pose.shape[1], np.float32(share)
    for j in range(lanes):
        dot = pose[X, j] * other[X, j] + pose[Y, j] * other[Y, j] + pose[Z, j] * other[Z, j] + pose[W, j] * other[W, j]
        spare[0, j] = -ONE if dot < ZERO else ONE
    for channel in range(ROTATION, SCALE):
        for j in range(lanes):
            other[channel, j] *= spare[0, j]
    out, target, scope = pose.flat, other.flat, mask.flat
    for i in range(pose.size):
        out[i] += (target[i] - out[i]) * (scope[i] * amount)


@kernel
def normalise(pose: Floats, spare: Floats) -> None:
    lanes = pose.shape[1]
    for j in range(lanes):
        size = pose[X, j] * pose[X, j] + pose[Y, j] * pose[Y, j] + pose[Z, j] * pose[Z, j] + pose[W, j] * pose[W, j]
        spare[0, j] = ONE / np.sqrt(size + TINY)
    for channel in range(ROTATION, SCALE):
        for j in range(lanes):
            pose[channel, j] *= spare[0, j]


@kernel
def add(pose: Floats, extra: Floats, share: float, mask: Floats) -> None:
    """Apply `share` x `mask` of the difference `extra`: translations and morphs add, rotations and scales multiply."""
    lanes, amount = pose.shape[1], np.float32(share)
    for channel in range(len(pose)):
        if channel < ROTATION or channel >= MORPHS:
            for j in range(lanes):
                pose[channel, j] += extra[channel, j] * (mask[channel, j] * amount)
        elif channel >= SCALE:
            for j in range(lanes):
                pose[channel, j] *= ONE + (extra[channel, j] - ONE) * (mask[channel, j] * amount)
    if ZERO <= amount <= ONE:
        for j in range(lanes):
            _add_turn(pose, extra, j, ONE - mask[W, j] * amount, mask[W, j] * amount)
    else:
        for j in range(lanes):
            of_identity, of_extra = _arc_shares(extra[W, j], mask[W, j] * amount)
            _add_turn(pose, extra, j, of_identity, of_extra)


@inline
def _arc_shares(w: Any, amount: float) -> tuple[Any, Any]:
    """Past its ends a chord leaves the arc, and -1 would not undo 1. There, these are the shares of a slerp."""
    half = np.arccos(min(abs(w), ONE))
    if ZERO <= amount <= ONE or half < 1e-3:
        return ONE - amount, amount
    return np.sin((ONE - amount) * half) / np.sin(half), np.sin(amount * half) / np.sin(half)


@inline
def _add_turn(pose: Floats, extra: Floats, j: int, of_identity: Any, of_extra: Any) -> None:
    signed = -of_extra if extra[W, j] < ZERO else of_extra
    turn = (extra[X, j] * signed, extra[Y, j] * signed, extra[Z, j] * signed, of_identity + extra[W, j] * signed)
    _set_product(pose, j, (pose[X, j], pose[Y, j], pose[Z, j], pose[W, j]), turn)


@kernel
def subtract(extra: Floats, goal: Floats, base: Floats) -> None:
    """The difference that `add` must apply to `base` to reach `goal`. `extra` may be `goal` itself."""
    for j in range(extra.shape[1]):
        for channel in range(len(extra)):
            if channel < ROTATION or channel >= MORPHS:
                extra[channel, j] = goal[channel, j] - base[channel, j]
            elif channel >= SCALE:
                extra[channel, j] = goal[channel, j] / base[channel, j] if abs(base[channel, j]) > 1e-6 else ONE
        inverse = (-base[X, j], -base[Y, j], -base[Z, j], base[W, j])
        _set_product(extra, j, inverse, (goal[X, j], goal[Y, j], goal[Z, j], goal[W, j]))
        if extra[W, j] < ZERO:
            extra[X, j], extra[Y, j], extra[Z, j], extra[W, j] = -extra[X, j], -extra[Y, j], -extra[Z, j], -extra[W, j]


@inline
def _set_product(pose: Floats, j: int, a: tuple[float, ...], b: tuple[float, ...]) -> None:
    x = a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1]
    y = a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0]
    z = a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3]
    w = a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2]
    shrink = ONE / np.sqrt(x * x + y * y + z * z + w * w + TINY)
    pose[X, j], pose[Y, j], pose[Z, j], pose[W, j] = x * shrink, y * shrink, z * shrink, w * shrink


@kernel
def to_matrices(pose: Floats, parents: Ints, root: Floats, axes: Floats, matrices: Floats) -> None:
    """Joint matrices in the entity's space, [joints, 3, 4]. `axes` is scratch, [9 or more, lanes]."""
    for j in range(pose.shape[1]):
        x, y, z, w = pose[X, j], pose[Y, j], pose[Z, j], pose[W, j]
        s = TWO / (x * x + y * y + z * z + w * w + TINY)
        sx, sy, sz = pose[SCALE, j], pose[SCALE + 1, j], pose[SCALE + 2, j]
        axes[0, j], axes[1, j], axes[2, j] = (
            sx - sx * s * (y * y + z * z),
            sx * s * (x * y + z * w),
            sx * s * (x * z - y * w),
        )
        axes[3, j], axes[4, j], axes[5, j] = (
            sy * s * (x * y - z * w),
            sy - sy * s * (x * x + z * z),
            sy * s * (y * z + x * w),
        )
        axes[6, j], axes[7, j], axes[8, j] = (
            sz * s * (x * z + y * w),
            sz * s * (y * z - x * w),
            sz - sz * s * (x * x + y * y),
        )
    for j in range(len(parents)):
        above = root if parents[j] < 0 else matrices[parents[j]]
        xx, xy, xz, yx, yy, yz = axes[0, j], axes[1, j], axes[2, j], axes[3, j], axes[4, j], axes[5, j]
        zx, zy, zz, tx, ty, tz = axes[6, j], axes[7, j], axes[8, j], pose[0, j], pose[1, j], pose[2, j]
        for row in range(3):
            a, b, c, d = above[row, 0], above[row, 1], above[row, 2], above[row, 3]
            matrices[j, row, 0] = a * xx + b * xy + c * xz
            matrices[j, row, 1] = a * yx + b * yy + c * yz
            matrices[j, row, 2] = a * zx + b * zy + c * zz
            matrices[j, row, 3] = a * tx + b * ty + c * tz + d
