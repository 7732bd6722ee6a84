"""Rotations and transforms on whole arrays, for load time and Python-side code.

Quaternions are [..., 4] as (x, y, z, w), matrices act on column vectors, and leading axes broadcast.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from engine.core.arrays import Floats

_TINY = 1e-12
_IDENTITY = np.eye(3)
_XX, _XY, _XZ, _XW, _YY, _YZ, _YW, _ZZ, _ZW = 0, 1, 2, 3, 5, 6, 7, 10, 11
_TERMS = np.reshape(
    [_YY, _XY, _XZ, _XY, _XX, _YZ, _XZ, _YZ, _XX, _ZZ, _ZW, _YW, _ZW, _ZZ, _XW, _YW, _XW, _YY], (2, 3, 3)
)
_FACTORS = 2.0 * np.array([1 - 2 * _IDENTITY, [[-1, -1, 1], [1, -1, -1], [-1, 1, -1]]])
"""Each entry of a rotation's matrix is the identity's, plus two products of the quaternion's components times these."""


def unit(vectors: ArrayLike) -> Floats:
    """Length 1 along the last axis; a zero vector stays zero."""
    vectors = np.asarray(vectors, float)
    return np.asarray(vectors / np.maximum(np.sqrt(np.add.reduce(vectors * vectors, -1, keepdims=True)), _TINY))


def cross(a: Floats, b: Floats) -> Floats:
    """Of the first three components. `np.cross` gives the same, and spends most of its time on its arguments."""
    ax, ay, az, bx, by, bz = a[..., 0], a[..., 1], a[..., 2], b[..., 0], b[..., 1], b[..., 2]
    x = ay * bz - az * by
    result = np.empty((*x.shape, 3))
    result[..., 0], result[..., 1], result[..., 2] = x, az * bx - ax * bz, ax * by - ay * bx
    return result


def inverse(q: ArrayLike) -> Floats:
    return np.asarray(np.multiply(q, (-1.0, -1.0, -1.0, 1.0)))


def multiply(a: ArrayLike, b: ArrayLike) -> Floats:
    """The rotation `b`, then `a`."""
    a, b = np.asarray(a, float), np.asarray(b, float)
    axis = a[..., 3:] * b[..., :3] + b[..., 3:] * a[..., :3] + cross(a, b)
    return np.concatenate([axis, a[..., 3:] * b[..., 3:] - np.vecdot(a[..., :3], b[..., :3])[..., None]], axis=-1)


def rotate(q: ArrayLike, v: ArrayLike) -> Floats:
    q, v = np.asarray(q, float), np.asarray(v, float)
    twice = 2 * cross(q, v)
    return np.asarray(v + q[..., 3:] * twice + cross(q, twice))


def about(axis: ArrayLike, radians: ArrayLike) -> Floats:
    half = np.asarray(radians, float)[..., None] / 2
    vector = unit(axis) * np.sin(half)
    return np.concatenate([vector, np.broadcast_to(np.cos(half), (*vector.shape[:-1], 1))], axis=-1)


def between(start: ArrayLike, end: ArrayLike) -> Floats:
    """The shortest turn from one direction to another; none if either has no length."""
    a, b = np.broadcast_arrays(unit(start), unit(end))
    w = 1 + np.vecdot(a, b)[..., None]
    sideways = cross(a, _IDENTITY[np.argmin(np.abs(a), axis=-1)])
    return unit(np.concatenate([np.where(w < _TINY, sideways, cross(a, b)), w], axis=-1))


def slerp(a: ArrayLike, b: ArrayLike, t: ArrayLike) -> Floats:
    """At constant speed along the short arc."""
    a, b, t = np.asarray(a, float), np.asarray(b, float), np.asarray(t, float)[..., None]
    cosine = np.vecdot(a, b)[..., None]
    turns = np.arccos(np.minimum(np.abs(cosine), 1)) / np.pi
    # sinc(x) = sin(pi x) / (pi x) has no trouble at an angle of zero.
    return unit((1 - t) * np.sinc((1 - t) * turns) * a + t * np.sinc(t * turns) * np.where(cosine < 0, -b, b))


def from_euler(degrees: ArrayLike) -> Floats:
    """From [pitch, yaw, roll]: roll (Z) applies first, then pitch (X), then yaw (Y)."""
    pitch, yaw, roll = np.moveaxis(np.radians(np.asarray(degrees, float)), -1, 0)
    return multiply(about((0, 1, 0), yaw), multiply(about((1, 0, 0), pitch), about((0, 0, 1), roll)))


def to_euler(q: ArrayLike) -> Floats:
    """[pitch, yaw, roll] in degrees. Facing straight up or down, the roll is 0."""
    m = to_matrix(q)
    level = np.hypot(m[..., 0, 2], m[..., 2, 2])
    yaw = np.where(level > 1e-9, np.arctan2(m[..., 0, 2], m[..., 2, 2]), np.arctan2(-m[..., 2, 0], m[..., 0, 0]))
    roll = np.where(level > 1e-9, np.arctan2(m[..., 1, 0], m[..., 1, 1]), 0.0)
    return np.asarray(np.degrees(np.stack([np.arctan2(-m[..., 1, 2], level), yaw, roll], axis=-1)))


def from_one_euler(degrees: tuple[float, ...]) -> tuple[float, float, float, float]:
    """`from_euler` for one rotation, without the fixed costs of arrays."""
    pitch, yaw, roll = (math.radians(angle) / 2 for angle in degrees)
    cp, sp, cy, sy, cr, sr = (
        math.cos(pitch),
        math.sin(pitch),
        math.cos(yaw),
        math.sin(yaw),
        math.cos(roll),
        math.sin(roll),
    )
    x, y, z, w = cy * sp, sy * cp, -sy * sp, cy * cp
    return x * cr + y * sr, y * cr - x * sr, z * cr + w * sr, w * cr - z * sr


def to_one_euler(q: tuple[float, ...]) -> tuple[float, float, float]:
    """`to_euler` for one rotation."""
    x, y, z, w = q
    ahead_x, ahead_y, ahead_z = 2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)
    if (level := math.hypot(ahead_x, ahead_z)) > 1e-9:
        yaw, roll = math.atan2(ahead_x, ahead_z), math.atan2(2 * (x * y + z * w), 1 - 2 * (x * x + z * z))
    else:
        yaw, roll = math.atan2(2 * (y * w - x * z), 1 - 2 * (y * y + z * z)), 0.0
    return math.degrees(math.atan2(-ahead_y, level)), math.degrees(yaw), math.degrees(roll)


def facing(direction: ArrayLike) -> Floats:
    """The rotation, free of roll, that points +Z along `direction`."""
    x, y, z = np.moveaxis(np.asarray(direction, float) + 0.0, -1, 0)  # adding 0 clears the sign of -0.0
    return from_euler(np.degrees(np.stack([np.arctan2(-y, np.hypot(x, z)), np.arctan2(x, z), 0 * x], axis=-1)))


def to_matrix(q: ArrayLike) -> Floats:
    """[..., 3, 3]."""
    q = np.asarray(q, float)
    products = (q[..., :, None] * q[..., None, :]).reshape(*q.shape[:-1], 16)
    terms = products.take(_TERMS, axis=-1) * _FACTORS
    return np.asarray(_IDENTITY + (terms[..., 0, :, :] + terms[..., 1, :, :]))


def from_matrix(m: ArrayLike) -> Floats:
    """From a pure rotation in the upper left 3 x 3."""
    turns = np.asarray(m, float)[..., :3, :3]
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = turns.reshape(-1, 3, 3).transpose(1, 2, 0)
    # Each row is the quaternion times one of its own components; the longest has lost the fewest digits.
    rows = [
        [1 + xx - yy - zz, xy + yx, xz + zx, zy - yz],
        [xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx],
        [xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy],
        [zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz],
    ]
    candidates = np.array(rows)
    best = candidates.diagonal().argmax(axis=1)
    return unit(candidates[best, :, np.arange(len(best))]).reshape(*turns.shape[:-2], 4)


def compose(translation: ArrayLike, rotation: ArrayLike, scale: ArrayLike) -> Floats:
    """[..., 4, 4] that scales, then rotates, then translates."""
    linear = to_matrix(rotation) * np.asarray(scale, float)[..., None, :]
    matrix = np.zeros((*np.broadcast_shapes(linear.shape[:-2], np.shape(translation)[:-1]), 4, 4))
    matrix[..., :3, :3], matrix[..., :3, 3], matrix[..., 3, 3] = linear, translation, 1
    return matrix


def decompose(matrix: ArrayLike) -> tuple[Floats, Floats, Floats]:
    """Translation, rotation and scale of [..., 3 or 4, 4] without shear. A mirror shows as a negative x scale."""
    matrix = np.asarray(matrix, float)
    linear = matrix[..., :3, :3]
    x, y, z = linear[..., 0, :], linear[..., 1, :], linear[..., 2, :]
    scale = np.sqrt(x * x + y * y + z * z)
    scale[..., 0] *= np.where(np.vecdot(cross(x, y), z) < 0, -1, 1)
    return matrix[..., :3, 3], from_matrix(linear / np.where(scale == 0, 1, scale)[..., None, :]), scale
