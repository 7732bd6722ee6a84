"""Triangle meshes and skins as plain arrays. Vertex data is float32, and every index has been checked."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from engine.assets.material import DEFAULT_MATERIAL, Material
from engine.core import rotations
from engine.core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Primitive:
    """Triangles that share a material."""

    positions: Floats
    """[vertices, 3]."""
    normals: Floats
    """[vertices, 3]; computed from the triangles where the file has none."""
    indices: Ints
    """[triangles, 3] uint32, anticlockwise from the front. Points and lines have no triangles."""
    material: Material = DEFAULT_MATERIAL
    flat: bool = False
    """The file has no normals, which asks for flat shading."""
    tangents: Floats | None = None
    """[vertices, 4]; w is the handedness."""
    uvs: tuple[Floats, ...] = ()
    """[vertices, 2] for each set."""
    colors: Floats | None = None
    """[vertices, 4], linear."""
    joints: Ints | None = None
    """[vertices, influences] uint16, into `Skin.joints`: a multiple of four influences, the heaviest first."""
    weights: Floats | None = None
    """Parallel to `joints`; each row sums to 1."""
    morph_positions: Floats | None = None
    """[targets, vertices, 3], offsets from neutral. Every primitive of a part with targets has all of them."""
    morph_normals: Floats | None = None
    morph_tangents: Floats | None = None

    @property
    def morph_count(self) -> int:
        return 0 if self.morph_positions is None else len(self.morph_positions)

    def placed(self, matrices: Floats) -> "Primitive":
        """A copy at each of [count, 4, 4], as one primitive. A mirrored one keeps its front."""
        linear, count = matrices[:, :3, :3].astype(np.float32), len(matrices)
        mirrored = np.linalg.det(linear) < 0
        for_normals = np.swapaxes(np.linalg.pinv(linear), 1, 2)
        for_normals /= np.maximum(np.linalg.norm(for_normals, axis=(1, 2), keepdims=True) / 3**0.5, 1e-30)

        def turned(vectors: Floats | None, by: Floats) -> Any:
            if vectors is None:
                return None
            copies = vectors[..., None, :, :3] @ np.swapaxes(by, 1, 2)
            return copies.reshape(*vectors.shape[:-2], count * vectors.shape[-2], 3)

        def repeated(values: Any) -> Any:
            return values if values is None or count == 1 else np.tile(values, (count, 1))

        tangents = None
        if self.tangents is not None:
            hands = np.where(mirrored, -1, 1)[:, None] * self.tangents[:, 3]
            tangents = np.column_stack([rotations.unit(turned(self.tangents, linear)), hands.ravel()])
        shifts = np.repeat(matrices[:, :3, 3].astype(np.float32), len(self.positions), axis=0)
        starts = np.arange(count, dtype=np.uint32)[:, None, None] * np.uint32(len(self.positions))
        return replace(
            self,
            positions=turned(self.positions, linear) + shifts,
            normals=rotations.unit(turned(self.normals, for_normals)).astype(np.float32),
            indices=(np.where(mirrored[:, None, None], self.indices[:, ::-1], self.indices) + starts).reshape(-1, 3),
            tangents=None if tangents is None else tangents.astype(np.float32),
            uvs=tuple(map(repeated, self.uvs)),
            colors=repeated(self.colors),
            joints=repeated(self.joints),
            weights=repeated(self.weights),
            morph_positions=turned(self.morph_positions, linear),
            morph_normals=turned(self.morph_normals, for_normals),
            morph_tangents=turned(self.morph_tangents, linear),
        )

    @property
    def nbytes(self) -> int:
        return sum(each.nbytes for each in (*vars(self).values(), *self.uvs) if isinstance(each, np.ndarray))

    def thinned(self, stride: int) -> "Primitive":
        """Every `stride`th vertex, with its skin weights and nothing else: enough to measure a shape by."""
        joints = None if self.joints is None else self.joints[::stride]
        weights = None if self.weights is None else self.weights[::stride]
        return Primitive(
            self.positions[::stride], self.normals[::stride], self.indices[:0], joints=joints, weights=weights
        )


@dataclass(frozen=True, eq=False)
class Skin:
    joints: Ints
    """Nodes of the skeleton."""
    inverse_binds: Floats
    """[joints, 4, 4], from the mesh's space to each joint's."""


@dataclass(frozen=True, eq=False)
class Part:
    """A node that shows a mesh. Parts that show the same mesh share its primitives."""

    node: int
    primitives: tuple[Primitive, ...]
    skin: Skin | None = None
    """One of `Model.skins`. Then every primitive has joints, and the node's own transform does not count."""
    first_morph: int = 0
    """Where its targets begin in `Model.morph_names`."""

    @property
    def morph_count(self) -> int:
        return self.primitives[0].morph_count if self.primitives else 0

    @property
    def morphs(self) -> slice:
        return slice(self.first_morph, self.first_morph + self.morph_count)

    def deform(self, primitive: Primitive, matrices: Floats, morphs: Floats) -> Floats:
        """[vertices, 3], morphed and then skinned, given all nodes' [nodes, 4, 4] and all the model's weights."""
        points = primitive.positions.astype(float)
        if primitive.morph_positions is not None:
            for target in np.flatnonzero(weights := morphs[self.morphs]):
                points += weights[target] * primitive.morph_positions[target]
        if self.skin is None or primitive.joints is None or primitive.weights is None:
            return np.asarray(points @ matrices[self.node, :3, :3].T + matrices[self.node, :3, 3])
        palette = (matrices[self.skin.joints] @ self.skin.inverse_binds)[:, :3]
        blended = np.zeros((len(points), 3, 4))
        for joints, shares in zip(primitive.joints.T, primitive.weights.T, strict=True):
            blended += palette[joints] * shares[:, None, None]
        return np.asarray(np.einsum("vij,vj->vi", blended[..., :3], points) + blended[..., 3])


def heaviest_first(joints: Ints, weights: Floats) -> tuple[Ints, Floats]:
    """[vertices, influences] each, as a `Primitive` holds them. Every vertex must have some weight."""
    heaviest = np.argsort(-weights, axis=1, kind="stable")
    weights = np.take_along_axis(weights / weights.sum(axis=1, keepdims=True), heaviest, axis=1)
    return np.take_along_axis(joints, heaviest, axis=1).astype(np.uint16), weights


def smooth_normals(positions: Floats, indices: Ints) -> Floats:
    """Each vertex's triangles, weighted by area. A vertex with none points up."""
    a, b, c = positions.astype(float)[indices.T]
    faces = np.repeat(np.cross(b - a, c - a), 3, axis=0)
    sums = np.stack([np.bincount(indices.ravel(), axis, len(positions)) for axis in faces.T], axis=-1)
    return np.where(sums.any(axis=-1, keepdims=True), rotations.unit(sums), (0, 1, 0)).astype(np.float32)
