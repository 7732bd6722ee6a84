"""Vectors for kernels: tuples of three floats, which live in registers."""

import math
from typing import TypeAlias

import numpy as np

from engine.core.arrays import Floats
from engine.core.kernel import inline

Vec: TypeAlias = tuple[float, float, float]

ZERO: Vec = (0.0, 0.0, 0.0)
X: Vec = (1.0, 0.0, 0.0)
Y: Vec = (0.0, 1.0, 0.0)
Z: Vec = (0.0, 0.0, 1.0)
TINY = 1e-12


@inline
def load(array: Floats) -> Vec:
    return np.float64(array[0]), np.float64(array[1]), np.float64(array[2])


@inline
def store(array: Floats, v: Vec) -> None:
    array[0], array[1], array[2] = v


@inline
def add(a: Vec, b: Vec) -> Vec:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@inline
def sub(a: Vec, b: Vec) -> Vec:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@inline
def mul(a: Vec, b: Vec) -> Vec:
    return a[0] * b[0], a[1] * b[1], a[2] * b[2]


@inline
def scale(v: Vec, factor: float) -> Vec:
    return v[0] * factor, v[1] * factor, v[2] * factor


@inline
def along(origin: Vec, direction: Vec, distance: float) -> Vec:
    return add(origin, scale(direction, distance))


@inline
def lerp(a: Vec, b: Vec, t: float) -> Vec:
    return along(a, sub(b, a), t)


@inline
def dot(a: Vec, b: Vec) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inline
def cross(a: Vec, b: Vec) -> Vec:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@inline
def length(v: Vec) -> float:
    return math.sqrt(dot(v, v))


@inline
def distance(a: Vec, b: Vec) -> float:
    return length(sub(a, b))


@inline
def unit(v: Vec, fallback: Vec) -> Vec:
    """`v` at length 1, or `fallback` where it has no direction."""
    size = length(v)
    return scale(v, 1.0 / size) if size > TINY else fallback


@inline
def reject(v: Vec, axis: Vec) -> Vec:
    """The part of `v` at right angles to the unit vector `axis`."""
    return along(v, axis, -dot(v, axis))


@inline
def perpendicular(v: Vec) -> Vec:
    """Some unit vector at right angles to `v`."""
    return unit(cross(v, X if abs(v[0]) < abs(v[1]) + abs(v[2]) else Y), Z)


@inline
def angle_about(axis: Vec, start: Vec, end: Vec) -> float:
    """The anticlockwise angle from `start` to `end`, as seen down the unit vector `axis`."""
    return math.atan2(dot(cross(start, end), axis), dot(start, end) - dot(start, axis) * dot(end, axis))


@inline
def is_finite(v: Vec) -> bool:
    return math.isfinite(v[0] + v[1] + v[2])


@inline
def clamp(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@inline
def smoothstep(t: float) -> float:
    t = clamp(t, 0.0, 1.0)
    return t * t * (3.0 - 2.0 * t)


@inline
def approach(seconds: float, time_constant: float) -> float:
    """The share of a gap that exponential smoothing closes in `seconds`, the same however they are sliced."""
    return 1.0 - math.exp(-seconds / time_constant) if time_constant > 0.0 else 1.0
