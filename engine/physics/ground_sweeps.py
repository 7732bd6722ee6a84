"""An upright capsule swept against terrain, triangle by triangle."""

import math

from engine.core import vec
from engine.core.arrays import Floats, Record
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec
from engine.physics.convex import MAY_NOT_LEAVE, TRIANGLE, Capsule, Piece, Touch, sweep_piece
from engine.terrain.rays import clip_to_slab
from engine.terrain.surface import cell_corners, cell_of, grid_direction, grid_point, surface_at

STRETCH_CELLS = 2.0
"""The path is searched a stretch at a time, each at least this long."""


@inline
def _world_point(patch: Record, column: int, height: float, row: int) -> Vec:
    x = (column - (patch.columns - 1) * 0.5) / patch.density[0]
    z = (row - (patch.rows - 1) * 0.5) / patch.density[2]
    turned = x * patch.cosine + z * patch.sine, height / patch.density[1], z * patch.cosine - x * patch.sine
    return vec.add(vec.load(patch.origin), turned)


@inline
def _span_over(patch: Record, start: Vec, rate: Vec, pad: Vec, reach: float) -> tuple[float, float]:
    lows, highs = (0.0, patch.lowest, 0.0), (patch.columns - 1.0, patch.highest, patch.rows - 1.0)
    span = (0.0, reach)
    for axis in range(3):
        span = clip_to_slab(start[axis], rate[axis], lows[axis] - pad[axis], highs[axis] + pad[axis], span)
    return span


@kernel
def sweep_patch(patch: Record, samples: Floats, capsule: Capsule, direction: Vec, reach: float) -> Touch:
    """As `sweep_piece`. Terrain is solid all the way down."""
    center, half, radius = capsule
    height, normal, outside = surface_at(patch, samples, center[0], center[2])
    if outside == 0.0 and center[1] - half < height:
        return Touch(center[1] - half - radius - height, normal, (center[0], height, center[2]))
    start, rate = grid_point(patch, center), grid_direction(patch, direction)
    pad = vec.mul((radius + 1e-6, half + radius + 1e-6, radius + 1e-6), vec.load(patch.density))
    t, end = _span_over(patch, start, rate, pad, reach)
    stretch = max(STRETCH_CELLS, pad[0], pad[2]) / max(abs(rate[0]), abs(rate[2]), 1e-12)
    best = Touch(math.inf, vec.Y, vec.ZERO)
    while t <= min(end, max(best.distance, 0.0)) and t < t + stretch:
        a, b = vec.along(start, rate, t), vec.along(start, rate, min(t + stretch, end))
        west, east = cell_of(min(a[0], b[0]) - pad[0], patch.columns), cell_of(max(a[0], b[0]) + pad[0], patch.columns)
        north, south = cell_of(min(a[2], b[2]) - pad[2], patch.rows), cell_of(max(a[2], b[2]) + pad[2], patch.rows)
        for row in range(north, south + 1):
            for column in range(west, east + 1):
                heights = cell_corners(patch, samples, column, row)
                if max(heights) < min(a[1], b[1]) - pad[1]:
                    continue
                first, second = (
                    _world_point(patch, column + 1, heights[1], row),
                    _world_point(patch, column, heights[2], row + 1),
                )
                for far in range(2):
                    third = _world_point(patch, column + far, heights[3 * far], row + far)
                    touch = sweep_piece(
                        Piece(first, second, third, vec.ZERO, TRIANGLE), capsule, direction, reach, MAY_NOT_LEAVE
                    )
                    if touch.distance < best.distance:
                        best = touch
        t += stretch
    return best
