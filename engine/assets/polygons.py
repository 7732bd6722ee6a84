"""Polygons whose corners have attributes of their own, as FBX and OBJ hold them, turned into primitives."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.assets import limits
from engine.assets.mesh import Primitive, smooth_normals
from engine.core import rotations
from engine.core.arrays import Bools, Floats, Ints

MAX_CORNERS = 10_000
"""Of one polygon."""

_HASH_FACTORS = np.random.default_rng(0).integers(1 << 63, size=32, dtype=np.uint64) | np.uint64(1)
_POINT_BITS = np.uint64(26)
_TRIES_PER_CORNER = 8


@dataclass(frozen=True, eq=False)
class Polygons:
    points: Floats
    """[points, 3]."""
    corners: Ints
    """Into `points`, polygon after polygon. Every attribute has a float32 row for each."""
    sizes: Ints
    """Each polygon's corners. One with fewer than three is left out."""
    slots: Ints
    """Each polygon's material."""
    normals: Floats | None = None
    tangents: Floats | None = None
    uvs: Sequence[Floats] = ()
    """With v upward, as both formats have it."""
    colors: Floats | None = None

    @cached_property
    def starts(self) -> Ints:
        return np.asarray(np.cumsum(self.sizes) - self.sizes)

    @cached_property
    def facings(self) -> Floats:
        """[polygons, 3]: square to each, and as long as twice its area."""
        owners = np.repeat(np.arange(len(self.sizes)), self.sizes)
        spokes = self.points[self.corners] - self.points[self.corners[self.starts[owners]]]
        areas = np.cross(spokes, np.roll(spokes, -1, axis=0))  # the spoke after a polygon's last has no length
        return np.stack([np.bincount(owners, axis, len(self.sizes)) for axis in areas.T], axis=-1)

    def only(self, chosen: Ints) -> "Polygons":
        """Those polygons, with all the points."""
        sizes = self.sizes[chosen]
        kept = np.arange(sizes.sum()) + np.repeat(self.starts[chosen] - (np.cumsum(sizes) - sizes), sizes)
        normals, tangents, colors = (
            None if each is None else each[kept] for each in (self.normals, self.tangents, self.colors)
        )
        uvs = [each[kept] for each in self.uvs]
        return Polygons(self.points, self.corners[kept], sizes, self.slots[chosen], normals, tangents, uvs, colors)

    def primitives(self, budget: limits.Budget) -> Iterator[tuple[int, Primitive, Ints]]:
        """For each material in use: its slot, its triangles, and the point that each of their vertices is."""
        budget.spend(160 * len(self.corners))
        limits.check_limit("corners of a polygon", self.sizes.max(initial=0), MAX_CORNERS, budget.path)
        triangles, owners = self._triangles()
        keys, slots = self._vertex_keys(), self.slots[owners]
        order = np.argsort(slots, kind="stable")
        used, firsts = np.unique(slots[order], return_index=True)
        limits.check_limit("primitives", len(used), limits.MAX_PRIMITIVES, budget.path)
        for slot, chosen in zip(used.tolist(), np.split(order, firsts[1:]), strict=False):
            corners = triangles[chosen].ravel()
            distinct, indices = np.unique(keys[corners], return_inverse=True)
            vertices = np.empty(len(distinct), np.int64)
            vertices[indices] = corners
            yield slot, self._primitive(vertices, indices.astype(np.uint32).reshape(-1, 3)), self.corners[vertices]

    def _primitive(self, vertices: Ints, indices: Ints) -> Primitive:
        positions = self.points[self.corners[vertices]].astype(np.float32)
        normals = None if self.normals is None else rotations.unit(self.normals[vertices]).astype(np.float32)
        if normals is None or not (has_length := normals.any(axis=1, keepdims=True)).all():
            computed = smooth_normals(positions, indices)
            normals = computed if normals is None else np.where(has_length, normals, computed)
        return Primitive(
            positions,
            normals,
            indices,
            flat=self.normals is None,
            tangents=None if self.tangents is None else self.tangents[vertices],
            uvs=tuple(uvs[vertices] * np.array((1, -1), np.float32) + np.array((0, 1), np.float32) for uvs in self.uvs),
            colors=None if self.colors is None else self.colors[vertices],
        )

    def _vertex_keys(self) -> Ints:
        """The same for corners that are one vertex: their point, and under it a hash of their attributes."""
        attributes = (self.normals, self.tangents, self.colors, *self.uvs)
        hashes, factors = np.zeros(len(self.corners), np.uint64), iter(_HASH_FACTORS)
        for column in (column for each in attributes if each is not None for column in (each + 0).view(np.uint32).T):
            hashes += column * next(factors)
        return np.asarray(self.corners.astype(np.uint64) << (np.uint64(64) - _POINT_BITS) | hashes >> _POINT_BITS)

    def _triangles(self) -> tuple[Ints, Ints]:
        """[triangles, 3] of corners, and the polygon of each. What is convex is a fan."""
        counts = np.maximum(self.sizes - 2, 0)
        owners, firsts = np.repeat(np.arange(len(counts)), counts), np.cumsum(counts) - counts
        hubs = self.starts[owners]
        triangles = np.stack(
            [hubs, *(hubs + np.arange(len(owners)) - firsts[owners] + step for step in (1, 2))], axis=-1
        )
        if len(larger := np.flatnonzero(counts[owners] > 1)):
            a, b, c = self.points[self.corners[triangles[larger].T]]
            areas = np.cross(b - a, c - a)
            sums = np.stack([np.bincount(owners[larger], axis, len(counts)) for axis in areas.T], axis=-1)
            facings = sums[owners[larger]]
            is_folded = np.vecdot(areas, facings) <= 1e-9 * np.vecdot(facings, facings)
            folded = np.unique(owners[larger[is_folded & facings.any(axis=1)]])
            quads = folded[self.sizes[folded] == 4]
            for half, corners in enumerate(((1, 2, 3), (1, 3, 0))):
                triangles[firsts[quads] + half] = self.starts[quads, None] + corners
            for polygon in folded[self.sizes[folded] > 4].tolist():
                start, first = self.starts[polygon], firsts[polygon]
                outline = _flattened(self.points[self.corners[start : start + self.sizes[polygon]]], sums[polygon])
                triangles[first : first + counts[polygon]] = start + _clip_ears(outline)
        return triangles, owners


def _flattened(points: Floats, facing: Floats) -> Floats:
    """As complex numbers, anticlockwise."""
    axis = int(abs(facing).argmax())
    return np.asarray(points[:, (axis + 1) % 3] * np.sign(facing[axis]) + 1j * points[:, (axis + 2) % 3])


def _clip_ears(outline: Floats) -> Ints:
    """Cuts off corner after corner that holds no other. An outline that crosses itself runs out of tries: then any."""
    count = len(outline)
    triangles: list[tuple[int, int, int]] = []
    before, after = [(i - 1) % count for i in range(count)], [(i + 1) % count for i in range(count)]
    is_left: Bools = np.ones(count, bool)
    corner, tries = 0, _TRIES_PER_CORNER * count
    while len(triangles) < count - 2:
        ear = before[corner], corner, after[corner]
        if (tries := tries - 1) < 0 or _is_ear(outline[list(ear)], outline[is_left]):
            triangles.append(ear)
            is_left[corner], after[ear[0]], before[ear[2]] = False, ear[2], ear[0]
            corner = ear[0]
        else:
            corner = ear[2]
    return np.array(triangles)


def _is_ear(ear: Floats, others: Floats) -> bool:
    a, b, c = ear
    if ((b - a).conjugate() * (c - b)).imag <= 0:
        return False
    others = others[(others != a) & (others != b) & (others != c)]
    sides = [((end - start).conjugate() * (others - start)).imag >= 0 for start, end in ((a, b), (b, c), (c, a))]
    return not (sides[0] & sides[1] & sides[2]).any()
