"""Primitives and rigs as the vertex arrays that are drawn: one for each material, where they can be merged."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.assets.material import Material
from engine.assets.mesh import Part, Primitive
from engine.assets.rig import Rig
from engine.core import rotations
from engine.core.arrays import Floats, Ints, Records

VERTEX = np.dtype([("position", "3f4"), ("normal", "3f4"), ("uvs", "4f4"), ("color", "4f4")])
MAX_INFLUENCES = 12
COARSE_AREA = 2.0
"""Square metres to a triangle."""
CONVEX_PAIRS = 4_000_000
MAX_SORTED_PARTS = 32
"""Of one blended material in one model. Past that, neighbours share a draw and a place in the order."""

_HASH_FACTORS = np.random.default_rng(0).integers(1 << 62, size=3 + 2 * MAX_INFLUENCES)


@dataclass(frozen=True, eq=False)
class MeshData:
    vertices: Records
    indices: Ints
    """[triangles, 3] uint32."""
    material: Material
    flat: bool
    rest: Floats
    """[vertices, 3]: where they stand in the entity's space, at rest."""
    slots: Ints | None = None
    """[vertices, influences], into the rig's `Palette`; None for what never moves."""
    weights: Floats | None = None
    morphs: Floats | None = None
    """[targets, vertices, 2, 3]: offsets of position and normal."""
    first_morph: int = 0
    tangents: Floats | None = None
    """[vertices, 4]: the file's own, where its material has a normal map."""
    is_streamed: bool = False
    """Then its vertices are written to, and keep their order."""

    @cached_property
    def area(self) -> float:
        return area_of(self.rest, self.indices)

    @cached_property
    def anchor(self) -> tuple[Floats, int]:
        """Its middle as (x, y, z, 1), before any pose, and the slot that carries most of it."""
        points = self.vertices["position"]
        middle = np.append((points.min(axis=0) + points.max(axis=0)) / 2, np.float32(1))
        return middle, 0 if self.slots is None else int(np.bincount(self.slots[:, 0]).argmax())

    @cached_property
    def is_convex(self) -> bool:
        """Then no front of it hides another. One that is posed, or too large to tell quickly, counts as not."""
        if self.slots is not None or len(self.indices) * len(self.rest) > CONVEX_PAIRS:
            return False
        a, b, c = self.rest.astype(float)[self.indices.T]
        normals = np.cross(b - a, c - a)
        heights = (self.rest @ normals.T).max(axis=0) - (a * normals).sum(axis=1)
        return bool((heights <= 1e-3 * self.extent * np.linalg.norm(normals, axis=1) + 1e-9 * self.extent**3).all())

    @property
    def extent(self) -> float:
        return max(float(np.ptp(self.rest, axis=0).max()), 1e-9)

    @property
    def is_coarse(self) -> bool:
        """Whether its vertices may lie too far apart to catch a point light. A box is stretched to any size."""
        return len(self.indices) <= 12 or self.area > COARSE_AREA * len(self.indices)

    def of_vertices(self, chosen: Ints) -> "MeshData":
        """With those vertices in that order, and `indices` still to be replaced."""
        return replace(
            self,
            vertices=self.vertices.take(chosen),  # indexing would copy each record field by field
            rest=self.rest[chosen],
            slots=None if self.slots is None else self.slots[chosen],
            weights=None if self.weights is None else self.weights[chosen],
            morphs=None if self.morphs is None else self.morphs[:, chosen],
            tangents=None if self.tangents is None else self.tangents[chosen],
        )


@dataclass(frozen=True, eq=False)
class Palette:
    """The matrices that a rig's vertices follow: each skin's joints, and each node that carries a rigid mesh."""

    nodes: Ints
    inverse_binds: Floats
    """[slots, 3, 4]."""
    spheres: Floats
    """[slots, 4]: around the vertices that follow a slot, with all morphs at full weight. A radius of -1 has none."""


def static_geometry(primitives: Iterable[Primitive]) -> list[MeshData]:
    return _merged(_plain(primitive) for primitive in primitives)


def streamed_geometry(primitives: Iterable[Primitive]) -> list[MeshData]:
    return [replace(_plain(primitive), is_streamed=True) for primitive in primitives]


def rest_geometry(rig: Rig) -> list[MeshData]:
    """A rig with its rest pose and default morphs baked in."""
    return _merged(_baked(rig, part, primitive) for part, primitive in _primitives(rig))


def posable_geometry(rig: Rig) -> tuple[list[MeshData], Palette]:
    """Rigid parts become vertices with one influence, so that they share a draw with the skin."""
    nodes: list[int] = []
    binds, first_slots, pieces = [], {}, []
    for part, primitive in _primitives(rig):
        if (carrier := part.skin or part.node) not in first_slots:
            first_slots[carrier] = len(nodes)
            nodes += part.skin.joints.tolist() if part.skin else [part.node]
            binds.append(part.skin.inverse_binds if part.skin else np.eye(4)[None])
        pieces.append(_posable(rig, part, primitive, first_slots[carrier]))
    inverse_binds = np.concatenate([np.zeros((0, 4, 4)), *binds])[:, :3].astype(np.float32)
    return _merged(pieces), Palette(np.array(nodes, np.int64), inverse_binds, _slot_spheres(pieces, len(nodes)))


def area_of(points: Floats, triangles: Ints) -> float:
    a, b, c = points[triangles.T]
    return float(np.linalg.norm(np.cross(b - a, c - a), axis=1).sum()) / 2


def group_rows(rows: Records) -> tuple[Ints, Ints]:
    """Of the rows that round to the same: the first of each group, and each one's group. Hashing beats sorting them."""
    hashes = np.rint(np.nan_to_num(rows)).astype(np.int64) @ _HASH_FACTORS[: rows.shape[1]]
    _, firsts, group_of = np.unique(hashes, return_index=True, return_inverse=True)
    return np.unique(firsts[group_of], return_inverse=True)  # in the rows' own order, to keep neighbours near in memory


def bounding_sphere(geometries: list[MeshData]) -> Floats:
    """Centre and radius, at rest."""
    points = np.concatenate([geometry.rest for geometry in geometries] or [np.zeros((1, 3))])
    center = (points.min(axis=0) + points.max(axis=0)) / 2
    return np.array([*center, np.sqrt(((points - center) ** 2).sum(axis=1).max())], np.float32)


def _primitives(rig: Rig) -> Iterator[tuple[Part, Primitive]]:
    return ((part, primitive) for part in rig.model.parts for primitive in part.primitives if len(primitive.indices))


def _plain(primitive: Primitive) -> MeshData:
    vertices = np.zeros(len(primitive.positions), VERTEX)
    vertices["position"], vertices["normal"] = primitive.positions, primitive.normals
    vertices["color"] = 1 if primitive.colors is None else primitive.colors
    for i, uvs in enumerate(primitive.uvs[:2]):
        vertices["uvs"][:, 2 * i : 2 * i + 2] = uvs
    indices = np.asarray(primitive.indices, np.uint32).reshape(-1, 3)
    if indices.size and indices.max() >= len(vertices):
        raise ValueError(f"a triangle names vertex {indices.max()}, but the mesh has only {len(vertices)}")
    tangents = primitive.tangents if primitive.material.normal_map and not primitive.flat else None
    return MeshData(vertices, indices, primitive.material, primitive.flat, vertices["position"], tangents=tangents)


def _wound(rig: Rig, part: Part, primitive: Primitive) -> MeshData:
    """With its triangles turned over if its node is mirrored, so that their fronts stay anticlockwise."""
    geometry = _plain(primitive)
    mirrored = np.linalg.det(rig.still_matrices[part.node, :3, :3]) < 0
    rest = part.deform(primitive, rig.still_matrices, rig.model.morph_defaults).astype(np.float32)
    return replace(geometry, rest=rest, indices=geometry.indices[:, ::-1] if mirrored else geometry.indices)


def _baked(rig: Rig, part: Part, primitive: Primitive) -> MeshData:
    geometry, normals = _wound(rig, part, primitive), primitive.normals
    if primitive.morph_normals is not None:
        normals = normals + np.tensordot(rig.model.morph_defaults[part.morphs], primitive.morph_normals, 1)
    if part.skin and primitive.joints is not None and primitive.weights is not None:
        turns = _normal_matrices(rig.still_matrices[part.skin.joints] @ part.skin.inverse_binds)
        normals = np.einsum("vk,vkij,vj->vi", primitive.weights, turns[primitive.joints], normals, optimize=True)
    else:
        normals = normals @ _normal_matrices(rig.still_matrices[part.node]).T
    geometry.vertices["position"], geometry.vertices["normal"] = geometry.rest, rotations.unit(normals)
    if geometry.tangents is None:
        return geometry
    linear = rig.rest_matrices[part.node, :3, :3]
    if part.skin and primitive.joints is not None and primitive.weights is not None:
        joints = (rig.rest_matrices[part.skin.joints] @ part.skin.inverse_binds)[:, :3, :3]
        linear = np.einsum("vk,vkij->vij", primitive.weights, joints[primitive.joints])
    along = rotations.unit((linear @ geometry.tangents[:, :3, None])[..., 0])
    return replace(
        geometry, tangents=np.column_stack([along, geometry.tangents[:, 3] * np.sign(np.linalg.det(linear))])
    )


def _normal_matrices(matrices: Floats) -> Floats:
    return np.asarray(np.swapaxes(np.linalg.pinv(matrices[..., :3, :3]), -1, -2), np.float32)


def _posable(rig: Rig, part: Part, primitive: Primitive, first_slot: int) -> MeshData:
    count = len(primitive.positions)
    joints, weights = np.zeros((count, 1), np.int64), np.ones((count, 1), np.float32)
    if part.skin and primitive.joints is not None and primitive.weights is not None:
        used = min(int(np.flatnonzero(primitive.weights.any(axis=0)).max(initial=0)) + 1, MAX_INFLUENCES)
        joints, weights = primitive.joints[:, :used].astype(np.int64), primitive.weights[:, :used]
        weights = weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-9)
    morphs = None
    if (offsets := primitive.morph_positions) is not None and offsets.any():
        turns = np.zeros_like(offsets) if primitive.morph_normals is None else primitive.morph_normals
        morphs = np.stack([offsets, turns], axis=2)
    geometry = _wound(rig, part, primitive)
    return replace(geometry, slots=joints + first_slot, weights=weights, morphs=morphs, first_morph=part.first_morph)


def _slot_spheres(pieces: list[MeshData], count: int) -> Floats:
    """A skinned vertex is a weighted mean of points in its slots' spheres, so whatever holds those holds it."""
    low, high = np.full((count, 3), np.inf, np.float32), np.full((count, 3), -np.inf, np.float32)
    for piece in pieces:
        assert piece.slots is not None and piece.weights is not None
        reach = 0 if piece.morphs is None else np.abs(piece.morphs[:, :, 0]).sum(axis=0)
        vertex, influence = np.nonzero(piece.weights)
        np.minimum.at(low, piece.slots[vertex, influence], (piece.vertices["position"] - reach)[vertex])
        np.maximum.at(high, piece.slots[vertex, influence], (piece.vertices["position"] + reach)[vertex])
    spheres, used = np.full((count, 4), -1, np.float32), np.isfinite(low[:, 0])
    spheres[used, :3], spheres[used, 3] = (low[used] + high[used]) / 2, np.linalg.norm((high - low)[used], axis=1) / 2
    return spheres


def _merged(pieces: Iterable[MeshData]) -> list[MeshData]:
    groups: dict[object, list[MeshData]] = defaultdict(list)
    for piece in pieces:
        if len(piece.indices):
            kind = piece.material, piece.flat, piece.tangents is None
            groups[piece if piece.morphs is not None else kind].append(piece)
    return [
        _joined(some)
        for group in groups.values()
        for some in _neighbourhoods(group, MAX_SORTED_PARTS if is_see_through(group[0].material) else 1)
    ]


def is_see_through(material: Material) -> bool:
    return material.alpha_mode == "blend" or material.transmission > 0


def _neighbourhoods(pieces: list[MeshData], most: int) -> list[list[MeshData]]:
    """Halved across their longest side, again and again, into at most that many."""
    if most == 1:
        return [pieces]
    if len(pieces) <= most:
        return [[piece] for piece in pieces]
    places = np.array([piece.rest[0] for piece in pieces])
    halves = np.array_split(np.argsort(places[:, np.ptp(places, axis=0).argmax()], kind="stable"), 2)
    return [some for half in halves for some in _neighbourhoods([pieces[i] for i in sorted(half)], most // 2)]


def _joined(pieces: list[MeshData]) -> MeshData:
    if len(pieces) == 1:
        return pieces[0]
    starts = np.cumsum([0, *(len(piece.vertices) for piece in pieces[:-1])], dtype=np.uint32)
    return replace(
        pieces[0],
        vertices=np.concatenate([piece.vertices for piece in pieces]),
        indices=np.concatenate([piece.indices + start for piece, start in zip(pieces, starts, strict=True)]),
        rest=np.concatenate([piece.rest for piece in pieces]),
        slots=_stacked([piece.slots for piece in pieces if piece.slots is not None]),
        weights=_stacked([piece.weights for piece in pieces if piece.weights is not None]),
        tangents=_stacked([piece.tangents for piece in pieces if piece.tangents is not None]),
    )


def _stacked(tables: list[Records]) -> Records | None:
    if not tables:
        return None
    width = max(table.shape[1] for table in tables)
    return np.concatenate([np.pad(table, ((0, 0), (0, width - table.shape[1]))) for table in tables])
