"""Rapier's shapes for the engine's colliders."""

from functools import lru_cache

import numpy as np
from rapier3d import Isometry3, SharedShape, TriMeshFlags

from engine.assets.derived import cached_by_contents
from engine.core.arrays import Floats
from engine.core.groups import connected
from engine.dynamics.parts import Part

SHEET = 0.01
"""Metres: half the thickness that a plane is given, under its surface."""
COPLANAR = 1 - 4e-4
"""The cosine above which Rapier makes one face of two triangles."""
NARROW = 0.1
"""A face that spans less than this share of its hull is too small to stand on."""


def convex_shape(part: Part) -> tuple[SharedShape, Floats]:
    """With the place of its origin, along its entity's axes."""
    if part.hull:
        return hull_shape(part.hull.points * part.scale), np.zeros(3)
    x, y, z = part.half.tolist()
    if part.rounding:
        return SharedShape.capsule_y(y, part.rounding) if y > 1e-9 else SharedShape.ball(part.rounding), part.center
    return SharedShape.cuboid(x, y or SHEET, z), part.center - (0, 0 if y else SHEET, 0)


def hull_shape(points: Floats) -> SharedShape:
    """Rapier touches with only the first four corners of a face, so a barrel or a sole would tip into the ground.

    Each wide face with more is therefore backed by a pyramid, on four corners that are well apart.
    """
    return _hull_shape(points.astype(np.float32).tobytes())


@lru_cache(256)
def _hull_shape(numbers: bytes) -> SharedShape:
    points = np.frombuffer(numbers, np.float32).reshape(-1, 3).copy()
    middle, least = points.mean(axis=0), NARROW * np.ptp(points, axis=0).max()
    faces = [face for face in _faces(points) if len(face) > 4 and np.ptp(face, axis=0).max() > least]
    shapes = [SharedShape.convex_hull(each) for each in (points, *(np.vstack([_quad(face), middle]) for face in faces))]
    return SharedShape.compound([(Isometry3.identity(), shape) for shape in shapes]) if faces else shapes[0]


@cached_by_contents
def _faces(points: Floats) -> list[Floats]:
    """The corners of each."""
    from scipy.spatial import ConvexHull

    hull = ConvexHull(points)
    normals = hull.equations[:, :3]
    own, side = np.nonzero(np.vecdot(normals[:, None], normals[hull.neighbors]) > COPLANAR)
    labels = connected(own, hull.neighbors[own, side].astype(np.int64), len(normals))
    return [points[np.unique(hull.simplices[labels == label])] for label in np.flatnonzero(np.bincount(labels) > 1)]


def _quad(corners: Floats) -> Floats:
    """The ends of a long diagonal, and the corner that is furthest from it on each side."""
    start = corners[np.linalg.norm(corners - corners.mean(axis=0), axis=1).argmax()]
    end = corners[np.linalg.norm(corners - start, axis=1).argmax()]
    areas = np.cross(corners - start, end - start)
    sides = areas @ areas[np.linalg.norm(areas, axis=1).argmax()]
    return np.array([start, end, corners[sides.argmax()], corners[sides.argmin()]])


def mesh_shape(corners: Floats) -> SharedShape | None:
    """Of [triangles, 3, 3], solid from both sides. None if they have no area."""
    corners = corners.astype(np.float32)
    corners = corners[np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]).any(axis=1)]
    if not len(corners):
        return None
    indices = np.arange(3 * len(corners), dtype=np.uint32).reshape(-1, 3)
    flags = TriMeshFlags.FIX_INTERNAL_EDGES_TWO_SIDED | TriMeshFlags.MERGE_DUPLICATE_VERTICES
    return SharedShape.trimesh(corners.reshape(-1, 3), indices, flags)
