"""The convex shapes that a rigid body is made of: its own collider and those that hang from it."""

import math
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from engine.assets.derived import cached_by_contents
from engine.core.arrays import Bools, Floats, Record
from engine.ecs.world import World
from engine.physics.bodies import Bodies
from engine.physics.body_kernels import CONVEX

THINNEST = 1e-4
"""Metres. A shape that is thinner than this is flat."""


@dataclass(frozen=True, eq=False)
class Hull:
    """The convex hull of a mesh collider, before its entity's scale. A flat one has no planes."""

    points: Floats
    planes: Floats
    """[faces, 4]: a point p is inside where (p, 1) times each is negative."""
    volume: float


class Hulls:
    """Colliders that share their triangles share their hull."""

    def __init__(self, world: World) -> None:
        self._bodies = world.resource(Bodies)
        self._known: dict[Hashable, Hull] = {}

    def of(self, row: int) -> Hull:
        if (key := self._bodies.key_of(row)) not in self._known:
            self._known[key] = _hull(self._bodies.pieces(row).reshape(-1, 3))
        return self._known[key]


@cached_by_contents
def _hull(points: Floats) -> Hull:
    from scipy.spatial import ConvexHull, QhullError

    try:
        hull = ConvexHull(points)
    except QhullError:
        return Hull(points, np.zeros((0, 4)), 0.0)
    return Hull(points[hull.vertices], hull.equations, hull.volume if hull.volume > hull.area * THINNEST / 6 else 0.0)


@dataclass(frozen=True, eq=False)
class Part:
    """A collider as it is scaled, along its entity's axes: a rounded box, or a hull within that box."""

    center: Floats
    half: Floats
    rounding: float
    scale: Floats
    hull: Hull | None

    @classmethod
    def of(cls, solid: Record, scale: Floats, hull: Hull | None = None) -> "Part":
        """Of a row of `Bodies`. As for queries, a sphere or a capsule stays round, at its widest."""
        half, radius, (wide, tall, deep) = solid["half"], float(solid["radius"]), np.abs(scale).tolist()
        rounding = radius * max(wide, deep, tall if half[1] == 0 else 0.0)
        extent = np.array((half[0] * wide, max((half[1] + radius) * tall - rounding, 0.0), half[2] * deep))
        return cls(solid["offset"] * scale, extent, rounding, scale, hull)

    @property
    def volume(self) -> float:
        """0 if it is flat."""
        if self.half.min() + self.rounding < THINNEST / 2:
            return 0.0
        if self.hull:
            return self.hull.volume * abs(float(self.scale.prod()))
        if self.rounding:
            return math.pi * self.rounding**2 * (4 / 3 * self.rounding + 2 * float(self.half[1]))
        return 8 * float(self.half.prod())

    @property
    def reach(self) -> float:
        """Metres from its entity to its furthest point, at most."""
        return math.hypot(*(np.abs(self.center) + self.half)) + self.rounding

    def holds(self, points: Floats) -> Bools:
        if self.hull:
            return np.asarray((points / self.scale @ self.hull.planes[:, :3].T + self.hull.planes[:, 3] <= 0).all(1))
        gaps = np.maximum(np.abs(points - self.center) - self.half, 0)
        return np.asarray(np.linalg.norm(gaps, axis=1) <= self.rounding)


def part_at(world: World, row: int, scale: Floats) -> Part:
    solid = world.resource(Bodies).data[row]
    return Part.of(solid, scale, None if solid["kind"] == CONVEX else world.resource(Hulls).of(row))
