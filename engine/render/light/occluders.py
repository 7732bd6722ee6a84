"""The triangles that shut out the sky: those of solid things of some size, which stand still."""

import numpy as np

from engine.core.arrays import Floats, Ints
from engine.render.gpu_scene import GpuScene
from engine.render.light.crossings import Occluders
from engine.render.meshes.buffers import fingerprints
from engine.render.meshes.cache import LodChain, Submesh
from engine.render.meshes.table import LARGE_RADIUS, InstanceTable
from engine.terrain.grid import grid_indices

SMALLEST_RADIUS = 0.4
"""Metres. What is posed counts only if it is large and its parts are rigid."""


def shapes_of(table: InstanceTable) -> Ints:
    """For each instance, a number that stands for its triangles, or 0 if it can shut nothing out."""
    parts = [tuple((each.mesh, each.mesh.version) for each in _solid(chain[0].submeshes)) for chain in table.chains]
    shapes = np.array([hash(each) if each else 0 for each in parts], np.int64)[table.chain_of]
    return shapes * (table.spheres[:, 3] >= np.where(table.is_posed, LARGE_RADIUS, SMALLEST_RADIUS))


def prints_of(table: InstanceTable, shapes: Ints, rows: Ints) -> Ints:
    """Equal for as long as those triangles are where they were."""
    return shapes[rows] + fingerprints(table.records[rows, :3])


def touching(spheres: Floats, low: Floats, high: Floats) -> Ints:
    gaps = spheres[:, :3] - np.clip(spheres[:, :3], low, high)
    return np.flatnonzero((gaps**2).sum(axis=1) <= spheres[:, 3] ** 2)


def occluders_of(table: InstanceTable, rows: Ints, tolerance: float) -> Occluders:
    """Of those instances, at the coarsest level of detail that strays by less than `tolerance` metres."""
    triangles, solids = [np.zeros((0, 3, 3))], [np.zeros(0, np.int64)]
    for number in np.unique(table.chain_of[rows]):
        same = rows[table.chain_of[rows] == number]
        matrices = table.records[same, :3].astype(float)
        scale = float(np.linalg.norm(matrices[..., :3], axis=1).max())
        for submesh in _solid(_level(table.chains[number], tolerance / max(scale, 1e-9))):
            points = submesh.geometry.rest @ matrices[..., :3].swapaxes(1, 2) + matrices[:, None, :, 3]
            corners = points[:, submesh.geometry.indices]
            mirrored = np.linalg.det(matrices[..., :3]) < 0
            corners[mirrored] = corners[mirrored, :, ::-1]
            triangles.append(corners.reshape(-1, 3, 3))
            solids.append(np.repeat(same * 0 - 1 if submesh.material.look.two_sided else same, corners.shape[1]))
    found = np.concatenate(triangles)
    is_finite = np.isfinite(found.sum(axis=(1, 2)))
    return Occluders(found[is_finite], np.concatenate(solids)[is_finite])


def ground_heights(scene: GpuScene, matrices: Floats, points: Floats) -> Floats:
    """Of the highest terrain under each of `points`, by its nearest sample; -infinity where there is none."""
    heights = np.full(len(points), -np.inf)
    for terrain in scene.terrains:
        matrix, samples = terrain.matrix(matrices), terrain.samples
        places = np.rint((points - matrix[:, 3]) @ np.linalg.inv(matrix[:, :3]).T)[:, [2, 0]]
        over = np.flatnonzero(((places >= 0) & (places < samples.shape)).all(axis=1))
        found = samples[tuple(places[over].astype(np.int64).T)] * matrix[1, 1] + matrix[1, 3]
        heights[over] = np.maximum(heights[over], found)
    return heights


def ground_triangles(scene: GpuScene, matrices: Floats, low: Floats, high: Floats) -> Floats:
    """Of the terrains, under a box."""
    found, corners = [np.zeros((0, 3, 3))], np.array([low, high, [low[0], 0, high[2]], [high[0], 0, low[2]]])
    for terrain in scene.terrains:
        matrix, samples = terrain.matrix(matrices), terrain.samples
        places = ((corners - matrix[:, 3]) @ np.linalg.inv(matrix[:, :3]).T)[:, [2, 0]]
        first, last = (
            np.clip(ends, 0, np.subtract(samples.shape, 1)) for ends in (places.min(0) - 1, places.max(0) + 2)
        )
        rows, columns = (np.unique(np.linspace(a, b, 160).astype(np.int64)) for a, b in zip(first, last, strict=True))
        z, x = np.meshgrid(rows, columns, indexing="ij")
        points = np.column_stack([x.ravel(), samples[z, x].ravel(), z.ravel()]) @ matrix[:, :3].T + matrix[:, 3]
        found.append(points[grid_indices(len(rows), len(columns)).reshape(-1, 3)])
    return np.concatenate(found)


def _level(chain: LodChain, tolerance: float) -> tuple[Submesh, ...]:
    return next(level for level in chain if level.next_error > tolerance).submeshes


def _solid(submeshes: tuple[Submesh, ...]) -> list[Submesh]:
    """Glass, leaves and lattices let the sky in."""
    return [
        each
        for each in submeshes
        if each.casts and each.material.look.alpha == "opaque" and each.mesh.defines.get("INFLUENCES", 1) == 1
    ]
