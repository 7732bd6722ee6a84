"""A model's triangles to coloured cells."""

from dataclasses import dataclass

import numpy as np

from engine.assets.mesh import Primitive
from engine.assets.rig import Rig
from engine.core.arrays import Bools, Floats, Ints, Pixels
from engine.core.color import to_linear, to_srgb
from engine.core.errors import DataError
from engine.voxels.voxelise_kernels import pierce

MAX_MODEL_CELLS = 20_000_000
"""In the box around a model: 256 cubed and its border fit."""
MAX_PIERCINGS = 1 << 30


@dataclass(frozen=True)
class Triangles:
    corners: Floats
    """[count, 3, 3]."""
    primitives: list[Primitive]
    """Whose triangles these are, in order."""

    @classmethod
    def of(cls, rig: Rig, matrix: Floats) -> "Triangles":
        """In the rest pose, moved by `matrix`."""
        model, matrices = rig.model, matrix @ rig.still_matrices
        pairs = [(part, primitive) for part in model.parts for primitive in part.primitives if len(primitive.indices)]
        if not pairs:
            raise DataError(f"{model.path.name} has no triangles to voxelise")
        corners = [part.deform(own, matrices, model.morph_defaults)[own.indices] for part, own in pairs]
        return cls(np.concatenate(corners), [primitive for _, primitive in pairs])


def voxelise(triangles: Triangles, low: Ints, shape: tuple[int, ...], solid: bool) -> tuple[Bools, Pixels]:
    """Which cells from `low` on are filled, and their sRGB colours. The box must clear the triangles by a cell."""
    corners = triangles.corners - low
    extents = np.ptp(corners, axis=1) + 2
    if np.prod(shape) > MAX_MODEL_CELLS or (extents * np.roll(extents, 1, axis=1)).sum() > MAX_PIERCINGS:
        hint = "use a larger `cell`, a smaller `scale`, or fewer large triangles"
        raise DataError(f"this model is past the limit of {MAX_MODEL_CELLS:,} cells, or of the work in them", hint=hint)
    owners, votes = np.full(shape, -1, np.int32), np.zeros(shape, np.int8)
    if not solid:  # so that details smaller than a cell leave a mark
        owners[tuple(_nudged_centers(corners).astype(int).T)] = np.arange(len(corners))
    for axis in range(3):
        votes += _vote(corners, axis, owners)
    colors, on_surface = np.zeros((*shape, 3), np.uint8), owners >= 0
    colors[on_surface] = _colors_at(triangles, owners[on_surface], np.argwhere(on_surface) + low + 0.5)
    if not solid:
        return on_surface, colors
    from scipy import ndimage

    nearest = ndimage.distance_transform_cdt(~on_surface, "taxicab", return_distances=False, return_indices=True)
    return votes > 0, colors[tuple(nearest)]


def _nudged_centers(corners: Floats) -> Floats:
    """Just behind each triangle, so that a face on the border of two cells marks the inner one."""
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    return np.asarray(corners.mean(axis=1) - 1e-4 * np.sign(normals))


def _vote(corners: Floats, axis: int, owners: Ints) -> Ints:
    """1 inside and -1 outside, by the winding along `axis`. A line that passes through a hole in the mesh abstains."""
    order, windings = [(axis + 1) % 3, (axis + 2) % 3, axis], np.zeros(owners.shape, np.int16)
    u, v, depth = (owners.strides[each] // owners.itemsize for each in order)
    pierce(np.ascontiguousarray(corners[..., order]), (u, v, depth), owners.reshape(-1), windings.reshape(-1))
    np.cumsum(windings, axis, out=windings)
    return np.asarray(np.where(windings != 0, np.int8(1), np.int8(-1)) * (windings.take([-1], axis) == 0))


def _colors_at(triangles: Triangles, numbers: Ints, points: Floats) -> Pixels:
    """The colour of each numbered triangle, near its point."""
    a, b, c = triangles.corners[numbers].transpose(1, 0, 2)
    normal = np.cross(b - a, c - a)
    areas = [np.vecdot(np.cross(p - points, q - points), normal) for p, q in ((b, c), (c, a), (a, b))]
    weights = np.maximum(np.stack(areas, axis=-1), 1e-30)
    weights /= weights.sum(axis=-1, keepdims=True)
    linear, first = np.zeros((len(numbers), 3)), 0
    for primitive in triangles.primitives:
        own = (numbers >= first) & (numbers < first + len(primitive.indices))
        linear[own] = _shade(primitive, primitive.indices[numbers[own] - first], weights[own])
        first += len(primitive.indices)
    return np.asarray(np.rint(255 * to_srgb(linear.clip(0, 1))), np.uint8)


def _shade(primitive: Primitive, vertices: Ints, weights: Floats) -> Floats:
    color = np.tile(primitive.material.base_color[:3], (len(vertices), 1))
    if primitive.colors is not None:
        color = color * np.einsum("nc,nck->nk", weights, primitive.colors[vertices, :3])
    texture = primitive.material.base_color_map
    if texture and texture.uv_set < len(primitive.uvs):
        uv = np.einsum("nc,nck->nk", weights, primitive.uvs[texture.uv_set][vertices])
        uv, pixels = uv @ texture.uv_matrix[:, :2].T + texture.uv_matrix[:, 2], texture.image.pixels
        column = _texel(uv[:, 0], texture.sampler.wrap_u, pixels.shape[1])
        color = color * to_linear(pixels[_texel(uv[:, 1], texture.sampler.wrap_v, pixels.shape[0]), column, :3] / 255)
    return color


def _texel(coordinate: Floats, wrap: str, size: int) -> Ints:
    wrapped = coordinate % 1 if wrap == "repeat" else 1 - abs(coordinate % 2 - 1) if wrap == "mirror" else coordinate
    return np.asarray(np.clip(wrapped * size, 0, size - 1), int)
