"""Arithmetic on poses. Each inner loop runs along the lanes, a vector of joints at a time."""

from typing import Any

import numpy as np

from engine.animation.evaluator.tables import MORPHS, ROTATION, SCALE
from engine.core import simd
from engine.core.arrays import Floats, Ints
from engine.core.kernel import inline, kernel
from engine.core.simd import WIDTH, Lanes, load, splat, store

ZERO, ONE, TWO, TINY = np.float32(0), np.float32(1), np.float32(2), np.float32(1e-20)
X, Y, Z, W = range(ROTATION, SCALE)


@inline
def combine(pose: Floats, a: Floats, of_a: float, b: Floats, of_b: float) -> None:
    """A plain weighted sum, for poses whose rotations are already on the same side."""
    p, q = splat(of_a), splat(of_b)
    for block in range(pose.size // WIDTH):
        i = block * WIDTH
        store(pose, i, load(a, i) * p + load(b, i) * q)


@inline
def copy(pose: Floats, source: Floats) -> None:
    for block in range(pose.size // WIDTH):
        store(pose, block * WIDTH, load(source, block * WIDTH))


@inline
def shift(older: Floats, old: Floats, new: Floats) -> None:
    """Each takes the values of the next, in one pass over memory."""
    for block in range(new.size // WIDTH):
        store(older, block * WIDTH, load(old, block * WIDTH))
        store(old, block * WIDTH, load(new, block * WIDTH))


@inline
def _rotations(pose: Floats, j: int) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    lanes = pose.shape[1]
    return load(pose, X * lanes + j), load(pose, Y * lanes + j), load(pose, Z * lanes + j), load(pose, W * lanes + j)


@inline
def _dot(a: tuple[Lanes, ...], b: tuple[Lanes, ...]) -> Lanes:
    return (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3])


@kernel
def mix(pose: Floats, other: Floats, share: float, mask: Floats) -> None:
    """Move `pose` towards `other` by `share` x `mask`, along the short arc. The rotations are left unnormalised.

    Those of `other` are put on the same side as the pose's.
    """
    lanes, amount = pose.shape[1], splat(share)
    for block in range(lanes // WIDTH):
        j = block * WIDTH
        sides = simd.signs(_dot(_rotations(pose, j), _rotations(other, j)))
        for channel in range(ROTATION, SCALE):
            store(other, channel * lanes + j, load(other, channel * lanes + j) * sides)
    for block in range(pose.size // WIDTH):
        i = block * WIDTH
        own = load(pose, i)
        store(pose, i, own + (load(other, i) - own) * (load(mask, i) * amount))


@inline
def normalise(pose: Floats) -> None:
    lanes = pose.shape[1]
    for block in range(lanes // WIDTH):
        j = block * WIDTH
        turns = _rotations(pose, j)
        shrink = splat(ONE) / simd.sqrt(_dot(turns, turns) + splat(TINY))
        for channel in range(ROTATION, SCALE):
            store(pose, channel * lanes + j, load(pose, channel * lanes + j) * shrink)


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
def to_matrices(pose: Floats, parents: Ints, root: Floats, matrices: Floats) -> None:
    """Joint matrices in the entity's space, [joints, 3, 4]."""
    for block in range((len(parents) + WIDTH - 1) // WIDTH):
        _local_matrices(pose, block * WIDTH, matrices)
    for j in range(len(parents)):
        above = root if parents[j] < 0 else matrices[parents[j]]
        first, second, third = (
            simd.load4(matrices, 12 * j),
            simd.load4(matrices, 12 * j + 4),
            simd.load4(matrices, 12 * j + 8),
        )
        for row in range(3):
            a, b, c = simd.splat4(above[row, 0]), simd.splat4(above[row, 1]), simd.splat4(above[row, 2])
            shift = simd.last_only(simd.load4(above, 4 * row))
            store(matrices, 12 * j + 4 * row, (a * first + b * second) + (c * third + shift))


@inline
def _local_matrices(pose: Floats, j: int, matrices: Floats) -> None:
    """Of a vector of joints from `j`, each relative to its parent."""
    lanes, turns = pose.shape[1], _rotations(pose, j)
    x, y, z, w = turns
    one, s = splat(ONE), splat(TWO) / (_dot(turns, turns) + splat(TINY))
    sx, sy, sz = load(pose, SCALE * lanes + j), load(pose, (SCALE + 1) * lanes + j), load(pose, (SCALE + 2) * lanes + j)
    xs, ys, zs = x * s, y * s, z * s
    xx, yy, zz, xy, xz, yz, xw, yw, zw = x * xs, y * ys, z * zs, x * ys, x * zs, y * zs, w * xs, w * ys, w * zs
    at, left = 12 * j, len(matrices) - j
    simd.scatter(matrices, at, 12, left, sx * (one - yy - zz), sy * (xy - zw), sz * (xz + yw), load(pose, j))
    simd.scatter(
        matrices, at + 4, 12, left, sx * (xy + zw), sy * (one - xx - zz), sz * (yz - xw), load(pose, lanes + j)
    )
    simd.scatter(
        matrices, at + 8, 12, left, sx * (xz - yw), sy * (yz + xw), sz * (one - xx - yy), load(pose, 2 * lanes + j)
    )
