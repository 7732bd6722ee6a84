"""The vector and rotation helpers that `engine` exports. Angles are degrees, as in a scene.

A rotation may be given as [pitch, yaw, roll] or as a quaternion (x, y, z, w); those returned are quaternions.
Games call these on every tick, with one number or vector, for which plain floats are ten times as fast as NumPy.
"""

import math
from typing import overload

import numpy as np
from numpy.typing import ArrayLike

from engine.core import rotations
from engine.core.arrays import Floats

_NUMBER = float, int


def normalize(vector: ArrayLike) -> Floats:
    """The same direction at length 1. A zero vector stays zero."""
    return np.array(_unit(parts)) if (parts := _one_vector(vector)) else rotations.unit(vector)


def horizontal_length(vector: ArrayLike) -> float:
    """The length of a 3D vector as seen from above."""
    x, _, z = np.asarray(vector).tolist()
    return math.hypot(x, z)


@overload
def lerp(start: float, end: float, share: float) -> float: ...
@overload
def lerp(start: ArrayLike, end: ArrayLike, share: float) -> Floats: ...
def lerp(start: ArrayLike, end: ArrayLike, share: float) -> float | Floats:
    """A number or vector `share` of the way from `start` to `end`. It goes on past them outside 0 to 1."""
    if isinstance(start, _NUMBER) and isinstance(end, _NUMBER) and isinstance(share, _NUMBER):
        return float(start * (1.0 - share) + end * share)
    return _plain(np.multiply(start, 1.0 - share) + np.multiply(end, share))


@overload
def move_toward(value: float, goal: float, step: float) -> float: ...
@overload
def move_toward(value: ArrayLike, goal: ArrayLike, step: float) -> Floats: ...
def move_toward(value: ArrayLike, goal: ArrayLike, step: float) -> float | Floats:
    """A number or point moved straight towards `goal` by at most `step`. It arrives exactly."""
    if isinstance(value, _NUMBER) and isinstance(goal, _NUMBER) and math.isfinite(goal - value):
        return float(goal if abs(goal - value) <= max(step, 0) else value + step * (1 if goal > value else -1))
    gap = np.subtract(goal, value, dtype=float)
    distance = float(np.linalg.norm(gap))
    return _plain(np.array(goal, float) if distance <= max(step, 0) else np.add(value, gap / distance * step))


def smoothstep(share: float) -> float:
    """Eases from 0 to 1 as `share` does, starting and ending at rest."""
    share = min(max(share, 0.0), 1.0)
    return share * share * (3 - 2 * share)


@overload
def wrap_angle(degrees: float) -> float: ...
@overload
def wrap_angle(degrees: ArrayLike) -> Floats: ...
def wrap_angle(degrees: ArrayLike) -> float | Floats:
    """The same angle from -180 up to 180, so `wrap_angle(b - a)` is the short turn from `a` to `b`."""
    if isinstance(degrees, _NUMBER):
        return float((degrees + 180.0) % 360 - 180)
    return _plain(np.add(degrees, 180.0) % 360 - 180)


def yaw_of(direction: ArrayLike) -> float:
    """The yaw that faces `direction`: 0 for +Z, and 90 for +X."""
    x, _, z = np.asarray(direction).tolist()
    return math.degrees(math.atan2(x, z))


def direction_of(yaw: float) -> Floats:
    """The horizontal unit vector that `yaw` faces."""
    return np.array([math.sin(math.radians(yaw)), 0.0, math.cos(math.radians(yaw))])


def to_quaternion(rotation: ArrayLike) -> Floats:
    """A rotation, in either form, as a unit quaternion (x, y, z, w)."""
    if turn := _one_rotation(rotation):
        return np.array(turn)
    if (shape := np.shape(rotation))[-1:] not in ((3,), (4,)):
        raise ValueError(f"a rotation is [pitch, yaw, roll] or a quaternion (x, y, z, w), not of shape {shape}")
    return rotations.from_euler(rotation) if shape[-1] == 3 else rotations.unit(rotation)


def to_euler(rotation: ArrayLike) -> Floats:
    """A rotation, in either form, as [pitch, yaw, roll]."""
    if turn := _one_rotation(rotation):
        return np.array(rotations.to_one_euler(turn))
    return rotations.to_euler(to_quaternion(rotation))


def rotate(rotation: ArrayLike, vector: ArrayLike) -> Floats:
    """`vector` turned by a rotation in either form: from an entity's own axes to the world's, given its `rotation`."""
    if (turn := _one_rotation(rotation)) and len(parts := _one_vector(vector)) == 3:
        (x, y, z, w), (a, b, c) = turn, parts
        i, j, k = 2 * (y * c - z * b), 2 * (z * a - x * c), 2 * (x * b - y * a)
        return np.array([a + w * i + (y * k - z * j), b + w * j + (z * i - x * k), c + w * k + (x * j - y * i)])
    return rotations.rotate(to_quaternion(rotation), vector)


def look_rotation(direction: ArrayLike) -> Floats:
    """The quaternion, free of roll, that points +Z along `direction`."""
    return rotations.facing(direction)


def slerp(start: ArrayLike, end: ArrayLike, share: float) -> Floats:
    """The quaternion `share` of the way between two rotations in either form, at even speed the short way round."""
    return rotations.slerp(to_quaternion(start), to_quaternion(end), share)


def _one_vector(value: ArrayLike) -> list[float]:
    """Its numbers, or none if it is anything else."""
    array = np.asarray(value, float)
    return array.tolist() if array.ndim == 1 and len(array) <= 4 else []


def _one_rotation(rotation: ArrayLike) -> tuple[float, ...]:
    """As a unit quaternion, or empty if it is anything else."""
    parts = _one_vector(rotation)
    if len(parts) == 3 and math.isfinite(sum(parts)):
        return rotations.from_one_euler(tuple(parts))
    return tuple(_unit(parts)) if len(parts) == 4 else ()


def _unit(parts: list[float]) -> list[float]:
    squares = 0.0
    for part in parts:
        squares += part * part
    length = max(math.sqrt(squares), 1e-12)
    return [part / length for part in parts]


def _plain(result: ArrayLike) -> float | Floats:
    """A Python float where it is one number, which can then be saved and compared as any other."""
    array = np.asarray(result)
    return array if array.ndim else float(array)
