"""Orders in which what lies close together follows closely."""

from dataclasses import replace
from functools import cache

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.render.meshes.geometry import MeshData

FEWEST_TRIANGLES = 200
"""A smaller mesh fits a driver's cache of vertices in any order."""
_BITS = 10


def z_order(points: Floats) -> Ints:
    """Along a Morton curve through [count, 2 or 3] points."""
    if not len(points):
        return np.zeros(0, np.int64)
    offsets, axes = np.nan_to_num(points - points.min(axis=0)), points.shape[1]
    cells = (offsets * (((1 << _BITS) - 1) / max(float(offsets.max()), 1e-6))).astype(np.int64)
    return np.argsort(np.take(_spread(axes), cells, mode="clip") @ (1 << np.arange(axes)), kind="stable")


@cache
def _spread(axes: int) -> Ints:
    """Each number with its bits that far apart."""
    return np.asarray(sum(((np.arange(1 << _BITS) >> bit) & 1) << (axes * bit) for bit in range(_BITS)))


def in_cache_order(geometry: MeshData) -> MeshData:
    """A driver shades a vertex again if it was last used long ago. In a file's own order that is often most of them.

    What is blended keeps its order, which shows.
    """
    if len(geometry.indices) < FEWEST_TRIANGLES or geometry.material.alpha_mode == "blend":
        return geometry
    triangles = geometry.indices[z_order(geometry.rest[geometry.indices[:, 0]])]
    corners, first_uses = triangles.ravel(), np.full(len(geometry.vertices), triangles.size)
    np.minimum.at(first_uses, corners, uses := np.arange(len(corners)))
    order, numbers = corners[first_uses[corners] == uses], np.zeros(len(geometry.vertices), np.uint32)
    numbers[order] = np.arange(len(order))
    return replace(geometry.of_vertices(order), indices=numbers[triangles])
