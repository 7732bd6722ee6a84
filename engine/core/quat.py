"""Rotations for kernels: unit quaternions as (x, y, z, w) tuples. Angles are radians."""

import math
from typing import TypeAlias

import numpy as np

from engine.core import vec
from engine.core.arrays import Floats
from engine.core.kernel import inline
from engine.core.vec import Vec

Quat: TypeAlias = tuple[float, float, float, float]

IDENTITY: Quat = (0.0, 0.0, 0.0, 1.0)


@inline
def load(array: Floats) -> Quat:
    return np.float64(array[0]), np.float64(array[1]), np.float64(array[2]), np.float64(array[3])


@inline
def store(array: Floats, q: Quat) -> None:
    array[0], array[1], array[2], array[3] = q


@inline
def dot(a: Quat, b: Quat) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]


@inline
def unit(q: Quat) -> Quat:
    size = math.sqrt(dot(q, q))
    return (q[0] / size, q[1] / size, q[2] / size, q[3] / size) if size > vec.TINY else IDENTITY


@inline
def inverse(q: Quat) -> Quat:
    return -q[0], -q[1], -q[2], q[3]


@inline
def mul(a: Quat, b: Quat) -> Quat:
    """The rotation `b`, then `a`."""
    return (
        a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
        a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0],
        a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3],
        a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2],
    )


@inline
def rotate(q: Quat, v: Vec) -> Vec:
    axis = (q[0], q[1], q[2])
    twice = vec.scale(vec.cross(axis, v), 2.0)
    return vec.add(vec.along(v, twice, q[3]), vec.cross(axis, twice))


@inline
def about(axis: Vec, angle: float) -> Quat:
    """A turn about the unit vector `axis`."""
    sine = math.sin(angle / 2.0)
    return axis[0] * sine, axis[1] * sine, axis[2] * sine, math.cos(angle / 2.0)


@inline
def between(start: Vec, end: Vec) -> Quat:
    """The shortest turn from one direction to another; none if either has no length."""
    lengths = vec.length(start) * vec.length(end)
    w = lengths + vec.dot(start, end)
    if lengths < vec.TINY:
        return IDENTITY
    if w < 1e-12 * lengths:
        return about(vec.perpendicular(start), math.pi)
    axis = vec.cross(start, end)
    return unit((axis[0] / lengths, axis[1] / lengths, axis[2] / lengths, w / lengths))


@inline
def nlerp(a: Quat, b: Quat, t: float) -> Quat:
    """Normalised linear blend along the short arc."""
    s, t = 1.0 - t, math.copysign(t, dot(a, b))
    return unit((a[0] * s + b[0] * t, a[1] * s + b[1] * t, a[2] * s + b[2] * t, a[3] * s + b[3] * t))


@inline
def to_vector(q: Quat) -> Vec:
    """Axis times angle, the short way round."""
    axis = (q[0], q[1], q[2])
    sine = vec.length(axis)
    angle_per_sine = 2.0 * math.atan2(sine, abs(q[3])) / sine if sine > vec.TINY else 2.0
    return vec.scale(axis, math.copysign(angle_per_sine, q[3]))


@inline
def from_vector(v: Vec) -> Quat:
    return about(vec.unit(v, vec.X), vec.length(v))


@inline
def yaw_of(q: Quat) -> float:
    """The heading of the rotated +Z axis about Y."""
    forward = rotate(q, vec.Z)
    return math.atan2(forward[0], forward[2])


@inline
def wrap_angle(angle: float) -> float:
    """The same direction, from -pi to pi."""
    return (angle + math.pi) % math.tau - math.pi
