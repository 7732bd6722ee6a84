"""A soft thing at rest, in its entity's space: its nodes, and the surface that rides them. Like bodies share one."""

import math
import zlib
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import TypeAlias

import numpy as np

from engine.assets.cache import cached_by_assets
from engine.assets.derived import cached_by_contents
from engine.assets.mesh import Primitive, smooth_normals
from engine.assets.rig import Rig
from engine.core.arrays import Floats, Ints
from engine.core.errors import DataError
from engine.dynamics.parts import THINNEST
from engine.dynamics.soft import kernels
from engine.dynamics.soft.meshing import embed, fill
from engine.dynamics.soft.surface import check_closed, corners_of, primitives_of, refined, welded
from engine.dynamics.soft.tetrahedra import FACES, neighbours_of, spans_of, volumes_of
from engine.visuals.shape import ShapeConfig

MAX_CLOTH_TRIANGLES = 20_000
MAX_SIZE = 1000.0
USUAL_CUBES = 64
"""In the bounding box of a body that names no `cell`."""
USUAL_SQUARES = 12
"""Along the longest side of such a cloth."""
ACCURATE_LAYERS = 4
"""Linear tetrahedra are stiff in bending: a beam that is two deep bends 0.66 as far as it should."""

Source: TypeAlias = ShapeConfig | Rig
Triple: TypeAlias = tuple[float, float, float]


@dataclass(frozen=True, eq=False)
class Form:
    nodes: Floats
    triangles: Ints
    """What collides: [count, 3] nodes, anticlockwise from outside."""
    shares: Floats
    """The volume, or of cloth the area, that each node stands for, before the entity's scale."""
    primitives: tuple[Primitive, ...]

    @cached_property
    def checksum(self) -> int:
        """Of how its nodes are joined."""
        return zlib.crc32(self.triangles.astype("<i4").tobytes())

    def vertices(self, nodes: Floats) -> Floats:
        """[vertices, 2, 3]: positions and normals for all the primitives, end to end."""
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Solid(Form):
    tetrahedra: Ints
    neighbours: Ints

    def vertices(self, nodes: Floats) -> Floats:
        inverses, owners, weights, normals = self._binding
        gradients, out = np.zeros((len(nodes), 3, 3)), np.empty((len(owners), 2, 3))
        kernels.add_gradients(nodes, self.tetrahedra, inverses, gradients)
        kernels.carry_vertices(nodes, gradients, owners, weights, normals, out)
        return out

    @cached_property
    def _binding(self) -> tuple[Floats, Ints, Floats, Floats]:
        """Only drawing needs it."""
        points, normals = (np.vstack([getattr(each, key) for each in self.primitives]) for key in _VERTEX_KEYS)
        owners, weights = _embed(points.astype(float), self.nodes, self.tetrahedra)
        volumes = volumes_of(self.nodes, self.tetrahedra)
        inverses = np.linalg.inv(spans_of(self.nodes, self.tetrahedra)) * (volumes / volumes.mean())[:, None, None]
        return inverses, self.tetrahedra[owners], weights, normals.astype(float)


_VERTEX_KEYS = "positions", "normals"


@dataclass(frozen=True, eq=False)
class Sheet(Form):
    node_of: Ints
    """For each vertex that is drawn."""
    sides: Floats
    """[vertices, 1]: 1 on the front and -1 on the back."""

    def vertices(self, nodes: Floats) -> Floats:
        normals = smooth_normals(nodes, self.triangles)
        return np.stack([nodes[self.node_of], normals[self.node_of] * self.sides], axis=1)


def solid_form(source: Source, scale: Triple, cell: float | None, is_accurate: bool) -> Solid:
    return (_solid_of_rig if isinstance(source, Rig) else _solid_of_shape)(source, scale, cell, is_accurate)


def sheet_form(source: Source | tuple[float, float], scale: Triple, cell: float | None) -> Sheet:
    """Two numbers are the size of an upright rectangle."""
    return (_sheet_of_rig if isinstance(source, Rig) else _sheet_of_shape)(source, scale, cell)


def _solid(source: Source, scale: Triple, cell: float | None, is_accurate: bool) -> Solid:
    primitives, factors = primitives_of(source), np.array(scale)
    corners = corners_of(primitives)
    size = _size_of(corners * factors)
    if size.min() < THINNEST:
        raise DataError("this is flat, so there is nothing to fill", hint="give it some thickness, or make it `cloth`")
    _check_closed(corners)
    volume = abs(float(np.linalg.det(corners - corners[0, 0]).sum())) / 6
    if volume * factors.prod() < THINNEST * np.sort(size)[1:].prod() / 6:
        raise DataError("this surface encloses nothing", hint="give it some thickness, or make it `cloth`")
    cell = cell or _usual_cell(size, volume * float(factors.prod()))
    if is_accurate:
        cell = min(cell, max(cell / 2, float(size.min()) / ACCURATE_LAYERS))
    nodes, tetrahedra = _fill(corners * factors, cell)
    nodes, neighbours = nodes / factors, neighbours_of(tetrahedra)
    shares = np.bincount(tetrahedra.ravel(), np.repeat(volumes_of(nodes, tetrahedra), 4))
    surface = tuple(refined(each, factors, cell) for each in primitives)
    skin = tetrahedra[:, FACES][neighbours < 0]
    tetrahedra.flags.writeable = neighbours.flags.writeable = False
    return Solid(nodes, skin, shares * volume / shares.sum(), surface, tetrahedra, neighbours)


def _usual_cell(size: Floats, volume: float) -> float:
    """A side that is thinner than a cell still takes one, and a figure fills little of its bounding box."""
    sides = np.sort(size)[::-1]
    of_box = max(math.pow(sides[:count].prod() / USUAL_CUBES, 1 / count) for count in (1, 2, 3))
    fullness = volume / float(sides.prod())
    return of_box * math.cbrt(min(max(2 * fullness, 0.1), 1.0))


def _sheet(source: Source | tuple[float, float], scale: Triple, cell: float | None) -> Sheet:
    factors = np.array(scale)
    if isinstance(source, tuple):
        upright = np.array([[(1, 0, 0, 0), (0, 0, -1, 0), (0, 1, 0, 0), (0, 0, 0, 1)]], float)
        primitives = [primitives_of(ShapeConfig(plane=source))[0].placed(upright)]
    else:
        primitives = primitives_of(source)
    corners = corners_of(primitives)
    longest = 1.5 * (cell or _size_of(corners * factors).max() / USUAL_SQUARES)  # a square's diagonal, and a little
    fronts = [refined(each, factors, longest) for each in primitives]
    nodes, numbers = _welded(np.vstack([each.positions for each in fronts]).astype(float))
    node_of = np.split(numbers, np.cumsum([len(each.positions) for each in fronts[:-1]]))
    triangles = np.vstack([own[each.indices] for own, each in zip(node_of, fronts, strict=True)])
    triangles = triangles[np.sort(np.unique(np.sort(triangles, axis=1), axis=0, return_index=True)[1])]  # no backs
    a, b, c = nodes[triangles.T]
    areas = np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2
    if not areas.any():
        raise DataError("this surface has no area")
    triangles, areas = triangles[areas > 0], areas[areas > 0]
    if len(triangles) > MAX_CLOTH_TRIANGLES:
        hint = "use a larger `cell` or a simpler model: a few hundred suit a flag"
        raise DataError(f"{len(triangles):,} triangles are past cloth's limit of {MAX_CLOTH_TRIANGLES:,}", hint=hint)
    shares = np.maximum(np.bincount(triangles.ravel(), np.repeat(areas / 3, 3), len(nodes)), areas.mean() / 100)
    both = tuple(_with_back(each, own, triangles) for own, each in zip(node_of, fronts, strict=True))
    sides = np.concatenate([np.repeat((1.0, -1.0), len(own)) for own in node_of])[:, None]
    return Sheet(nodes, triangles, shares, both, np.hstack([np.tile(n, 2) for n in node_of]), sides)


def _with_back(front: Primitive, node_of: Ints, triangles: Ints) -> Primitive:
    """A model's own back is left out, since its normals would point the way of its front's."""
    kept = set(map(tuple, np.vstack([np.roll(triangles, turn, axis=1) for turn in range(3)]).tolist()))
    indices = front.indices[[tuple(each) in kept for each in node_of[front.indices].tolist()]]
    doubled = front.placed(np.tile(np.eye(4), (2, 1, 1)))
    return replace(doubled, indices=np.vstack([indices, indices[:, ::-1] + np.uint32(len(node_of))]))


def _size_of(corners: Floats) -> Floats:
    if (size := np.ptp(corners, axis=(0, 1))).max() > MAX_SIZE:
        raise DataError(f"this is {size.max():,.0f} m long, past the limit of {MAX_SIZE:,.0f} m for what is soft")
    return np.asarray(size)


_check_closed, _welded = cached_by_contents(check_closed), cached_by_contents(welded)
_fill, _embed = cached_by_contents(fill), cached_by_contents(embed)
_solid_of_rig, _solid_of_shape = cached_by_assets(_solid), lru_cache(32)(_solid)
_sheet_of_rig, _sheet_of_shape = cached_by_assets(_sheet), lru_cache(32)(_sheet)
