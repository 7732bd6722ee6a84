"""The `Terrain` component: a grid of heights, and exact queries against the triangles that are drawn."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine.core.arrays import Floats
from engine.core.errors import DataError
from engine.ecs.rows import RowBacked, Rows
from engine.ecs.transform import Transform, Transforms
from engine.ecs.world import Entity, World
from engine.terrain.casting import block_bounds, cast_many_at_ground
from engine.terrain.layers import default_material, layer_weights, name_of
from engine.terrain.rays import Hits, prepare_rays
from engine.terrain.surface import MAX_LEVELS, PATCH, Ground, follow_transforms, sample_ground
from engine.visuals.material import Material
from engine.visuals.material_config import MaterialConfig

MAX_SIDE = 16_385
"""Samples along either axis."""
MIN_SIZE, MAX_SIZE = 1e-3, 1e7
MAX_HEIGHT = 1e7


class Terrains(Rows):
    """Every terrain of a world."""

    def __init__(self, world: World) -> None:
        super().__init__(PATCH)
        self.samples: dict[int, Floats] = {}
        """By row: its heights, then the bounds of its blocks."""
        self._transforms = world.resource(Transforms)
        self._view: Ground | None = None

    def add_patch(self, samples: Floats, **fields: Any) -> int:
        row = self.add(**fields)
        self.samples[row], self._view = samples, None
        return row

    def remove(self, row: int) -> None:
        super().remove(row)
        del self.samples[row]
        self._view = None

    def view(self) -> Ground:
        """The argument of `surface.ground_at` and `casting.cast_at_ground`. Ask afresh for each kernel call."""
        if self._view is None:
            self._view = Ground(self.data, self._pack())
        if self.live and (tilted := follow_transforms(self.data, self._transforms.data)) >= 0:
            name = self._transforms.entities[self.data[tilted].transform].name
            hint = "a terrain may be moved, scaled and turned about y"
            raise DataError(f"the terrain `{name}` is tilted or mirrored", hint=hint)
        return self._view

    def _pack(self) -> Floats:
        """One array for all, which each terrain then points into."""
        parts = list(self.samples.values())
        packed = parts[0] if len(parts) == 1 else np.concatenate([np.zeros(0, np.float32), *parts])
        first = 0
        for row, part in zip(self.samples, parts, strict=True):
            self.data[row].first, self.samples[row] = first, packed[first : first + len(part)]
            first += len(part)
        return packed


class Terrain(RowBacked):
    """Queries are in world space and take numbers or arrays.

    Off the map, heights and normals are those of the nearest point of the edge; rays meet only what is drawn.
    """

    rows: Terrains

    def __init__(self, entity: Entity, heights: ArrayLike, size: tuple[float, float]) -> None:
        grid = _checked(heights, size)
        parts = [grid.ravel(), *(level.ravel() for level in block_bounds(grid))]
        starts = np.cumsum([len(part) for part in parts[:-1]])
        self.rows = entity.world.resource(Terrains)
        self.row = self.rows.add_patch(
            np.concatenate(parts),
            transform=entity[Transform].row,
            entity=entity.id,
            rows=grid.shape[0],
            columns=grid.shape[1],
            extent=size,
            lowest=parts[-1][0],
            highest=parts[-1][1],
            levels=len(starts),
            level_starts=np.pad(starts, (0, MAX_LEVELS - len(starts))),
        )
        super().__init__(entity)

    @property
    def heights(self) -> Floats:
        """Read-only float32 [rows, columns], in metres over the entity. Rows count along z, columns along x."""
        rows, columns = self.record.rows, self.record.columns
        heights = self.rows.samples[self.row][: rows * columns].reshape(rows, columns)
        heights.flags.writeable = False
        return heights

    @property
    def size(self) -> tuple[float, float]:
        """Metres along x and z, centred on the entity."""
        return float(self.record.extent[0]), float(self.record.extent[1])

    def height_at(self, x: ArrayLike, z: ArrayLike) -> Any:
        return ground_height(self._alone(), x, z)

    def normal_at(self, x: ArrayLike, z: ArrayLike) -> Floats:
        """[..., 3], of the triangle there."""
        return _sampled(self._alone(), x, z)[..., 1:]

    def raycast(self, origins: ArrayLike, directions: ArrayLike, max_distance: ArrayLike = math.inf) -> Hits:
        """Origins and directions are [..., 3], and broadcast. Directions may have any length."""
        starts, ways, limits, hits = prepare_rays(origins, directions, max_distance, None)
        cast_many_at_ground(self._alone(), starts, ways, limits, hits.records)
        return hits

    @property
    def layer_names(self) -> tuple[str, ...]:
        """Those of its material's `layers`, in order."""
        return tuple(name_of(layer, number) for number, layer in enumerate(self.style.layers))

    def layer_weights(self, x: ArrayLike, z: ArrayLike) -> Floats:
        """[..., layers]: how much of each is drawn there. They sum to 1."""
        points = np.stack(np.broadcast_arrays(x, self.height_at(x, z), z), axis=-1)
        weights = np.full((*points.shape[:-1], len(self.style.layers)), math.nan)
        known, matrix = np.isfinite(points).all(axis=-1), self.entity[Transform].matrix
        weights[known] = layer_weights(self.style, self.heights, self.size, matrix, points[known])
        return weights

    def layer_at(self, x: ArrayLike, z: ArrayLike) -> Any:
        """The name of the layer that shows most there; None if the material has no `layers`."""
        weights = self.layer_weights(x, z)
        nothing = np.zeros((*weights.shape[:-1], 1))
        strongest = np.concatenate([nothing, np.nan_to_num(weights)], axis=-1).argmax(axis=-1)
        return np.array([None, *self.layer_names], object)[strongest]

    @property
    def style(self) -> MaterialConfig:
        """Its entity's material or, with none, grass and rock."""
        material = self.entity.get(Material)
        return material.style if material else default_material()

    def _alone(self) -> Ground:
        patches, samples = self.rows.view()
        return Ground(patches[self.row : self.row + 1], samples)


def ground_height(ground: Ground, x: ArrayLike, z: ArrayLike) -> Any:
    heights = _sampled(ground, x, z)[..., 0]
    return heights.copy() if heights.ndim else float(heights)


def _sampled(ground: Ground, x: ArrayLike, z: ArrayLike) -> Floats:
    points = np.empty((*np.broadcast(x, z).shape, 4))
    points[..., 0], points[..., 1] = x, z
    sample_ground(ground, points.reshape(-1, 4))
    return points


def _checked(heights: ArrayLike, size: tuple[float, float]) -> Floats:
    grid = np.asarray(heights, np.float32)
    if grid.ndim != 2 or min(grid.shape) < 2 or max(grid.shape) > MAX_SIDE:
        raise DataError(f"a terrain has from 2 to {MAX_SIDE:,} rows and columns, not {list(grid.shape)}")
    if not -MAX_HEIGHT <= grid.min() <= grid.max() <= MAX_HEIGHT:
        raise DataError(f"a terrain's heights must be within the limit of ±{MAX_HEIGHT:,.0f} m")
    if not all(MIN_SIZE <= side <= MAX_SIZE for side in size):
        raise DataError(f"a terrain's size must be from {MIN_SIZE} to {MAX_SIZE:,.0f} m each way, not {list(size)}")
    return grid
