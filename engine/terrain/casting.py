"""Rays against terrain.

Along a ray, its height over the surface is continuous and linear within each triangle. A hit is where that changes
sign, so no ray slips between two triangles. Long rays skip blocks of cells whose heights they are clear of.
"""

import math

import numpy as np

from engine.core import vec
from engine.core.arrays import Floats, Record, Records
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec
from engine.terrain.rays import NO_ENTITY, clip_to_slab, read_ray, time_to_leave, write_hit
from engine.terrain.surface import Ground, cell_corners, cell_of, grid_direction, grid_point, in_cell, surface_at

BLOCK_BITS = 3
"""The smallest block is 8 x 8 cells; each level doubles that."""
SHORT_RAY_CELLS = 16.0


def block_bounds(heights: Floats) -> list[Floats]:
    """For each level, [block rows, block columns, 2]: the lowest and highest point of each block."""
    levels = [np.stack([_over_blocks(np.minimum, heights), _over_blocks(np.maximum, heights)], axis=-1)]
    while max(levels[-1].shape[:2]) > 1:
        lows, highs = levels[-1][..., 0], levels[-1][..., 1]
        for axis in (0, 1):
            pairs = np.arange(0, lows.shape[axis], 2)
            lows, highs = np.minimum.reduceat(lows, pairs, axis), np.maximum.reduceat(highs, pairs, axis)
        levels.append(np.stack([lows, highs], axis=-1))
    return levels


def _over_blocks(extreme: np.ufunc, values: Floats) -> Floats:
    """A block includes the samples on its far edges, which it shares with the next."""
    for axis in (1, 0):
        starts = np.arange(0, values.shape[axis] - 1, 1 << BLOCK_BITS)
        far_edges = np.minimum(starts + (1 << BLOCK_BITS), values.shape[axis] - 1)
        values = extreme(extreme.reduceat(values, starts, axis), values.take(far_edges, axis))
    return values


@inline
def _gap(corners: tuple[float, float, float, float], start: Vec, rate: Vec, t: float) -> float:
    """The ray's height over a cell's surface; `start` is relative to the cell."""
    a, y, b = vec.along(start, rate, t)
    return y - in_cell(corners, a, b).height


@inline
def _cross_cell(
    corners: tuple[float, float, float, float], start: Vec, rate: Vec, side: float, enter: float, leave: float
) -> float:
    diagonal = (1.0 - start[0] - start[2]) / (rate[0] + rate[2]) if rate[0] + rate[2] != 0.0 else leave
    middle = diagonal if enter < diagonal < leave else leave
    first, second = side * _gap(corners, start, rate, enter), side * _gap(corners, start, rate, middle)
    if first <= 0.0:
        return enter
    if second <= 0.0:
        return enter + (middle - enter) * first / (first - second)
    third = side * _gap(corners, start, rate, leave)
    return middle + (leave - middle) * second / (second - third) if third <= 0.0 else math.inf


@inline
def _walk_cells(patch: Record, samples: Floats, start: Vec, rate: Vec, side: float, t: float, end: float) -> float:
    column, row = cell_of(start[0] + rate[0] * t, patch.columns), cell_of(start[2] + rate[2] * t, patch.rows)
    next_column, next_row = time_to_leave(start[0], rate[0], column, 1), time_to_leave(start[2], rate[2], row, 1)
    column_step, row_step = 1 if rate[0] > 0.0 else -1, 1 if rate[2] > 0.0 else -1
    column_time, row_time = abs(1.0 / rate[0]) if rate[0] else 0.0, abs(1.0 / rate[2]) if rate[2] else 0.0
    while 0 <= column < patch.columns - 1 and 0 <= row < patch.rows - 1:
        leave = max(t, min(next_column, next_row, end))
        corners = cell_corners(patch, samples, column, row)
        if side < 0.0 or start[1] + min(rate[1] * t, rate[1] * leave) <= max(corners):
            found = _cross_cell(corners, (start[0] - column, start[1], start[2] - row), rate, side, t, leave)
            if found < math.inf:
                return found
        if not leave < end:
            break
        t = leave
        if next_column < next_row:
            column, next_column = column + column_step, next_column + column_time
        else:
            row, next_row = row + row_step, next_row + row_time
    return math.inf


@kernel
def _walk_blocks(patch: Record, samples: Floats, start: Vec, rate: Vec, side: float, end: float) -> float:
    nudge = 1e-7 / max(abs(rate[0]), abs(rate[2]))  # enough to be inside the next block, whatever the rounding
    t, level = 0.0, min(2, patch.levels - 1)
    while t < end:
        bits = BLOCK_BITS + level
        u, _, v = vec.along(start, rate, t + nudge)
        column, row = cell_of(u, patch.columns) >> bits, cell_of(v, patch.rows) >> bits
        leave = min(
            time_to_leave(start[0], rate[0], column, 1 << bits), time_to_leave(start[2], rate[2], row, 1 << bits)
        )
        leave = min(leave if leave > t else t + (1 << BLOCK_BITS) * 1e7 * nudge, end)
        bounds = patch.first + patch.level_starts[level] + 2 * (row * (((patch.columns - 2) >> bits) + 1) + column)
        low, high = start[1] + min(rate[1] * t, rate[1] * leave), start[1] + max(rate[1] * t, rate[1] * leave)
        if low > samples[bounds + 1] if side > 0.0 else high < samples[bounds]:
            t, level = leave, min(level + 1, patch.levels - 1)
        elif level > 0:
            level -= 1
        else:
            found = _walk_cells(patch, samples, start, rate, side, t, leave)
            if found < math.inf:
                return found
            t = leave
    return math.inf


@inline
def _cast_patch(patch: Record, samples: Floats, origin: Vec, direction: Vec, reach: float) -> float:
    start, rate = grid_point(patch, origin), grid_direction(patch, direction)
    span = clip_to_slab(start[1], rate[1], patch.lowest - 1e-3, patch.highest + 1e-3, (0.0, reach))
    span = clip_to_slab(start[0], rate[0], -1e-9, patch.columns - 1.0 + 1e-9, span)
    enter, leave = clip_to_slab(start[2], rate[2], -1e-9, patch.rows - 1.0 + 1e-9, span)
    if not enter <= leave < math.inf:
        return math.inf
    start = vec.along(start, rate, enter)
    column, row = cell_of(start[0], patch.columns), cell_of(start[2], patch.rows)
    below = start[1] < in_cell(cell_corners(patch, samples, column, row), start[0] - column, start[2] - row).height
    side = -1.0 if below else 1.0
    if (abs(rate[0]) + abs(rate[2])) * (leave - enter) < SHORT_RAY_CELLS:
        return enter + _walk_cells(patch, samples, start, rate, side, 0.0, leave - enter)
    return enter + _walk_blocks(patch, samples, start, rate, side, leave - enter)


@inline
def cast_at_ground(ground: Ground, origin: Vec, direction: Vec, reach: float) -> tuple[float, Vec, int]:
    """Distance, upward normal and entity of the first terrain within `reach`, from either side. `direction` is unit."""
    nearest, normal, entity = math.inf, vec.Y, NO_ENTITY
    for row in range(len(ground.patches)):
        patch = ground.patches[row]
        if not patch.alive:
            continue
        if direction[0] == 0.0 and direction[2] == 0.0:  # as most are, so the surface under it is the answer
            height, upward, outside = surface_at(patch, ground.samples, origin[0], origin[2])
            distance = (height - origin[1]) * direction[1]
            if outside == 0.0 and 0.0 <= distance <= reach and distance < nearest:
                nearest, normal, entity = abs(distance), upward, patch.entity
            continue
        distance = _cast_patch(patch, ground.samples, origin, direction, min(reach, nearest))
        if distance < nearest:
            x, _, z = vec.along(origin, direction, distance)
            nearest, normal, entity = distance, surface_at(patch, ground.samples, x, z).normal, patch.entity
    return nearest, normal, entity


@kernel
def cast_many_at_ground(ground: Ground, origins: Floats, directions: Floats, limits: Floats, hits: Records) -> None:
    for i in range(len(hits)):
        origin, direction, reach = read_ray(origins, directions, limits, i)
        write_hit(hits[i], origin, direction, cast_at_ground(ground, origin, direction, reach))
