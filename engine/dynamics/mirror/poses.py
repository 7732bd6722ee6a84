"""Poses and velocities, to Rapier and back."""

from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from rapier3d import Isometry3, RigidBody, Rotation3, Vec3

from engine.core.arrays import Floats

_HEADER = 2
"""Floats' worth of bytes before the numbers, in what `to_bytes` gives."""


class Motion(NamedTuple):
    """float32, in the world."""

    poses: Floats
    """[n, 7]: a quaternion as (x, y, z, w), and then a position."""
    velocities: Floats
    """[n, 3], of each centre of mass."""
    spins: Floats
    """[n, 3] radians a second."""


def vector(numbers: ArrayLike) -> Vec3:
    return Vec3(*np.asarray(numbers, float).tolist())


def isometry(position: ArrayLike, rotation: ArrayLike) -> Isometry3:
    """`rotation` is (x, y, z, w)."""
    x, y, z, w = np.asarray(rotation, float).tolist()
    return Isometry3(vector(position), Rotation3.from_quaternion(w, x, y, z))


def read_motion(bodies: Sequence[RigidBody]) -> Motion:
    """Rapier has no call for many bodies, and joining their bytes is three times as fast as reading their numbers."""
    return Motion(
        _joined(map(Isometry3.to_bytes, map(attrgetter("position"), bodies)), 7),
        read_vectors(map(attrgetter("linvel"), bodies)),
        read_vectors(map(attrgetter("angvel"), bodies)),
    )


def read_vectors(vectors: Iterable[Vec3]) -> Floats:
    return _joined(map(Vec3.to_bytes, vectors), 3)


def _joined(blobs: Iterable[bytes], width: int) -> Floats:
    return np.frombuffer(b"".join(blobs), "<f4").reshape(-1, _HEADER + width)[:, _HEADER:].copy()
