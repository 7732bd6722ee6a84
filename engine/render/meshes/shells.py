"""The solid parts of a two-sided mesh. Their fronts hide their backs from the sun, so a shadow needs only those."""

from dataclasses import replace

import numpy as np

from engine.core.arrays import Bools
from engine.core.groups import connected
from engine.render.meshes.geometry import MeshData, group_rows

FEWEST_SOLID_TRIANGLES = 100
"""Fewer do not repay a draw of their own."""


def solids_first(geometry: MeshData) -> tuple[MeshData, int]:
    """With the triangles of its solids ahead of the rest, and how many those are. A morph may open any seam."""
    material = geometry.material
    casts_both_sides = material.two_sided and material.alpha_mode == "opaque"
    if not casts_both_sides or geometry.morphs is not None or len(geometry.indices) < FEWEST_SOLID_TRIANGLES:
        return geometry, 0
    is_solid = _solid_triangles(geometry)
    if (count := int(is_solid.sum())) < FEWEST_SOLID_TRIANGLES:
        return geometry, 0
    return replace(geometry, indices=geometry.indices[np.argsort(~is_solid, kind="stable")]), count


def _solid_triangles(geometry: MeshData) -> Bools:
    """Those of each connected shell that faces outward, and has no open edge however it is posed."""
    columns = [geometry.rest / geometry.extent * 1e5]
    if geometry.slots is not None and geometry.weights is not None:
        columns += [geometry.slots, geometry.weights * 1e3]
    representatives, position_of = group_rows(np.hstack(columns))
    starts = position_of[geometry.indices]
    ends, positions = starts[:, [1, 2, 0]], len(representatives)
    shells = connected(starts.ravel(), ends.ravel(), positions)
    edges, edge_of = np.unique(np.minimum(starts, ends) * positions + np.maximum(starts, ends), return_inverse=True)
    is_open = np.bincount(edge_of.ravel(), np.sign(ends - starts).ravel()) != 0
    shell_of = shells[starts[:, 0]]
    a, b, c = geometry.rest[geometry.indices.T] - geometry.rest[representatives[shell_of]].astype(float)
    is_solid = np.bincount(shell_of, (a * np.cross(b, c)).sum(axis=1), positions) > 0
    is_solid[shells[edges[is_open] // positions]] = False
    return np.asarray(is_solid[shell_of])
