"""Where the sun's shadow maps lie.

Each covers a cube around a slice of the view. Its size does not depend on where the camera looks, and it moves by whole
texels, so the edges of shadows hold still as the camera moves.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from engine.core import rotations
from engine.core.arrays import Floats
from engine.render.view import View, frustum_planes

SPLIT_RATIO = 4.0
"""How many times farther each cascade reaches than the one before."""
MARGIN = 1.05
CACHED_STEPS = 4
"""A cached cascade moves by a quarter of its width, and so only now and then."""


@dataclass(frozen=True)
class Cascade:
    sun_space: Floats
    """4 x 4: a rotation of the world, whose +Z is the way that the light travels."""
    center: Floats
    """In the sun's space."""
    radius: float

    @cached_property
    def matrix(self) -> Floats:
        """From the world to clip space."""
        matrix = self.sun_space.copy()
        matrix[:3, 3] = -self.center
        matrix[:3] /= self.radius
        return matrix

    @cached_property
    def planes(self) -> Floats:
        """Open toward the sun: whatever stands between it and the cube casts a shadow into the cube."""
        return frustum_planes(self.matrix).take((0, 1, 3, 4, 5), axis=0)


def sun_space(to_sun: Floats) -> Floats:
    """Left-handed, as clip space is, so that triangles keep their winding."""
    matrix = np.eye(4)
    matrix[:3, :3] = rotations.to_matrix(rotations.facing(to_sun)).T * [[1], [1], [-1]]
    return matrix


def fit_cascades(
    view: View, space: Floats, count: int, distance: float, texels: int, cached: bool = False
) -> list[Cascade]:
    ends = [0.0, *(distance / SPLIT_RATIO**step for step in reversed(range(count)))]
    spread = float(np.hypot(*view.half_extents))
    cascades = []
    for near, far in pairwise(ends):
        # As far from the slice's near corners as from its far ones.
        ahead = min((near + far) / 2 * (1 + spread**2), far)
        radius = float(np.hypot(far - ahead, far * spread)) * MARGIN
        radius /= 1 - 1 / CACHED_STEPS if cached else 1
        step = 2 * radius / texels * (texels // CACHED_STEPS if cached else 1)
        center = space[:3, :3] @ (view.eye + view.forward * ahead)
        cascades.append(Cascade(space, np.round(center / step) * step, radius))
    return cascades
