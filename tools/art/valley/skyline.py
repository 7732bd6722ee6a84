"""Far mountains, as a ring of facets around the terrain."""

import numpy as np

from tools.art import palette
from tools.art.mesh import Mesh
from tools.art.noise import clouds
from tools.art.shapes import bands, bump, mix, ramp, turns, vectors

RINGS, SIDES = 11, 120
SUN_BEARING = np.radians(-128)
"""As a yaw. The range is low there."""


def skyline(seed: int = 9) -> Mesh:
    rng = np.random.default_rng(seed)
    around = turns(SIDES) + rng.uniform(-0.014, 0.014, (RINGS, SIDES))
    radius = np.geomspace(250, 1100, RINGS)[:, None] * rng.uniform(0.97, 1.03, (RINGS, SIDES))
    ridges = np.sum([-np.abs(clouds(rng, SIDES, 13 / 2**octave)) / 1.8**octave for octave in range(3)], axis=0)
    ranges = np.array([0.0, 0.3, 0.55, 0.4, 0.42, 0.8, 0.6, 0.62, 0.85, 1.0, 0.5])[:, None]
    gap = bump(np.angle(np.exp(1j * (around - SUN_BEARING))), 0, 0.5)
    y = radius * ranges * (0.31 + 0.07 * ridges[: 3 * RINGS : 3]).clip(0.05) * (1 - 0.45 * gap)
    points = vectors(radius * np.sin(around), y + 10, radius * np.cos(around))
    mesh = Mesh.of(points.reshape(-1, 3), bands(RINGS, SIDES).reshape(-1, 3)).faceted()
    if mesh.normals[:, 1].mean() < 0:
        mesh = Mesh.of(mesh.positions, mesh.faces[:, ::-1]).faceted()
    height = mesh.positions[:, 1] + rng.normal(0, 9, len(mesh.faces)).repeat(3)
    rock = mix(palette.NEEDLES, palette.SLATE, ramp(height, 30, 90))
    return mesh.painted(mix(rock, palette.IVORY, ramp(height, 135, 165)))
