"""Random points on the ground that meet a scatter's conditions."""

import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from engine.core.arrays import Bools, Floats, Pixels
from engine.core.disk_cache import cached_on_disk
from engine.ecs.transform import Transform
from engine.scatter.config import ScatterConfig
from engine.terrain.terrain import Terrain
from engine.visuals.textures import picture

MAX_ROUNDS = 24
MAX_ROUND_POINTS = 500_000
MIN_ROUND_POINTS = 2000
FEWEST_KEPT = 500
"""Fewer are planted as quickly as they would be read from disk."""


@dataclass(frozen=True)
class Plot:
    """A rectangle to plant in."""

    matrix: Floats
    """[4, 4], from a unit square around the origin to the world."""
    terrain: Terrain | None
    terrain_matrix: Floats | None
    """The same for the terrain's own rectangle."""

    def summary(self) -> object:
        """Equal for plots in which the same seed plants the same."""
        heights = self.terrain.heights if self.terrain else np.zeros(0)
        return self.matrix.tolist(), np.asarray(self.terrain_matrix).tolist(), heights.shape, zlib.crc32(heights.data)


def plant(config: ScatterConfig, plot: Plot, random: np.random.Generator) -> Floats:
    """[count, 6]: positions and ground normals, in random order. There are fewer if no more would fit."""
    mask = None
    if config.mask:
        mask = picture(config.mask).pixels[..., ("red", "green", "blue", "alpha").index(config.mask_channel)]
    if config.count < FEWEST_KEPT:
        return _plant(config, plot, mask, random)[0]
    rules = config.count, config.spacing, config.slope, config.height, mask, random.bit_generator.state
    ground = plot.terrain and (plot.terrain.heights, plot.terrain.entity[Transform].matrix, plot.terrain_matrix)
    planted, random.bit_generator.state = cached_on_disk(
        [rules, plot.matrix, ground], _plant, config, plot, mask, random
    )
    return planted


def _plant(
    config: ScatterConfig, plot: Plot, mask: Pixels | None, random: np.random.Generator
) -> tuple[Floats, Mapping[str, Any]]:
    """With the state that it leaves `random` in."""
    planted, success = np.zeros((0, 6)), 1.0
    for _ in range(MAX_ROUNDS):
        if (missing := config.count - len(planted)) <= 0:
            break
        tries = int(np.clip(1.1 * missing / success, MIN_ROUND_POINTS, MAX_ROUND_POINTS))
        fresh = _candidates(config, plot, mask, random, tries)
        success = max(len(fresh) / tries, 0.02)
        planted = np.vstack([planted, fresh[: max(2 * missing, MIN_ROUND_POINTS)]])
        if config.spacing:
            planted = planted[_far_from_earlier(planted[:, 0:3:2], config.spacing)]
    return planted[: config.count], random.bit_generator.state


def _candidates(
    config: ScatterConfig, plot: Plot, mask: Pixels | None, random: np.random.Generator, count: int
) -> Floats:
    uv, chance = random.random((count, 2)), random.random(count)
    if mask is not None:
        columns, rows = (uv * mask.shape[::-1]).astype(int).T
        uv = uv[chance * 255 < mask[rows, columns]]
    points = (uv - 0.5) @ plot.matrix[:3, 0:3:2].T + plot.matrix[:3, 3]
    normals = np.tile([0.0, 1.0, 0.0], (len(points), 1))
    if plot.terrain and plot.terrain_matrix is not None:
        inverse = np.linalg.inv(plot.terrain_matrix)[0:3:2]
        points = points[np.abs(points @ inverse[:, :3].T + inverse[:, 3]).max(axis=1) <= 0.5]
        points[:, 1] = plot.terrain.height_at(points[:, 0], points[:, 2])
        normals = plot.terrain.normal_at(points[:, 0], points[:, 2])
    slopes = np.degrees(np.arccos(np.clip(normals[:, 1], -1, 1)))
    return np.hstack([points, normals])[_within(slopes, config.slope) & _within(points[:, 1], config.height)]


def _within(values: Floats, ends: tuple[float, float] | None) -> Bools:
    low, high = ends or (-np.inf, np.inf)
    return (values >= low) & (values <= high)


def _far_from_earlier(points: Floats, spacing: float) -> Bools:
    """Any two points in one cell of the grid are too close, so only the first in each cell has to be compared."""
    kept = np.zeros(len(points), bool)
    if not len(points):
        return kept
    side = max(spacing / np.sqrt(2), np.ptp(points, axis=0).max() / 2**30)
    row = 1 << 31
    cells, first = np.unique(((points - points.min(axis=0)) // side).astype(np.int64) @ (row, 1), return_index=True)
    kept[first] = True
    for across, along in product(range(-2, 3), repeat=2):
        other = first[np.minimum(np.searchsorted(cells, cells + across * row + along), len(cells) - 1)]
        gap = points[other] - points[first]
        kept[first[(other < first) & (np.hypot(gap[:, 0], gap[:, 1]) < spacing)]] = False
    return kept
