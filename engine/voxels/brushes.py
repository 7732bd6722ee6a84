"""What a step lays over the grid, whatever its source: a box of cells, and a way to work out any part of it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from itertools import product
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from engine.assets.rig import load_rig
from engine.assets.vox import Vox, VoxModel, load_vox
from engine.core import rotations
from engine.core.arrays import Floats, Ints, Pixels
from engine.voxels.cells import SURFACE
from engine.voxels.config import VoxelMaterialConfig, VoxelStepConfig
from engine.voxels.palette import Palette
from engine.voxels.shapes import Solid, solid_of
from engine.voxels.voxelise import Triangles, voxelise

FADE_CELLS = 2.0
"""Density goes from full to none within this many cells on each side of a surface."""
_FARTHEST = 2.0**40

Axes: TypeAlias = tuple[Ints, Ints, Ints]
"""The x, y and z of a box of cells, shaped to broadcast."""


@dataclass(frozen=True)
class Sample:
    """Arrays over a box of cells. What is None is left to the step, as is a material of 0."""

    density: Pixels
    colors: Pixels | None = None
    materials: Pixels | None = None


@dataclass(frozen=True)
class Brush:
    low: Ints
    high: Ints
    sample: Callable[[Axes], Sample]


def brushes_for(step: VoxelStepConfig, to_cells: Floats, cell: float, palette: Palette, margin: int) -> Iterator[Brush]:
    """`to_cells` is [4, 4], from the space of the step's `at` to cells. Soft shapes reach `margin` cells further."""
    rotation = rotations.from_euler(step.rotation) if any(step.rotation) else None
    placed = np.diag((*step.scale, 1.0)) if rotation is None else rotations.compose(step.at, rotation, step.scale)
    placed[:3, 3] = step.at
    matrix = to_cells @ placed
    if step.vox:
        yield from _vox_brushes(load_vox(step.vox), matrix @ np.diag((cell, cell, cell, 1)), palette)
    elif step.model:
        yield _model_brush(Triangles.of(load_rig(step.model), matrix), step.solid)
    else:
        solid, cells_per_metre = solid_of(step, cell), abs(np.linalg.det(matrix)) ** (1 / 3)
        low, high = _cells_around(_corners(solid.low, solid.high, matrix), margin)
        yield Brush(low, high, partial(_sample_solid, solid, np.linalg.inv(matrix), cells_per_metre))


def _corners(low: ArrayLike, high: ArrayLike, matrix: Floats) -> Floats:
    return np.asarray(np.where(list(product((0, 1), repeat=3)), high, low) @ matrix[:3, :3].T + matrix[:3, 3])


def _cells_around(points: Floats, margin: int) -> tuple[Ints, Ints]:
    points = np.nan_to_num(points).clip(-_FARTHEST, _FARTHEST)
    return np.floor(points.min(axis=0)).astype(int) - margin, np.ceil(points.max(axis=0)).astype(int) + margin


def _centers(axes: Axes, matrix: Floats) -> list[Floats]:
    """Coordinates in another space. One that follows a single axis stays a thin array, which is far cheaper."""
    return [
        sum((weight * (axis + 0.5) for weight, axis in zip(row[:3], axes, strict=True) if weight), row[3])
        for row in matrix[:3]
    ]


def _sample_solid(solid: Solid, from_cells: Floats, cells_per_metre: float, axes: Axes) -> Sample:
    x, y, z = _centers(axes, from_cells)
    density = solid.distance(x, y, z) * (-cells_per_metre * SURFACE / FADE_CELLS) + (SURFACE + 0.5)
    return Sample(density.clip(0, 255).astype(np.uint8))


def _vox_brushes(vox: Vox, matrix: Floats, palette: Palette) -> Iterator[Brush]:
    if not (placed := [(model, place) for model, place in vox.placed if len(model.voxels)]):
        return
    low, high = _cells_around(np.concatenate([_corners(0, model.size, place) for model, place in placed]), 0)
    to_base = np.eye(4)
    to_base[:3, 3] = -((low[0] + high[0]) // 2), -low[1], -((low[2] + high[2]) // 2)
    materials = _vox_materials(vox, palette)
    for model, place in placed:
        to_cells = matrix @ to_base @ place
        low, high = _cells_around(_corners(0, model.size, to_cells), 0)
        yield Brush(low, high, _vox_sampler(model, np.linalg.inv(to_cells), vox.palette, materials))


def _vox_materials(vox: Vox, palette: Palette) -> Pixels:
    """By palette index. When the volume has no room for more, the step's material stands in."""
    numbers = np.zeros(256, np.uint8)
    for index, own in vox.materials.items():
        color = (vox.palette[index] / 255).tolist() if own.glow else [1, 1, 1]
        config = VoxelMaterialConfig.parse(vars(own) | {"color": color})
        name = (
            f"glow {own.glow:g} #{vox.palette[index].tobytes().hex()}"
            if own.glow
            else f"metal {own.metallic:g} {own.roughness:g}"
        )
        numbers[index] = palette.add(name, config) or 0
    return numbers


def _vox_sampler(model: VoxModel, from_cells: Floats, colors: Pixels, materials: Pixels) -> Callable[[Axes], Sample]:
    bordered = cache(lambda: np.pad(model.dense(), 1))

    def sample(axes: Axes) -> Sample:
        # The small shift settles which voxel a centre belongs to when it lies exactly between two.
        where = zip(_centers(axes, from_cells), model.size, strict=True)
        indices = bordered()[tuple(np.clip(along + 1.000001, 0, side + 1).astype(int) for along, side in where)]
        return Sample((indices != 0) * np.uint8(255), colors[indices], materials[indices])

    return sample


def _model_brush(triangles: Triangles, solid: bool) -> Brush:
    low, high = _cells_around(triangles.corners.reshape(-1, 3), 2)
    voxelised = cache(lambda: voxelise(triangles, low, tuple((high - low).tolist()), solid))

    def sample(axes: Axes) -> Sample:
        filled, colors = voxelised()
        part = tuple(axis - first for axis, first in zip(axes, low, strict=True))
        return Sample(filled[part] * np.uint8(255), colors[part])

    return Brush(low, high, sample)
