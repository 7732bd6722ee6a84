"""Laying out a blend space: its triangles, and the edges of its hull."""

import itertools
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.core.arrays import Bools, Floats
from engine.core.disk_cache import cached_on_disk

_ON_A_LINE = 1e-7
_NO_AREA = 1e-15
_SAME_POINT = 1e-6


class Topology(NamedTuple):
    order: tuple[int, ...]
    """The points, sorted, which makes the rest independent of how they were written."""
    corners: tuple[int, ...]
    """Three for each triangle, as places in `order`."""
    ends: tuple[int, ...]
    """Two for each edge of the hull, likewise."""
    furthest: int
    """The point that is furthest from the origin."""


@dataclass(frozen=True, eq=False)
class Space:
    """A blend's points. Those that are measured velocities spread out with the size of the entity."""

    points: Floats
    """[n, 2], at size 1."""
    is_measured: Bools
    keeps_order: bool
    """As a lerp's corners do."""

    @property
    def depends_on_size(self) -> bool:
        """Whether its topology may: only where measured points move past written ones."""
        return bool(self.points[self.is_measured].any() and self.points[~self.is_measured].any())

    def at(self, size: float) -> Floats:
        return np.where(self.is_measured[:, None] & self.depends_on_size, self.points * size, self.points)

    def repeats(self, size: float) -> list[tuple[int, int]]:
        """Each point that stands on an earlier one, after that one."""
        points = self.at(size)
        is_same = np.tril(np.linalg.norm(points[:, None] - points, axis=2) < _SAME_POINT, -1)
        return [(int(is_same[later].argmax()), int(later)) for later in np.flatnonzero(is_same.any(axis=1))]

    def topology(self, size: float) -> Topology:
        """Without the points that repeat."""
        points, repeated = self.at(size), {later for _, later in self.repeats(size)}
        order = list(range(len(points))) if self.keeps_order else np.lexsort(points.T[::-1]).tolist()
        order = [index for index in order if index not in repeated]
        triangles, edges = triangulate(points[order], is_lasting=size == 1 or not self.depends_on_size)
        corners = itertools.chain(*sorted(map(sorted, triangles)))
        furthest = order[np.linalg.norm(points[order], axis=1).argmax()]
        return Topology(tuple(order), tuple(corners), tuple(itertools.chain(*edges)), furthest)


def triangulate(points: Floats, is_lasting: bool = False) -> tuple[list[list[int]], list[list[int]]]:
    """For distinct [n, 2] points in sorted order.

    Points on a line have no triangles, and an edge between each pair of neighbours. Those that will be met again
    have their triangles kept on disk, which saves importing SciPy.
    """
    if len(points) == 1:
        return [], [[0, 0]]
    centered = points - points.mean(axis=0)
    _, spread, axes = np.linalg.svd(centered, full_matrices=False)
    if spread[1] <= spread[0] * _ON_A_LINE:
        return [], [list(pair) for pair in itertools.pairwise(np.argsort(centered @ axes[0]).tolist())]
    if len(points) == 3:
        return [[0, 1, 2]], [[0, 1], [1, 2], [2, 0]]
    scaled = centered / spread[0]
    return cached_on_disk([scaled], _delaunay, scaled) if is_lasting else _delaunay(scaled)


def _delaunay(scaled: Floats) -> tuple[list[list[int]], list[list[int]]]:
    from scipy.spatial import Delaunay

    corners = Delaunay(scaled).simplices
    corners = corners[np.abs(np.linalg.det(scaled[corners[:, 1:]] - scaled[corners[:, :1]])) > _NO_AREA]
    sides = np.sort(corners[:, [[0, 1], [1, 2], [2, 0]]].reshape(-1, 2), axis=1)
    edges, uses = np.unique(sides, axis=0, return_counts=True)
    return corners.tolist(), edges[uses == 1].tolist()
