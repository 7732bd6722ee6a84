"""The head's surface as a map. A spot on it is (degrees toward the left ear, degrees up, metres off the skin).

Features are drawn and moved on this map, so whatever an expression does, they slide over the skull.
"""

import numpy as np
from numpy.typing import ArrayLike

from engine.core import rotations
from engine.core.arrays import Floats
from tools.art.shapes import vectors

CENTER = np.array([0, 1.49, 0.005])
_CRANIUM = (0, 0.018, -0.006), (0.126, 0.13, 0.132)
_CHEEKS = (0, -0.048, 0.02), (0.119, 0.083, 0.108)
_CHIN = (0, -0.05, 0.04), (0.075, 0.084, 0.083)
_SHARPNESS = 24


def direction(spots: ArrayLike) -> Floats:
    around, up = np.moveaxis(np.radians(np.asarray(spots, float)[..., :2]), -1, 0)
    return vectors(np.sin(around) * np.cos(up), np.sin(up), np.cos(around) * np.cos(up))


def point(spots: ArrayLike) -> Floats:
    rays = direction(spots)
    return np.asarray(CENTER + rays * (_radius(rays) + np.asarray(spots)[..., 2])[..., None])


def normal(spots: ArrayLike) -> Floats:
    rays = direction(spots)
    nudged = rotations.unit(rays[..., None, :] + 1e-4 * np.eye(3))
    slope = (_radius(nudged) / _radius(rays)[..., None] - 1) / 1e-4
    return rotations.unit(rays - slope)


def _radius(rays: Floats) -> Floats:
    """A smooth union: the soft maximum of how far each ray runs inside each ellipsoid."""
    total = np.zeros(rays.shape[:-1])
    for center, radii in _CRANIUM, _CHEEKS, _CHIN:
        ray, middle = rays / radii, np.divide(center, radii)
        a, b, c = np.vecdot(ray, ray), ray @ middle, middle @ middle - 1
        total += ((b + np.sqrt(b * b - a * c)) / a) ** _SHARPNESS
    return np.asarray(total ** (1 / _SHARPNESS))
