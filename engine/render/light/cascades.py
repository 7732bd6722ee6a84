"""Where the sun's shadow maps lie.

Each covers a cube around a slice of the view. Its size does not depend on where the camera looks, and it moves by whole
texels, so the edges of shadows hold still as the camera moves.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from engine.core import rotations
from engine.core.arrays import Floats
from engine.render.view import View

SPLIT_RATIO = 4.0
"""How many times farther each cascade reaches than the one before."""
MARGIN = 1.05
CACHED_STEPS = 4
"""A cached cascade moves by a quarter of its width, and so only now and then."""
LOOSE_STEPS = 8


@dataclass(frozen=True)
class Cascade:
    sun_space: Floats
    """4 x 4: a rotation of the world, whose +Z is the way that the light travels."""
    center: tuple[float, ...]
    """In the sun's space."""
    radius: float

    @cached_property
    def matrix(self) -> Floats:
        """From the world to clip space."""
        rows = zip(self.sun_space.tolist(), self.center, strict=False)
        r = self.radius
        return np.array([*[(x / r, y / r, z / r, -at / r) for (x, y, z, _), at in rows], (0.0, 0.0, 0.0, 1.0)])

    @cached_property
    def planes(self) -> Floats:
        """Open toward the sun: whatever stands between it and the cube casts a shadow into the cube."""
        rows = list(zip(self.sun_space.tolist(), self.center, strict=False))
        lows = [(x, y, z, self.radius - at) for (x, y, z, _), at in rows[:2]]
        return np.array(lows + [(-x, -y, -z, self.radius + at) for (x, y, z, _), at in rows])

    def loosened(self) -> "Cascade":
        """A little larger and on a coarse grid, so that it holds this one for many frames of a walk."""
        step = self.radius / LOOSE_STEPS
        return Cascade(self.sun_space, snapped(self.center, step), self.radius + step / 2)


def sun_space(to_sun: Floats) -> Floats:
    """Left-handed, as clip space is, so that triangles keep their winding."""
    matrix = np.eye(4)
    matrix[:3, :3] = rotations.to_matrix(rotations.facing(to_sun)).T * [[1], [1], [-1]]
    return matrix


def fit_cascades(
    view: View, space: Floats, count: int, distance: float, texels: int, cached: bool = False
) -> list[Cascade]:
    eye, back = space[:3, :3].dot(view.pose[:3, :1:-1]).T.tolist()
    cascades = []
    for ahead, radius in _slices(math.hypot(*view.half_extents), count, distance):
        radius /= 1 - 1 / CACHED_STEPS if cached else 1
        step = 2 * radius / texels * (texels // CACHED_STEPS if cached else 1)
        center = [at - way * ahead for at, way in zip(eye, back, strict=True)]
        cascades.append(Cascade(space, snapped(center, step), radius))
    return cascades


@lru_cache(8)
def _slices(spread: float, count: int, distance: float) -> list[tuple[float, float]]:
    """How far ahead each sphere's centre is, and its radius."""
    slices = []
    for near, far in pairwise([0.0, *(distance / SPLIT_RATIO**step for step in reversed(range(count)))]):
        # As far from the slice's near corners as from its far ones.
        ahead = min((near + far) / 2 * (1 + spread**2), far)
        slices.append((ahead, math.hypot(far - ahead, far * spread) * MARGIN))
    return slices


def snapped(point: Sequence[float], step: float) -> tuple[float, ...]:
    return tuple([(at / step + 0.5) // 1 * step for at in point])
