"""Coarser versions of a model, for when it is small on screen: vertices that share a cell of a grid become one."""

from dataclasses import dataclass, replace

import numpy as np

from engine.core.arrays import Ints, Records
from engine.render.meshes.geometry import Geometry

CELLS_PER_RADIUS = (48, 24, 12, 6, 4, 2.5, 1.7, 1.2)
STRAY = 0.6
"""Of a cell: how far a surface strays. Vertices move farther, but mostly along it."""
FEWEST_TRIANGLES = 16
"""Below this a draw costs more than its triangles do."""
WORTHWHILE_SHARE = 0.7
"""A level must get down to this share of the triangles of the one before."""
KEPT_AREA = 0.4
"""A level that loses more of the surface has dissolved leaves or limbs, not just smoothed them."""


@dataclass(frozen=True)
class Detail:
    error: float
    """About how far it strays from the full model, in the model's metres."""
    geometries: list[Geometry]


def levels_of_detail(geometries: list[Geometry], radius: float) -> list[Detail]:
    """The model itself, then ever coarser versions."""
    levels, latest = [Detail(0.0, geometries)], geometries
    for cells in CELLS_PER_RADIUS:
        count = _triangles(levels[-1].geometries)
        if count <= FEWEST_TRIANGLES or radius <= 0:
            break
        cell = radius / cells
        latest = [_coarser(previous, cell, full.area) for full, previous in zip(geometries, latest, strict=True)]
        if _triangles(latest) <= WORTHWHILE_SHARE * count:
            levels.append(Detail(STRAY * cell, [geometry for geometry in latest if len(geometry.indices)]))
    return levels


def _triangles(geometries: list[Geometry]) -> int:
    return sum(len(geometry.indices) for geometry in geometries)


def _coarser(geometry: Geometry, cell: float, full_area: float) -> Geometry:
    if not len(geometry.indices):
        return geometry
    clustered = _clustered(geometry, cell)
    is_speck = full_area < 2 * cell * cell
    return clustered if is_speck or clustered.area >= KEPT_AREA * full_area else geometry


def _clustered(geometry: Geometry, cell: float) -> Geometry:
    """Each cluster takes the place and skinning of its outermost vertex. Creases and seams keep their own sides."""
    columns = [np.floor(geometry.rest / cell)]
    if geometry.slots is not None:
        columns.append(geometry.slots[:, :1])  # limbs that touch at rest must not be joined
    cluster = _groups(np.hstack(columns))
    leader = _outermost(geometry, cluster)[cluster]
    a, b, c = cluster[geometry.indices.T]
    triangles = geometry.indices[(a != b) & (b != c) & (c != a)]
    triangles = triangles[_first_of_each(cluster[triangles])]
    vertices = geometry.vertices
    sides = [
        cluster[:, None],
        np.rint(vertices["normal"] * 0.9),
        np.rint(vertices["uvs"] * 16),
        vertices["color"] // 0.1,
    ]
    corners = triangles.ravel()
    _, first, indices = np.unique(_groups(np.hstack(sides))[corners], return_index=True, return_inverse=True)
    kept, leaders = vertices[corners[first]], leader[corners[first]]
    kept["position"] = vertices["position"][leaders]
    return replace(
        geometry,
        vertices=kept,
        indices=indices.reshape(-1, 3).astype(np.uint32),
        rest=geometry.rest[leaders],
        slots=None if geometry.slots is None else geometry.slots[leaders],
        weights=None if geometry.weights is None else geometry.weights[leaders],
        morphs=None if geometry.morphs is None else geometry.morphs[:, leaders],
    )


def _first_of_each(triangles: Ints) -> Ints:
    """The distinct triangles, in their order. One that is wound the other way is the other side, and distinct."""
    turned = np.take_along_axis(triangles, (triangles.argmin(axis=1)[:, None] + np.arange(3)) % 3, axis=1)
    return np.sort(np.unique(_groups(turned), return_index=True)[1])


def _groups(rows: Records) -> Ints:
    """A number for each distinct row of whole numbers. Hashing them is many times faster than sorting them."""
    factors = np.random.default_rng(0).integers(1 << 62, size=rows.shape[1])
    return np.asarray(np.unique(np.nan_to_num(rows).astype(np.int64) @ factors, return_inverse=True)[1])


def _outermost(geometry: Geometry, cluster: Ints) -> Ints:
    """The vertex of each cluster that stands out farthest from the rest. A central one would shrink the outline."""
    points, sizes = geometry.rest, np.bincount(cluster)
    outward = points - (points.min(axis=0) + points.max(axis=0)) / 2
    outward /= np.maximum(np.ptp(points, axis=0), 1e-9)
    return np.asarray(np.lexsort((-(outward**2).sum(axis=1), cluster))[np.cumsum(sizes) - sizes])
