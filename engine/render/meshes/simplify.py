"""Coarser versions of a model, for when it is small on screen."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from engine.assets.material import Material
from engine.core.arrays import Bools, Floats, Ints
from engine.core.disk_cache import cached_on_disk, content_key
from engine.render.meshes.collapsing import ATTRIBUTES, CORNER, NONE, POSITION, build_quadrics, collapse
from engine.render.meshes.geometry import MeshData, area_of, group_rows

ERRORS = 0.006 * 1.6 ** np.arange(10)
"""Of the model's radius: those at which a level is tried."""
SWEEPS = (0.35, 0.42, 0.5)
"""Mean errors, as shares of a level's greatest. They rise so that the cheapest edges go first."""
FEWEST_TRIANGLES = 12
"""Below this a draw costs more than its triangles do."""
WORTHWHILE_SHARE = 0.7
"""A level must get down to this share of the triangles of the one before."""
KEPT_AREA = 0.5
"""A level that loses more of the surface has dissolved leaves or limbs, not just smoothed them."""
COLOR_WEIGHT, NORMAL_WEIGHT, SKIN_WEIGHT, MORPH_WEIGHT = 0.25, 0.08, 0.2, 5.0
SHARP_COLOR = 0.2


@dataclass(frozen=True)
class Detail:
    error: float
    """About how far it strays from the full model, in the model's metres."""
    geometries: list[MeshData]


class _Reduced(NamedTuple):
    """A vertex keeps its own normal, colour and uv, and moves and is skinned as its new position is."""

    vertices: Ints
    """Of the full geometry, as are the next."""
    positions: Ints
    indices: Ints

    def of(self, full: MeshData) -> MeshData:
        vertices = full.vertices.take(self.vertices)
        vertices["position"] = full.vertices["position"][self.positions]
        tangents = None if full.tangents is None else full.tangents[self.vertices]
        return replace(full.of_vertices(self.positions), vertices=vertices, tangents=tangents, indices=self.indices)


def levels_of_detail(geometries: list[MeshData], radius: float) -> list[Detail]:
    """The model itself, then ever coarser versions."""
    levels = [Detail(0.0, geometries)]
    if sum(len(geometry.indices) for geometry in geometries) > FEWEST_TRIANGLES and radius > 0:
        key = content_key([geometries, radius], ignoring=(Material,))
        for error, parts in cached_on_disk([key], _reductions, geometries, radius):
            levels.append(Detail(error, [part.of(geometries[number]) for number, part in parts.items()]))
    return levels


def _reductions(geometries: list[MeshData], radius: float) -> list[tuple[float, dict[int, _Reduced]]]:
    """Each level's error, and what is left of each geometry that has not vanished."""
    meshes, levels = [_Simplifier(geometry) for geometry in geometries], []
    count = sum(len(geometry.indices) for geometry in geometries)
    for error in (radius * ERRORS).tolist():
        left = sum(mesh.reduce(error) for mesh in meshes)
        if 0 < left <= WORTHWHILE_SHARE * count and count > FEWEST_TRIANGLES:
            levels.append((error, {number: mesh.reduced() for number, mesh in enumerate(meshes) if len(mesh.kept)}))
            count = left
    return levels


class _Simplifier:
    """One geometry as its edges are taken out."""

    def __init__(self, full: MeshData) -> None:
        self.full, self._attributes, self._sweep, self._has_dissolved = full, _attributes(full), 0, False
        columns = [full.rest / full.extent * 1e5]
        if full.slots is not None:
            columns.append(full.slots[:, :1])  # limbs that touch at rest must not be joined
        self._representatives, position_of = group_rows(np.hstack(columns))
        self._places = np.zeros(len(self._representatives), POSITION)
        self._places["point"], self._places["first"] = full.rest[self._representatives], NONE
        self._corners = np.zeros(full.indices.shape, CORNER)
        self._corners["vertex"], self._corners["position"] = full.indices, position_of[full.indices]
        self._corners["on_border"] = _borders(full, position_of)
        build_quadrics(self._places, self._corners.ravel())
        self.kept = self._corners.copy()
        """[triangles, 3] of corners."""

    def reduce(self, error: float) -> int:
        """Returns how many triangles are left."""
        if not self._has_dissolved:
            for share in SWEEPS:
                self._sweep += 1
                collapse(self._places, self._corners.ravel(), self._attributes, (share * error) ** 2, self._sweep)
            kept = self._corners.compress(~self._corners["gone"][:, 0], axis=0)
            is_speck = self.full.area < 4 * error * error
            if is_speck or area_of(self._places["point"], kept["position"]) >= KEPT_AREA * self.full.area:
                self.kept = kept
            else:
                self._has_dissolved = True
        return len(self.kept)

    def reduced(self) -> _Reduced:
        corners = self.kept.ravel()
        pairs = corners["position"] * len(self.full.vertices) + corners["vertex"]
        _, first, indices = np.unique(pairs, return_index=True, return_inverse=True)
        positions = self._representatives[corners["position"][first]]
        return _Reduced(corners["vertex"][first], positions, indices.reshape(-1, 3).astype(np.uint32))


def _attributes(geometry: MeshData) -> Floats:
    """[vertices, ATTRIBUTES]: far apart for vertices that differ in colour, normal, skinning or morphs."""
    attributes = np.zeros((len(geometry.vertices), ATTRIBUTES))
    attributes[:, :3] = COLOR_WEIGHT * np.sqrt(np.abs(geometry.vertices["color"][:, :3]))
    attributes[:, 3:6] = NORMAL_WEIGHT * geometry.vertices["normal"]
    if geometry.slots is not None and geometry.weights is not None:
        bearings = np.random.default_rng(0).normal(size=(int(geometry.slots.max()) + 1, ATTRIBUTES - 6))
        bearings *= SKIN_WEIGHT / np.linalg.norm(bearings, axis=1, keepdims=True)
        attributes[:, 6:] = np.einsum("vk,vkt->vt", geometry.weights, bearings[geometry.slots])
    if geometry.morphs is not None:
        signs = np.random.default_rng(0).choice((-1, 1), len(geometry.morphs))
        attributes[:, 6:9] += np.tensordot(signs, geometry.morphs[:, :, 0], 1) * (MORPH_WEIGHT / geometry.extent)
    return attributes


def _borders(geometry: MeshData, position_of: Ints) -> Bools:
    """[triangles, 3]: whether the edge from each corner is open, or lies along a seam or a sharp change of colour."""
    vertices = geometry.vertices
    _, side_of = group_rows(np.hstack([position_of[:, None], vertices["uvs"] * 64, vertices["color"] * 8]))
    starts = side_of[geometry.indices]
    ends = starts[:, [1, 2, 0]]
    colors = vertices["color"][geometry.indices]
    is_sharp = np.abs(colors - colors[:, [1, 2, 0]]).max(axis=2) > SHARP_COLOR
    is_open = ~np.isin(starts * len(vertices) + ends, ends * len(vertices) + starts)
    return np.asarray(is_open | (is_sharp[:, [1, 2, 0]] & ~is_sharp))
