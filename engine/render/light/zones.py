"""Where each kind of light reaches, so that a draw out of its reach can take a shader without it.

A software rasteriser runs both sides of every branch, so a lantern would cost as much on a far hill as underfoot.
"""

from typing import NamedTuple

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.render.view import View

DAYLIGHT, SMOOTH, FULL = range(3)
"""The tiers of lighting: the sun and sky alone; with the sun's shadows and plain point lights; and with all else."""

NOWHERE = np.zeros((0, 5))
EVERYWHERE = np.array([[0, 0, 0, np.inf, FULL]])


class Zones(NamedTuple):
    defines: tuple[dict[str, float], ...]
    """Of lighting.glsl, for each tier."""
    spheres: Floats
    """[count, 5]: a centre, a radius, and the tier that whatever touches it needs."""

    def tiers_of(self, centers: Floats, halves: Floats) -> Ints:
        """For boxes, as [3, count] each."""
        gaps = np.maximum(np.abs(centers - self.spheres[:, :3, None]) - halves, 0)
        touches = np.add.reduce(gaps * gaps, 1) < self.spheres[:, 3:4] ** 2
        return np.asarray(np.maximum.reduce(touches * self.spheres[:, 4:], initial=DAYLIGHT), np.int64)


def nearer_than(view: View, metres: float) -> tuple[float, ...]:
    """A sphere so large that its surface is as good as a plane, that far ahead of the camera."""
    return *(view.eye - view.forward * (999 * metres)).tolist(), 1000 * metres
