"""Rapier's shapes for the engine's colliders."""

import numpy as np
from rapier3d import SharedShape, TriMeshFlags

from engine.core.arrays import Floats
from engine.dynamics.parts import Part

SHEET = 0.01
"""Metres: half the thickness that a plane is given, under its surface."""


def convex_shape(part: Part) -> tuple[SharedShape, Floats]:
    """With the place of its origin, along its entity's axes."""
    if part.hull:
        return SharedShape.convex_hull((part.hull.points * part.scale).astype(np.float32)), np.zeros(3)
    x, y, z = part.half.tolist()
    if part.rounding:
        return SharedShape.capsule_y(y, part.rounding) if y > 1e-9 else SharedShape.ball(part.rounding), part.center
    return SharedShape.cuboid(x, y or SHEET, z), part.center - (0, 0 if y else SHEET, 0)


def mesh_shape(corners: Floats) -> SharedShape | None:
    """Of [triangles, 3, 3], solid from both sides. None if they have no area."""
    corners = corners.astype(np.float32)
    corners = corners[np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]).any(axis=1)]
    if not len(corners):
        return None
    indices = np.arange(3 * len(corners), dtype=np.uint32).reshape(-1, 3)
    flags = TriMeshFlags.FIX_INTERNAL_EDGES_TWO_SIDED | TriMeshFlags.MERGE_DUPLICATE_VERTICES
    return SharedShape.trimesh(corners.reshape(-1, 3), indices, flags)
