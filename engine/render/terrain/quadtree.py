"""Chooses which patches of a height map to draw, and at what spacing.

A node of level l is PATCH cells a side, each 2^l samples wide. Neighbouring nodes differ by one level at most, and the
finer one drops every other vertex of the edge that they share, so the surface has no cracks.
"""

from dataclasses import dataclass

import numpy as np

from engine.core.arrays import Bools, Floats, Ints, Records

PATCH = 16
ROUGHEST = 0.1
"""A node's error counts as this share of its cells' width at most, or rough ground would split to single pixels."""
LEFT, RIGHT, BACK, FRONT = 1, 2, 4, 8
"""The edges at -x, +x, -z and +z."""


@dataclass(frozen=True)
class Nodes:
    """One level: [rows, columns] of metres."""

    low: Floats
    high: Floats
    error: Floats
    """How far above or below the true surface each may be drawn."""


@dataclass(frozen=True)
class Patches:
    instances: Floats
    """[count, 4]: first column, first row, samples to a cell, and the edges that meet a coarser patch."""
    centers: Floats
    """[count, 3] of their bounding boxes, as (column, height, row)."""
    halves: Floats


class Quadtree:
    def __init__(self, heights: Floats) -> None:
        self.cells = np.array(heights.shape) - 1
        grid = _padded(heights)
        low, high = _over_patches(grid, np.minimum), _over_patches(grid, np.maximum)
        self.levels = [Nodes(low, high, np.zeros_like(low))]
        while self.levels[-1].low.size > 1:
            finer, grid = self.levels[-1], _padded(grid, 2 * PATCH)
            error = _over_patches(_halving_error(grid), np.maximum, 2 * PATCH) + _pooled(finer.error, np.maximum)
            self.levels.append(Nodes(_pooled(finer.low, np.minimum), _pooled(finer.high, np.maximum), error))
            grid = grid[::2, ::2]

    def select(self, eye: Floats, spacing: Floats, metres_per_error: float, focus: Ints) -> Patches:
        """`eye` is (column, height, row), and `spacing` the metres in one of each. `focus` leaves keep full detail."""
        split = [np.zeros(self.levels[0].low.shape, bool)]
        for level, nodes in enumerate(self.levels[1:], 1):
            error = np.minimum(nodes.error * float(spacing[1]), float(max(spacing[::2])) * (1 << level) * ROUGHEST)
            wanted = self._distances(level, eye, spacing) < error * metres_per_error
            wanted[tuple((focus >> level).T)] = True
            split.append(wanted | _pooled(_grown(split[-1]), np.maximum))
        found = [self._patches(level, split) for level in range(len(split))]
        return Patches(*(np.concatenate(column) for column in zip(*found, strict=True)))

    def _distances(self, level: int, eye: Floats, spacing: Floats) -> Floats:
        nodes, side = self.levels[level], PATCH << level
        z, x = (
            np.maximum(np.abs((np.arange(count, dtype=np.float32) + 0.5) * side - at) - side / 2, 0) * step
            for count, at, step in zip(nodes.low.shape, eye[::-2].tolist(), spacing[::-2].tolist(), strict=True)
        )
        y = np.maximum(np.maximum(nodes.low - float(eye[1]), float(eye[1]) - nodes.high), 0) * float(spacing[1])
        return np.asarray(np.sqrt(x * x + y * y + (z * z)[:, None]))

    def _patches(self, level: int, split: list[Bools]) -> tuple[Floats, Floats, Floats]:
        nodes, side = self.levels[level], PATCH << level
        height, width = nodes.low.shape
        parents = split[level + 1] if level + 1 < len(split) else np.ones((1, 1), bool)
        reached = parents.repeat(2, axis=0).repeat(2, axis=1)[:height, :width]
        rows, columns = np.nonzero(reached & ~split[level])
        coarser = np.zeros((height + 2, width + 2), bool)
        coarser[1:-1, 1:-1] = ~reached
        beside = coarser[rows[:, None] + (1, 1, 0, 2), columns[:, None] + (0, 2, 1, 1)]
        instances, start, end = np.empty((len(rows), 4), np.float32), *np.empty((2, len(rows), 3))
        start[:, 0], start[:, 1], start[:, 2] = columns * side, nodes.low[rows, columns], rows * side
        end[:, ::2], end[:, 1] = np.minimum(start[:, ::2] + side, self.cells[::-1]), nodes.high[rows, columns]
        instances[:, :2], instances[:, 2], instances[:, 3] = (
            start[:, ::2],
            1 << level,
            beside @ (LEFT, RIGHT, BACK, FRONT),
        )
        return instances, (start + end) / 2, (end - start) / 2


def _padded(grid: Floats, side: int = PATCH) -> Floats:
    """With its last row and column repeated to fill whole nodes, as the shader's clamping does."""
    missing = [(0, -(count - 1) % side) for count in grid.shape]
    return np.pad(grid, missing, mode="edge") if np.any(missing) else grid


def _over_patches(grid: Floats, combine: np.ufunc, side: int = PATCH) -> Floats:
    """`combine` over each node's samples, those on its far edges included."""
    for _ in range(2):
        grid = combine(combine.reduce(grid[:-1].reshape(-1, side, grid.shape[1]), axis=1), grid[side::side]).T
    return np.ascontiguousarray(grid)


def _halving_error(grid: Floats) -> Floats:
    """How far each sample is from the triangles through every other one."""
    kept, error = grid[::2, ::2], np.zeros(grid.shape, np.float32)
    error[::2, 1::2] = grid[::2, 1::2] - (kept[:, :-1] + kept[:, 1:]) / 2
    error[1::2, ::2] = grid[1::2, ::2] - (kept[:-1] + kept[1:]) / 2
    error[1::2, 1::2] = grid[1::2, 1::2] - (kept[:-1, 1:] + kept[1:, :-1]) / 2
    return np.abs(error, out=error)


def _pooled(values: Records, combine: np.ufunc) -> Records:
    """`combine` over each node's children."""
    for _ in range(2):
        pooled = values[::2].copy()
        combine(pooled[: len(values) // 2], values[1::2], out=pooled[: len(values) // 2])
        values = pooled.T
    return values


def _grown(marked: Bools) -> Bools:
    """With the four neighbours of each marked too."""
    grown = marked.copy()
    grown[1:] |= marked[:-1]
    grown[:-1] |= marked[1:]
    grown[:, 1:] |= marked[:, :-1]
    grown[:, :-1] |= marked[:, 1:]
    return grown
