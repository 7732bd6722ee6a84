"""Signed distances to the solids that a step can name: metres, negative inside, in the solid's own space."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from engine.core.arrays import Floats
from engine.voxels.config import VoxelStepConfig


@dataclass(frozen=True)
class Solid:
    low: ArrayLike
    high: ArrayLike
    distance: Callable[[Floats, Floats, Floats], Floats]
    """Of x, y and z arrays that broadcast. It need only be exact near the surface."""


def solid_of(step: VoxelStepConfig, cell: float) -> Solid:
    if step.terrain:
        heights, (width, depth) = step.terrain.read()
        base = min(float(heights.min()), 0.0) - cell / step.scale[1]  # so that the lowest ground is no hole
        low, high = (-width / 2, base, -depth / 2), (width / 2, float(heights.max()), depth / 2)
        return Solid(low, high, partial(_under_heights, heights, width, depth, base))
    if step.box:
        half = np.divide(step.box, 2)
        return Solid(-half, half, partial(_box, *half))
    if step.sphere:
        return Solid((-step.sphere,) * 3, (step.sphere,) * 3, partial(_capsule, step.sphere, step.sphere))
    size = step.cylinder or step.cone or step.capsule
    assert size is not None
    half = np.array([size.radius, size.height / 2, size.radius])
    return Solid(-half, half, partial(_cylinder if step.cylinder else _cone if step.cone else _capsule, *half[:2]))


def _box(width: float, height: float, depth: float, x: Floats, y: Floats, z: Floats) -> Floats:
    return np.asarray(np.maximum(np.maximum(abs(x) - width, abs(y) - height), abs(z) - depth))


def _capsule(radius: float, half_height: float, x: Floats, y: Floats, z: Floats) -> Floats:
    return np.asarray(np.sqrt(x**2 + z**2 + np.maximum(abs(y) - (half_height - radius), 0) ** 2) - radius)


def _cylinder(radius: float, half_height: float, x: Floats, y: Floats, z: Floats) -> Floats:
    return np.asarray(np.maximum(np.hypot(x, z) - radius, abs(y) - half_height))


def _cone(radius: float, half_height: float, x: Floats, y: Floats, z: Floats) -> Floats:
    flank = (np.hypot(x, z) * 2 * half_height + (y - half_height) * radius) / np.hypot(2 * half_height, radius)
    return np.asarray(np.maximum(flank, abs(y) - half_height))


def _under_heights(heights: Floats, width: float, depth: float, base: float, x: Floats, y: Floats, z: Floats) -> Floats:
    """Over the same triangles as a terrain's."""
    rows, columns = heights.shape
    u, v = np.clip(x / width + 0.5, 0, 1) * (columns - 1), np.clip(z / depth + 0.5, 0, 1) * (rows - 1)
    column, row = np.minimum(u.astype(int), columns - 2), np.minimum(v.astype(int), rows - 2)
    a, b, h10, h01 = u - column, v - row, heights[row, column + 1], heights[row + 1, column]
    near = a + b <= 1
    rise_u = np.where(near, h10 - heights[row, column], heights[row + 1, column + 1] - h01)
    rise_v = np.where(near, h01 - heights[row, column], heights[row + 1, column + 1] - h10)
    top = h10 + (a - 1) * rise_u + b * rise_v
    slant = np.sqrt(1 + (rise_u * (columns - 1) / width) ** 2 + (rise_v * (rows - 1) / depth) ** 2)
    sides = np.maximum(abs(x) - width / 2, abs(z) - depth / 2)
    return np.asarray(np.maximum(np.maximum((y - top) / slant, base - y), sides))
