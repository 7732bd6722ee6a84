"""Laying out a blend space: its triangles, and the edges of its hull."""

import itertools

import numpy as np

from engine.core.arrays import Floats

_ON_A_LINE = 1e-7
_NO_AREA = 1e-15


def triangulate(points: Floats) -> tuple[list[list[int]], list[list[int]]]:
    """For distinct [n, 2] points in sorted order, which makes the result independent of how they were written.

    Points on a line have no triangles, and an edge between each pair of neighbours.
    """
    if len(points) == 1:
        return [], [[0, 0]]
    centered = points - points.mean(axis=0)
    _, spread, axes = np.linalg.svd(centered, full_matrices=False)
    if spread[1] <= spread[0] * _ON_A_LINE:
        return [], [list(pair) for pair in itertools.pairwise(np.argsort(centered @ axes[0]).tolist())]
    if len(points) == 3:
        return [[0, 1, 2]], [[0, 1], [1, 2], [2, 0]]

    from scipy.spatial import Delaunay

    scaled = centered / spread[0]
    corners = Delaunay(scaled).simplices
    corners = corners[np.abs(np.linalg.det(scaled[corners[:, 1:]] - scaled[corners[:, :1]])) > _NO_AREA]
    sides = np.sort(corners[:, [[0, 1], [1, 2], [2, 0]]].reshape(-1, 2), axis=1)
    edges, uses = np.unique(sides, axis=0, return_counts=True)
    return corners.tolist(), edges[uses == 1].tolist()
