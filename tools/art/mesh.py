"""A triangle mesh with everything that its vertices carry, and ways to move and join meshes."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from engine.core import rotations
from engine.core.arrays import Floats, Ints

MIRROR = np.array([-1.0, 1.0, 1.0])


@dataclass(frozen=True)
class Mesh:
    positions: Floats
    faces: Ints
    """[count, 3], anticlockwise from outside."""
    normals: Floats
    colors: Floats
    """Linear RGB."""
    weights: Mapping[str, Floats] = field(default_factory=dict)
    """Each joint's pull on every vertex."""
    morphs: Mapping[str, Floats] = field(default_factory=dict)
    """Each target's [count, 2, 3] offsets, of position and of normal."""

    @classmethod
    def of(cls, positions: ArrayLike, faces: ArrayLike, color: ArrayLike = (1, 1, 1)) -> Self:
        """A smooth-shaded mesh, in one colour or one a vertex."""
        points, corners = np.asarray(positions, float), np.asarray(faces, np.int64)
        return cls(points, corners, smooth_normals(points, corners), np.add(np.zeros_like(points), color))

    def placed(self, at: ArrayLike = (0, 0, 0), turn: ArrayLike = (0, 0, 0, 1), scale: ArrayLike = 1.0) -> Self:
        """Scaled, turned by a quaternion, then moved."""
        size = np.asarray(scale, float)
        return replace(
            self,
            positions=np.add(rotations.rotate(turn, self.positions * size), at),
            normals=rotations.rotate(turn, rotations.unit(self.normals / size)),
            morphs={
                name: rotations.rotate(turn, d * [size * np.ones(3), np.ones(3)]) for name, d in self.morphs.items()
            },
        )

    def warped(self, warp: Callable[[Floats], Floats]) -> Self:
        """With every point moved by a gentle map, too gentle for the normals to need changing."""
        moved = warp(self.positions)
        morphs = {
            name: np.stack([warp(self.positions + d[:, 0]) - moved, d[:, 1]], axis=1) for name, d in self.morphs.items()
        }
        return replace(self, positions=moved, morphs=morphs)

    def mirrored(self) -> Self:
        """The right-hand twin of something on the left."""
        return replace(
            self,
            positions=self.positions * MIRROR,
            faces=self.faces[:, ::-1],
            normals=self.normals * MIRROR,
            weights={name.replace("left_", "right_"): pull for name, pull in self.weights.items()},
            morphs={name.replace("Left", "Right"): d * MIRROR for name, d in self.morphs.items()},
        )

    def faceted(self) -> Self:
        """Flat-shaded, for things that neither bend nor morph: each triangle has its own vertices."""
        corners = self.faces.ravel()
        return self.of(self.positions[corners], np.arange(len(corners)).reshape(-1, 3), self.colors[corners])

    def welded(self) -> Self:
        """A rigid mesh without its repeated vertices, such as those on the diagonals of flat quads."""
        rows = np.column_stack([self.positions, self.normals, self.colors]).round(4) + 0.0
        _, kept, faces = np.unique(rows, axis=0, return_index=True, return_inverse=True)
        return type(self)(self.positions[kept], faces[self.faces], self.normals[kept], self.colors[kept])

    def patterned(self, face_colors: Floats) -> Self:
        """One colour a triangle, with crisp borders: vertices split there and keep their normals. Do it first."""
        corners = np.column_stack([self.faces.ravel(), face_colors.repeat(3, axis=0)])
        distinct, faces = np.unique(corners, axis=0, return_inverse=True)
        source = distinct[:, 0].astype(int)
        return type(self)(self.positions[source], faces.reshape(-1, 3), self.normals[source], distinct[:, 1:])

    def painted(self, color: ArrayLike, amount: ArrayLike = 1.0) -> Self:
        return replace(
            self, colors=self.colors + np.subtract(color, self.colors) * np.asarray(amount, float)[..., None]
        )

    def shaded(self, light: ArrayLike) -> Self:
        return replace(self, colors=self.colors * np.asarray(light, float)[..., None])

    def bound(self, weights: str | Mapping[str, Floats]) -> Self:
        """Skinned rigidly to one joint, or by the weights given."""
        return replace(self, weights={weights: np.ones(len(self.positions))} if isinstance(weights, str) else weights)


def join(meshes: Iterable[Mesh]) -> Mesh:
    parts = list(meshes)
    counts = [len(part.positions) for part in parts]

    def gather(tables: list[Mapping[str, Floats]], *shape: int) -> dict[str, Floats]:
        return {
            name: np.concatenate([t.get(name, np.zeros((n, *shape))) for t, n in zip(tables, counts, strict=True)])
            for name in dict.fromkeys(name for table in tables for name in table)
        }

    return Mesh(
        np.concatenate([part.positions for part in parts]),
        np.concatenate([part.faces + sum(counts[:i]) for i, part in enumerate(parts)]),
        np.concatenate([part.normals for part in parts]),
        np.concatenate([part.colors for part in parts]),
        gather([part.weights for part in parts]),
        gather([part.morphs for part in parts], 2, 3),
    )


def pair(left: Mesh) -> Mesh:
    return join([left, left.mirrored()])


def smooth_normals(positions: Floats, faces: Ints) -> Floats:
    """Each vertex's faces, weighted by their angles there, so that the way quads are split does not show."""
    corners = positions[faces]
    ahead, behind = (rotations.unit(np.roll(corners, step, axis=1) - corners) for step in (-1, 1))
    angles = np.arccos(np.clip(np.vecdot(ahead, behind), -1, 1))
    normals = np.zeros_like(positions)
    np.add.at(normals, faces, rotations.unit(np.cross(ahead, behind)) * angles[..., None])
    normals[:, 1] += 1e-9  # a vertex of collapsed faces only points up
    return rotations.unit(normals)


def occluded(mesh: Mesh, reach: float, tint: ArrayLike = (0.3, 0.27, 0.36)) -> Mesh:
    """With creases darkened toward `tint`. Each triangle within `reach` hides the sky as a disc of its area would."""
    from scipy.spatial import KDTree

    corners = mesh.positions[mesh.faces]
    facing = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    centers, areas, outward = corners.mean(axis=1), np.linalg.norm(facing, axis=1) / 2, rotations.unit(facing)
    near = KDTree(mesh.positions).sparse_distance_matrix(KDTree(centers), reach, output_type="ndarray")
    vertex, face = near["i"], near["j"]
    toward, squared, area = centers[face] - mesh.positions[vertex], near["v"] ** 2 + 1e-9, areas[face]
    rises = np.maximum(np.vecdot(toward, mesh.normals[vertex]), 0)
    shows = np.maximum(-np.vecdot(toward, outward[face]), 0)
    hidden = rises * shows / squared * area / (np.pi * squared + area) * np.maximum(1 - squared / reach**2, 0)
    return mesh.painted(np.multiply(mesh.colors, tint), 1 - np.exp(-2 * np.bincount(vertex, hidden, len(mesh.colors))))
