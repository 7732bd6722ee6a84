"""A camera as matrices and planes. Matrices act on column vectors."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from engine.core.arrays import Floats


@dataclass(frozen=True)
class View:
    pose: Floats
    """4 x 4, from the camera's space to the world, with no scale. The camera looks along its -Z."""
    fov: float
    """Vertical, in degrees."""
    aspect: float
    near: float
    far: float

    @property
    def eye(self) -> Floats:
        return self.pose[:3, 3]

    @property
    def forward(self) -> Floats:
        return -self.pose[:3, 2]

    @cached_property
    def half_extents(self) -> tuple[float, float]:
        """Half the width and height of what is seen one metre ahead."""
        half_height = math.tan(math.radians(self.fov) / 2)
        return half_height * self.aspect, half_height

    @cached_property
    def matrix(self) -> Floats:
        """From the world to the camera's space."""
        *axes, (x, y, z) = self.pose[:3].T.tolist()
        return np.array([*[(a, b, c, -(a * x + b * y + c * z)) for a, b, c in axes], (0.0, 0.0, 0.0, 1.0)])

    @property
    def projection(self) -> Floats:
        return _projection(*self.half_extents, self.near, self.far)

    @cached_property
    def view_projection(self) -> Floats:
        return np.asarray(self.projection.dot(self.matrix))

    @cached_property
    def planes(self) -> Floats:
        """As `frustum_planes` gives them."""
        return np.asarray(_lens_planes(*self.half_extents, self.near, self.far).dot(self.matrix))


@lru_cache(8)
def _lens_planes(x: float, y: float, near: float, far: float) -> Floats:
    return frustum_planes(_projection(x, y, near, far))


@lru_cache(8)
def _projection(x: float, y: float, near: float, far: float) -> Floats:
    depth = [0, 0, (far + near) / (near - far), 2 * far * near / (near - far)]
    projection = np.array([[1 / x, 0, 0, 0], [0, 1 / y, 0, 0], depth, [0, 0, -1, 0]])
    projection.flags.writeable = False
    return projection


def frustum_planes(view_projection: Floats) -> Floats:
    """[6, 4]: left, bottom, near, right, top, far. `plane @ (x, y, z, 1)` is metres inside each."""
    planes = np.concatenate([view_projection[3] + view_projection[:3], view_projection[3] - view_projection[:3]])
    return np.asarray(planes / np.maximum(np.sqrt((planes[:, :3] ** 2).sum(axis=1, keepdims=True)), 1e-30))
