"""The surface of terrains, for kernels. `ground_at` with `Terrains.view()` is the way in from other folders."""

import math
from typing import NamedTuple

import numpy as np

from engine.core import quat, vec
from engine.core.arrays import Floats, Record, Records, record
from engine.core.kernel import inline, kernel
from engine.core.vec import Vec
from engine.ecs.transform_kernels import world_pose

MAX_LEVELS = 16

PATCH = record(
    alive=bool,
    transform="i8",
    entity="i8",
    rows="i8",
    columns="i8",
    extent="2f8",
    lowest="f8",
    highest="f8",
    first="i8",  # where its heights start in the samples
    levels="i8",
    level_starts=f"{MAX_LEVELS}i8",  # from `first`, where each level's (lowest, highest) pairs start
    origin="3f8",  # the rest follows the transform
    cosine="f8",
    sine="f8",
    density="3f8",  # grid units to a metre: columns, stored height, rows
)


class Ground(NamedTuple):
    """Every terrain of a world, as a kernel argument."""

    patches: Records
    samples: Floats


class GroundSample(NamedTuple):
    height: float
    normal: Vec
    outside: float
    """Metres off the map. There, the other two are those of the nearest point of the edge."""


class CellSample(NamedTuple):
    height: float
    rise_u: float
    """Of its triangle, across the cell along x."""
    rise_v: float


@kernel
def follow_transforms(patches: Records, transforms: Records) -> int:
    """Copy each terrain's place into its row. Returns the row of one that is tilted or mirrored, or -1."""
    for row in range(len(patches)):
        patch = patches[row]
        if patch.alive:
            position, rotation, scale = world_pose(transforms, patch.transform)
            if abs(rotation[0]) + abs(rotation[2]) > 1e-7 or min(scale) <= 0.0:
                return row
            patch.sine, _, patch.cosine = quat.rotate(rotation, vec.Z)
            vec.store(patch.origin, position)
            patch.density[0] = (patch.columns - 1) / (patch.extent[0] * scale[0])
            patch.density[1] = 1.0 / scale[1]
            patch.density[2] = (patch.rows - 1) / (patch.extent[1] * scale[2])
    return -1


@inline
def grid_direction(patch: Record, v: Vec) -> Vec:
    turned = (v[0] * patch.cosine - v[2] * patch.sine, v[1], v[0] * patch.sine + v[2] * patch.cosine)
    return turned[0] * patch.density[0], turned[1] * patch.density[1], turned[2] * patch.density[2]


@inline
def grid_point(patch: Record, point: Vec) -> Vec:
    """(column, stored height, row) of a point in the world."""
    u, y, v = grid_direction(patch, vec.sub(point, vec.load(patch.origin)))
    return u + (patch.columns - 1) * 0.5, y, v + (patch.rows - 1) * 0.5


@inline
def cell_of(coordinate: float, samples: int) -> int:
    """The nearest cell along an axis of that many samples, whatever the coordinate, even NaN."""
    return int(min(coordinate, samples - 2.0)) if coordinate > 0.0 else 0


@inline
def cell_corners(patch: Record, samples: Floats, column: int, row: int) -> tuple[float, float, float, float]:
    """Heights at (x, z), (x+1, z), (x, z+1) and (x+1, z+1)."""
    near = patch.first + row * patch.columns + column
    far = near + patch.columns
    return (
        np.float64(samples[near]),
        np.float64(samples[near + 1]),
        np.float64(samples[far]),
        np.float64(samples[far + 1]),
    )


@inline
def in_cell(corners: tuple[float, float, float, float], a: float, b: float) -> CellSample:
    """At (a, b), each from 0 to 1."""
    h00, h10, h01, h11 = corners
    is_far = a + b > 1.0  # a choice of one number needs no branch, which would be mispredicted half the time
    corner, height = 1.0 if is_far else 0.0, h11 if is_far else h00
    rise_u = h11 - h01 if is_far else h10 - h00
    rise_v = h11 - h10 if is_far else h01 - h00
    return CellSample(height + (a - corner) * rise_u + (b - corner) * rise_v, rise_u, rise_v)


@inline
def surface_at(patch: Record, samples: Floats, x: float, z: float) -> GroundSample:
    u, _, v = grid_point(patch, (x, 0.0, z))
    inner_u, inner_v = vec.clamp(u, 0.0, patch.columns - 1.0), vec.clamp(v, 0.0, patch.rows - 1.0)
    column, row = cell_of(u, patch.columns), cell_of(v, patch.rows)
    height, rise_u, rise_v = in_cell(cell_corners(patch, samples, column, row), inner_u - column, inner_v - row)
    nx, ny, nz = -rise_u * patch.density[0], patch.density[1], -rise_v * patch.density[2]
    normal = vec.unit((nx * patch.cosine + nz * patch.sine, ny, nz * patch.cosine - nx * patch.sine), vec.Y)
    outside = 0.0
    if u != inner_u or v != inner_v:
        outside = vec.length(((u - inner_u) / patch.density[0], 0.0, (v - inner_v) / patch.density[2]))
    return GroundSample(patch.origin[1] + height / patch.density[1], normal, outside if outside > 1e-9 else 0.0)


@kernel
def ground_at(ground: Ground, x: float, z: float) -> GroundSample:
    """Of the highest terrain at (x, z) or else the nearest one.

    With no terrain at all, the height is -inf and the distance inf.
    """
    best, best_normal, nearest = -math.inf, vec.Y, math.inf
    for row in range(len(ground.patches)):
        if ground.patches[row].alive:
            height, normal, outside = surface_at(ground.patches[row], ground.samples, x, z)
            if outside < nearest or (outside == nearest and height > best):
                best, best_normal, nearest = height, normal, outside
    return GroundSample(best, best_normal, nearest)


@kernel
def ground_level(ground: Ground, x: float, z: float) -> tuple[float, float]:
    """The `height` and `outside` of `ground_at`, which spends half of its time on the normal."""
    best, nearest = -math.inf, math.inf
    for row in range(len(ground.patches)):
        if ground.patches[row].alive:
            height, _, outside = surface_at(ground.patches[row], ground.samples, x, z)
            if outside < nearest or (outside == nearest and height > best):
                best, nearest = height, outside
    return best, nearest


@kernel
def sample_ground(ground: Ground, points: Floats) -> None:
    """Turn each row of `points` from (x, z, _, _) into (height, normal)."""
    for i in range(len(points)):
        x, z = points[i, 0], points[i, 1]
        height, normal = math.nan, (math.nan, math.nan, math.nan)
        if math.isfinite(x + z):
            height, normal, _ = ground_at(ground, x, z)
        points[i, 0] = height
        points[i, 1], points[i, 2], points[i, 3] = normal
